package fixture

func note(s string) string {
	log = append(log, s)
	return s
}

func spell(n int) string {
	return note(map[int]string{1: "one"}[n]) // want "order in which package variables"
}

func Log() []string { return log }
