package fixture

import "strings"

type builders struct {
	measured strings.Builder
	Public   strings.Builder
	given    *strings.Builder
	lent     strings.Builder
}

func (b *builders) write(s string, given *strings.Builder) (int, *strings.Builder) {
	b.given = given
	b.measured.WriteString(s) // want "capacity of measured"
	b.Public.WriteString(s)   // want "capacity of Public"
	b.given.WriteString(s)    // want "capacity of given"
	b.lent.WriteString(s)     // want "capacity of lent"
	return b.measured.Cap(), &b.lent
}

type joiner struct{ joined strings.Builder }

func (j *joiner) pair(a, b string) { j.joined.WriteString(a + b) }

func (j *joiner) raw(data []byte) { j.joined.WriteString(string(data)) }

type split struct{ both strings.Builder }

func (s *split) everywhere(text string) { s.both.WriteString(text) }
