package fixture

import (
	"bytes"
	"strconv"
	text "strings"
)

type tag string

const prefix = "--"

func Local(keys []string, t tag, r rune) string {
	var b text.Builder
	for i, key := range keys {
		b.WriteString(prefix + key + "=" + strconv.Itoa(i) + "\n") // want "write 2 strings in parts"
		b.Write([]byte("<" + t + (tag(r) + "/>")))
	}
	return b.String()
}

type page struct{ bytes.Buffer }

func (p *page) cell(cells []string, i int) {
	p.WriteString("<td>" + cells[i] + "</td>") // want "in parts"
}

func SeenAfterPanic(cells []string, i int) (got string) {
	var p page
	defer func() { _, got = recover(), p.String() }()
	p.cell(cells, i)
	return ""
}

func Generic(s string) string { return twice(tag(s)) }

func twice[S ~string](s S) string {
	b := &bytes.Buffer{}
	both := string(s) + " and " + string(s) // want "in parts"
	b.WriteString(both)
	return b.String()
}

func Doubled(s string) string {
	var b text.Builder
	b.WriteString(s + b.String()) // want "in parts"
	return b.String()
}
