package fixture

func Exact(ids []int) []int {
	all := make([]int, 0, len(ids))
	for _, id := range ids { // want "append ids at once"
		all = append(all, id)
	}
	return all
}

func Reserved(ids []int) []int {
	all := make([]int, 0, 3)
	for _, id := range ids { // want "other spare capacity"
		all = append(all, id)
	}
	return all
}
