package fixture

func ChangesCopy(orders []Order) (total int) {
	for _, order := range orders { // want "the copy is changed"
		order.reset()
		total += order.Price
	}
	return total
}

func Closure(orders []Order) (total int) {
	for _, order := range orders { // want "may outlive"
		defer func() { total += order.Price }()
	}
	clear(orders)
	return 0
}

func ArrayIsCopied(n int) (total int) {
	rows := [2][8]int{{n}, {n}}
	for _, row := range rows { // want "may change the array"
		total += row[0]
		rows[1][0]++
	}
	return total
}

func ChangesIndex(orders []Order) (total int) {
	for i, order := range orders { // want "changes its index"
		i++
		total += i * order.Price
	}
	return total
}

func Redeclares(orders []Order) (total int) {
	for _, order := range orders { // want "reuses a name"
		order := order.Price
		total += order
	}
	return total
}

func Jumps(orders []Order) (total int) {
	for i, order := range orders { // want "goto"
	again:
		total += order.Count
		if orders[i].Count++; orders[i].Count == 1 {
			goto again
		}
	}
	return total
}

func Small(words []string) (n int) {
	for _, word := range words {
		n += len(word)
	}
	return n
}

func ReadsWhole(orders []Order) (total int) {
	for i, order := range orders { // want "may be written"
		orders[i].Price++
		total += order.cost()
	}
	return total
}

func ReadsMost(orders []Order) (text string) {
	for i, order := range orders { // want "may be written"
		orders[i].Name = "x"
		text += order.Name + order.Note + string(rune(order.Price))
	}
	return text
}

func WritesThroughShorterArray(orders []Order) (all []Order) {
	var first *[1]int
	for i := range orders {
		first = (*[1]int)(orders[i].Tags[:])
	}
	for _, order := range orders { // want "may be written"
		*first = [1]int{7}
		if order == orders[len(orders)-1] {
			return orders
		}
	}
	return nil
}

type linked struct {
	*Order
	padding [8]int
}

func ThroughEmbeddedPointer(orders []Order) (total int) {
	links := []linked{{Order: &orders[0]}, {}}
	for i, link := range links { // want "may be written"
		links[0].reset()
		links[1].padding[1]++
		if i == 0 {
			total += link.Price + link.padding[0]
		}
	}
	return total
}
