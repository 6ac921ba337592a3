package fixture

type html string

func NamedResult(words []string) (s string) {
	for _, word := range words {
		if word == "" {
			return
		}
		s += word + "," // want "named result"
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
		s = "[" + s + "]"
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

func Recovered(words []string) (s string) {
	defer func() { _ = recover() }()
	for _, word := range words {
		s += word[1:] + "," // want "named result"
	}
	return s
}

func JumpsOut(words []string) (s string) {
all:
	switch {
	default:
		for _, word := range words {
			if s += word + ","; word == "" { // want "last line"
				break all
			}
		}
	}
	return s
}

func Endless() (s string) {
	for {
		if s += "."; len(s) > 5 { // want "last line"
			return s
		}
	}
}

func Goto(s string, words []string) string {
	for _, word := range words {
		if s += word; word == "" { // want "goto"
			goto done
		}
	}
done:
	return s
}
