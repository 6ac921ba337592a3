package doc_test

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/whet/whet/internal/report/chart"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/markuptest"
)

type writer func(io.Writer, ...doc.Report) error

func terminalOf(width int) writer {
	return func(w io.Writer, reports ...doc.Report) error { return doc.Terminal(w, width, reports...) }
}

func writers() map[string]writer {
	return map[string]writer{"terminal": terminalOf(0), "Markdown": doc.Markdown, "HTML": doc.HTML}
}

func written(t *testing.T, write writer, reports ...doc.Report) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, reports...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// wantText ignores styles, and the line break with which want starts.
func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got, want := ansi.Strip(got), strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%.4000s", part, text)
		}
		rest = after
	}
}

func paragraph(text string) doc.Block { return doc.Paragraph(doc.Plain.Of(text)) }

// everyBlock returns a report with each block that every format shows. The function
// gives each of its texts.
func everyBlock(text func() string) doc.Report {
	plain := func() doc.Phrase { return doc.Plain.Of(text()) }
	place := func() doc.Phrase {
		file := text()
		return doc.At(doc.Location{Path: file, File: file, Line: 1})
	}
	table := doc.Table{}
	for _, layout := range []doc.Layout{doc.Left, doc.Right, doc.Flow, doc.Name, doc.Margin, doc.Aside, doc.Below} {
		table.Header = append(table.Header, doc.Header{Name: plain(), Layout: layout})
	}
	table.Add(doc.Code.Of(text()), doc.Bad.Of(text()), place(), plain(), plain(), plain(), plain())
	table.Rows[0].Details = []doc.Block{paragraph(text())}
	return doc.Report{Sections: []doc.Section{{Heading: text(), Scrolls: true, Blocks: []doc.Block{
		doc.Heading(plain()), doc.Subheading(plain()), table,
		doc.Prose{Label: "label", Text: text()},
		doc.Labelled{{Label: "label", Text: plain()}},
		doc.List{Items: []doc.Phrase{plain(), doc.FaintCode.Of(text())}},
		doc.Notes{{Text: plain(), Fix: plain()}},
		doc.Figures{{Name: text(), Value: text(), Tone: doc.Good, Detail: text()}},
		doc.Listing{Language: "go", Text: text()}, doc.Quote{Language: "text", Text: text()},
		doc.Fold{Summary: "more", Blocks: []doc.Block{paragraph(text())}},
		doc.Box{Tone: doc.Bad, Blocks: []doc.Block{doc.SideBySide{doc.Indent(2, paragraph(text())), doc.Gap{}}}},
	}}}}
}

func TestEveryFormatShowsEveryBlock(t *testing.T) {
	var words []string
	report := everyBlock(func() string {
		words = append(words, fmt.Sprintf("word%03d", len(words)))
		return words[len(words)-1]
	})
	for name, write := range writers() {
		got := written(t, write, report)
		for _, word := range words {
			if n := strings.Count(got, word); n != 1 {
				t.Errorf("%s has %s %d times:\n%s", name, word, n, got)
			}
		}
	}
}

// awkward is text that means something to a terminal, to Markdown and to HTML.
const awkward = "a|b <script> @user *x* [l](u) \x1b]0;title\x07\n```\n# x"

func TestUsersTextStaysTextInATerminal(t *testing.T) {
	got := written(t, terminalOf(0), everyBlock(func() string { return awkward }))
	if strings.Contains(got, "\x1b]") || strings.Contains(got, "\x07") {
		t.Errorf("a control character gets through: %q", got)
	}
	fitted := doc.Untitled(paragraph("a\nb\u202ec"))
	fitted.Fitted = true
	wantText(t, written(t, terminalOf(0), fitted), "a b c\n")
}

