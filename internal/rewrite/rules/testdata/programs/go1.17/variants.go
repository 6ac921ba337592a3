package fixture

import (
	"reflect"
	"sort"
)

func Insert(ids []int, i, id int) []int {
	head := ids[:len(ids)/2]
	head = append(head[:i], append([]int{id}, head[i:]...)...)
	return head
}

func InsertElement(ids []int, i int) []int {
	ids = append(ids[:i], append([]int{ids[0]}, ids[i:]...)...)
	return ids
}

func Sort(ids []int, words []string) {
	sort.Slice(ids, func(i, j int) bool { return ids[i] < ids[j] })
	sort.Slice(words, func(i, j int) bool { return words[i] > words[j] })
}

func Equal(a, b []int) bool { return reflect.DeepEqual(a, b) }

func Zero(ns []int) {
	for i := 0; i < len(ns); i++ {
		ns[i] = 0
	}
}

func Clone(key string) map[string]int {
	in := map[string]int{key: 1}
	out := make(map[string]int, len(in))
	for k, v := range in {
		out[k] = v
	}
	return out
}
