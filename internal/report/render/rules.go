package render

import (
	"io"
	"strings"

	"github.com/whet/whet/internal/rewrite/rules"
)

// proseWidth is the longest line that is comfortable to read.
const proseWidth = 100

// RuleList writes a line for each rule.
func RuleList(w io.Writer, list []*rules.Rule) error {
	var p page
	var rows [][]string
	for _, rule := range list {
		rows = append(rows, []string{bold(rule.Name), rule.Summary})
	}
	p.table("l", rows)
	p.gap()
	p.line("`whet rules NAME` shows a rule's example and preconditions.")
	return p.writeTo(w)
}

// RuleManuals writes each rule's example and preconditions.
func RuleManuals(w io.Writer, list []*rules.Rule, width int) error {
	var p page
	for _, rule := range list {
		p.gap()
		p.line("%s  %s", bold(rule.Name), rule.Summary)
		// Fences part prose from code.
		for i, part := range strings.Split(rule.Doc, "```") {
			if p.gap(); i%2 == 0 {
				p.wrapped("  ", part, min(width, proseWidth))
			} else {
				_, code, _ := strings.Cut(part, "\n")
				p.diff("  ", code)
			}
		}
	}
	return p.writeTo(w)
}

// wrapped breaks each line of text between words.
func (p *page) wrapped(indent, text string, width int) {
	for paragraph := range strings.Lines(strings.TrimSpace(Plain(text))) {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && len(indent+line+word) > width {
				p.line("%s%s", indent, line)
				line = ""
			}
			line += word + " "
		}
		p.line("%s%s", indent, line)
	}
}

// diff colours lines by their first character.
func (p *page) diff(indent, text string) {
	for line := range strings.Lines(text) {
		style := Plain
		switch line[0] {
		case '-':
			style = bad
		case '+':
			style = good
		}
		p.line("%s%s", indent, style(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
}
