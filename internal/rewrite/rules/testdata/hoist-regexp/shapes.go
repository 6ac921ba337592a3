package fixture

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Color keeps its comment next to it.
func Color(color string) string {
	form := url.Values{"color": {color}}
	if match, _ := regexp.MatchString(`^\w*$`, form.Get("color")); !match { // want "compile `^\\w*$` once, as colorRE"
		return "invalid"
	}
	return color
}

func Slug(slug string) string {
	slug = regexp.MustCompile("[^a-z0-9-_]").ReplaceAllString(slug, "-") // want "2 patterns"
	slug = regexp.MustCompile("-+").ReplaceAllString(slug, "-")
	return regexp.MustCompile("-+").ReplaceAllString(slug, "_")
}

func Variable(comment string) []string {
	// Pick the site.
	re := regexp.MustCompile("abc.+\\.\\w+") /* loose on purpose */ // want "abcRE"
	if re == nil {
		return nil
	}
	return firstOf(re, comment)
}

func firstOf(re *regexp.Regexp, s string) []string { return re.FindStringSubmatch(s) }

func CheckedError(s string) (int, error) {
	number, err := regexp.Compile(`\d+`) // want "numberRE"
	if err != nil {
		return 0, fmt.Errorf("compile: %w", err)
	}
	n, err := strconv.Atoi(number.FindString(s))
	return n, err
}

func TwoChecked(s string) (bool, error) {
	lowerRegexp, err := regexp.Compile(`[a-z]`) // want "lowerRegexp, reUpper"
	if err != nil {
		return false, err
	}
	reUpper, err := regexp.Compile(`[A-Z]`)
	if err != nil {
		return false, err
	}
	return lowerRegexp.MatchString(s) && reUpper.MatchString(s), nil
}

func ErrorKept(line []byte) (bool, error) {
	ok, err := regexp.Match(`a|b`, line) // want "lineRE"
	return ok, err
}

func ErrorAssigned(word string) (ok bool, err error) {
	err = errors.New("stale")
	ok, err = regexp.MatchString(`a.`, word) // want "wordRE"
	return
}

func ErrorInCondition(name string) bool {
	if ok, err := regexp.MatchString(`[a-c]{2}`, name); err != nil || !ok { // want "nameRE"
		return false
	}
	return true
}

func BranchNeedsItsVariable(title string) string {
	message := "bad"
	ok, err := regexp.MatchString(`A.*`, title) // want "titleRE"
	if err != nil {
		return message
	}
	return fmt.Sprint(ok)
}

func Returned(body string) (bool, error) {
	return regexp.MatchReader(`b$`, strings.NewReader(body)) // want "bodyRE"
}

func LocalPatterns(s string) bool {
	const idPattern = `[0-9]` + "+"
	tag := `^a?b`
	return s != "" && (regexp.MustCompile(idPattern).MatchString(s) || regexp.MustCompilePOSIX(tag).MatchString(s)) // want "idRE, tagRE"
}

func Nested(field string) bool {
	ok, _ := regexp.MatchString(`^_*$`, regexp.MustCompile(`\s+`).ReplaceAllString(field, "_")) // want "2 patterns"
	return ok
}

func Groups(date string) (names []string) {
	re := regexp.MustCompile(`(?P<day>\d+)`) // want "dateRE"
	if re.MatchString(date) {
		for _, name := range re.SubexpNames() {
			names = append(names, name)
		}
	}
	return names
}

type box[T any] struct{ label string }

func (b box[T]) valid() bool {
	return func() bool { return regexp.MustCompile(`^.b`).MatchString(b.label) }() // want "labelRE"
}

func Generic(label string) bool { return box[int]{label}.valid() }

// Taken can't have the names that a test file and an excluded file declare.
func Taken(host string) bool {
	return regexp.MustCompile(`a.?b`).MatchString(host) // want "takenRE"
}

func Declared(code string) (bool, error) {
	var ok, err = regexp.MatchString(`^a+$`, code) // want "codeRE"
	if err != nil {
		return false, err
	}
	return ok, nil
}

func CheckedInChain(key string) string {
	if ok, err := regexp.MatchString(`b+`, key); err != nil { // want "keyRE"
		return err.Error()
	} else if !ok {
		return "no"
	}
	return "yes"
}

func ErrorReused(digits string) (int, error) {
	n, err := strconv.Atoi(digits)
	if n < 0 {
		return 0, err
	}
	ok, err := regexp.MatchString(`^4.`, digits) // want "digitsRE"
	if !ok || err != nil {
		return -1, err
	}
	n, err = strconv.Atoi(digits + "0")
	return n, err
}

func ErrorSeenLater(link string) (failed bool) {
	ok, err := regexp.MatchString(`https?://.+`, link) // want "urlRE"
	defer func() { failed = err != nil || ok }()
	n, err := strconv.Atoi(link)
	return n > 0 && err == nil
}
