package fixture

import "bytes"

func AppendsInPlace(raw, head, tail []byte) bool { return bytes.Equal(raw, append(head[:0], tail...)) }

func TwoPanics(words []string, s *string) bool {
	return words[1]+"a" == *s // want "order"
}

func Changed(s string) bool {
	grow := func() string { s += "a"; return s }
	return s == grow()+"a" // want "order"
}

type Name string

func OtherType(a, b Name) bool { return a == b+"a" }

func eitherKind[T ~string | ~[]byte](raw []byte, tail T) bool {
	return bytes.Equal(raw, append([]byte("x"), tail...))
}
