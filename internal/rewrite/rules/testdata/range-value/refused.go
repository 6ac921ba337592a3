package fixture

func WrittenByAlias(ns []int) (total int) {
	m := index(ns)
	alias := m
	for k := range m {
		alias[k]++
		total += m[k] // want "may be written"
	}
	return total
}

func SharedAfterMade(n int) (total int) {
	m := map[int]int{n: 1}
	alias := m
	for k := range m {
		alias[k]++
		total += m[k] // want "may be written"
	}
	return total
}

func Deleted(ns []int) (total int) {
	m := index(ns)
	for k := range m {
		delete(m, k)
		total += m[k] // want "may be written"
	}
	return total
}

func WrittenByLaterOperand(ns []int) (total int) {
	m := index(ns)
	bump := func(k int) int { m[k]++; return 0 }
	for k := range m {
		total += m[k] + bump(k) // want "may be written"
	}
	return total
}

func WrittenByInnerLoop(ns []int) (total int) {
	m := index(ns)
	for k := range m {
		for range 2 {
			total += m[k] // want "may be written"
			m[k]++
		}
	}
	return total
}

func mixed[K comparable](m map[K]int, other map[int]int) (total int) {
	for k := range m {
		other[1]++
		total += m[k] // want "may be written"
	}
	return total
}

func SameOnceInstantiated() int {
	m := map[int]int{1: 1}
	return mixed(m, m)
}

func Swapped() (total int) {
	m := map[int]int{1: 1, 2: 1}
	for k := range m {
		total += m[k] // want "another map"
		m = nil
	}
	return total
}

func Later(ns []int) (total int) {
	m := index(ns)
	for k := range m {
		defer func() { total += m[k] }() // want "closure"
	}
	clear(m)
	return 0
}

func Shadowed(ns []int) (total int) {
	m := index(ns)
	for k, v := range m {
		if v := v + 1; v > 0 {
			total += m[k] // want "means something else"
		}
	}
	return total
}

func Jumps(n int) (total int) {
	m := index([]int{n})
	for k := range m {
	again:
		total += m[k] // want "goto"
		if m[k]++; total < 5 {
			goto again
		}
	}
	return total
}

func KeyChanges(ns []int) (total int) {
	m := index(ns)
	for k := range m {
		k++
		total += m[k]
	}
	return total
}

func ValueOfNaN(keys []float64) (total int) {
	m := index(keys)
	for k, v := range m {
		total += v + 100*m[k]
	}
	return total
}
