package fixture

import (
	"bufio"
	"regexp"
	"strings"
)

type Request struct{ Query string }

func Checked(query string, lines []string) (n int, _ error) {
	// Count the matches.
	for _, line := range lines {
		isMatch, err := regexp.MatchString(query, line) // want "as queryRE"
		if err != nil {
			return n, err
		}
		if isMatch {
			n++
		}
	}
	return n, nil
}

func CarriesOn(req *Request, text string) (errs []error, n int) {
	report := func(err error) {
		errs, req.Query = append(errs, err), req.Query[1:]
	}
	scanner := bufio.NewScanner(strings.NewReader(text))
	for scanner.Scan() {
		if ok, err := regexp.MatchString(req.Query, scanner.Text()); err != nil { // want "as queryRE"
			report(err)
		} else if ok {
			n++
		}
	}
	return errs, n
}

func Ignored(word string, lines [][]byte) (n int) {
	for _, line := range lines {
		if ok, _ := regexp.Match("^"+word, line); ok { // want "as wordRE"
			n++
		}
	}
	return n
}

func Must(queries, lines []string) (n int) {
outer:
	for _, query := range queries {
		for _, line := range lines {
			if regexp.MustCompile(query).MatchString(line) { // want "as queryRE"
				n++
				continue outer
			}
		}
	}
	return n
}

func Variable(pattern string, lines []string) (found []string, _ error) {
	for _, line := range lines {
		re, err := regexp.Compile(strings.ToLower(pattern)) // want "as re"
		if err != nil {
			return found, err
		}
		found = append(found, re.FindString(line))
	}
	return found, nil
}

func Captured(patterns []string, s string) (found []string) {
	var finders []func() string
	for _, pattern := range patterns {
		for range 2 {
			re := regexp.MustCompilePOSIX(pattern) // want "as lastRE"
			finders = append(finders, func() string { return re.FindString(s) })
		}
	}
	for _, find := range finders {
		found = append(found, find())
	}
	return found
}

func Assigned(query string, lines []string) (ok bool, err error) {
	for _, line := range lines {
		if ok, err = regexp.MatchString(query, line); ok { // want "as queryRE"
			query += line
		}
	}
	return ok, err
}

func InReturningBranch(query string, texts [][]string) (n int) {
	for _, lines := range texts {
		if len(lines) > 1 {
			for _, line := range lines {
				if ok, _ := regexp.MatchString(query, line); !ok { // want "as queryRE"
					n, query = n+1, line
				}
			}
			return n
		}
	}
	return -1
}

func LoweredInPlace(query string, lines []string) (n int) {
	for _, line := range lines {
		line, query = strings.ToLower(line), strings.ToLower(query)
		if ok, _ := regexp.MatchString(query, line); ok { // want "as queryRE"
			n++
		}
	}
	return n
}

func Declared(query string, lines []string) (n int, errs []error) {
	for i := range lines {
		var ok, err = regexp.MatchString(query, lines[i+i%2]) // want "compile query once"
		// A bad query is reported for every line.
		if err != nil {
			errs = append(errs, err)
			continue
		} // checked
		if ok {
			n++
		}
	}
	return n, errs
}

func CheckReadsResult(query string, lines []string) (bool, error) {
	for _, line := range lines {
		ok, err := regexp.MatchString(query, line) // want "as queryRE"
		if err != nil {
			return ok, err
		}
	}
	return true, nil
}

func CheckChangesPattern(query string, lines []string) (n int) {
	for _, line := range lines {
		lower := strings.ToLower(query)
		ok, err := regexp.MatchString(lower, line) // want "only when it changes"
		if err != nil {
			query = line
			continue
		}
		if ok {
			n, query = n+1, query+"a"
		}
	}
	return n
}

func BothMayPanic(queries, lines []string) (n int) {
	for i := range 3 {
		if ok, err := regexp.MatchString(queries[1], lines[i]); !ok || err != nil { // want "compile queries[1] once"
			n++
		}
	}
	return n
}
