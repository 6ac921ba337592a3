package fixture

import "regexp"

func EachDiffers(patterns []string, s string) (n int) {
	for _, p := range patterns {
		anchored := "^" + p
		if ok, _ := regexp.MatchString(anchored, s); ok { // want "changes from one iteration"
			n++
		}
	}
	return n
}

func Conditional(query string, lines []string) (n int) {
	for _, line := range lines {
		if len(line) > 5 && regexp.MustCompile(query).MatchString(line) { // want "order in which things"
			n++
		}
	}
	return n
}

func AfterEffect(query string, lines []string, calls *int) (found []string) {
	next := func() string { *calls++; return "" }
	for _, line := range lines {
		found = append(found, next()+regexp.MustCompile(query).FindString(line)) // want "order in which things"
	}
	return found
}

func Lengthened(query string, lines []string) (found []string) {
	for i, line := range lines {
		re := regexp.MustCompile(query) // want "is changed"
		if i == 0 {
			re.Longest()
		}
		found = append(found, re.FindString(line))
	}
	return found
}

func Jumps(query string, lines []string) bool {
	if query == "" {
		goto none
	}
	for _, line := range lines {
		if ok, _ := regexp.MatchString(query, line); ok { // want "goto"
			return true
		}
	}
none:
	return false
}