func TestUsersTextStaysTextInMarkdown(t *testing.T) {
	report := everyBlock(func() string { return awkward })
	report.Title = doc.Plain.Of(awkward)
	got := written(t, doc.Markdown, report)
	code := regexp.MustCompile("(?s:````\\w+\n.*?\n````\n)|<code>[^<`|@*]*</code>|`[^`|<\n]+`")
	markup := regexp.MustCompile("(?m)a\\|b|<script|[`@]|\\*x|\\]\\(|^# x|\x1b")
	if leak := markup.FindString(code.ReplaceAllString(got, "")); leak != "" {
		t.Errorf("%q is outside code in:\n%s", leak, got)
	}
}

func TestTextDoesNotStartAListOrARuleInMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"- a": "`-` a", "+ a": "`+` a", "12. a": "`12.` a", "---": "`---`", "--top 3": "--top 3", "1.5 s": "1.5 s",
	} {
		wantText(t, written(t, doc.Markdown, doc.Untitled(paragraph(text))), want+"\n")
	}
}

func TestUsersTextStaysTextInHTML(t *testing.T) {
	const text = `<script>"'&</style></title>`
	report := everyBlock(func() string { return text })
	report.Title = doc.Plain.Of(text)
	line := doc.SourceLine{Text: "// " + text, Marks: []doc.Span{{Tone: doc.Bad, Text: text}}}
	report.Source = &doc.Source{Files: []doc.SourceFile{{Path: text, Lines: []doc.SourceLine{line}}}}
	got := written(t, doc.HTML, report)
	if err := markuptest.HTML(got); err != nil || strings.Contains(got, "<script") {
		t.Errorf("%v in:\n%s", err, got)
	}
}

func TestAPageShowsADifferenceInSpaces(t *testing.T) {
	report := doc.Untitled(paragraph(`the old code gives "a  b", the new gives "a b"`))
	wantInOrder(t, written(t, doc.Markdown, report), "a \u00a0b", `"a b"`)
	wantInOrder(t, written(t, doc.HTML, report), "a \u00a0b", "a b")
}

