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
