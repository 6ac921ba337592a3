package fixture

func MovesIndex(ids []int, i int) []int {
	next := func() int { i++; return 9 }
	return append(ids[:i], append([]int{next()}, ids[i:]...)...) // want "may differ"
}

func Conditional(ids []int, i int) bool {
	return i >= 0 && len(append(ids[:i], append([]int{1}, ids[i:]...)...)) > 2 // want "order"
}

func WritesSpareRoom(ids, more []int) []int {
	return append(ids[:1], append(more[:0], ids[1:]...)...)
}

func Replaces(ids []int, i int) []int {
	return append(ids[:i], append([]int{1}, ids[i+1:]...)...)
}

func Clipped(ids []int, i int) []int {
	head := ids[:len(ids)/2]
	return append(head[:i:i], append([]int{1}, head[i:]...)...)
}
