package fixture

import (
	"bytes"
	"strings"
)

func FirstWord(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r == ' ' {
			return b.String()
		}
		b.WriteRune(r) // want "grow b by 32"
	}
	return b.String()
}

func Digits(s string) string {
	var b bytes.Buffer
	for i := 0; i < len(s); i++ {
		if '0' <= s[i] && s[i] <= '9' {
			b.WriteByte(s[i]) // want "room could go unused"
		}
	}
	return b.String()
}

func EveryBranch(s string) string {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == ' ' {
			b.WriteString("%20") // want "grow b by len(s)"
			continue
		}
		switch s[i] {
		case '%':
			b.WriteString("%25")
		default:
			b.WriteByte(s[i])
		}
	}
	return b.String()
}

func Skips(s string) string {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		b.WriteByte(s[i]) // want "grow b by 32"
		i += len(s) / 2
	}
	return b.String()
}

func LastWord(s string) string {
	var b bytes.Buffer
	for _, r := range s {
		if r == ' ' {
			b.Reset()
		}
		b.WriteRune(r) // want "room could go unused"
	}
	return b.String()
}

func Abridged(title, body string) string {
	var b strings.Builder
	b.WriteString("title: ") // want "grow b by 32"
	if title = "x"; len(body) > 3 {
		return b.String()
	}
	b.WriteString(title)
	b.WriteString(body)
	return b.String()
}
