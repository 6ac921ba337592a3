package fixture

import "fmt"

var log []string

// first waits for unit, which only the default case uses.
var first = describe(note("first"))

var unit = note("unit")

func note(s string) int {
	log = append(log, s)
	return len(log)
}

func describe(n int) string {
	return show(n) // want "order in which package variables"
}

func show(v any) string {
	switch v := v.(type) {
	case int:
		return "int"
	default:
		return fmt.Sprint(v, unit)
	}
}

func Log() []string { return log }
