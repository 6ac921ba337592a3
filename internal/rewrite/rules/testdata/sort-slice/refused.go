package fixture

import "sort"

func Floats(xs []float64) {
	sort.Slice(xs, func(i, j int) bool { return xs[i] < xs[j] }) // want "NaN"
}

func AnotherSlice(ids, ranks []int) {
	sort.Slice(ids, func(i, j int) bool { return ranks[i] < ranks[j] })
}

func OrEqual(ids []int) {
	sort.Slice(ids, func(i, j int) bool { return ids[i] <= ids[j] })
}

func DifferentKeys(n int) []entry {
	all := entries(n, 1)
	sort.Slice(all, func(i, j int) bool { return all[i].key < all[j].serial })
	return all
}

func Counts(ids []int) (calls int) {
	key := func(id int) int { calls++; return id }
	sort.Slice(ids, func(i, j int) bool { return key(ids[i]) < key(ids[j]) }) // want "may have an effect"
	return calls
}

func MovesItself() [][]int {
	rows := [][]int{{1, 0}, {5, 4}}
	ids := rows[0]
	sort.Slice(rows[ids[1]], func(i, j int) bool { return rows[ids[1]][i] < rows[ids[1]][j] }) // want "another slice"
	return rows
}

func LocalTypeIsHidden(n int) []entry {
	all := entries(n, 1)
	entry := 0
	sort.Slice(all, func(i, j int) bool { return all[i].key < all[j].key }) // want "cannot be written"
	return all[entry:]
}

func KeyIsHidden(ids []int, step int) {
	if step != 0 {
		less := func(i, j int) bool { return ids[i]%step < ids[j]%step }
		step := 7
		sort.Slice(ids, less) // want "cannot be written"
		ids[0] += step
	}
}
