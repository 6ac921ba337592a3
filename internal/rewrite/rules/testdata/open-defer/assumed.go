package fixture

var hook = func() int { return 1 }

func Hooked(n int) int {
	defer func() { calls++ }() // want "assumes that nothing"
	defer func() { calls += 2 }()
	switch n {
	case 0:
		return 0
	case 1:
		return 1
	case 2:
		return 4
	case 3:
		return 9
	case 4:
		return 16
	case 5:
		return 25
	case 6:
		return 36
	case 7:
		return 49
	}
	return hook()
}
