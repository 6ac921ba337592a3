package fixture

import "reflect"

func early(t reflect.Type) string { return t.Field(0).Name } // want "order in which package variables"

var order []string

func note(s string) int {
	order = append(order, s)
	return len(order)
}

func Order() []int { return []int{first, second} }
