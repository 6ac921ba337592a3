// Package doc is the form that a report has between a command's result and its
// output, and the writers that turn that form into terminal text, Markdown and HTML.
//
// A [Report] is a list of sections, a [Section] is a list of blocks, and a [Block]
// holds phrases of raw text. Package render decides once what they say. A writer
// knows only how to draw each block and how to escape its text, so whatever is
// added to a report shows in every format, and no text of the user's becomes markup
// or steers a terminal.
//
// # Terminal and page
//
// A reader meets the end of a terminal's report first, and the top of a page, which
// is Markdown or HTML. So sections are listed in the terminal's order, and a page
// sorts them by [Section.Rank] and may fold them. Where that is not enough,
// [TerminalOnly] and [PageOnly] keep blocks to one medium. Charts and annotated
// source are drawn only in HTML.
//
// # Tables
//
// A table is a list of [Column] values, each with its name and the function that
// gives its cell. [TableOf] makes a block from that list and [CSV] writes records
// from it, so a new column is one new entry in the list.
//
// # Adding a block
//
// Declare it in block.go, give it a method in terminal.go and in markdown.go, and
// a template of its type's name in page.html. If it can be empty, say when in [trim].
package doc

import (
	"cmp"
	"slices"
	"strings"
)

// A Report is all that a command has to say about one result.
type Report struct {
	// Title heads a page. The terminal leaves it out.
	Title Phrase
	// Command, such as "check", is shown above the title in HTML. It may be empty.
	Command  string
	Sections []Section
	// Source follows the sections in HTML, where places link to its lines. It may be nil.
	Source *Source

	// Urgent puts the report before the others on its page.
	Urgent bool
	// Rest names what has the lines that are cut from Markdown: "the JSON report".
	Rest string
	// Fitted makes the terminal wrap paragraphs and cut rows at its edge, and keeps
	// the user's text from breaking a line.
	Fitted bool
}

// A Section is blocks under a heading. With no block to show it is left out,
// heading and all.
type Section struct {
	Heading string // may be empty
	Blocks  []Block

	// Rank orders a page's sections, the lowest first. Equals keep their order.
	Rank int
	// Quiet makes the terminal leave out the heading.
	Quiet bool
	// FoldedAs makes a page fold the section, and show this in place of the heading.
	FoldedAs string
	// Scrolls limits the section's height in HTML.
	Scrolls bool
}

// Untitled returns a report of one section with no heading.
func Untitled(blocks ...Block) Report { return Report{Sections: []Section{{Blocks: blocks}}} }

// A medium is where a report is read.
type medium int

const (
	inTerminal medium = iota
	onPage
)

// blocks returns what a medium shows of the report, in its order.
func (r Report) blocks(m medium) (blocks []Block) {
	sections := slices.Clone(r.Sections)
	if m == onPage {
		slices.SortStableFunc(sections, func(a, b Section) int { return cmp.Compare(a.Rank, b.Rank) })
	}
	for _, s := range sections {
		blocks = append(blocks, s.blocks(m)...)
	}
	return blocks
}

func (s Section) blocks(m medium) []Block {
	body := shown(s.Blocks, m)
	if len(body) == 0 {
		return nil
	}
	if m == onPage && s.Scrolls {
		body = []Block{scrolling(body)}
	}
	switch {
	case m == onPage && s.FoldedAs != "":
		return []Block{Fold{s.FoldedAs, body}}
	case s.Heading == "", m == inTerminal && s.Quiet:
		return body
	}
	return append([]Block{Heading(Plain.Of(s.Heading))}, body...)
}

// shown leaves out, at any depth, the blocks that are empty or are for another medium.
func shown(blocks []Block, m medium) (kept []Block) {
	for _, b := range blocks {
		if limited, ok := b.(only); ok {
			if limited.medium == m {
				kept = append(kept, shown(limited.blocks, m)...)
			}
			continue
		}
		if trimmed, hasContent := trim(b, m); hasContent {
			kept = append(kept, trimmed)
		}
	}
	return kept
}

// trim applies [shown] to the blocks inside a block.
func trim(block Block, m medium) (_ Block, hasContent bool) {
	switch b := block.(type) {
	case stack:
		b.Blocks = shown(b.Blocks, m)
		return b, len(b.Blocks) > 0
	case Box:
		b.Blocks = shown(b.Blocks, m)
		return b, len(b.Blocks) > 0
	case Fold:
		b.Blocks = shown(b.Blocks, m)
		return b, len(b.Blocks) > 0
	case SideBySide:
		b = shown(b, m)
		return b, len(b) > 0
	case Table:
		return b, len(b.Rows) > 0
	case Paragraph:
		return b, len(b) > 0
	case Prose:
		return b, strings.TrimSpace(b.Text) != ""
	case Labelled:
		return b, len(b) > 0
	case List:
		return b, len(b.Items) > 0
	case Notes:
		return b, len(b) > 0
	case Figures:
		return b, len(b) > 0
	case Chart:
		return b, m == onPage
	case Gap:
		return b, m == inTerminal
	}
	return block, block != nil
}

// urgentFirst orders the reports of one page.
func urgentFirst(reports []Report) []Report {
	var urgent, others []Report
	for _, r := range reports {
		if r.Urgent {
			urgent = append(urgent, r)
		} else {
			others = append(others, r)
		}
	}
	return append(urgent, others...)
}
