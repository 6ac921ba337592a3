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

func WritesField(orders []Order) (total int) {
	for i, order := range orders { // want "may be written"
		orders[i].Price++
		total += order.Price
	}
	return total
}

func WritesThroughSlice(orders []Order) (total int) {
	for i, order := range orders { // want "may be written"
		tags := orders[i].Tags[:]
		tags[0]++
		total += order.Tags[0]
	}
	return total
}

func WritesThroughPointer(orders []Order) (total int) {
	price := &orders[0].Price
	for _, order := range orders { // want "may be written"
		*price++
		total += order.Price
	}
	return total
}

func LaterOperand(orders []Order) (total int) {
	wipe := func() int { clear(orders); return 0 }
	for _, order := range orders { // want "may be written"
		total += order.Price + wipe()
	}
	return total
}

func Shrinks(orders []Order) (total int) {
	for _, order := range orders { // want "may change what it ranges over"
		total += order.Price
		orders = orders[1:]
	}
	return total
}

func ArrayIsCopied(n int) (total int) {
	rows := [2][8]int{{n}, {n}}
	for _, row := range rows { // want "may change what it ranges over"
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
