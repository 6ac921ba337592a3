package fixture

var log []any

// first waits for size, so second overtakes it.
var first = func() int {
	return note(size) // want "order in which package variables"
}()

var second = note("second")

var size = 1000

func note(v any) int {
	log = append(log, v)
	return len(log)
}

func Log() []any { return log }
