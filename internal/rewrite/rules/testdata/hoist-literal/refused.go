package fixture

import "sort"

func Written(word string) int {
	counts := map[string]int{"a": 1} // want "may be changed"
	counts[word]++
	return counts["a"]
}

func Returned() []int {
	primes := []int{2, 3, 5, 7} // want "may be changed"
	return primes
}

func InnerWritten() int {
	rows := map[int][]int{0: {1}} // want "may be changed"
	row := rows[0]
	row[0]++
	return row[0]
}

func RangeWritten() (n int) {
	rows := [][]int{{1}, {2}, {3}, {4}} // want "may be changed"
	for _, row := range rows {
		row[0]++
		n += row[0]
	}
	return n
}

type counter struct{ n int }

func (c *counter) next() int { c.n++; return c.n }

func Addressed() int {
	counters := []counter{{1}, {2}, {3}, {4}} // want "may be changed"
	return counters[0].next()
}

func bump(ns []int) { ns[0]++ }

func Passed() int {
	ns := []int{1, 2, 3, 4} // want "may be changed"
	bump(ns)
	return ns[0]
}

func Sorted() int {
	ns := []int{4, 3, 2, 1} // want "may be changed"
	first := ns[0]
	sort.Ints(ns)
	return first
}

func AppendedOver(n int) int {
	ns := []int{1, 2, 3, 4} // want "may be changed"
	old := ns[1]
	return old + append(ns[:1], n)[1]
}

func ArrayWritten(n int) int {
	ns := [4]int{1, 2, 3, 4}
	ns[0] += n
	return ns[0]
}

func NotConstant(n int) int { return map[int]int{0: n}[0] }

func LocalNames(n int) int {
	const one = 1
	return map[int]int{0: one}[n]
}

func Unhashable(n int) int {
	if n == 0 {
		return map[any]int{[1]any{[]int{}}: 1}[n]
	}
	return n
}

func first(ns []int) int { return ns[0] }

func WrittenInAnotherBuild() int {
	ns := []int{1, 2, 3, 4} // want "may be changed"
	return first(ns)
}
