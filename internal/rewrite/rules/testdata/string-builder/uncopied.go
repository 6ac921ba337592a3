package fixture

func Emptied(words []string) (lines []string) {
	line := ""
	for _, word := range words {
		line += word // want "from its second part on"
		if len(line) > 3 {
			lines = append(lines, line)
			line = ""
		}
	}
	return append(lines, line)
}

func Terminated(words []string) string {
	s := ""
	for _, word := range words {
		s += word // want "build s in a strings.Builder"
		s += ";"
	}
	return s
}

func Suffixed(s string, suffixes []string) string {
	for _, suffix := range suffixes {
		if suffix == "" {
			break
		}
		s += "." + suffix // want "from its second part on"
	}
	return s
}
