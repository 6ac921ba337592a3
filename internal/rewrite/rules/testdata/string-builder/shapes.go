package fixture

func Join(words []string) string {
	s := "" // grows by a word a turn
	for _, word := range words {
		if len(s) > 0 {
			s += ", " // want "build s in"
		}
		s = s + "<" + word + ">"
	}
	return s
}

func FirstValue(name string, n int) string {
	out := name + ":"
	for i := 0; i < n%4; out += "." {
		i++
		out += "-" + out // want "build out in"
	}
	return out[1:]
}

func ShadowedImport(strings []string) (snapshots []string) {
	var all string
	for _, s := range strings {
		all += s // want "build all in"
		snapshots = append(snapshots, all)
	}
	return snapshots
}

func Characters(text string, data []byte) (words []string) {
	word := ""
	for i, r := range text {
		if r == ' ' {
			words = append(words, word)
			word = ""
		}
		word += string(r) + string(text[i]) // want "build word in"
		word = word + string(data)
	}
	return append(words, word)
}

func ComparedWithEmpty(words []string) (string, bool) {
	s := ""
	for _, word := range words {
		if s != "" {
			s += "|" // want "build s"
		}
		s += word
	}
	return s, s == ""
}
