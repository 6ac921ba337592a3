package render

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"
)

// markdownLimit leaves some of a GitHub comment's 65,536 characters for what a
// workflow adds.
const markdownLimit = 60_000

// Markdown writes GitHub's dialect, short enough for a comment on a pull
// request. What doesn't fit is cut from the end, where the least urgent is.
func Markdown(w io.Writer, r Results) error {
	return writeMarkdown(w, "the HTML, CSV and JSON reports", r.articles()...)
}

// FullMarkdown is [Markdown] with nothing cut.
func FullMarkdown(w io.Writer, r Results) error {
	return writeMarkdownWithin(w, math.MaxInt, "", r.articles())
}

// writeMarkdown takes the name of what has the lines that are cut.
func writeMarkdown(w io.Writer, whole string, articles ...[]block) error {
	return writeMarkdownWithin(w, markdownLimit, whole, articles)
}

func writeMarkdownWithin(w io.Writer, limit int, whole string, articles [][]block) error {
	var p page
	for _, article := range articles {
		m := markdown{room: limit/len(articles) - 200}
		m.blocks(article)
		if m.omitted > 0 {
			m.line("\n**Cut to fit a comment: %d more lines are in %s.**", m.omitted, whole)
		}
		p.gap()
		p.line("%s", strings.TrimSpace(m.String()))
	}
	return p.writeTo(w)
}

type markdown struct {
	page
	room    int // in bytes
	omitted int // lines
}

// put writes lines that go together. Once some don't fit, none do.
func (m *markdown) put(lines ...string) bool {
	text := strings.Join(lines, "\n")
	if m.omitted > 0 || m.Len()+len(text) > m.room {
		m.omitted++
		return false
	}
	m.line("%s", text)
	return true
}

func (m *markdown) blocks(blocks []block) {
	for _, b := range blocks {
		m.gap()
		switch {
		case b.Title != nil:
			m.put("## " + b.Title.markdown(false))
		case b.Heading != nil:
			m.put("### " + b.Heading.markdown(false))
		case b.Subheading != nil:
			m.put("#### " + b.Subheading.markdown(false))
		case b.Paragraph != nil:
			m.put(b.Paragraph.markdown(true))
		case b.Table != nil:
			m.table(b.Table)
		case b.Fold != nil:
			m.fold(b.Fold)
		case b.Code != nil:
			m.put(b.Code.markdown())
		}
		for _, r := range b.Notes {
			if line := "- " + r.Note.markdown(true); r.Fix == nil {
				m.put(line)
			} else {
				m.put(line, "  - Fix: "+r.Fix.markdown(true))
			}
		}
	}
}

func (m *markdown) fold(f *fold) {
	opened := m.put("<details><summary>" + f.Summary + "</summary>")
	if m.blocks(f.Blocks); opened {
		m.gap()
		m.line("</details>")
	}
}

// markdown uses a fence that no line of the text can close.
func (l listing) markdown() string {
	fence := "```"
	for strings.Contains(l.Text, fence) {
		fence += "`"
	}
	return fence + l.Language + "\n" + strings.TrimSuffix(l.Text, "\n") + "\n" + fence
}

func (m *markdown) table(t *table) {
	t = t.withoutBlankColumns()
	rule := strings.NewReplacer("l", ":--|", "r", "--:|").Replace(t.Align)
	m.put(markdownRow(t.Header), "|"+rule)
	for _, row := range t.Rows {
		m.put(markdownRow(row))
	}
}

func markdownRow(cells []phrase) string {
	row := "|"
	for _, cell := range cells {
		row += " " + cell.markdown(true) + " |"
	}
	return row
}

func (p phrase) markdown(emphasis bool) string {
	var words []string
	for _, s := range p {
		text := strings.Join(strings.Fields(Plain(s.Text)), " ")
		switch {
		case text == "":
		case s.Tone == codeTone:
			words = append(words, markdownCode(text))
		case emphasis && (s.Tone == goodTone || s.Tone == badTone):
			words = append(words, "**"+markdownProse(text)+"**")
		default:
			words = append(words, markdownProse(text))
		}
	}
	return strings.Join(words, " ")
}

// markdownProse sets as code each word that could mean something. Backslashes
// would not do: GitHub finds mentions, links and emoji after it has removed them.
func markdownProse(text string) string {
	var out strings.Builder
	for _, s := range quotedCode(text) {
		if s.Tone == codeTone {
			out.WriteString(markdownCode(s.Text))
			continue
		}
		words := splitOutsideCalls(s.Text)
		for i, word := range words {
			if code := strings.TrimRight(word, ",;"); !isInert(code) {
				words[i] = markdownCode(code) + word[len(code):]
			}
		}
		out.WriteString(strings.Join(words, " "))
	}
	return out.String()
}

// splitOutsideCalls splits text into words, and takes "f(a, b)" for one.
func splitOutsideCalls(text string) (words []string) {
	inCall := false
	for word := range strings.SplitSeq(text, " ") {
		if inCall {
			words[len(words)-1] += " " + word
		} else {
			words = append(words, word)
		}
		last := words[len(words)-1]
		inCall = strings.Index(last, "(") > 0 && strings.Count(last, "(") > strings.Count(last, ")")
	}
	return words
}

func isInert(word string) bool {
	inner := strings.ToLower(strings.TrimRight(word, ":"))
	special := func(r rune) bool { return strings.ContainsRune("\\`*_[]<>|&~@#$:", r) }
	return !strings.ContainsFunc(inner, special) && !slices.ContainsFunc([]string{"www.", "gh-"}, func(s string) bool { return strings.Contains(inner, s) })
}

// markdownCode uses character references where backticks can't hold the text, or
// a table would split it.
func markdownCode(text string) string {
	if !strings.ContainsAny(text, "`|\\<") {
		return "`" + text + "`"
	}
	var out strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" /=,-", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "&#%d;", r)
		}
	}
	return "<code>" + out.String() + "</code>"
}
