package fixture

func SharedByAllTurns(words []string) (all []*string) {
	for _, word := range words {
		if len(word) > 2 {
			all = append(all, &word)
		}
	}
	return all
}
