package fixture

import (
	"fmt"
	"strings"
)

var keywords = map[string]int{"a": 1, "some": 2}

func Keyword(token []byte) (int, error) {
	name := string(token) // want "keep string(token) on the stack"
	n, ok := keywords[name]
	if !ok {
		return 0, fmt.Errorf("unknown keyword %q", name)
	}
	return n, nil
}

type syntaxError struct{ near string }

func (e *syntaxError) Error() string { return "near " + e.near }

func letters(s string) (int, error) {
	s = strings.TrimSpace(s)
	for i, c := range s {
		if c < 'a' {
			return 0, &syntaxError{near: s[i:]}
		}
	}
	return len(s), nil
}

func Number(b []byte, unit string) (int, error) {
	n, err := letters(string(b) + unit + "x") // want "copy it for the error"
	return 2 * n, err
}
