package doc

import (
	"fmt"
	"html"
	"io"
	"math"
	"strings"
)

const (
	// CommentLimit is the most bytes that [Markdown] writes. It leaves some of a GitHub
	// comment's 65,536 characters for what a workflow adds.
	CommentLimit = 60_000
	// closingRoom is kept in each report to close its folds and say that it was cut.
	closingRoom = 200
)

// Markdown writes GitHub's dialect, short enough for a comment on a pull request.
// The reports share the room. What doesn't fit is cut from the end of each, where
// the least urgent is.
func Markdown(w io.Writer, reports ...Report) error { return writeMarkdown(w, CommentLimit, reports) }

// FullMarkdown is [Markdown] with nothing cut.
func FullMarkdown(w io.Writer, reports ...Report) error {
	return writeMarkdown(w, math.MaxInt, reports)
}

func writeMarkdown(w io.Writer, limit int, reports []Report) error {
	var out lines
	for _, r := range urgentFirst(reports) {
		m := markdown{room: limit/len(reports) - closingRoom}
		if len(r.Title) > 0 {
			m.put("## " + r.Title.markdown(false))
		}
		m.blocks(r.blocks(onPage))
		if m.omitted > 0 {
			m.gap()
			m.line(fmt.Sprintf("**Cut to fit a comment: %d more lines are in %s.**", m.omitted, r.Rest))
		}
		out.gap()
		out.line(strings.TrimSpace(m.String()))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

type markdown struct {
	lines
	room    int // in bytes
	omitted int // lines
}

// put writes lines that go together. Once some don't fit, none do.
func (m *markdown) put(lines ...string) (fits bool) {
	text := strings.Join(lines, "\n")
	if m.omitted > 0 || m.Len()+len(text) > m.room {
		m.omitted++
		return false
	}
	m.line(text)
	return true
}

func (m *markdown) blocks(blocks []Block) {
	for _, b := range blocks {
		m.gap()
		b.markdown(m)
	}
}

func (h Heading) markdown(m *markdown)    { m.put("### " + Phrase(h).markdown(false)) }
func (h Subheading) markdown(m *markdown) { m.put("#### " + Phrase(h).markdown(false)) }
func (p Paragraph) markdown(m *markdown)  { m.put(Phrase(p).markdownLine()) }

func (p Prose) markdown(m *markdown) {
	text := Plain.Of(p.Text)
	if p.Label == "" {
		Paragraph(text).markdown(m)
	} else {
		Labelled{{p.Label, text}}.markdown(m)
	}
}

func (l Labelled) markdown(m *markdown) {
	for _, entry := range l {
		m.gap()
		m.put(capitalised(entry.Label) + ": " + entry.Text.markdown(true))
	}
}

func (l List) markdown(m *markdown) {
	for _, item := range l.Items {
		m.put("- " + item.markdownLine())
	}
}

func (notes Notes) markdown(m *markdown) {
	for _, n := range notes {
		item := []string{"- " + n.Text.markdownLine()}
		if len(n.Fix) > 0 {
			item = append(item, "  - Fix: "+n.Fix.markdown(true))
		}
		m.put(item...)
	}
}

func (figures Figures) markdown(m *markdown) {
	for _, f := range figures {
		m.put("- " + Plain.Of(f.Name+":").And(f.Tone, f.Value).And(Plain, f.Detail).markdown(true))
	}
}

// markdown uses a fence that no line of the text can close.
func (l Listing) markdown(m *markdown) {
	fence := "```"
	for strings.Contains(l.Text, fence) {
		fence += "`"
	}
	m.put(fence+l.Language, strings.TrimSuffix(l.Text, "\n"), fence)
}

func (q Quote) markdown(m *markdown) {
	Listing{q.Language, printableOnPage(q.Text)}.markdown(m)
}

func (f Fold) markdown(m *markdown) {
	isOpened := m.put("<details><summary>" + html.EscapeString(f.Summary) + "</summary>")
	m.blocks(f.Blocks)
	if isOpened {
		m.gap()
		m.line("</details>")
	}
}

func (t Table) markdown(m *markdown) {
	t = t.withoutBlankColumns()
	var names []Phrase
	rule := "|"
	for _, h := range t.Header {
		names = append(names, h.Name)
		if h.Layout == Right {
			rule += "--:|"
		} else {
			rule += ":--|"
		}
	}
	m.put(markdownRow(names), rule)
	for _, row := range t.Rows {
		m.put(markdownRow(row.Cells))
	}
	m.blocks(t.details())
}

func markdownRow(cells []Phrase) string {
	row := "|"
	for _, cell := range cells {
		row += " " + cell.markdown(true) + " |"
	}
	return row
}

func (s stack) markdown(m *markdown)      { m.blocks(s.Blocks) }
func (b Box) markdown(m *markdown)        { m.blocks(b.Blocks) }
func (s SideBySide) markdown(m *markdown) { m.blocks(s) }
func (s scrolling) markdown(m *markdown)  { m.blocks(s) }
func (Chart) markdown(*markdown)          {}
func (Gap) markdown(*markdown)            {}
func (only) markdown(*markdown)           {}
