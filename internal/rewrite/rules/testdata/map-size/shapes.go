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

func FewOfMany(text string) map[int]rune {
	runes := []rune(text + text + text + text + text + text + text + text)
	odd := map[int]rune{}
	for i, r := range runes {
		if r%2 == 1 {
			odd[i] = r // want "give odd a size"
		}
	}
	return odd
}
