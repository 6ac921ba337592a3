package fixture

import (
	"math"
	"slices"
)

var Exported = map[string]int{"a": 1}

func Public(s string) int {
	return Exported[s] // want "other packages"
}

var tested = map[string]int{"a": 1}

func Tested(s string) int {
	return tested[s] // want "tests may use"
}

func Written(s string) int {
	counts := map[string]int{"a": 1}
	counts[s]++
	return counts["a"] // want "more than searching"
}

func WordSized(n int64) bool {
	return slices.Contains([]int64{math.MaxInt, math.MaxInt32, 0}, n) // want "differ between builds"
}

func Reordered(s string) (int, bool) {
	change := func() bool { s = "a"; return true }
	return map[string]int{"a": 1}[s], change() // want "order"
}

func Mixed(s string, b []byte) int {
	sizes := map[string]int{"a": 1}
	return sizes[s] + sizes[string(b)] // want "would have to be copied"
}

func Padded(s string) bool {
	for _, t := range [4]string{"a", "b", "/"} {
		if s == t {
			return true
		}
	}
	return false
}

func EveryMatch(s string) (n int) {
	for _, t := range []string{"a", "a", "/"} {
		if s == t {
			n++
		}
	}
	return n
}

func Impure(s string) (calls int) {
	next := func() string { calls++; return s }
	for _, t := range []string{"a", "b", "/"} {
		if next() == t {
			break
		}
	}
	return calls
}

func Varying(s string, n int) int { return map[string]int{"a": n}[s] }

func SharedValue(s string) *span { return map[string]*span{"a": {1, 2}}[s] }

func Floats(f float64) int { return map[float64]int{0: 1}[f] }

func LocalConstant(s string) int {
	const one = 1
	return map[string]int{"a": one}[s]
}

type flag bool

func NamedResult(s string) (ok flag) {
	_, ok = map[string]int{"a": 1}[s]
	return ok
}

func lacks(list []string, s string) bool {
	for _, element := range list {
		if element == s {
			return false
		}
	}
	return true
}

func Lacks(s string) bool { return lacks([]string{"a", "b", "/"}, s) }
