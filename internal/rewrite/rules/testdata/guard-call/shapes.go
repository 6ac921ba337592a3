package fixture

import (
	"reflect"
	"strconv"
)

func Quoted(s string) string {
	return strconv.Quote(s) // want "needs no escape"
}

func Decimals(f float64, n int64) (all []string) {
	for _, f := range []float64{f, float64(n), 1e15 - 1, 1 - 1e15, 1e14, 1<<62 + 1<<10} {
		all = append(all, strconv.FormatFloat(f, 'f', -1, 64)) // want "whole number"
		all = append(all, strconv.FormatFloat(f, 'f', -1, 32), strconv.FormatFloat(f, 'g', -1, 64))
	}
	return all
}

func Equal(s string, n int, f float64) (all []bool) {
	values := []any{s, "a", n, f, nil, []int{n}, int64(n)}
	for _, a := range values {
		for _, b := range values {
			all = append(all, reflect.DeepEqual(a, b)) // want "strings and numbers"
		}
	}
	return all
}
