package fixture

import (
	"slices"
	"strings"
)

// keywords are reserved.
var keywords = map[string]bool{
	// Letters.
	"a":   true,
	"abc": true, // the longest
	"42":  true,
	// No more for now.
}

func Keyword(s string) bool {
	return keywords[s] // want "search 3 constants with a switch, in inKeywords"
}

type span struct{ low, high int }

var (
	// spans has the bounds of each kind.
	spans = map[int]span{0: {1, 2}, 1: {1, 2}, 5: {high: 9}}
	marks = map[string]struct{}{"/": {}, "-": {}}
	names = map[byte]string{0: "zero", 255: "last"}
)

func Span(kind int) (int, int, bool) {
	s, ok := spans[kind] // want "in spans"
	return s.low, spans[spans[kind].low].high, ok
}

func Mark(b []byte) (int, bool) {
	if _, ok := marks[string(b)]; !ok { // want "in inMarks"
		return 0, ok
	}
	if _, ok := marks[string(b[1:])]; !ok {
		return 1, false
	}
	_, ok := marks[string(b[:1])]
	return 2, ok
}

func Name(c byte) string {
	return names[c] // want "in names"
}

func Convert(how, s string) string {
	converters := map[string]func(string) string{
		"a": strings.ToUpper,
		"A": strings.ToLower,
		"b": nil,
	}
	if convert, ok := converters[how]; ok { // want "in lookUpConverters"
		return convert(s)
	}
	return s
}

func Tagged(raw []byte) bool {
	// One is listed twice.
	tags := []string{
		"a", "b", "/",
		"a", "\x00",
	}
	for _, tag := range tags { // want "in inTags"
		if string(raw[1:2]) == tag {
			return true
		}
	}
	return false
}

func Counted(numbers []int) (small int) {
	for _, n := range numbers {
		for _, prime := range [...]int{2, 3, 5} { // want "in inCountedSet"
			if prime == n {
				small++
				break
			}
		}
	}
	return small
}

var separators = []string{"/", ",", " "}

func contains(list []string, s string) bool {
	for _, element := range list {
		if element == s {
			return true
		}
	}
	return false
}

func Separator(s, t string) bool {
	return slices.Contains(separators, s) || contains(separators, t) // want "in inSeparators"
}

const key = "a"

func Shadowed(s string) int {
	return map[string]int{key: 1, "b": 2}[s] // want "in lookUpShadowedTable"
}

func Off(s string) (bool, bool) {
	switches := map[string]bool{"a": true, "b": false}
	_, known := switches[s] // want "in lookUpSwitches"
	return switches[s], known
}
