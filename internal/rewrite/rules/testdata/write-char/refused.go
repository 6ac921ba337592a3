package fixture

import "bytes"

const comma = ","

type loud struct{ bytes.Buffer }

func (l *loud) WriteRune(rune) (int, error) { return 0, l.WriteByte('!') }

func Unchanged(wide int64, r rune) (string, int) {
	var b bytes.Buffer
	b.WriteString(string(wide))
	b.WriteString("\xff")
	b.WriteString(comma)
	b.WriteRune('é')
	n, _ := b.WriteString(",")
	var l loud
	l.WriteString(string(r))
	return b.String() + l.String(), n
}