func TestNoFormatLetsTextSteerOrTurnALine(t *testing.T) {
	report := doc.Untitled(paragraph("a\x1b[2Jb\u202ec"), doc.Quote{Text: "a\x1b[2Jb\u202ec"})
	for name, write := range writers() {
		if got := written(t, write, report); strings.Contains(got, "\x1b[2J") || strings.Contains(got, "\u202e") {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestQuotedCodeInAMessageIsSetAsCode(t *testing.T) {
	report := doc.Untitled(paragraph("use `b.Loop`, as in f(a, *b)"))
	wantText(t, written(t, doc.Markdown, report), "use `b.Loop`, as in `f(a, *b)`\n")
	wantInOrder(t, written(t, doc.HTML, report), "use <code>b.Loop</code>, as in")
}

func TestAPageOrdersAndFoldsWhatATerminalLists(t *testing.T) {
	notes := doc.Notes{{Text: doc.Plain.Of("two"), Fix: doc.Plain.Of("this")}}
	report := doc.Report{Title: doc.Good.Of("Fine"), Sections: []doc.Section{
		{Heading: "Rejected", FoldedAs: "1 rejected", Blocks: []doc.Block{paragraph("one")}},
		{Heading: "Notes", Quiet: true, Blocks: []doc.Block{notes}},
		{Rank: -1, Blocks: []doc.Block{doc.TerminalOnly(paragraph("three")), doc.PageOnly(paragraph("four"))}},
	}}
	wantText(t, written(t, terminalOf(0), report), `
Rejected
one

note: two
      fix: this

three
`)
	wantText(t, written(t, doc.Markdown, report), `
## Fine

four

<details><summary>1 rejected</summary>

one

</details>

### Notes

- two
  - Fix: this
`)
}

func TestASectionWithNothingToShowIsLeftOut(t *testing.T) {
	empty := []doc.Block{
		nil, doc.Table{}, doc.Notes{}, doc.List{}, doc.Figures{}, doc.Labelled{}, doc.Prose{Text: "\n"},
		doc.Stack(paragraph("")), doc.Fold{Summary: "Absent", Blocks: []doc.Block{doc.Box{}}},
	}
	report := doc.Report{Sections: []doc.Section{{Heading: "Absent", Blocks: empty}}}
	for name, write := range writers() {
		if got := written(t, write, report); strings.Contains(got, "Absent") {
			t.Errorf("%s has:\n%s", name, got)
		}
	}
}

func TestAnUrgentReportIsFirstOnlyOnAPage(t *testing.T) {
	calm, urgent := doc.Untitled(paragraph("calm")), doc.Untitled(paragraph("urgent"))
	urgent.Urgent = true
	wantInOrder(t, written(t, terminalOf(0), calm, urgent), "calm", "urgent")
	wantInOrder(t, written(t, doc.Markdown, calm, urgent), "urgent", "calm")
	wantInOrder(t, written(t, doc.HTML, calm, urgent), "urgent", "calm")
}

func TestMarkdownIsCutToFitACommentAndClosesItsFolds(t *testing.T) {
	var list doc.List
	for range 10_000 {
		list.Items = append(list.Items, doc.Plain.Of("some words"))
	}
	report := doc.Untitled(doc.Fold{Summary: "all", Blocks: []doc.Block{list}})
	report.Rest = "the JSON report"
	got := written(t, doc.Markdown, report, report)
	if len(got) > doc.CommentLimit {
		t.Errorf("%d bytes", len(got))
	}
	wantInOrder(t, got, "</details>", "more lines are in the JSON report", "<details>", "</details>", "Cut to fit")
	if n := strings.Count(written(t, doc.FullMarkdown, report), "some words"); n != len(list.Items) {
		t.Errorf("the full report has %d items", n)
	}
}

func TestAPlaceIsNamedForItsReader(t *testing.T) {
	at := func(path string, line, endLine int) doc.Block {
		return doc.Paragraph(doc.At(doc.Location{Path: path, File: "p/" + path, Line: line, EndLine: endLine}))
	}
	report := doc.Untitled(doc.Stack(at("a.go", 1, 2), at("a.go", 0, 0), at("b.go", 7, 7)))
	report.Source = &doc.Source{Files: []doc.SourceFile{{Path: "a.go", Lines: []doc.SourceLine{
		{Text: "var s = `a", Coverage: doc.Covered}, {Text: "b`", Coverage: doc.Uncovered, Changed: true},
	}}}}
	wantText(t, written(t, terminalOf(0), report), "a.go:1-2\na.go\nb.go:7\n")
	wantText(t, written(t, doc.Markdown, report), "`p/a.go:1-2`\n\n`p/a.go`\n\n`p/b.go:7`\n")
	wantInOrder(t, written(t, doc.HTML, report),
		`<a href="#f1-1"><code>a.go:1-2`, `<a href="#f1"><code>a.go<`, "<p><code>b.go:7", `id="f1"`, "1 of 2 lines",
		`id="f1-1" class="line hit"`, `"keyword">var<`, `class="line miss changed"`, "\"literal\">b`<")
}

func TestOnlyHTMLDrawsCharts(t *testing.T) {
	bars := chart.Bars{Title: "drawn", Groups: []chart.Group{{Bars: []chart.Bar{{Label: "a", Value: 1}}}}}
	for name, write := range writers() {
		got := written(t, write, doc.Untitled(doc.Chart{Chart: bars}))
		if strings.Contains(got, "drawn") != (name == "HTML") {
			t.Errorf("%s has:\n%s", name, got)
		}
	}
}

func TestProseIsWrappedToTheTerminal(t *testing.T) {
	report := doc.Untitled(doc.Indent(2, doc.Prose{Label: "why", Text: "one two three four"}, doc.Gap{}))
	wantText(t, written(t, terminalOf(14), report), "  why: one two\n  three four\n")
}
