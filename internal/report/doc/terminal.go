package doc

import (
	"io"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

const (
	// proseWidth is the longest line that is comfortable to read.
	proseWidth = 100
	// quoteWidth is enough for a line that a person wrote, and keeps a generated one
	// from filling the screen.
	quoteWidth = 160
	tab        = "    "
)

// Terminal writes reports as text with ANSI styles, which the caller's writer strips
// where they are unwanted. The width is the terminal's, or 0 for no limit.
func Terminal(w io.Writer, width int, reports ...Report) error {
	t := terminal{width: width}
	for _, r := range reports {
		t.fitted = r.Fitted
		var last Block
		for _, b := range r.blocks(inTerminal) {
			if !isHeading(last) || isHeading(b) {
				t.gap()
			}
			b.terminal(&t)
			last = b
		}
	}
	text := t.String()
	if strings.HasSuffix(text, "\n\n") { // the last block ended with a Gap
		text = text[:len(text)-1]
	}
	_, err := io.WriteString(w, text)
	return err
}

func isHeading(b Block) bool {
	switch b.(type) {
	case Heading, Subheading:
		return true
	}
	return false
}

// lines gathers a report, so that only the one write can fail.
type lines struct{ strings.Builder }

func (l *lines) line(text string) { l.WriteString(strings.TrimRight(text, " ") + "\n") }

// gap parts two blocks.
func (l *lines) gap() {
	if l.Len() > 0 && !strings.HasSuffix(l.String(), "\n\n") {
		l.WriteByte('\n')
	}
}

type terminal struct {
	lines
	width  int
	fitted bool   // as in [Report]
	indent string // of the block that is being drawn
}

// edge returns the width that a fitted report keeps to, or 0 for none.
func (t *terminal) edge() int {
	if !t.fitted {
		return 0
	}
	return t.width
}

// paragraph writes text that is styled already.
func (t *terminal) paragraph(text string) {
	if t.edge() > len(t.indent) {
		wrapped := ansi.Wrap(text, t.edge()-len(t.indent), "")
		text = strings.ReplaceAll(wrapped, "\n", "\n"+t.indent)
	}
	t.line(t.indent + text)
}

func (t *terminal) stack(indent int, blocks []Block) {
	outer := t.indent
	t.indent += strings.Repeat(" ", indent)
	for _, b := range blocks {
		b.terminal(t)
	}
	t.indent = outer
}

// styled is the one way in which raw text reaches the terminal.
func (t *terminal) styled(tone Tone, text string) string {
	if t.fitted {
		text = OneLine(text)
	}
	text = Printable(text)
	style, hasStyle := tone.style()
	if !hasStyle {
		return text
	}
	lines := strings.Split(text, "\n") // given several, a style would pad them to one width
	for i, line := range lines {
		if line != "" {
			lines[i] = style.Render(line)
		}
	}
	return strings.Join(lines, "\n")
}

func (t Tone) style() (_ lipgloss.Style, hasStyle bool) {
	style := lipgloss.NewStyle()
	switch t {
	case Strong:
		return style.Bold(true), true
	case Faint, FaintCode:
		return style.Faint(true), true
	case Good:
		return style.Foreground(lipgloss.Green), true
	case Bad:
		return style.Foreground(lipgloss.Red), true
	case Doubt:
		return style.Foreground(lipgloss.Yellow), true
	case Place:
		return style.Foreground(lipgloss.Cyan), true
	}
	return style, false
}

func (t *terminal) phrase(p Phrase) string { return t.retoned(p, nil) }

// retoned draws a phrase with some of its tones replaced.
func (t *terminal) retoned(p Phrase, tones map[Tone]Tone) string {
	return p.join(func(s Span) string {
		if other, ok := tones[s.Tone]; ok {
			s.Tone = other
		}
		return t.styled(s.Tone, s.Text)
	})
}

func (h Heading) terminal(t *terminal) {
	t.paragraph(t.retoned(Phrase(h), map[Tone]Tone{Plain: Strong, Code: Strong}))
}

func (h Subheading) terminal(t *terminal) {
	t.paragraph(t.retoned(Phrase(h), map[Tone]Tone{Code: Place}))
}

func (p Paragraph) terminal(t *terminal) { t.paragraph(t.phrase(Phrase(p))) }

func (p Prose) terminal(t *terminal) {
	width, text := proseWidth, p.Text
	if t.width > 0 {
		width = min(width, t.width)
	}
	if p.Label != "" {
		text = p.Label + ": " + text
	}
	for paragraph := range strings.Lines(strings.TrimSpace(Printable(text))) {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && len(t.indent+line+word) > width {
				t.line(t.indent + line)
				line = ""
			}
			line += word + " "
		}
		t.line(t.indent + line)
	}
}

func (l Labelled) terminal(t *terminal) {
	width := 0
	for _, entry := range l {
		width = max(width, len(entry.Label))
	}
	for _, entry := range l {
		padding := strings.Repeat(" ", 1+width-len(entry.Label))
		t.paragraph(t.styled(Faint, entry.Label+":") + padding + t.phrase(entry.Text))
	}
}

func (l List) terminal(t *terminal) {
	for _, item := range l.Items {
		text := t.phrase(item)
		if l.Dashed {
			text = "- " + strings.ReplaceAll(text, "\n", "\n  "+t.indent)
		}
		t.paragraph(text)
	}
}

func (notes Notes) terminal(t *terminal) {
	const label = "note:"
	for _, n := range notes {
		t.paragraph(t.styled(Doubt, label) + " " + t.phrase(n.Text))
		if len(n.Fix) > 0 {
			t.stack(len(label+" "), []Block{Labelled{{"fix", n.Fix}}})
		}
	}
}

func (figures Figures) terminal(t *terminal) {
	width := 0
	for _, f := range figures {
		width = max(width, len(f.Name))
	}
	for _, f := range figures {
		padding := strings.Repeat(" ", 2+width-len(f.Name))
		t.paragraph(t.styled(Plain, f.Name+":") + padding + t.phrase(f.Tone.Of(f.Value).And(Faint, f.Detail)))
	}
}

func (l Listing) terminal(t *terminal) {
	for line := range strings.Lines(l.Text) {
		tone := map[byte]Tone{'-': Bad, '+': Good}[line[0]]
		t.line(t.indent + t.styled(tone, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", tab)))
	}
}

func (q Quote) terminal(t *terminal) {
	for line := range strings.SplitSeq(strings.TrimSuffix(q.Text, "\n"), "\n") {
		line = Clip(strings.ReplaceAll(line, "\t", tab), quoteWidth)
		t.line(t.indent + t.styled(Faint, "│") + " " + t.styled(Plain, line))
	}
}

func (Gap) terminal(t *terminal)          { t.gap() }
func (s stack) terminal(t *terminal)      { t.stack(s.Indent, s.Blocks) }
func (f Fold) terminal(t *terminal)       { t.stack(0, f.Blocks) }
func (b Box) terminal(t *terminal)        { t.stack(0, b.Blocks) }
func (s SideBySide) terminal(t *terminal) { t.stack(0, s) }
func (s scrolling) terminal(t *terminal)  { t.stack(0, s) }
func (Chart) terminal(*terminal)          {}
func (only) terminal(*terminal)           {}
