package fixture

import "strings"

type Order struct {
	Name, Note   string
	Price, Count int
	Tags         [2]int
}

func (o Order) cost() int { return o.Price * o.Count }
func (o *Order) reset()   { o.Price = 0 }

func Total(orders []Order) (total int) {
	for _, order := range orders { // want "range over orders by index"
		// Tags are free.
		total += order.cost() + order.Tags[1]
	}
	return total
}

func Whole(orders *[]Order) (dear []Order) {
	for i, order := range *orders { // want "by index"
		if order.Price > i && order != (Order{}) {
			dear = append(dear, order)
		}
	}
	return dear
}

func OtherWrites(orders []Order) (string, map[string]int) {
	var names strings.Builder
	counts := map[string]int{}
	for _, order := range orders { // want "by index"
		names.WriteString(order.Name)
		counts[order.Name]++
		counts[order.Note] += order.Count
	}
	return names.String(), counts
}

func WrittenAfterUse(orders []Order) (total int) {
	for i, order := range orders { // want "by index"
		total += order.Price
		orders[len(orders)-1-i].reset()
	}
	return total
}

func Rows(n int) (total int) {
	rows := [2][8]int{{n}, {1: n}}
	for _, row := range rows { // want "by index"
		total += row[0] + len(row)
	}
	return total
}

func AllButLast(orders []Order) (total int) {
	for _, order := range orders[:len(orders)-1] { // want "by index"
		total += order.Price
	}
	return total
}
