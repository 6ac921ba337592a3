package fixture

var log []string

// The table goes above first, so that second cannot overtake it.
var (
	first  = spell(1)
	second = note("second")
)

func note(s string) string {
	log = append(log, s)
	return s
}

func spell(n int) string {
	return note(map[int]string{1: "one"}[n]) // want "once, as spellTable"
}

func Log() []string { return log }
