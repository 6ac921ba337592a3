package fixture

import r "reflect"

func Differ(a, b []string, x, y [2]float64, ready bool) (bool, bool, bool) {
	lists := ready && !r.DeepEqual(a, b) // want "slices.Equal"
	arrays := !(r.DeepEqual(x, y))       // want "=="
	twice := !!r.DeepEqual(x[0], y[0])   // want "=="
	return lists, arrays, twice
}

func ConvertedOnce(a string, b []byte) bool {
	return !r.DeepEqual([]byte(a), b) // want "in a loop"
}
