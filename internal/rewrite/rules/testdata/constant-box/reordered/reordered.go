package fixture

var log []any

// first waits for size, so second overtakes it.
var (
	first  = early()
	second = note("second")
)

var size = 1000

func note(v any) int {
	log = append(log, v)
	return len(log)
}

func early() int {
	return note(size) // want "order in which package variables"
}

func Log() []any { return log }
