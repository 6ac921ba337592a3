package fixture

import (
	"reflect"
	"strings"
)

func IsDay(s string) bool {
	days := strings.Split("mon,tue,a", ",") // want "once, as isDayDays"
	for _, day := range days {
		if day == s {
			return true
		}
	}
	return false
}

func IsError(n int) bool {
	return reflect.TypeOf(n).Implements(reflect.TypeOf((*error)(nil)).Elem()) // want "once, as errorType"
}

func squares() (table []int) {
	for i := range 16 {
		table = append(table, i*i)
	}
	return table
}

func Square(n int) int {
	return squares()[n] // want "call squares() once"
}

func Indent(s string) string {
	return strings.Repeat(" ", 4) + s // want "once"
}

func grown(n int) []int { return make([]int, n) }

func room() int {
	return len(grown(3)) // want "assumes that grown(3) always returns"
}

func Twice(n int) bool {
	if n > 0 {
		return reflect.TypeOf(n) == reflect.TypeOf((*interface{})(nil)).Elem() // want "once, as anyType"
	}
	return reflect.TypeOf(n).Implements(reflect.TypeOf((*interface{})(nil)).Elem())
}
