package fixture

import "fmt"

func Groups(u []byte) string {
	return fmt.Sprintf("%x-%x", u[:4], u[4:6]) // want "without fmt"
}

func Halves(s string, n int) string {
	return fmt.Sprintf("%s|%s", s[:n], s[3:]) // want "without fmt"
}

func CallThenLoad(keys []string, values []int) string {
	key := func() string { return keys[2] }
	return fmt.Sprintf("%s=%d", key(), values[3]) // want "without fmt"
}

func LoadThenCall(p *string) string {
	count := func() int { *p += "!"; return len(*p) }
	return fmt.Sprintf("%s=%d", *p, count()) // want "without fmt"
}

func ChangedAfterwards(s string) string {
	change := func() string { s = "changed"; return "" }
	return fmt.Sprintf("%s.", s) + change() // want "without fmt"
}

func ChangedAfterwardsAlone(s string) bool {
	change := func() string { s = "a"; return "a" }
	return fmt.Sprint(s) == change() // want "without fmt"
}

func NumberChangedAfterwards(n int) string {
	change := func() string { n++; return "" }
	return fmt.Sprintf("%d.", n) + change() // want "without fmt"
}

func WipedAfterwards(b []byte) string {
	wipe := func() string { clear(b); return "" }
	return fmt.Sprintf("%s.", b) + wipe() // want "without fmt"
}

func LoadToTheLeft(a, b []string) []string {
	return []string{a[2], fmt.Sprintf("%s.", b[3])} // want "without fmt"
}

func Stored(a, b []string) {
	a[2] = fmt.Sprintf("%s.", b[3]) // want "without fmt"
}
