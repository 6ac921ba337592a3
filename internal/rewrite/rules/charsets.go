package rules

// This file writes tests for sets of characters.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A byteSet says which bytes are members.
type byteSet [256]bool

func byteSetOf(members string) (set byteSet) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

func (s byteSet) complement() byteSet {
	for c := range s {
		s[c] = !s[c]
	}
	return s
}

func (s byteSet) overlaps(other byteSet) bool {
	for c := range s {
		if s[c] && other[c] {
			return true
		}
	}
	return false
}

func (s byteSet) isASCII() bool { return !slices.Contains(s[utf8.RuneSelf:], true) }

// test returns a condition for the byte c being a member, fit to be an operand of &&.
// The set must not be empty or full.
func (s byteSet) test(c string) string {
	if !s.isASCII() {
		return s.complement().testAbsent(c)
	}
	terms := s.comparisons(c)
	if len(terms) == 1 {
		return terms[0]
	}
	return "(" + strings.Join(terms, " || ") + ")"
}

// testAbsent is the opposite of test.
func (s byteSet) testAbsent(c string) string {
	if !s.isASCII() {
		return s.complement().test(c)
	}
	terms := s.comparisons(c)
	if member, ok := strings.CutPrefix(terms[0], c+" == "); ok && len(terms) == 1 {
		return c + " != " + member
	}
	return "!(" + strings.Join(terms, " || ") + ")"
}

// comparisons has one for each range of three members or more, and one for each other member.
func (s byteSet) comparisons(c string) (terms []string) {
	for low := 0; low < len(s); low++ {
		if !s[low] {
			continue
		}
		high := low
		for high+1 < len(s) && s[high+1] {
			high++
		}
		if high-low < 2 {
			terms = append(terms, c+" == "+strconv.QuoteRuneToASCII(rune(low)))
			continue
		}
		terms = append(terms, fmt.Sprintf("%+q <= %s && %[2]s <= %+q", rune(low), c, rune(high)))
		low = high
	}
	return terms
}
