package rules

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
)

// isIn does what the code of [guardedSearch.test] does.
func (k clue) isIn(text string) bool {
	cutset := k.set.listed(!k.set.others)
	switch {
	case k.literals != nil:
		has := []func(string, string) bool{anywhere: strings.Contains, atTextStart: strings.HasPrefix, atTextEnd: strings.HasSuffix}
		return slices.ContainsFunc(k.literals, func(literal string) bool { return has[k.place](text, literal) })
	case k.place == atTextStart:
		return text != "" && strings.IndexByte(cutset, text[0]) >= 0
	case k.set.others:
		return strings.TrimLeft(text, cutset) != ""
	}
	return strings.ContainsAny(text, cutset)
}

func TestEveryTextThatMatchesHasEveryClue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(most int, parts ...string) (s string) {
		for range random.IntN(most + 1) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	checked := 0
	for range 20_000 {
		pattern := join(1, "^", "(?i)", "(?m)^") + join(7,
			"a", "k", "-", "-", "é", `\x{FFFD}`, `\x{D800}`, "[-0]", "[^a-z]", `\d`, ".", "(", ")", "(?i:k)", "(a|-)", "(?:-|)",
			"|", "*", "+", "?", "{0,2}", "{2}", "^", "$", `\b`, `\n`) + join(1, "$")
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			continue
		}
		re, _ := syntax.Parse(pattern, syntax.Perl)
		clues := slices.DeleteFunc(append(cluesAtEnds(re), cluesIn(re)...), func(k clue) bool { return !k.isTestable() })
		for range 20 {
			text := join(5, "a", "A", "k", "K", "\u212a", "-", "-", "0", "é", "É", "\xff", "\ufffd", "\n")
			if len(clues) == 0 || !compiled.MatchString(text) {
				continue
			}
			checked++
			if i := slices.IndexFunc(clues, func(k clue) bool { return !k.isIn(text) }); i >= 0 {
				t.Fatalf("%q matches %q, but the text %s", pattern, text, clues[i].lack())
			}
		}
	}
	if checked < 1000 {
		t.Errorf("only %d texts matched a pattern that has a clue", checked)
	}
}
