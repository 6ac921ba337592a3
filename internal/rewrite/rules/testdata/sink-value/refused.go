package fixture

import (
	"fmt"
	"strconv"
	"strings"
)

func OperandChanges(n int) string {
	text := strconv.Itoa(n) // want "may change before it is used"
	if n++; n > 3 {
		return text
	}
	return ""
}

func BytesChange(b []byte, ok bool) string {
	text := string(b) // want "may change before it is used"
	clear(b)
	if ok {
		return text
	}
	return ""
}

func ChangesInLoop(b []byte) string {
	text := string(b) // want "may change before it is used"
	for i := range b {
		if b[i] == 'a' {
			return text
		}
		b[i]++
	}
	return ""
}

func FallsThrough(b []byte, n int) string {
	text := string(b) // want "may change before it is used"
	switch n {
	case 0:
		clear(b)
		fallthrough
	case 1:
		return text
	}
	return ""
}

func CloneOfView(s string, b []byte) string {
	kept := strings.Clone(s) // want "may change before it is used"
	clear(b)
	if len(b) > 0 {
		return kept
	}
	return ""
}

func Shadowed(s string) string {
	upper := strings.ToUpper(s) // want "means something else"
	if s := len(s); s > 2 {
		return upper
	}
	return ""
}

func Redeclared(s string) string {
	upper := strings.ToUpper(s) // want "means something else"
	if len(s) > 2 {
		upper := upper + "!"
		s = upper
	}
	return s
}

func Jumps(s string) string {
	upper := strings.ToUpper(s) // want "goto"
	if len(s) > 2 {
		goto end
	}
	if len(s) > 1 {
		return upper
	}
end:
	return s
}

func HasEffect(n int) string {
	next := func() int { n++; return n }
	text := strconv.Itoa(next())
	if n > 2 {
		return text
	}
	return strconv.Itoa(n)
}

func UsedOnEveryTurn(s string, n int) (size int) {
	upper := strings.ToUpper(s)
	for range n % 4 {
		size += len(upper)
	}
	return size
}

func SkippedOnlyOnFailure(s string) (string, error) {
	upper := strings.ToUpper(s)
	n, err := strconv.Atoi(s)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(upper, n), nil
}

func ReplacedAfterChange(s string) string {
	title := strings.ToUpper(s) // want "may change before it is used"
	if s += "a"; len(s) > 3 {
		title = "long"
	}
	return title
}

func viewAndPanic(line string, refill func() bool) string {
	key := strings.ToUpper(line[1:]) // want "may change before it is used"
	if refill() {
		return key
	}
	return ""
}
