package fixture

func Index(s string) (sum int) {
	for i, r := range []rune(s) { // want "uses the index"
		sum += i * int(r)
	}
	return sum
}

func ChangedSince(s string) (sum rune) {
	runes := []rune(s)
	s += "x"
	for _, r := range runes {
		sum += r
	}
	return sum
}

func Hidden(s string) (sum rune) {
	runes := []rune(s)
	if s := "other"; s != "" {
		for _, r := range runes {
			sum += r
		}
	}
	return sum
}

func Written(s string) (sum rune) {
	runes := []rune(s)
	for _, r := range runes {
		runes[len(runes)-1] = 0
		sum += r
	}
	return sum
}

type letter rune

func OtherElements(s string) (last any) {
	for _, r := range []letter(s) {
		last = r
	}
	_, ok := last.(letter)
	return ok
}
