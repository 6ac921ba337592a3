package fixture

import "bytes"

func early(s string) int {
	var buf bytes.Buffer // want "order in which package variables"
	buf.WriteString(s)
	return note(buf.String())
}

var order []string

func note(s string) int {
	order = append(order, s)
	return len(order)
}

func Order() []int { return []int{first, second} }
