package fixture

import (
	"io"
	"strings"
)

func notConstant(w io.Writer, s string, b byte) {
	const local = "here"
	w.Write([]byte(s))
	w.Write([]byte{b})
	w.Write([]byte(local))
}

func Concrete() string {
	var out strings.Builder
	out.Write([]byte("on the stack"))
	return out.String()
}

type greeter interface{ greet(io.Writer) int }

type polite struct{}

var early = greeter(polite{}).greet(io.Discard)

func (polite) greet(w io.Writer) int {
	n, _ := w.Write([]byte("hello")) // want "initialised"
	return n
}

// Its Write makes none of io.Writer's promises.
type store interface{ Write(value any) (int, error) }

func stored(s store) { s.Write([]byte("value")) }
