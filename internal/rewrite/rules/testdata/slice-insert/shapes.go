package fixture

import "sort"

func Sorted(ids []int, id int) []int {
	i := sort.SearchInts(ids, id)
	ids = append(ids[:i], append([]int{id}, ids[i:]...)...) // want "insert into ids with slices.Insert"
	return ids
}

func InPlace(ids []int, i int) []int {
	head := ids[:len(ids)/2]
	return append(head[:i], append([]int{ids[0], 7}, head[i:]...)...) // want "slices.Insert"
}

type Shelf struct{ Words []string }

func Field(shelf *Shelf, i uint8, word string) {
	shelf.Words = append(shelf.Words[0:i], append([]string{word}, shelf.Words[i:]...)...) // want "slices.Insert"
}

func Boxed(i int) []any {
	values := []any{"a", "b"}
	return append(values[:i], append([]any{i, nil}, values[i:]...)...) // want "slices.Insert"
}
