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
