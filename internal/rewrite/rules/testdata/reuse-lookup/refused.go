package fixture

func Written(a, b int) int {
	m := map[int]int{0: 1, 1: 2}
	x := m[a]
	m[b]++
	return x + m[a]
}

func Deleted(a int) int {
	m := map[int]int{0: 1, 1: 2}
	x := m[a]
	delete(m, a)
	return x + m[a]
}

func KeyChanges(a int) int {
	m := map[int]int{0: 1, 1: 2}
	x := m[a]
	a++
	return x + m[a]
}

func MapChanges(a int) int {
	m, other := map[int]int{0: 1}, map[int]int{0: 2}
	x := m[a]
	m = other
	return x + m[a]
}

func WrittenLaterInLoop(a int) int {
	m := map[int]int{0: 1, 1: 2}
	x := m[a]
	for range 3 {
		x += m[a]
		m[a] = x
	}
	return x
}

func bump(m map[int]int, a int) int {
	m[a]++
	return 1
}

func WrittenByLaterCall(a int) int {
	m := map[int]int{0: 1, 1: 2}
	x := m[a]
	return x + m[a] + bump(m, a)
}

func NotAlwaysReached(rows []map[int]int) bool {
	return len(rows) > 0 && rows[0][1] > 0 && rows[0][1] < 5
}

func defaults() map[int][]int { return map[int][]int{0: {1}} }

func NewEntries(n int) int {
	changed := defaults()[0]
	fresh := defaults()[0]
	changed[0] = n
	return fresh[0]
}

type cell struct{ n int }

func (c *cell) self() *cell { return c }

func newCell() *cell {
	var c cell
	return c.self()
}

func newKeys(m map[*cell]int) int { return m[newCell()] + m[newCell()] }
