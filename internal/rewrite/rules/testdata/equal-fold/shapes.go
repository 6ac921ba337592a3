package fixture

import (
	"bytes"
	"strings"
)

// words has the letters on which folding and changing case disagree.
var words = []string{"ok", "OK", "o\u212a", "is", "Is", "İs", "ıs", "iſ", "abc", "ABC", "é", "É", "\xff", "\ufffd", "@", "`", ""}

func each(s string, test func(string) bool) (results []bool) {
	for _, word := range words {
		results = append(results, test(word), test(word+s))
	}
	return results
}

func Folds(s string) []bool {
	return each(s, func(s string) bool {
		return strings.ToLower(s) == "ok" || "ABC" == strings.ToUpper(s) // want "2 comparisons"
	})
}

func TroubledLower(s string) []bool {
	return each(s, func(s string) bool { return strings.ToLower(s) != "is" }) // want "no copy"
}

func TroubledUpper(s string) []bool {
	return each(s, func(s string) bool { return strings.ToUpper(s) == "OK" || strings.ToUpper(s) == "IS" }) // want "2 comparisons"
}

func Unusual(s string) []bool {
	return each(s, func(s string) bool {
		return strings.ToLower(s) == "ABC" || strings.ToLower(s) == "é" || strings.ToLower(s) == "\ufffd" // want "3 comparisons"
	})
}

func Held(s string) []bool {
	return each(s, func(s string) bool {
		// Case does not matter.
		lower := strings.ToLower(s) // want "no copy"
		return lower == "abc" || lower == "is"
	})
}

func Both(s string) (results [][]bool) {
	for _, other := range words {
		results = append(results, each(s, func(s string) bool {
			return (strings.ToLower(s) == strings.ToLower(other)) != (strings.ToUpper(s) != strings.ToUpper(other[len(other)/2:])) // want "2 comparisons"
		}))
	}
	return results
}

func Bytes(s string) []bool {
	return each(s, func(s string) bool {
		b := []byte(s)
		return !bytes.Equal(bytes.ToLower(b), []byte("ok")) && string(bytes.ToUpper(b)) != "IS" // want "2 comparisons"
	})
}
