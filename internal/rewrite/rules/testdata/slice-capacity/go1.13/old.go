package fixture

func Odd(ns []int) (odd []int) {
	for _, n := range ns {
		if n%2 != 0 {
			odd = append(odd, n) // want "up to 2048"
		}
	}
	return odd
}

func Even(ns []int) []int {
	even := []int{}
	for _, n := range ns {
		if n%2 == 0 {
			even = append(even, n) // want "up to 2048"
		}
	}
	return even
}
