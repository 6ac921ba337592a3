package rules_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// equal-fold relies on this to call EqualFold. A new Unicode version could break it.
func TestFoldingAgreesWithChangingCaseButForFourLetters(t *testing.T) {
	for r := range unicode.MaxRune + 1 {
		if unicode.SimpleFold(r) == r && unicode.ToLower(r) == r && unicode.ToUpper(r) == r {
			continue
		}
		for c := range rune(utf8.RuneSelf) {
			folds := strings.EqualFold(string(r), string(c))
			if c == unicode.ToLower(c) && c != 'i' && c != 's' && folds != (unicode.ToLower(r) == c) ||
				c == unicode.ToUpper(c) && c != 'I' && c != 'K' && folds != (unicode.ToUpper(r) == c) {
				t.Errorf("%U and %q disagree", r, c)
			}
		}
	}
}
