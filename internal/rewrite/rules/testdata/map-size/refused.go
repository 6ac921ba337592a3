package fixture

func Claimed(n int) map[int]bool {
	seen := map[int]bool{}
	for i := range n {
		seen[i%3] = true // want "not the length of data in memory"
	}
	return seen
}

func NilMap(words []string) map[string]bool {
	var seen map[string]bool
	for _, word := range words {
		seen[word] = true
	}
	return seen
}
