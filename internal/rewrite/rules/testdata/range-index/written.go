package fixture

func WritesField(orders []Order) (total int) {
	for i, order := range orders { // want "by index"
		orders[i].Price++
		total += order.Price
	}
	return total
}

func WritesThroughSlice(orders []Order) (total int) {
	for i, order := range orders { // want "by index"
		tags := orders[i].Tags[:]
		tags[0]++
		total += order.Tags[0]
	}
	return total
}

func WritesThroughPointer(orders []Order) (total int) {
	price := &orders[0].Price
	for _, order := range orders { // want "by index"
		*price++
		total += order.Price
	}
	return total
}

func LaterOperand(orders []Order) (total int) {
	wipe := func() int { clear(orders); return 0 }
	for _, order := range orders { // want "by index"
		total += order.Price + wipe()
	}
	return total
}

func Shrinks(orders []Order) (total int) {
	for _, order := range orders { // want "by index"
		total += order.Price
		orders = orders[1:]
	}
	return total
}

type Book struct{ Orders []Order }

func (b *Book) drop() {
	clear(b.Orders)
	b.Orders = nil
}

func Replaced(book *Book) (text string) {
	// Each order counts once.
rows:
	for _, order := range book.Orders { // want "by index"
		book.drop()
		if order.Price < 0 {
			continue rows
		}
		text += order.Name + order.Name
	}
	return text
}

func FromCall(orders []Order) (total, calls int) {
	all := func() []Order { calls++; return orders }
	for _, order := range all() { // want "by index"
		total += order.cost()
	}
	return total, calls
}

func Tail(orders []Order, i int) (total int) {
	for i, order := range orders[i:] { // want "by index"
		total += i * order.Price
	}
	return total
}

type pair[T any] struct {
	Type    T
	padding [8]int
}

func each[S ~[]pair[T], T any](pairs S, visit func(T)) {
	for _, p := range pairs { // want "by index"
		clear(pairs[:1])
		visit(p.Type)
	}
}

func Generic(n int) (total int) {
	each([]pair[int]{{Type: n}, {Type: 2}}, func(n int) { total += n })
	return total
}
