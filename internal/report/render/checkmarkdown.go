package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/whet/whet/internal/verify/check"
)

// CheckMarkdown writes the report of [Check] for a pull request, in the way of [Markdown].
func CheckMarkdown(w io.Writer, r *check.Report, top int) error {
	var figures []remark
	for _, f := range checkFigures(r) {
		figures = append(figures, remark{Note: plainTone.of(f.Name+":").and(f.Tone, f.Value).and(plainTone, f.Detail)})
	}
	blocks := []block{{Title: phrase{checkVerdict(r)}}, {Notes: figures}}
	for _, s := range checkSections(r, top) {
		blocks = append(blocks, block{Heading: plainTone.of(s.Title)})
		for _, f := range s.Findings {
			blocks = append(blocks, findingBlocks(f)...)
		}
		var items []remark
		for _, item := range s.Items {
			items = append(items, remark{Note: plainTone.of(item)})
		}
		blocks = append(blocks, block{Table: s.Table, Notes: items}, aside(s.Footnote))
	}
	return writeMarkdown(w, "the HTML and JSON reports", blocks)
}

func findingBlocks(f check.Finding) []block {
	blocks := []block{{Paragraph: codeTone.of(f.File+":"+lineRange(f)).and(plainTone, f.Message)}}
	var code []string
	for _, a := range f.Accesses {
		code = append(code, fmt.Sprintf("// %s at %s:%d in %s", a.Operation, a.File, a.Line, accessLabel(a)), a.Source)
	}
	switch {
	case code != nil:
		blocks = append(blocks, block{Code: &listing{"go", strings.Join(code, "\n")}})
	case f.Source != "":
		blocks = append(blocks, block{Code: &listing{"go", f.Source}})
	case f.Output != "":
		blocks = append(blocks, block{Code: &listing{"text", Plain(f.Output)}})
	case f.Difference != nil && f.Difference.Test != "":
		blocks = append(blocks, foldedAs("A test that the old code passes", []block{{Code: &listing{"go", f.Difference.Test}}})...)
	}
	if f.Remedy != "" {
		blocks = append(blocks, block{Paragraph: plainTone.of("Fix: " + f.Remedy + ".")})
	}
	return blocks
}
