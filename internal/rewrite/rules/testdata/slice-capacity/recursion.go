package fixture

// Each of these goes to its full depth on the first turn, with nothing appended yet.

func cheapest(costs []int, at int, known map[int]int) int {
	if cost, ok := known[at]; ok || at <= 0 {
		return cost
	}
	var options []int
	for _, cost := range costs {
		options = append(options, cost+cheapest(costs, at-1, known)) // want "up to 128"
	}
	known[at] = len(options)
	return known[at]
}

type valuer interface{ value(among []valuer) int }

type sheetCell struct{ visited bool }

func (c *sheetCell) value(among []valuer) int {
	if c.visited {
		return 0
	}
	c.visited = true
	var values []int
	for _, other := range among {
		values = append(values, other.value(among)) // want "up to 128"
	}
	return len(values)
}

func remembered(f func([]int, int) int, ns []int, at int) int { return f(ns, at) }

func asValue(ns []int, at int) int {
	var values []int
	for range ns {
		values = append(values, remembered(asValue, ns, at-1)) // want "up to 128"
	}
	return len(values)
}
