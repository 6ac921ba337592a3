package fixture

// The safe rule has this one.
func Exact(ns []int) (doubled []int) {
	for _, n := range ns {
		doubled = append(doubled, 2*n)
	}
	return doubled
}

func ReadsCapacity(ns []int) int {
	var s []int
	for _, n := range ns {
		s = append(s, n)
	}
	return cap(s)
}

func UntrustedBound(n int64, ns []int) []int {
	var s []int
	for i := int64(0); i < n; i++ {
		s = append(s, ns[i])
	}
	return s
}

func WordsOf(s string) []string {
	words, start := []string{}, 0
	for i := 0; i < len(s); i++ {
		if s[i] == ' ' {
			words = append(words, s[start:i])
			start = i + 1
		}
	}
	return words
}
