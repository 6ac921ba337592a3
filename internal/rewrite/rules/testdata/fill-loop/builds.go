package fixture

import (
	"os"
	"strings"
)

// Another build gives these other values.
const (
	tracing = false
	first   = 0
	depth   = 2
)

func Separators(word string) string {
	b := make([]byte, len(word))
	for i := range b { // want "bytes.Repeat"
		b[i] = os.PathSeparator
	}
	return string(b)
}

func WritesSeparators(n int) string {
	var b strings.Builder
	for range n {
		b.WriteByte(os.PathSeparator)
	}
	return b.String()
}

func ZeroInThisBuild(flags []bool) {
	for i := 0; i < len(flags); i++ { // want "by doubling"
		flags[i] = tracing
	}
}

func StartsAtZeroInThisBuild(ns []int) {
	for i := first; i < len(ns); i++ {
		ns[i] = 1
	}
}

func PositiveInThisBuild(text string) string {
	for range depth { // want "strings.Repeat"
		text += " "
	}
	return text
}
