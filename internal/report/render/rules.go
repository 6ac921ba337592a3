package render

import (
	"strings"

	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/rewrite/rules"
)

// RuleList returns a line for each rule.
func RuleList(list []*rules.Rule) doc.Report {
	hint := doc.Plain.Of("`whet rules NAME` shows a rule's example and preconditions.")
	return doc.Untitled(doc.TableOf(list, ruleColumns()), doc.Paragraph(hint))
}

func ruleColumns() []doc.Column[*rules.Rule] {
	return []doc.Column[*rules.Rule]{
		{Cell: func(r *rules.Rule) doc.Phrase { return doc.Strong.Of(r.Name) }},
		{Cell: func(r *rules.Rule) doc.Phrase { return doc.Plain.Of(r.Summary) }},
	}
}

// RuleManuals returns each rule's example and preconditions.
func RuleManuals(list []*rules.Rule) doc.Report {
	var blocks []doc.Block
	for _, rule := range list {
		blocks = append(blocks, doc.Paragraph(doc.Strong.Of(rule.Name).Apart(doc.Plain.Of(rule.Summary))))
		for i, part := range strings.Split(rule.Doc, "```") {
			var block doc.Block = doc.Prose{Text: part}
			if isFenced := i%2 == 1; isFenced {
				language, code, _ := strings.Cut(part, "\n")
				block = doc.Listing{Language: language, Text: code}
			}
			blocks = append(blocks, doc.Indent(2, block))
		}
		blocks = append(blocks, doc.Indent(2, doc.Prose{Text: "Wins at any size: " + rule.Scaling.String() + "."}))
	}
	return doc.Untitled(blocks...)
}
