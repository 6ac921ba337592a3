package fixture

import "strings"

func prefixes(parts []string) (all []string) {
	var b strings.Builder
	for _, part := range parts {
		b.WriteString(part) // want "copy the text again"
		all = append(all, b.String())
	}
	return all
}

func jumps(s string) (last string) {
	var b strings.Builder
again:
	s += "-"
	b.WriteString(s) // want "goto"
	b.WriteByte('.')
	last = b.String()
	if len(last) < 10 {
		goto again
	}
	return last
}

func exact(a, z string) string {
	var b strings.Builder
	b.Grow(len(a) + len(z))
	b.WriteString(a)
	b.WriteString(z)
	return b.String()
}

func counted(s string) (string, int) {
	var b strings.Builder
	n, _ := b.WriteString(s)
	b.WriteByte('.')
	return b.String(), n
}

func capacity(s string) (string, int) {
	var b strings.Builder
	b.WriteString(s)
	b.WriteByte('.')
	return b.String(), b.Cap()
}

func captured(s string) string {
	var b strings.Builder
	dot := func() string { b.WriteByte('.'); return s }
	b.WriteString(s)
	b.WriteString(dot())
	return b.String()
}

type text = strings.Builder

func aliasedPrefixes(parts []string) (all []string) {
	b := new(text)
	for _, part := range parts {
		b.WriteString(part) // want "copy the text again"
		all = append(all, b.String())
	}
	return all
}
