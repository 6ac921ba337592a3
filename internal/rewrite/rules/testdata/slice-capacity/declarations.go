package fixture

func Partition(ns []int) ([]int, []int) {
	even, odd := []int{}, []int{}
	for _, n := range ns {
		if n%2 == 0 {
			even = append(even, n) // want "give even a capacity"
		} else {
			odd = append(odd, n) // want "give odd a capacity"
		}
	}
	return even, odd
}

func InBranch(ns []int, wanted bool) ([]int, []rune) {
	var (
		reversed []int
		letters  []rune
	)
	if wanted {
		for i := len(ns) - 1; i >= 0; i-- {
			reversed = append(reversed, ns[i]) // want "give reversed a capacity of len(ns)"
		}
	}
	return reversed, letters
}

func Gaps(ns []int) (gaps []int) {
	for i := 1; i < len(ns); i++ {
		gaps = append(gaps, ns[i]-ns[i-1]) // want "give gaps a capacity of len(ns)"
	}
	return gaps
}

func Letters(s string) (letters []rune) {
	for _, r := range s {
		letters = append(letters, r+1) // want "give letters a capacity of len(s)"
	}
	return letters
}

func NotEmpty(ns []int) []int {
	var all, _ = func() ([]int, bool) { return []int{1}, true }()
	for _, n := range ns {
		all = append(all, n+1)
	}
	return all
}

func ExplicitNil(words []string) []int {
	var sizes []int = nil
	for _, word := range words {
		sizes = append(sizes, len(word)) // want "capacity of len(words)"
	}
	return sizes
}

func ConstantBound(n int) []int {
	var all []int
	for i := range 8 {
		all = append(all, i*n) // want "capacity of 8"
	}
	return all
}

func ConstantBoundOfResult(n int) (all []int) {
	for i := range 8 {
		all = append(all, i*n) // want "capacity of 8"
	}
	return all
}
