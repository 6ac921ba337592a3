package doc

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

const (
	// gutter indents a table, and parts its columns.
	gutter = "  "
	// detailIndent sets a row's details in from the table.
	detailIndent = 6
	// narrowestName is the least of a name that still tells it from others.
	narrowestName = 16
)

func (table Table) terminal(t *terminal) {
	table = table.withHeaderAsRow()
	if table.Rivals {
		t.rivals(table)
	} else {
		t.rows(table)
	}
}

// withHeaderAsRow puts the header first among the rows, unless it would be blank.
func (table Table) withHeaderAsRow() Table {
	var header Row
	isBlank := true
	for _, h := range table.Header {
		var name Phrase
		if !h.Quiet && !table.Headless {
			name = Faint.Of(h.Name.String())
		}
		header.Cells = append(header.Cells, name)
		isBlank = isBlank && name == nil
	}
	if !isBlank {
		table.Rows = append([]Row{header}, table.Rows...)
	}
	return table
}

func (t *terminal) cell(p Phrase) string { return strings.ReplaceAll(t.phrase(p), "\n", " ") }

func (t *terminal) widths(table Table) []int {
	widths := make([]int, len(table.Header))
	for i, h := range table.Header {
		widths[i] = h.MinWidth
		for _, row := range table.Rows {
			widths[i] = max(widths[i], lipgloss.Width(t.cell(row.Cells[i])))
		}
	}
	return widths
}

func (t *terminal) rows(table Table) {
	widths := t.widths(table)
	for _, row := range table.Rows {
		line, hang := t.mainLine(table, row, widths)
		if t.edge() > 0 {
			line = ansi.Truncate(line, t.edge(), "…")
		}
		t.line(line)
		for i, h := range table.Header {
			if h.Layout == Below && len(row.Cells[i]) > 0 {
				t.line(strings.Repeat(" ", hang) + t.styled(Faint, row.Cells[i].String()))
			}
		}
		t.stack(detailIndent, shown(row.Details, inTerminal))
	}
}

// mainLine returns a row without its cells of layout [Below]. Those are indented
// by hang, to start under the first cell that is not a figure.
func (t *terminal) mainLine(table Table, row Row, widths []int) (line string, hang int) {
	line = t.indent + gutter
	if len(table.Bullet) > 0 {
		line += t.phrase(table.Bullet) + " "
	}
	var separator, asides string
	var nameStart, nameEnd int
	for i, h := range table.Header {
		cell := row.Cells[i]
		text := t.cell(cell)
		padding := strings.Repeat(" ", widths[i]-lipgloss.Width(text))
		isLinedUp := h.Layout == Left || h.Layout == Right
		takesRoom := text != "" || isLinedUp && widths[i] > 0
		if !takesRoom || h.Layout == Below {
			continue
		}
		if hang == 0 && h.Layout != Right {
			hang = lipgloss.Width(line + separator)
		}
		switch h.Layout {
		case Left:
			line += separator + text + padding
		case Right:
			line += separator + padding + text
		case Margin:
			line += " " + text
		case Aside:
			asides += " " + t.styled(Faint, "("+cell.String()+")")
		case Name:
			line += separator
			if row.Nested {
				line += gutter
			}
			if cell[0].Tone == Code {
				nameStart, nameEnd = len(line), len(line+text)
			}
			line += text
		default:
			line += separator + text
		}
		separator = gutter
	}
	before, name, after := line[:nameStart], line[nameStart:nameEnd], line[nameEnd:]+asides
	return before + t.keepEnd(name, ansi.StringWidth(before+after)) + after, hang
}

// keepEnd cuts a name from the left, to fit beside something of the given width.
func (t *terminal) keepEnd(name string, beside int) string {
	excess := ansi.StringWidth(name) - max(t.edge()-beside, narrowestName)
	if t.edge() == 0 || excess <= 0 {
		return name
	}
	return ansi.TruncateLeft(name, excess+1, "…")
}

// rivals draws as many rivals side by side as fit, and then the next ones below.
func (t *terminal) rivals(table Table) {
	table = table.withAlignedStandings()
	widths := t.widths(table)
	for first := 1; first < len(widths); {
		end := first + 1
		used := len(gutter) + widths[0] + len(gutter) + widths[first]
		for ; end < len(widths); end++ {
			used += len(gutter) + widths[end]
			if t.width > 0 && used > t.width {
				break
			}
		}
		if first > 1 {
			t.gap()
		}
		isDealt := func(i int) bool { return first <= i && i < end }
		t.rows(table.keeping(func(i int) bool { return i == 0 || isDealt(i) }))
		first = end
	}
}

// withAlignedStandings pads the rivals' cells, so that values, ratios and ranks each
// line up, and so that two rivals are further apart than the parts of one.
func (table Table) withAlignedStandings() Table {
	table.Rows = slices.Clone(table.Rows)
	for r, row := range table.Rows {
		table.Rows[r].Cells = slices.Clone(row.Cells)
	}
	for i := 1; i < len(table.Header); i++ {
		var widths [standingSpans]int
		for _, row := range table.Rows {
			if cell := row.Cells[i]; table.isStanding(cell) {
				for s, span := range cell {
					widths[s] = max(widths[s], lipgloss.Width(span.Text))
				}
			}
		}
		for _, row := range table.Rows {
			cell := row.Cells[i]
			if table.isStanding(cell) {
				cell = padded(cell, widths)
			}
			row.Cells[i] = Plain.Of(gutter).Attach(cell)
		}
	}
	return table
}

func padded(standing Phrase, widths [standingSpans]int) (cell Phrase) {
	for s, span := range standing {
		if span.Text == "" {
			span.Tone = Plain // so that it can be trimmed from a line's end
		}
		cell = cell.And(span.Tone, strings.Repeat(" ", widths[s]-lipgloss.Width(span.Text))+span.Text)
	}
	return cell
}
