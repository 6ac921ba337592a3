package fixture

import "fmt"

func ChangedByLater(s string) string {
	var v any = s
	change := func() string { v = 1; return "" }
	return fmt.Sprintf("%v%s", v, change()) // want "order in which things"
}

func OnlySometimes(s string, n int) bool {
	row := []any{s}
	return n == 0 && fmt.Sprint(row[n]) == "a" // want "order in which things"
}

func Jumps(s string) (text string) {
	var v any = s
	if s == "" {
		goto done
	}
	text = fmt.Sprint(v) // want "goto"
done:
	return text
}

func SpacedByType(s string, n int) string {
	var v any = s
	return fmt.Sprint(v, n)
}

func SwitchedAlready(s string) string {
	switch v := any(s).(type) {
	case int:
		return "number"
	default:
		return fmt.Sprint(v)
	}
}

func Failure(s string) {
	if v := any(s); s == "a" {
		panic(fmt.Sprintf("bad %v", v))
	}
}
