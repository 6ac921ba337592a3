package doc

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// markdown returns the phrase on one line. A heading is bold already, and takes no emphasis.
func (p Phrase) markdown(emphasis bool) string {
	var out strings.Builder
	for _, s := range p {
		if s.at != nil {
			s.Text = s.at.in(s.at.File)
		}
		text := joinLines(Printable(s.Text))
		if text == "" {
			continue
		}
		if out.Len() > 0 && s.spacing != noSpace {
			out.WriteByte(' ')
		}
		standsOut := s.Tone == Good || s.Tone == Bad || s.Tone == Strong
		switch {
		case s.Tone.IsCode():
			out.WriteString(markdownCode(text))
		case emphasis && standsOut:
			out.WriteString("**" + markdownProse(text) + "**")
		default:
			out.WriteString(markdownProse(text))
		}
	}
	return out.String()
}

// joinLines drops the indentation of each line, and keeps the spaces within one.
func joinLines(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			lines = append(lines, trimmed)
		}
	}
	return strings.Join(lines, " ")
}

// blockMarker matches the start of a line that would make it a list, a rule or the
// underline of a heading. The other markers are never inert, so they are code already.
var blockMarker = regexp.MustCompile(`^(\d+[.)]|[-+=]+)( |$)`)

// markdownLine is for a phrase that starts a line or an item of a list.
func (p Phrase) markdownLine() string {
	return blockMarker.ReplaceAllString(p.markdown(true), "`$1`$2")
}

// markdownProse sets as code each word that could mean something. Backslashes
// would not do: GitHub finds mentions, links and emoji after it has removed them.
func markdownProse(text string) string {
	var out strings.Builder
	for _, s := range quotedCode(text) {
		if s.Tone == Code {
			out.WriteString(markdownCode(s.Text))
			continue
		}
		words := splitOutsideCalls(keepSpaces(s.Text))
		for i, word := range words {
			if code := strings.TrimRight(word, ",;"); !isInert(code) {
				words[i] = markdownCode(code) + word[len(code):]
			}
		}
		out.WriteString(strings.Join(words, " "))
	}
	return out.String()
}

// splitOutsideCalls splits text into words, and takes "f(a, b)" for one.
func splitOutsideCalls(text string) (words []string) {
	inCall := false
	for word := range strings.SplitSeq(text, " ") {
		if inCall {
			words[len(words)-1] += " " + word
		} else {
			words = append(words, word)
		}
		last := words[len(words)-1]
		inCall = strings.Index(last, "(") > 0 && strings.Count(last, "(") > strings.Count(last, ")")
	}
	return words
}

func isInert(word string) bool {
	inner := strings.ToLower(strings.TrimRight(word, ":"))
	special := func(r rune) bool { return strings.ContainsRune("\\`*_[]<>|&~@#$:", r) }
	becomesLink := strings.Contains(inner, "www.") || strings.Contains(inner, "gh-")
	return !strings.ContainsFunc(inner, special) && !becomesLink
}

// markdownCode uses character references where backticks can't hold the text, or
// a table would split it.
func markdownCode(text string) string {
	if !strings.ContainsAny(text, "`|\\<") {
		return "`" + text + "`"
	}
	var out strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" /=,-", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "&#%d;", r)
		}
	}
	return "<code>" + out.String() + "</code>"
}
