package fixture

import "fmt"

func Methods(l digit, err error) []string {
	return []string{
		fmt.Sprintf("%v", l), // want "has a method"
		fmt.Sprint(err),      // want "has a method"
	}
}

func Formats(format string, n int, f float64, b []byte) []string {
	return []string{
		fmt.Sprintf(format, n),  // want "not a constant"
		fmt.Sprintf("%+d", n),   // want "plain verb"
		fmt.Sprintf("%99d", n),  // want "no exact match"
		fmt.Sprintf("%08f", f),  // want "no exact match"
		fmt.Sprintf("%8s", b),   // want "no exact match"
		fmt.Sprintf("%d %d", n), // want "plain verb"
		fmt.Sprintf("%d", n, n), // want "plain verb"
		fmt.Sprintf("%s", n),    // want "no exact match"
		fmt.Sprintf("%x", f),    // want "no exact match"
		fmt.Sprintf("%v", b),    // want "no exact match"
		fmt.Sprintf("%c", n),    // want "no exact match"
		fmt.Sprintf("%x", 1<<n), // want "no exact match"
		fmt.Sprintf("100%%") + "",
	}
}

func Order(n int) string {
	change := func() string { n++; return "" }
	return fmt.Sprintf("%d.%s", n, change()) // want "order in which things"
}

func HiddenBuiltin(n int8, int64 string) string {
	return fmt.Sprint(n) + int64 // want "predeclared int64"
}

func TwoPanics(keys []string, values []int) string {
	return fmt.Sprintf("%s=%d", keys[2], values[3]) // want "order in which things"
}

type mode int

func MethodInOtherBuild(m mode) string {
	return fmt.Sprint(m) // want "has a method"
}

func BytesChange(b []byte) string {
	wipe := func() string { clear(b); return "" }
	return fmt.Sprintf("%s.%s", b, wipe()) // want "order in which things"
}

const lineFormat = "%d\n"

func FormatOfThisBuild(n int) string {
	return fmt.Sprintf(lineFormat, n) // want "same in every build"
}
