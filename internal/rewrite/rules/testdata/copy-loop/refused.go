package fixture

func Smears(ids []int) {
	head, tail := ids[:len(ids)-1], ids[1:]
	for i := range head { // want "may overlap"
		tail[i] = head[i]
	}
}

func MadeAndShared(n int) []int {
	all := []int{n, 1, 2}
	tail := all[1:]
	for i := range tail { // want "may overlap"
		tail[i] = all[i]
	}
	return all
}

func SharedOnAnEarlierTurn(n int) []int {
	all := []int{n, 1, 2}
	tail := []int{0}
	for range 2 {
		for i := range tail { // want "may overlap"
			tail[i] = all[i]
		}
		tail = all[1:]
	}
	return all
}

func OnlyIfNotEmpty(shelf *Shelf, n int) []string {
	words := make([]string, n)
	for i := range words { // want "fail before it"
		words[i] = shelf.Words[i]
	}
	return words
}

func AppendsInPlace(ids, more []int) []int {
	head := ids[:0]
	for _, id := range more { // want "may be shared"
		head = append(head, id)
	}
	return head
}

func AppendsToParameter(head, more []int) []int {
	for _, id := range more { // want "may be shared"
		head = append(head, id)
	}
	return head
}

func Converts(ids []int) (values []any) {
	for _, id := range ids {
		values = append(values, id)
	}
	return values
}

func ByRunes(s string) (starts []byte) {
	for i := range s {
		starts = append(starts, s[i])
	}
	return starts
}

func Merges(key string) map[string]int {
	in := map[string]int{key: 1}
	out := map[string]int{"a": 2}
	for k, v := range in {
		out[k] = v
	}
	return out
}
