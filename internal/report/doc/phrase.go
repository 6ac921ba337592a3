package doc

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Tone says what some text is. Its value is its class in HTML.
type Tone string

// The tones.
const (
	Plain  Tone = ""
	Code   Tone = "code"  // a name or source text of the user's
	Place  Tone = "place" // a file or a line of one
	Strong Tone = "strong"
	Faint  Tone = "faint"
	Good   Tone = "good"
	Bad    Tone = "bad"
	Doubt  Tone = "doubt"
	// FaintCode is a name of the user's that only gives the context.
	FaintCode Tone = "faint code"
)

// IsCode reports whether a page sets text of the tone as code.
func (t Tone) IsCode() bool { return t == Code || t == FaintCode || t == Place }

// A Span is raw text, which may hold anything.
type Span struct {
	Tone Tone
	Text string

	spacing spacing
	at      *Location // if the text names one
}

// A spacing says what parts a span from the one before it.
type spacing int

const (
	oneSpace spacing = iota
	noSpace
	twoSpaces // one on a page
)

// A Phrase is spans that are written with a space between them. Its methods return
// a new phrase.
type Phrase []Span

// Of returns text as a phrase, which is empty if the text is.
func (t Tone) Of(text string) Phrase {
	if text == "" {
		return nil
	}
	return Phrase{{Tone: t, Text: text}}
}

// Sprintf is [Tone.Of] for formatted text.
func (t Tone) Sprintf(format string, args ...any) Phrase { return t.Of(fmt.Sprintf(format, args...)) }

// And adds text after a space, unless it is empty.
func (p Phrase) And(t Tone, text string) Phrase { return p.Then(t.Of(text)) }

// Then adds a phrase after a space.
func (p Phrase) Then(next Phrase) Phrase { return slices.Concat(p, next) }

// Attach adds a phrase with no space before it.
func (p Phrase) Attach(next Phrase) Phrase { return p.add(noSpace, next) }

// Apart adds a phrase that a terminal sets off by two spaces.
func (p Phrase) Apart(next Phrase) Phrase { return p.add(twoSpaces, next) }

func (p Phrase) add(s spacing, next Phrase) Phrase {
	joined := p.Then(next)
	if len(next) > 0 {
		joined[len(p)].spacing = s
	}
	return joined
}

// String returns the text alone.
func (p Phrase) String() string { return p.join(func(s Span) string { return s.Text }) }

// join draws each span, and spaces them as a terminal does.
func (p Phrase) join(draw func(Span) string) string {
	var text strings.Builder
	for i, s := range p {
		if i > 0 {
			text.WriteString([...]string{oneSpace: " ", noSpace: "", twoSpaces: "  "}[s.spacing])
		}
		text.WriteString(draw(s))
	}
	return text.String()
}

// A Location is a file, or some lines of it.
type Location struct {
	// Path is as typed from the working directory. File is from the module's root,
	// and is what Markdown shows, as its reader has no working directory.
	Path, File string
	// Line is 0 for the whole file, and EndLine may be 0 for one line.
	Line, EndLine int
}

// At returns a phrase that names a location: "a.go:7", or "a.go:7-9".
func At(l Location) Phrase { return Phrase{{Tone: Place, Text: l.in(l.Path), at: &l}} }

func (l Location) in(file string) string {
	switch {
	case l.EndLine > l.Line:
		return fmt.Sprintf("%s:%d-%d", file, l.Line, l.EndLine)
	case l.Line > 0:
		return fmt.Sprintf("%s:%d", file, l.Line)
	}
	return file
}

// quotedCode picks out what a message has in backticks. Its spans keep their own
// spaces. Marks that don't pair up around words are just text.
func quotedCode(text string) Phrase {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 {
		return Plain.Of(text)
	}
	var p Phrase
	for i, part := range parts {
		followsMark, precedesMark := i > 0, i < len(parts)-1
		isCode := i%2 == 1
		switch {
		case followsMark && precedesMark && strings.TrimSpace(part) == "":
			return Plain.Of(text)
		case isCode:
			p = p.And(Code, part)
		case standsApart(part, followsMark, precedesMark):
			p = p.And(Plain, part)
		default:
			return Plain.Of(text)
		}
	}
	return p
}

// standsApart reports whether text keeps clear of the code before and after it.
func standsApart(text string, followsCode, precedesCode bool) bool {
	firstWord, _, _ := strings.Cut(text, " ")
	lastWord := text[strings.LastIndexByte(text, ' ')+1:]
	touchesBefore := followsCode && strings.Trim(firstWord, ".,;:)") != ""
	touchesAfter := precedesCode && strings.Trim(lastWord, "(") != ""
	return !touchesBefore && !touchesAfter
}

// Printable makes the user's text safe to print: no control character in it can
// steer the terminal, or turn a line round. Line breaks stay.
func Printable(text string) string {
	return blankOut(text, steers)
}

// printableOnPage is [Printable], but keeps the tabs that indent code.
func printableOnPage(text string) string {
	return blankOut(text, func(r rune) bool { return steers(r) && r != '\t' })
}

func steers(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) && r != '\n' }

// OneLine is [Printable] for text that must not break a line either.
func OneLine(text string) string {
	return blankOut(text, func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
	})
}

// keepSpaces makes a browser show a run of spaces in prose at its length, as that may
// be all the difference between two values.
func keepSpaces(text string) string { return strings.ReplaceAll(text, "  ", " \u00a0") }

func blankOut(text string, isUnwanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if isUnwanted(r) {
			return ' '
		}
		return r
	}, text)
}

// Clip cuts text to a number of characters, of which the last is then an ellipsis.
func Clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// capitalised is how a page writes a label, which is whet's own and in ASCII.
func capitalised(label string) string { return strings.ToUpper(label[:1]) + label[1:] }
