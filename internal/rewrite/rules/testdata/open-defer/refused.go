package fixture

func Bare(n int) (m int) {
	defer func() { calls++ }() // want "bare return"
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
	return
}

func Named(n int) (m int) {
	defer func() { calls++ }() // want "m cannot be passed"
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
	m = n
	return 1 / n
}

func Recovers(n int) int {
	defer func() { calls++ }() // want "calls recover"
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
	_ = recover()
	return n
}

func Shared(n int) int {
	p := &n
	defer func() { calls++ }() // want "n cannot be passed"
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
	n++
	return *p
}

func Captured(n int) int {
	get := func() int { return n }
	defer func() { calls++ }() // want "n cannot be passed"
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
	n++
	return get()
}

func Constant(n int) int {
	const k = 2
	defer func() { calls++ }() // want "k cannot be passed"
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
	return k
}

func Jumps(n int) int {
	defer func() { calls++ }() // want "goto"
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
	goto end
end:
	return n
}

//go:noinline
func Directed(n int) int {
	defer func() { calls++ }()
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
	return n
}
