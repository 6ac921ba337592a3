package fixture

import (
	"bytes"
	"strings"
)

func Indexed(text string) (sum int) {
	for i, line := range strings.Split(text, "\n") { // want "uses the index"
		sum += i * len(line)
	}
	return sum
}

func WritesInput(text []byte) (n int) {
	for range bytes.Split(text, []byte("/")) { // want "may be written"
		text[len(text)-1] = '/'
		n++
	}
	return n
}

func WritesBeforeLoop(text []byte) (n int) {
	lines := bytes.Split(text, []byte("/")) // want "may be written"
	copy(text, "//")
	for range lines {
		n++
	}
	return n
}

func Recovers(text string) (cause any) {
	defer func() {
		for range strings.Split(text, "/") { // want "recover"
			cause = recover()
		}
	}()
	panic(text)
}

func RangedTwice(text string) (n int) {
	parts := strings.Split(text, "/")
	for range 2 {
		for range parts {
			n++
		}
	}
	return n
}

func KeepsParts(text []byte) (lines [][]byte) {
	for _, line := range bytes.Split(text, []byte("\n")) { // want "spare capacity"
		lines = append(lines, line[min(1, len(line)):])
	}
	return lines
}
