package render

import (
	"slices"
	"strings"

	"github.com/whet/whet/internal/report/chart"
)

// A report's content is decided once, as blocks of toned text. The terminal,
// Markdown and HTML each know only how to draw a block and escape its text.

// A tone says what some text is. Its value is its class in HTML.
type tone string

const (
	plainTone tone = ""
	codeTone  tone = "code" // a name or source text of the user's
	faintTone tone = "faint"
	goodTone  tone = "good"
	badTone   tone = "bad"
	doubtTone tone = "doubt"
)

// A span is raw text, which may hold anything.
type span struct {
	Tone tone
	Text string
}

// A phrase is spans that are written with a space between them.
type phrase []span

func (t tone) of(text string) phrase {
	if text == "" {
		return nil
	}
	return phrase{{t, text}}
}

func (p phrase) and(t tone, text string) phrase { return append(p[:len(p):len(p)], t.of(text)...) }

// plain returns the text alone.
func (p phrase) plain() string {
	var words []string
	for _, s := range p {
		words = append(words, s.Text)
	}
	return strings.Join(words, " ")
}

// figureSpans is the length of a phrase that holds a value, a ratio and a rank.
// Any may be blank, so that those of a column can line up.
const figureSpans = 3

// IsFigure reports whether a cell among rivals holds a value, a ratio and a rank.
func (p phrase) IsFigure() bool { return len(p) == figureSpans }

// quotedCode picks out what a message has in backticks.
func quotedCode(text string) phrase {
	parts := strings.Split(text, "`")
	var p phrase
	for i, part := range parts {
		// Marks that don't pair up around words are just text.
		inner := i > 0 && i < len(parts)-1
		if len(parts)%2 == 0 || inner && strings.TrimSpace(part) == "" || i%2 == 0 && !standsApart(part, i > 0, i < len(parts)-1) {
			return plainTone.of(text)
		}
		p = p.and([]tone{plainTone, codeTone}[i%2], part)
	}
	return p
}

// standsApart reports whether text keeps clear of the code before and after it.
func standsApart(text string, before, after bool) bool {
	first, _, _ := strings.Cut(text, " ")
	last := text[strings.LastIndexByte(text, ' ')+1:]
	return (!before || strings.Trim(first, ".,;:)") == "") && (!after || strings.Trim(last, "(") == "")
}

// A block is one part of a report. Just one of its fields is set.
type block struct {
	Title      phrase // of a report
	Heading    phrase
	Subheading phrase
	Paragraph  phrase
	Notes      []remark
	Table      *table
	Fold       *fold
	Code       *listing    // only Markdown shows it
	Chart      chart.Chart // only HTML shows it
}

// A listing is lines of raw text in a language.
type listing struct{ Language, Text string }

// A remark is a note, and what to do about it.
type remark struct{ Note, Fix phrase }

// A table's rows are as long as its header.
type table struct {
	Align  string // an 'l' or an 'r' for each column
	Header []phrase
	Rows   [][]phrase
	// Labels is the number of columns that say which row it is. If it isn't 0, the
	// others may be dealt out among several tables to fit the width.
	Labels int
}

func newTable(align string, names ...string) *table {
	t := &table{Align: align}
	for _, name := range names {
		t.Header = append(t.Header, plainTone.of(name))
	}
	return t
}

func (t *table) add(cells ...phrase) {
	t.Rows = append(t.Rows, append(cells, make([]phrase, len(t.Header)-len(cells))...))
}

// HasHeader reports whether any column has a name.
func (t *table) HasHeader() bool {
	return slices.ContainsFunc(t.Header, func(name phrase) bool { return name != nil })
}

// turned exchanges the rows and columns of a table that has one column of labels.
func (t *table) turned() *table {
	turned := &table{Align: "l" + strings.Repeat("r", len(t.Rows)), Labels: 1}
	for i, name := range t.Header {
		line := []phrase{name}
		for _, row := range t.Rows {
			line = append(line, row[i])
		}
		turned.Rows = append(turned.Rows, line)
	}
	turned.Header, turned.Rows = turned.Rows[0], turned.Rows[1:]
	return turned
}

func (t *table) withoutBlankColumns() *table {
	kept := &table{Labels: t.Labels, Rows: make([][]phrase, len(t.Rows))}
	for i, name := range t.Header {
		if name == nil && !slices.ContainsFunc(t.Rows, func(row []phrase) bool { return row[i] != nil }) {
			continue
		}
		kept.Align, kept.Header = kept.Align+t.Align[i:i+1], append(kept.Header, name)
		for r, row := range t.Rows {
			kept.Rows[r] = append(kept.Rows[r], row[i])
		}
	}
	return kept
}

// A fold is blocks that most readers can skip.
type fold struct {
	Summary string
	Blocks  []block
}

func aside(text string) block { return block{Paragraph: faintTone.of(text)} }
