package fixture

func Letters(text string) map[rune]int {
	counts := map[rune]int{}
	for _, r := range text {
		counts[r]++ // want "len(text), up to 1024"
	}
	return counts
}

func Distinct(ns []int) int {
	seen := map[int]bool{}
	for _, n := range ns {
		seen[n] = true // want "len(ns), up to 1024"
	}
	return len(seen)
}

func Window(ns []int) map[int]int {
	recent := map[int]int{}
	for i, n := range ns {
		recent[i] = n // want "up to 1024"
		delete(recent, i-2)
	}
	return recent
}

func UntilZero(ns []int) map[int]int {
	byIndex := map[int]int{}
	for i, n := range ns {
		if n == 0 {
			return byIndex
		}
		byIndex[i] = n // want "kept with its room unused"
	}
	return byIndex
}
