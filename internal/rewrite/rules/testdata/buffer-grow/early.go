package fixture

import (
	"bytes"
	"strings"
)

func KeyOfRecord(value string) (string, int) {
	var b strings.Builder
	b.WriteString("key") // want "grow b by 32"
	b.WriteByte(':')
	key := b.String()
	b.WriteString(value)
	return key, b.Len()
}

func noteFirst(b *strings.Builder, first *string) {
	if *first == "" {
		*first = b.String()
	}
}

func FirstSeen(s string) (first string) {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		b.WriteByte(s[i] | 1) // want "grow b by 32"
		noteFirst(&b, &first)
	}
	return first
}

func BodyIfShort(body string) (string, error) {
	var b strings.Builder
	b.WriteString("a title that is long enough") // want "grow b by 64"
	if len(body) > 100 {
		b.WriteByte('?')
	} else if _, err := b.WriteString(body); err != nil {
		return "", err
	}
	return b.String(), nil
}

func digest(data []byte, at int, known map[int]byte) byte {
	if sum, ok := known[at]; ok || at <= 0 {
		return sum
	}
	var b strings.Builder
	for _, c := range data {
		b.WriteByte(c + digest(data, at-1, known)) // want "grow b by 32"
	}
	known[at] = b.String()[0]
	return known[at]
}

func Terminated(s string) []byte {
	var b bytes.Buffer
	b.WriteByte('>') // want "share what it did not"
	for i := 0; i < len(s); i++ {
		b.WriteByte(s[i] | 1)
	}
	return append(b.Bytes(), '\n')
}

func framer() func(string) []byte {
	return func(s string) []byte {
		var b bytes.Buffer
		b.WriteByte('>') // want "share what it did not"
		for i := 0; i < len(s); i++ {
			b.WriteByte(s[i])
		}
		frame := b.Bytes()
		frame = append(frame, '\n')
		return frame
	}
}
