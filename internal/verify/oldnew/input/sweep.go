package input

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// A sweep changes the longest maxSweptTexts of a program, at up to maxSweptTokens places each.
	maxSweptTexts, maxSweptTokens = 3, 48
	// sweptMarks has a character of each kind that a fast path tends to forget.
	sweptMarks = "é\x7f\"\\\t\xff'<&\n\r\x00 \x1f>%\u00a0世\u212a\u0130😀\u0301\u2028A0_-.,:;/=+*#$?@`|!~^()[]{}"
)

// relatives lists characters that code should often treat alike, or must tell apart.
var relatives = []string{" \t\n\r\v\f\u00a0\u0085", "\"'`", "-+_", "/\\", ".,", "*_"}

// oddFolds gives letters that are equal to these under case folding, but are longer.
var oddFolds = strings.NewReplacer("k", "\u212a", "K", "\u212a", "s", "\u017f", "S", "\u017f")

// Sweep yields a program with one small change of a text each time, as AFL's deterministic stage
// does. Each token first gives way to its relatives, and then gets each odd character. Random
// mutations would need many times as long to try them all.
func (p *Plan) Sweep(original probe.Program) iter.Seq[probe.Program] {
	program := probe.Program(clone(original))
	slots := p.slots(program)
	changes := []func(string) []string{relativesOf}
	for _, mark := range strings.Split(sweptMarks, "") {
		changes = append(changes, func(token string) []string { return withMark(token, mark) })
	}
	return func(yield func(probe.Program) bool) {
		for _, change := range changes {
			for _, at := range longestTexts(slots) {
				s := slots[at]
				was := s.Text
				for s.Text = range eachTokenChanged(was, change) {
					if !yield(Numbered(program)) {
						return
					}
				}
				s.Text = was
			}
		}
	}
}

// longestTexts returns the indices of a few slots that hold texts which are free to change.
func longestTexts(slots []slot) (indices []int) {
	for i, s := range slots {
		if s.Text != "" && s.isFreeText() && !s.isClosed() {
			indices = append(indices, i)
		}
	}
	slices.SortStableFunc(indices, func(a, b int) int { return len(slots[b].Text) - len(slots[a].Text) })
	return indices[:min(len(indices), maxSweptTexts)]
}

// eachTokenChanged takes tokens at even steps from a text that has too many.
func eachTokenChanged(text string, change func(token string) []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		all := tokens(text)
		for i := 0; i < len(all); i += 1 + len(all)/maxSweptTokens {
			for _, changed := range change(all[i]) {
				if !yield(strings.Join(all[:i], "") + changed + strings.Join(all[i+1:], "")) {
					return
				}
			}
		}
	}
}

// relativesOf returns other ways to write a token, or to leave it out.
func relativesOf(token string) []string {
	all := []string{"", token + token}
	switch {
	case isNumeral(token):
		return slices.Concat(all, []string{"0" + token, "-" + token, "+" + token}, trickyNumerals)
	case isWord(token):
		return append(all, strings.ToUpper(token), strings.ToLower(token), token[:1]+" "+token[1:], oddFolds.Replace(token))
	case token == "\n":
		all = append(all, "\r\n")
	}
	for _, family := range relatives {
		if strings.Contains(family, token) {
			all = append(all, strings.Split(strings.Replace(family, token, "", 1), "")...)
		}
	}
	return all
}

// withMark puts a character into a word, after its first letter, or else behind the token.
func withMark(token, mark string) []string {
	_, n := utf8.DecodeRuneInString(token)
	return []string{token[:n] + mark + token[n:]}
}
