package rules_test

import (
	"testing"
	"unicode"
)

// reuse-call relies on this to take "s = strings.ToLower(s)" out of a loop.
func TestChangingCaseTwiceIsTheSameAsOnce(t *testing.T) {
	for r := range unicode.MaxRune + 1 {
		lower, upper := unicode.ToLower(r), unicode.ToUpper(r)
		if unicode.ToLower(lower) != lower || unicode.ToUpper(upper) != upper {
			t.Errorf("%U changes again", r)
		}
	}
}
