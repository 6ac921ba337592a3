package fixture

import (
	"bytes"
	"strings"
)

func StaysNil(s string) []byte {
	var b bytes.Buffer
	for _, r := range s {
		if r == 'a' {
			b.WriteRune(r) // want "empty where it was nil"
		}
	}
	return b.Bytes()
}

func Capacity(s string) int {
	var b strings.Builder
	for _, r := range s {
		b.WriteRune(r) // want "capacity read"
	}
	return room(&b)
}

func room(b *strings.Builder) int { return b.Cap() }

func Copied(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r == 'a' {
			b.WriteRune(r) // want "may be copied"
		}
	}
	other := b
	other.WriteByte('.')
	return other.String()
}

func Unchanged(s string, n int) string {
	var grown strings.Builder
	grown.Grow(1)
	for _, r := range s {
		grown.WriteRune(r)
	}
	var b bytes.Buffer
	for range n {
		b.WriteByte('.')
	}
	for range make([]struct{}, 1<<40) {
		b.WriteByte('.')
		break
	}
	return grown.String() + b.String()
}

func Shared(s string) string {
	var b strings.Builder
	turn := make(chan bool)
	go open(&b, turn)
	for _, r := range s {
		<-turn
		b.WriteRune(r) // want "another goroutine"
	}
	<-turn
	return b.String()
}

func open(b *strings.Builder, done chan bool) {
	b.WriteByte('(')
	close(done)
}
