package fixture

func NotNegative(ns []int) []int {
	kept := []int{}
	for _, n := range ns {
		if n >= 0 {
			kept = append(kept, n) // want "assumes that the loop appends to kept on most of its len(ns) turns"
		}
	}
	return kept
}

func FirstHalf(ns []int) (sum int) {
	var doubled []int
	for _, n := range ns {
		doubled = append(doubled, 2*n) // want "assumes that no code relies on the spare capacity of doubled"
	}
	for _, n := range doubled[:len(ns)/2] {
		sum += n
	}
	return sum
}
