package fixture

import (
	"bytes"
	"fmt"
)

func Changed(s string) string {
	var b bytes.Buffer
	for _, r := range s {
		r++
		b.WriteRune(r)
	}
	return b.String()
}

func Lent(s string) string {
	var b bytes.Buffer
	w := &b
	for _, r := range s {
		b.WriteRune(r)
		fmt.Fprint(w, 1)
	}
	return b.String()
}

func Room(s string) int {
	var b bytes.Buffer
	for _, r := range s {
		b.WriteRune(r)
	}
	return b.Cap()
}

func Outer(lines []string) string {
	var b bytes.Buffer
next:
	for _, line := range lines {
		for _, r := range line {
			if r == '/' {
				continue next
			}
			b.WriteRune(r)
		}
	}
	return b.String()
}

func Shortened(s string) string {
	var b bytes.Buffer
	for i := 0; i < len(s); i++ {
		b.WriteByte(s[i])
		s = s[1:]
	}
	return b.String()
}

func Hidden(s string) string {
	var b bytes.Buffer
	for i, r := range s {
		if i := i + 1; i > 1 {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func LeadingBytes(s string) string {
	var b bytes.Buffer
	for i := range s {
		b.WriteByte(s[i])
	}
	return b.String()
}
