package fixture

import "reflect"

func Slices(a, b []int) (bool, bool) {
	same := reflect.DeepEqual(a, b)           // want "compare a with slices.Equal"
	return same, !reflect.DeepEqual(a[:0], b) // want "slices.Equal"
}

func Bytes(a, b []byte) bool {
	return reflect.DeepEqual(a, b) // want "bytes.Equal"
}

func set(words []string) (m map[string]bool) {
	if words != nil {
		m = map[string]bool{}
	}
	for _, word := range words {
		m[word[:len(word)/4]] = len(word) > 1
	}
	return m
}

func Maps(a, b []string) (bool, bool) {
	x, y := set(a), set(b)
	same := reflect.DeepEqual(x, y)                // want "maps.Equal"
	return same, reflect.DeepEqual(set(a), set(b)) // want "in a loop"
}

func Literal(a []int) bool {
	return reflect.DeepEqual(a, []int{}) // want "in a loop"
}

type point struct {
	x    float64
	tags [1]bool
}

func Values(x float64, a, b bool) (bool, bool) {
	p := point{x, [1]bool{a}}
	if reflect.DeepEqual(p, point{x: x}) { // want "with =="
		return true, true
	}
	return false, reflect.DeepEqual(a || b, b) // want "with =="
}
