package render

import (
	"io"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
)

// Terminal writes the results as styled text. Tables of rivals that are wider
// than width are split.
func Terminal(w io.Writer, r Results, width int) error {
	p := page{width: width}
	p.blocks(r.listing())
	return p.writeTo(w)
}

func (p *page) blocks(blocks []block) {
	var last block
	for _, b := range blocks {
		if b.Chart != nil {
			continue
		}
		underHeading := b.Table != nil && (last.Heading != nil || last.Subheading != nil)
		if !underHeading {
			p.gap()
		}
		p.block(b)
		last = b
	}
}

func (p *page) block(b block) {
	switch {
	case b.Heading != nil:
		p.line("%s", b.Heading.styled(bold))
	case b.Subheading != nil:
		p.line("%s", b.Subheading.styled(place))
	case b.Paragraph != nil:
		p.line("%s", b.Paragraph.styled(Plain))
	case b.Table != nil:
		p.wrappedTable(b.Table)
	}
	for _, r := range b.Notes {
		p.line("%s %s", doubt("note:"), r.Note.styled(Plain))
		if r.Fix != nil {
			p.line("      %s %s", faint("fix:"), r.Fix.styled(Plain))
		}
	}
}

// styled takes the style for code.
func (p phrase) styled(code func(string) string) string {
	styles := map[tone]func(string) string{plainTone: Plain, codeTone: code, faintTone: faint, goodTone: good, badTone: bad, doubtTone: doubt}
	words := make([]string, len(p))
	for i, s := range p {
		words[i] = styles[s.Tone](s.Text)
	}
	return strings.Join(words, " ")
}

func (p *page) wrappedTable(t *table) {
	columns := make([][]string, len(t.Header))
	for i := range columns {
		columns[i] = t.terminalColumn(i)
	}
	if t.Labels == 0 {
		p.columns(t.Align, columns)
		return
	}
	labels, rest := columns[:t.Labels:t.Labels], columns[t.Labels:]
	for len(rest) > 0 {
		n := 1
		for n < len(rest) && columnsWidth(labels)+columnsWidth(rest[:n+1]) <= p.width {
			n++
		}
		p.columns(t.Align, append(labels, rest[:n]...))
		if rest = rest[n:]; len(rest) > 0 {
			p.gap()
		}
	}
}

// terminalColumn returns the header and then the cells.
func (t *table) terminalColumn(i int) []string {
	column := []string{faint(t.Header[i].plain())}
	if t.Labels == 0 || i < t.Labels {
		for _, row := range t.Rows {
			column = append(column, row[i].styled(Plain))
		}
		return column
	}
	column[0] = "  " + column[0] // parts the rivals more than the spans of each
	for _, cell := range t.alignedSpans(i) {
		column = append(column, "  "+cell.styled(Plain))
	}
	return column
}

// alignedSpans pads the figures of a column, so that values, ratios and ranks
// each line up.
func (t *table) alignedSpans(i int) []phrase {
	cells, widths := make([]phrase, len(t.Rows)), [figureSpans]int{}
	for r, row := range t.Rows {
		if cells[r] = slices.Clone(row[i]); cells[r].IsFigure() {
			for s, span := range cells[r] {
				widths[s] = max(widths[s], lipgloss.Width(span.Text))
			}
		}
	}
	for r, cell := range cells {
		if !cell.IsFigure() {
			continue
		}
		cells[r] = nil
		for s, span := range cell {
			if span.Text == "" {
				span.Tone = plainTone // so that it can be trimmed from a line's end
			}
			cells[r] = cells[r].and(span.Tone, strings.Repeat(" ", widths[s]-lipgloss.Width(span.Text))+span.Text)
		}
	}
	return cells
}

func columnsWidth(columns [][]string) (width int) {
	for _, column := range columns {
		width += 2 + lipgloss.Width(strings.Join(column, "\n"))
	}
	return width
}

// columns leaves out a blank header.
func (p *page) columns(align string, columns [][]string) {
	rows := make([][]string, len(columns[0]))
	for _, column := range columns {
		for r, cell := range column {
			rows[r] = append(rows[r], strings.ReplaceAll(cell, "\n", " "))
		}
	}
	if strings.Join(rows[0], "") == "" {
		rows = rows[1:]
	}
	p.table(align, rows)
}
