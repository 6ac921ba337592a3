package fixture

var calls int

func Square(n int, all []int) (result int) {
	defer func() { result++ }() // want "move the returns"
	scale := 2
	defer func() {
		if recover() != nil {
			result = -scale
		}
	}() // ends it

	// Look it up.

	n %= 10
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
	return all[n] * scale
}

func Nothing(n int, out *int) {
	defer func() { calls++ }() // want "move the returns"
	defer func() { calls += 2 }()
	switch n {
	case 0:
		return
	case 1:
		return
	case 2:
		return
	case 3:
		return
	case 4:
		return
	case 5:
		return
	case 6:
		return
	case 7:
		return
	}
	*out = n
}

func Few(n int) int {
	defer func() { calls++ }()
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
	return n
}
