package fixture

func Block(words []string) string {
	var (
		s   string
		sep = ","
	)
	for _, word := range words {
		s += word + sep + " " // want "while the loop runs"
	}
	return s
}

func Redeclared(s string, words []string) string {
	{
		s := s + ":"
		for _, word := range words {
			s += word // want "while the loop runs"
		}
		return s
	}
}

func Result(words []string) (s string) {
	for _, word := range words {
		s += word + "," // want "while the loop runs"
	}
	return
}

func Wrapped(words []string) string {
	s := ""
	for _, word := range words {
		s += word // want "from its second part on"
	}
	s = "[" + s + "]"
	return s
}

func Padded(s string, width int) string {
pad:
	for len(s) < width {
		if s == "a" {
			return s
		}
		if s += "."; len(s) > 9 { // want "from its second part on"
			break pad
		}
	} // padded
	return s
}

func Labelled(width int) (s string) {
pad:
	for len(s) < width {
		if s == "." && width == 3 {
			return s
		}
		if s += "."; len(s) > 9 { // want "while the loop runs"
			break pad
		}
	} // padded
	return s
}
