package fixture

type html string

func NamedResult(words []string) (s string) {
	for _, word := range words {
		s += word // want "named result"
	}
	return
}

func Closure(words []string) string {
	s := ""
	read := func() string { return s }
	for _, word := range words {
		s += word // want "closure"
	}
	return read()
}

func Reset(words []string) string {
	s := ""
	for _, word := range words {
		s += word // want "also assigned"
	}
	s = "[" + s + "]"
	return s
}

func Block(words []string) string {
	var (
		s   string
		sep = ","
	)
	for _, word := range words {
		s += word + sep // want "statement of its own"
	}
	return s
}

func Pointer(words []string) *string {
	s := ""
	for _, word := range words {
		s += word // want "address"
	}
	return &s
}

func NamedType(words []html) html {
	var s html
	for _, word := range words {
		s += word // want "named type"
	}
	return s
}

func Redeclared(s string, words []string) string {
	{
		s := s + ":"
		for _, word := range words {
			s += word // want "another s"
		}
		return s
	}
}
