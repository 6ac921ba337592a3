package fixture

import "fmt"

type (
	name  string
	level int8
)

func (level) String() string { return "level" }

func Visitor(n int64) string {
	return "You are visitor number " + fmt.Sprint(n) + "!" // want "build fmt.Sprint(n) without fmt"
}

func Verbs(s string, who name, n int, l level, u uint16, ok bool, f float64) []string {
	return []string{
		fmt.Sprintf("%s:%d 100%%", s, n), // want "build 5 strings"
		fmt.Sprintf("%v %q", who, s),
		fmt.Sprintf("%x %d %b", n, l, u),
		fmt.Sprintf("%t %f %.2f", ok, f, f),
		fmt.Sprintf("\"%s\"", "literal"+s),
	}
}

func Spacing(s string, who name, n int, ok bool) string {
	return fmt.Sprint(n, ok, s, n, who, 7, "x") + fmt.Sprintln(s, n) // want "build 2 strings"
}

func Sliced(s, t string) (string, byte) {
	return fmt.Sprintf("x%s", s)[1:], fmt.Sprint(fmt.Sprintf("%s-%s", s, t))[0] // want "build 3 strings"
}

func Commented(host string, port int) string {
	return fmt.Sprintf("%s:%d", // want "without fmt"
		host, // not escaped
		port,
	)
}

type label struct{ text string }

func InHeader(s string) bool {
	if fmt.Sprintf("%s!", label{s}.text) == "a!" { // want "without fmt"
		return true
	}
	return false
}

func Characters(r rune, b byte, u uint32, l level, data []byte) string {
	return fmt.Sprintf("%c%c%c%c %q %q %s", r, b, u, l, r, u, data) // want "without fmt"
}

func Floats(f float64, g float32) string {
	return fmt.Sprintf("%v %v %g %.3g %e %.12E %G %.0f %f", f, g, f, f, g, f, f, f, g) + fmt.Sprint(f*1e6, g) // want "build 2 strings"
}

func Hexadecimal(data []byte, who name) string {
	var sum [4]byte
	copy(sum[:], data)
	return fmt.Sprintf("%x %x %x %x", data, who, sum, "a") // want "without fmt"
}

func SlicedOperation(p *string, s string) (string, byte) {
	ch := make(chan string, 1)
	ch <- s
	tail := fmt.Sprintf("%s", *p)[1:] // want "2 strings"
	return tail, fmt.Sprint(<-ch)[0]
}

func OnlyLiterals(s string) string {
	switch s {
	case "NOT", fmt.Sprintf("NOT"):
		return s
	}
	return fmt.Sprintf("100%% %s", "NOT") // want "without fmt"
}
