// Package render writes results for a reader. Its text has ANSI styles, which
// the caller's writer strips where they are unwanted.
package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
)

// JSON writes one object.
func JSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// A page gathers a report, so that only the one write can fail.
type page struct {
	strings.Builder
	width int // that tables of rivals keep to
}

func (p *page) line(format string, args ...any) {
	p.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

// gap parts two blocks.
func (p *page) gap() {
	if p.Len() > 0 && !strings.HasSuffix(p.String(), "\n\n") {
		p.WriteByte('\n')
	}
}

// table writes indented rows. align has an 'l' or an 'r' for each column, and
// its last stands for any more.
func (p *page) table(align string, rows [][]string) {
	for _, row := range layOut(align, rows) {
		p.line("  %s", row)
	}
}

func layOut(align string, rows [][]string) []string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], lipgloss.Width(cell))
		}
	}
	lines := make([]string, len(rows))
	for r, row := range rows {
		var cells []string
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-lipgloss.Width(cell))
			switch {
			case widths[i] == 0:
			case align[min(i, len(align)-1)] == 'r':
				cells = append(cells, padding+cell)
			default:
				cells = append(cells, cell+padding)
			}
		}
		lines[r] = strings.Join(cells, "  ")
	}
	return lines
}

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.String())
	return err
}

// Plain makes the user's text safe to print: no control character in it can
// steer the terminal. Line breaks stay.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}

func styled(style lipgloss.Style, text string) string {
	if text == "" {
		return ""
	}
	return style.Render(Plain(text))
}

func bold(text string) string  { return styled(lipgloss.NewStyle().Bold(true), text) }
func faint(text string) string { return styled(lipgloss.NewStyle().Faint(true), text) }
func good(text string) string  { return styled(lipgloss.NewStyle().Foreground(lipgloss.Green), text) }
func bad(text string) string   { return styled(lipgloss.NewStyle().Foreground(lipgloss.Red), text) }
func doubt(text string) string { return styled(lipgloss.NewStyle().Foreground(lipgloss.Yellow), text) }
func place(text string) string { return styled(lipgloss.NewStyle().Foreground(lipgloss.Cyan), text) }

func header(names ...string) []string {
	for i, name := range names {
		names[i] = faint(name)
	}
	return names
}

// runs splits a list where the key changes.
func runs[T any](list []T, key func(T) string) (groups [][]T) {
	for i, item := range list {
		if i == 0 || key(item) != key(list[i-1]) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], item)
	}
	return groups
}
