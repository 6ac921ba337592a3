package fixture

import (
	"fmt"
	"math/big"
	"reflect"
)

type word string

func (w word) String() string { return string(w) }

func NeedsFmt(s string, n int64) []string {
	var held fmt.Stringer = word(s)
	return []string{
		fmt.Sprint(reflect.ValueOf(n)),
		fmt.Sprint(big.NewInt(n)),
		fmt.Sprintf("%q", held),
		fmt.Sprint(held, n),
	}
}

func Replaced(s string) string {
	var held fmt.Stringer = word(s)
	replace := func() string { held = word("b"); return "" }
	return fmt.Sprintf("%v%s", held, replace()) // want "order in which things"
}

type cursor struct{ text string }

func (c *cursor) String() string { return c.text }

func (c *cursor) advance() int {
	c.text += "."
	return len(c.text)
}

func ChangedByLaterOperand(s string) string {
	c := &cursor{s}
	return fmt.Sprintf("%s %d", c, c.advance()) // want "order in which things"
}

type colour int

func (c colour) String() string { return colourNames[c] }

func bracketed(c colour) string {
	return fmt.Sprintf("<%s>", c) // want "initialised"
}

var (
	firstLabel  = bracketed(0)
	colourNames = map[colour]string{0: "red"}
)

func AtStartup() string { return firstLabel }
