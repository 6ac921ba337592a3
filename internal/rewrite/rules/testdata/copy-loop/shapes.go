package fixture

func Clone(ids []int) []int {
	clone := make([]int, len(ids))
	for i, id := range ids { // want "fill clone with copy"
		clone[i] = id
	}
	return clone
}

type Shelf struct{ Words []string }

func Field(shelf *Shelf) []string {
	words := make([]string, len(shelf.Words))
	for i := 0; i < len(shelf.Words); i++ { // want "with copy"
		words[i] = shelf.Words[i]
	}
	return words
}

func ShortSource(ids []int, n int) []int {
	head := make([]int, n)
	for i := 0; i < n; i++ { // want "with copy"
		head[i] = ids[i]
	}
	return head
}

func ShortTarget(into []int) {
	defaults := []int{1, 2, 3}
	for i := range defaults { // want "with copy"
		into[i] = defaults[i]
	}
}

func FromString(into []byte, s string) {
	for i := 0; i < len(s); i++ { // want "with copy"
		into[i] = s[i]
	}
}

func flatten[S ~[]E, E any](rows []S) (all S) {
	for _, row := range rows {
		for _, x := range row { // want "append row at once"
			all = append(all, x)
		}
	}
	return all
}

func Flatten(rows [][]int) []int { return flatten(rows) }

func cloneMap[M ~map[K]V, K comparable, V any](in M) M {
	out := make(M, len(in))
	for k, v := range in { // want "keeps the room of deleted entries"
		out[k] = v
	}
	return out
}

func CloneMap(key string) (map[string]int, map[string]int) {
	var in map[string]int
	if key != "" {
		in = map[string]int{key: 1}
	}
	out := cloneMap(in)
	out["new"]++
	return in, out
}
