package rules

// This file finds what a text must hold for a pattern to match in it.
//
// A clue is a necessary condition, so a text that lacks it has no match. Each part of a
// concatenation gives its clues to the whole, as does a part that is repeated at least
// once. An alternation needs one clue from each branch, and a part that may be skipped
// gives none. A pattern that is tied to an end of the text also says what stands there.
//
// Of all the clues, the one that ordinary text is least likely to have becomes the guard.
// That guess decides only how much is gained.

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A clue says that the text has one of some literals, or else a character of a set.
type clue struct {
	place    cluePlace
	literals []string
	set      asciiSet
}

type cluePlace int

const (
	anywhere cluePlace = iota
	atTextStart
	atTextEnd
)

const (
	// mostLiterals bounds the passes that a guard makes over the text.
	mostLiterals = 3
	// longestCutset keeps a guard on one line. It has room for all letters and digits and some marks.
	longestCutset = 72
	// typicalLength is the number of places at which a clue may turn up by chance.
	typicalLength = 20
	// firstByteBias allows for callers that have chosen the pattern by the text's first byte.
	firstByteBias = 4
	// worthlessChance is where text has a clue so often that the guard would seldom save a search.
	worthlessChance = 4
	// negligibleChance is where a rarer clue is no better, so that the cheaper test wins.
	negligibleChance = 1e-3
)

// An asciiSet is a set of characters that tells only those of ASCII apart.
type asciiSet struct {
	has    [utf8.RuneSelf]bool
	others bool // it may have any character outside ASCII, or an invalid byte
}

func (s *asciiSet) addRange(low, high rune) {
	for r := low; r <= min(high, unicode.MaxASCII); r++ {
		s.has[r] = true
	}
	s.others = s.others || high > unicode.MaxASCII
}

func (s *asciiSet) addSet(other asciiSet) {
	for r, has := range other.has {
		s.has[r] = s.has[r] || has
	}
	s.others = s.others || other.others
}

// listed returns the ASCII that is in the set, or that is not.
func (s asciiSet) listed(members bool) string {
	var list []byte
	for r, has := range s.has {
		if has == members {
			list = append(list, byte(r))
		}
	}
	return string(list)
}

// frequency guesses how often a character of ordinary text is r.
func frequency(r rune) float64 {
	switch {
	case 'a' <= r && r <= 'z':
		return 0.04
	case r == ' ':
		return 0.08
	case unicode.IsControl(r):
		return 0.001
	}
	return 0.004
}

// chance guesses how many times ordinary text has the clue.
func (k clue) chance() (chance float64) {
	for _, literal := range k.literals {
		product := 1.0
		for _, r := range literal {
			product *= frequency(r)
		}
		chance += product
	}
	for _, r := range k.set.listed(true) {
		chance += frequency(r)
	}
	switch {
	case k.place == anywhere:
		chance *= typicalLength
	case k.literals == nil:
		chance *= firstByteBias
	}
	if k.set.others && !k.set.has['e'] {
		// Such a class, as [^a-z0-9], lists what its author expects the text to be made of.
		chance = min(chance, worthlessChance)
	}
	return max(chance, negligibleChance)
}

// isTestable reports whether a short call of package strings can look for the clue.
func (k clue) isTestable() bool {
	if k.literals != nil {
		return true
	}
	cutset := k.set.listed(!k.set.others)
	return cutset != "" && len(cutset) <= longestCutset && (k.place == anywhere || !k.set.others)
}

// rarest returns the first of the clues that is least likely.
func rarest(clues []clue) clue {
	return slices.MinFunc(clues, func(a, b clue) int { return cmp.Compare(a.chance(), b.chance()) })
}

// bestClue returns the clue to guard a pattern with. If the pattern may be tied to the start
// of the text, its search can fail at once, and a scan for a set would cost more than that.
func bestClue(re *syntax.Regexp) (best clue, ok bool) {
	isTied := hasOp(re, syntax.OpBeginText)
	clues := slices.DeleteFunc(append(cluesAtEnds(re), cluesIn(re)...), func(k clue) bool {
		return !k.isTestable() || k.chance() > worthlessChance || isTied && k.place == anywhere && k.literals == nil
	})
	if len(clues) == 0 {
		return best, false
	}
	return rarest(clues), true
}

func hasOp(re *syntax.Regexp, op syntax.Op) bool {
	return re.Op == op || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return hasOp(sub, op) })
}

