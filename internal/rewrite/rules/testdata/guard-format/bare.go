package fixture

import (
	"bytes"
	"fmt"
)

type printer struct{ out bytes.Buffer }

func (p *printer) printf(format string, args ...any) {
	fmt.Fprintf(&p.out, format, args...) // want "a format alone"
}

func message(format string, args ...any) string {
	return fmt.Sprintf(format, args...) // want "a format alone"
}

func prefixed(format string, args ...any) string {
	format = "> " + format
	return fmt.Sprintf(format, args...)
}

func neverAlone(format string, args ...any) string { return fmt.Sprintf(format, args...) }

func Wrappers(s string, n int) []string {
	var p printer
	p.printf(s)
	p.printf(s, n)
	return []string{p.out.String(), message(s), message(s, n), prefixed(s), neverAlone(s, n)}
}
