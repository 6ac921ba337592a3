package fixture

import (
	"bytes"
	"strings"
)

type lexer struct {
	in []byte
	at int
}

func (l *lexer) word() (text string) {
	if l.at >= len(l.in) {
		return
	}
	rest := l.in[l.at:]
	end := bytes.IndexByte(rest, ' ')
	if end < 0 {
		l.at = len(l.in)
		return ""
	}
	l.at += end + 1
	return string(rest[:end]) // want "return bytes from word"
}

func HasWord(in []byte, prefixes []string) bool {
	l := lexer{in: in}
	for i, w := 0, l.word(); w != ""; i, w = i+1, l.word() {
		for _, prefix := range prefixes {
			if strings.HasPrefix(w, prefix) && w[0] != 'b' {
				return true
			}
		}
	}
	return false
}

func Kinds(in []byte, known map[string]int) (n int, third string) {
	l := lexer{in: in}
	switch l.word() {
	case "a":
		n = known[l.word()]
	default:
		n = len(l.word())
	}
	third = l.word()
	clear(in)
	return n, third
}

func head(b []byte) string {
	return string(b[:len(b)/2]) // want "assumes that the bytes that head returns do not change"
}

func WritesOtherBytes(b []byte) bool {
	h := head(b)
	other := make([]byte, 1)
	other[0] = 'a'
	return h == string(other)
}

func beforeClose(b []byte) string {
	return string(b) // want "assumes that the bytes that beforeClose returns do not change"
}

func Closes(b []byte) bool {
	done := make(chan int)
	w := beforeClose(b)
	close(done)
	return w == "a"
}

func beforeReceive(b []byte) string {
	return string(b) // want "assumes that the bytes that beforeReceive returns do not change"
}

func Receives(b []byte, s string) bool {
	words := make(chan string, 1)
	words <- s
	return beforeReceive(b) == <-words
}

func afterLabel(b []byte) string {
	return string(b) // want "assumes that the bytes that afterLabel returns do not change"
}

func Labelled(b []byte) bool {
	other := []byte{0}
again:
	w := afterLabel(b)
	if other[0]++; other[0] < 2 {
		goto again
	}
	return w == "a"
}
