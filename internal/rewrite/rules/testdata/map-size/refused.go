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

func failures(checks []func() error) map[int]error {
	failed := map[int]error{}
	for i, check := range checks {
		if err := check(); err != nil {
			failed[i] = err
		}
	}
	return failed
}
