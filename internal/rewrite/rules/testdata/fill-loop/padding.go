package fixture

import (
	"math"
	"strings"
)

func PadRight(text string, width int) string {
	for i := len(text); i < width; i++ { // want "strings.Repeat"
		text += " "
	}
	return text
}

func Gaps(from, to int) string {
	var b strings.Builder
	for i := 1; i < to; i++ { // want "strings.Repeat"
		b.WriteByte('-')
	}
	for i := from - 1; i < to|1; i++ { // want "strings.Repeat"
		b.WriteRune('é')
	}
	return b.String()
}

func DifferenceOverflows(text string) string {
	width := math.MinInt
	for i := len(text); i < width; i++ { // want "strings.Repeat"
		text += " "
	}
	return text
}

func StartHasEffect(width int) (text string, calls int) {
	start := func() int { calls++; return calls }
	for i := start(); i < width; i++ {
		text += " "
	}
	return text, calls
}
