package fixture

import "strings"

type sentence struct{ out strings.Builder }

func (s *sentence) word(word string) {
	s.out.WriteString(word) // want "start out with room for 32 bytes"
	s.out.WriteByte(' ')
}

func (s *sentence) Write(p []byte) (int, error) { return s.out.Write(p) }

func Sentence(words []string, tail []byte) string {
	var s sentence
	for _, word := range words {
		s.word(word)
	}
	s.Write(tail)
	return s.out.String()
}

type line struct{ text *strings.Builder }

func (l line) add(r rune) {
	l.text.WriteRune(r) // want "start text with room"
}

func Line(s string, missing bool) string {
	l := line{text: new(strings.Builder)}
	if missing {
		l = line{}
	}
	for _, r := range s {
		l.add(r)
	}
	return l.text.String()
}
