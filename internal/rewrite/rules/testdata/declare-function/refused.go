package fixture

import "runtime"

var step = func(n int) int { return n + 1 }

func Swapped(n int) int {
	old := step
	defer func() { step = old }()
	step = func(n int) int { return -n }
	return step(n)
}

var mocked = func() int { return 1 } // want "may assign"

var early = double(2)

var double = func(n int) int { return 2 * n } // want "initialised"

var depth = func() bool { // want "look at the stack"
	_, _, _, ok := runtime.Caller(0)
	return ok
}

func Others() bool { return depth() && mocked() < early }

var optional = func() bool { return true } // want "compared with nil"

func Optional() bool { return optional != nil && optional() }