// cluesIn returns clues that lie within every match of re.
func cluesIn(re *syntax.Regexp) (clues []clue) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, run := range strings.FieldsFunc(string(re.Rune), func(r rune) bool { return !isExact(re, r) }) {
			clues = append(clues, clue{literals: []string{run}})
		}
	case syntax.OpCharClass:
		set, _ := firstOf(re)
		clues = append(clues, clue{set: set})
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			clues = append(clues, cluesIn(sub)...)
		}
	case syntax.OpRepeat:
		if re.Min > 0 {
			return cluesIn(re.Sub[0])
		}
	case syntax.OpAlternate:
		return cluesInAny(re.Sub)
	}
	return clues
}

// isExact reports whether a character of a literal matches only its own bytes. U+FFFD
// also matches an invalid byte.
func isExact(literal *syntax.Regexp, r rune) bool {
	folds := literal.Flags&syntax.FoldCase != 0 && unicode.SimpleFold(r) != r
	return !folds && r != utf8.RuneError && utf8.ValidRune(r)
}

// cluesInAny joins the rarest clue of each branch into one, if each has one.
func cluesInAny(branches []*syntax.Regexp) []clue {
	var options []clue
	for _, branch := range branches {
		clues := cluesIn(branch)
		if len(clues) == 0 {
			return nil
		}
		options = append(options, rarest(clues))
	}
	return []clue{anyOf(options)}
}

// anyOf returns a clue that a text has if it has one of the options.
func anyOf(options []clue) clue {
	var literals []string
	var set asciiSet
	for _, option := range options {
		set.addSet(option.set)
		for _, literal := range option.literals {
			literals = appendNew(literals, literal)
			r := slices.MinFunc([]rune(literal), func(a, b rune) int { return cmp.Compare(frequency(a), frequency(b)) })
			set.addRange(r, r)
		}
	}
	if len(literals) <= mostLiterals && every(options, func(k clue) bool { return k.literals != nil }) {
		return clue{literals: literals}
	}
	return clue{set: set}
}

// cluesAtEnds returns what a pattern that starts with ^, or ends with $, needs there.
func cluesAtEnds(re *syntax.Regexp) (clues []clue) {
	parts := partsOf(re)
	last := len(parts) - 1
	if last < 1 {
		return nil
	}
	if parts[0].Op == syntax.OpBeginText {
		if text, ok := exactText(parts[1]); ok {
			clues = append(clues, clue{place: atTextStart, literals: []string{text}})
		} else if set, mayBeEmpty := firstOf(re); !mayBeEmpty {
			clues = append(clues, clue{place: atTextStart, set: set})
		}
	}
	if text, ok := exactText(parts[last-1]); ok && parts[last].Op == syntax.OpEndText {
		clues = append(clues, clue{place: atTextEnd, literals: []string{text}})
	}
	return clues
}

// partsOf returns the parts that re matches one after another.
func partsOf(re *syntax.Regexp) (parts []*syntax.Regexp) {
	if re.Op != syntax.OpConcat && re.Op != syntax.OpCapture {
		return []*syntax.Regexp{re}
	}
	for _, sub := range re.Sub {
		parts = append(parts, partsOf(sub)...)
	}
	return parts
}

func exactText(re *syntax.Regexp) (text string, ok bool) {
	return string(re.Rune), re.Op == syntax.OpLiteral && every(re.Rune, func(r rune) bool { return isExact(re, r) })
}

// firstOf returns the characters that a match of re may start with.
func firstOf(re *syntax.Regexp) (set asciiSet, mayBeEmpty bool) {
	switch re.Op {
	case syntax.OpLiteral:
		first := re.Rune[0]
		set.addRange(first, first)
		for r := unicode.SimpleFold(first); re.Flags&syntax.FoldCase != 0 && r != first; r = unicode.SimpleFold(r) {
			set.addRange(r, r)
		}
		return set, false
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			set.addRange(bounds[0], bounds[1])
		}
		return set, false
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		set.addRange(0, unicode.MaxRune)
		return set, false
	case syntax.OpConcat:
		return firstInTurn(re.Sub)
	}
	// The rest are alternations, groups, repetitions, and assertions, which have no parts.
	mayBeSkipped := re.Op == syntax.OpStar || re.Op == syntax.OpQuest || re.Op == syntax.OpRepeat && re.Min == 0
	mayBeEmpty = mayBeSkipped || len(re.Sub) == 0
	for _, sub := range re.Sub {
		first, empty := firstOf(sub)
		set.addSet(first)
		mayBeEmpty = mayBeEmpty || empty
	}
	return set, mayBeEmpty
}

func firstInTurn(parts []*syntax.Regexp) (set asciiSet, mayBeEmpty bool) {
	for _, part := range parts {
		first, empty := firstOf(part)
		set.addSet(first)
		if !empty {
			return set, false
		}
	}
	return set, true
}
