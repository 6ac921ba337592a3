package doc

import "slices"

// A Column says how to show one fact about each row, an R, in every format.
type Column[R any] struct {
	Name   string
	Layout Layout
	// Cell is nil for a column that only CSV has.
	Cell func(R) Phrase

	// Quiet makes the terminal leave out the name.
	Quiet bool
	// MinWidth is in a terminal's columns.
	MinWidth int

	// Fields stand for the column in CSV, where a cell's text won't do for a program.
	// With none, CSV has the column's name and its cell's text, unless NoCSV is set.
	Fields []Field[R]
	NoCSV  bool
}

// A Layout says where a terminal puts a column's cells. On a page every column is
// one of a table, and all but Right are aligned left.
type Layout int

// The layouts.
const (
	Left  Layout = iota // lined up
	Right               // lined up
	Flow                // after the cell before it, and not lined up; a page may wrap it
	// Name is a Flow. In a fitted report, a cell that starts as [Code] loses its
	// start rather than its end.
	Name
	Margin // a Flow after only one space, for a line of code that starts with a rule
	Aside  // faint and in parentheses, at the end of the line
	Below  // faint, on a line of its own
)

// A Table has rows that are each as long as its header.
type Table struct {
	Header []Header
	Rows   []Row

	// Headless makes the terminal leave out the header, and Bullet starts each row there.
	Headless bool
	Bullet   Phrase
	// Rivals says that the first column names the rows, and the others are compared
	// side by side. A terminal deals those out among several tables to fit its width.
	Rivals bool
}

// A Header is a column of a [Table] without its cells. See [Column] for the fields.
type Header struct {
	Name     Phrase
	Layout   Layout
	Quiet    bool
	MinWidth int
}

// A Row has a cell for each column.
type Row struct {
	Cells []Phrase
	// Nested makes the terminal indent the cell of layout [Name].
	Nested bool
	// Details are about the row. A terminal draws them under it, and a page after the table.
	Details []Block
}

// TableOf returns a table with a row for each item.
func TableOf[R any](items []R, columns []Column[R]) Table {
	t := Table{Rows: make([]Row, len(items))}
	for _, c := range columns {
		if c.Cell == nil {
			continue
		}
		t.Header = append(t.Header, Header{Plain.Of(c.Name), c.Layout, c.Quiet, c.MinWidth})
		for i, item := range items {
			t.Rows[i].Cells = append(t.Rows[i].Cells, c.Cell(item))
		}
	}
	return t
}

// Add adds a row, which is blank after the cells that are given.
func (t *Table) Add(cells ...Phrase) {
	row := Row{Cells: make([]Phrase, len(t.Header))}
	copy(row.Cells, cells)
	t.Rows = append(t.Rows, row)
}

// Turned exchanges the rows and columns of a table of rivals.
func (t Table) Turned() Table {
	turned := Table{Rivals: true, Header: []Header{t.Header[0]}}
	for _, row := range t.Rows {
		turned.Header = append(turned.Header, Header{Name: row.Cells[0], Layout: Right})
	}
	for i := 1; i < len(t.Header); i++ {
		cells := []Phrase{t.Header[i].Name}
		for _, row := range t.Rows {
			cells = append(cells, row.Cells[i])
		}
		turned.Add(cells...)
	}
	return turned
}

// Standing returns the cell of a rival. Any part may be blank, and each lines up
// with the same part of the cells above and below.
func Standing(value, ratio, rank Span) Phrase { return Phrase{value, ratio, rank} }

// standingSpans is the length of a [Standing], which no other cell among rivals has.
const standingSpans = 3

func (t Table) isStanding(cell Phrase) bool { return t.Rivals && len(cell) == standingSpans }

// keeping returns the table with only some of its columns.
func (t Table) keeping(isKept func(column int) bool) Table {
	kept := t
	kept.Header, kept.Rows = nil, slices.Clone(t.Rows)
	for r := range kept.Rows {
		kept.Rows[r].Cells = nil
	}
	for i, header := range t.Header {
		if !isKept(i) {
			continue
		}
		kept.Header = append(kept.Header, header)
		for r, row := range t.Rows {
			kept.Rows[r].Cells = append(kept.Rows[r].Cells, row.Cells[i])
		}
	}
	return kept
}

func (t Table) withoutBlankColumns() Table {
	return t.keeping(func(i int) bool {
		hasCell := slices.ContainsFunc(t.Rows, func(row Row) bool { return len(row.Cells[i]) > 0 })
		return hasCell || len(t.Header[i].Name) > 0
	})
}

// details returns what a page shows after the table.
func (t Table) details() (blocks []Block) {
	for _, row := range t.Rows {
		blocks = append(blocks, row.Details...)
	}
	return shown(blocks, onPage)
}
