package doc

import "github.com/whet/whet/internal/report/chart"

// A Block is one part of a report. One that is nil or empty is left out.
type Block interface {
	terminal(*terminal)
	markdown(*markdown)
}

// A Heading heads a part of a report.
type Heading Phrase

// A Subheading heads a part of what is under a [Heading].
type Subheading Phrase

// A Paragraph is a sentence or a few. In a terminal it is one line, unless the
// report is fitted.
type Paragraph Phrase

// Prose is text that is long enough for a terminal always to wrap it.
type Prose struct {
	Label string // as in [Labelled]; may be empty
	Text  string // a paragraph on each line
}

// Labelled is texts that each follow a label. In a terminal they line up.
type Labelled []Entry

// An Entry is a text and its label, which is in lower case and has no colon: "why".
type Entry struct {
	Label string
	Text  Phrase
}

// A List has a line for each item.
type List struct {
	Items []Phrase
	// Dashed marks the items in a terminal too. A page always does.
	Dashed bool
}

// Notes are doubts about a result.
type Notes []Note

// A Note is a doubt, and what to do about it, which may be nothing.
type Note struct{ Text, Fix Phrase }

// Figures are the few numbers that sum a report up.
type Figures []Figure

// A Figure is one of [Figures], such as Tests, "12 passed", "in 3 packages".
type Figure struct {
	Name, Value string
	Tone        Tone // of the value
	Detail      string
}

// A Listing is code to copy, and so is never cut. A terminal colours its lines as a diff's.
type Listing struct{ Language, Text string }

// A Quote is lines from the user's source or from a program's output. A terminal
// cuts the long ones.
type Quote struct{ Language, Text string }

// A Chart is drawn only in HTML.
type Chart struct{ chart.Chart }

// A Gap is a blank line in a terminal, among blocks that would have none between them.
type Gap struct{}

// A Fold is blocks that most readers of a page can skip. A terminal draws them as
// a [Stack], without the summary.
type Fold struct {
	Summary string // whet's own words
	Blocks  []Block
}

// A Box is the blocks that are about one place. It is a [Stack], which HTML marks
// with a line of its tone.
type Box struct {
	Tone   Tone
	Blocks []Block
}

// SideBySide is a [Stack] whose blocks HTML sets in a row if there is room.
type SideBySide []Block

// Stack returns blocks that a terminal draws with no blank line between them.
func Stack(blocks ...Block) Block { return stack{Blocks: blocks} }

// Indent returns a [Stack] that a terminal moves right by some columns.
func Indent(columns int, blocks ...Block) Block { return stack{columns, blocks} }

type stack struct {
	Indent int
	Blocks []Block
}

// TerminalOnly returns blocks that a page leaves out.
func TerminalOnly(blocks ...Block) Block { return only{medium: inTerminal, blocks: blocks} }

// PageOnly returns blocks that a terminal leaves out.
func PageOnly(blocks ...Block) Block { return only{medium: onPage, blocks: blocks} }

// An only never reaches a writer, as [shown] replaces it by its blocks or by nothing.
type only struct {
	medium medium
	blocks []Block
}

// scrolling is the body of a section that scrolls.
type scrolling []Block
