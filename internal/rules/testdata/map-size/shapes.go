package fixture

type Shelf struct{ Words []string }

func Count(words []string) map[string]int {
	counts := map[string]int{} // by word
	for _, word := range words {
		counts[word]++ // want "give counts a size of len(words)"
	}
	return counts
}

func GuardedBetween(shelf *Shelf) map[int]string {
	byIndex := make(map[int]string)
	if shelf == nil {
		return nil
	}
	for i := 0; i < len(shelf.Words); i++ {
		byIndex[i] = shelf.Words[i] // want "give byIndex a size"
	}
	return byIndex
}
