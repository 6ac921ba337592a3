package fixture

import (
	"sort"
	"strconv"
)

func Ascending(ids []int) {
	sort.Slice(ids, func(i, j int) bool { return ids[i] < ids[j] }) // want "sort ids with slices.Sort"
}

type Shelf struct{ Words []string }

func Descending(shelf *Shelf) {
	sort.SliceStable(shelf.Words, func(i, j int) bool { // want "slices.Sort"
		return shelf.Words[j] < shelf.Words[i]
	})
}

func order[S ~[]E, E ~int | ~string](s S) {
	less := func(a, b int) bool { return s[b] > s[a] }
	sort.Slice(s, less) // want "slices.Sort"
}

func Generic(words []string) { order(words) }

func Converted(ids []int) {
	sort.Sort(sort.IntSlice(ids)) // want "slices.Sort"
}

type entry struct {
	key, serial int
	name        string
}

// entries are many and have few keys, so that the order of ties shows in each part of the algorithm.
func entries(n, step int) (all []entry) {
	for i := range n * 4 {
		key := (i*i*step + i/9) % 13
		all = append(all, entry{key, i, strconv.Itoa(key)})
	}
	return all
}

func Ties(n, step int) []entry {
	all := entries(n, step)
	sort.Slice(all, func(i, j int) bool { return all[i].key > all[j].key }) // want "slices.SortFunc"
	return all
}

func Stable(n, step int) []entry {
	all := entries(n, step)
	sort.SliceStable(all, func(i, j int) bool { return all[i].name < all[j].name }) // want "slices.SortStableFunc"
	return all
}

func ByLength(words []string) {
	sort.Slice(words, func(i, j int) bool { return len(words[i]) < len(words[j]) }) // want "slices.SortFunc"
}

type rank uint8

func HeldKey(n, step int) []entry {
	all := entries(n, step)
	less := func(i, j int) bool { return rank(all[i].key%5) < rank(all[j].key%5) }
	sort.Slice(all, less) // want "slices.SortFunc"
	return all
}

func (e *entry) label() string { return e.name }

func Pointers(n, step int) (all []*entry) {
	for _, e := range entries(n, step) {
		all = append(all, &e)
	}
	sort.Slice(all, func(a, b int) bool { return all[b].label() > all[a].label() }) // want "slices.SortFunc"
	return all
}

func KeysPanicInOrder(rows, others [][]int) {
	sort.Slice(rows, func(i, j int) bool { return rows[i][2] > rows[j][2] })       // want "slices.SortFunc"
	sort.Slice(others, func(i, j int) bool { return others[j][2] > others[i][2] }) // want "slices.SortFunc"
}

func Large(ids []int) (order []int) {
	all := make([][8]int, len(ids))
	for i, id := range ids {
		all[i] = [8]int{id, i}
	}
	sort.Slice(all, func(i, j int) bool { return all[i][0] < all[j][0] }) // want "slices.SortFunc"
	for _, row := range all {
		order = append(order, row[1])
	}
	return order
}
