package fixture

import "reflect"

func HoldsNaN(xs []float64) bool {
	return reflect.DeepEqual(xs, xs) // want "may differ"
}

func NaNKey(x float64) bool {
	m := map[float64]int{x: 1}
	return reflect.DeepEqual(m, m) // want "may differ"
}

func Pointers(a, b int) bool {
	return reflect.DeepEqual([]*int{&a}, []*int{&b}) // want "may differ"
}

func Interfaces(a, b []int) bool {
	return reflect.DeepEqual(any(a), any(b)) // want "may differ"
}

type padded struct{ n, _ int }

func BlankField(a int) bool {
	return reflect.DeepEqual(padded{n: a}, padded{}) // want "may differ"
}

type ids []int

func DifferentTypes(a []int) bool { return reflect.DeepEqual(a, ids(a)) }

func ChangedByLaterCall(n int) bool {
	next := func() int { n++; return n }
	return reflect.DeepEqual(n, next()) // want "order"
}

func LocalType(n int) bool {
	type id int
	return reflect.DeepEqual([]id{id(n)}, []id{1}) // want "cannot be written"
}

func AfterALoad(xs, ys []int) (int, bool) {
	return xs[3], reflect.DeepEqual(ys[2], 1) // want "order"
}

func BeforeASlicing(xs []int, s string) (bool, string) {
	return reflect.DeepEqual(xs[3], 1), s[2:] // want "order"
}
