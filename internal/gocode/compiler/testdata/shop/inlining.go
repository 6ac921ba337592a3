package shop

func Small() int { return 1 }

func Complex(n *int) { touch(n); touch(n) } // not inlined: too complex (cost N, budget 80)

func Deferring(f func()) { defer func() { recover() }() } // not inlined: it has a defer

func Starting(f func()) { go f() } // not inlined: it has a go statement

func Recovering() { recover() } // not inlined: it calls recover

//go:noinline
func Marked() {} // not inlined: it is marked go:noinline

func Outer() func() { return func() { recover() } }

func Deferred[T any](f func()) { defer f() } // not inlined: it has a defer

func NearBudget[T any](n *int) int { touch(n); return *n + *n + *n + *n + *n + 1 }

func Instantiate(n *int) { // not inlined: too complex (cost N, budget 80)
	Deferred[int](nil)
	NearBudget[int](n)
}
