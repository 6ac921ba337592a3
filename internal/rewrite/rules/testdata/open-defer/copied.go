package fixture

import "sync"

func Large(n int) int {
	var table [4096]int
	defer func() { calls++ }() // want "table cannot be passed"
	defer func() { calls += 2 }()
	defer func() { calls += 3 }()
	defer func() { calls += 4 }()
	n += table[n&1]
	switch n {
	case 0:
		return 0
	case 1:
		return 1
	case 2:
		return 4
	}
	return n
}

func Waits(n int) int {
	var group sync.WaitGroup
	defer func() { calls++ }() // want "group cannot be passed"
	defer func() { calls += 2 }()
	defer func() { calls += 3 }()
	defer func() { calls += 4 }()
	group.Wait()
	switch n {
	case 0:
		return 0
	case 1:
		return 1
	case 2:
		return 4
	}
	return n
}
