// Package render decides what each command's report says. It turns a result into a
// [doc.Report], once, and package doc writes that as terminal text, Markdown or HTML.
//
// A command's report is in the file of its name, such as fix.go, and in any others
// that start with that name. What commands share is in these:
//
//	results.go   bench and compare: their formats, charts and notes
//	gotext.go    bench and load: Go's benchmark text
//	advice.go    explain and fix
//	profile.go   top, callers, list and disasm: the overview, and functions' names
//	costs.go     the same four: the columns of costs
//	code.go      list and disasm: code beside its costs
//
// Formats for programs don't go through blocks. [JSON] is of the result itself, and
// [SARIF] is of the findings that [CheckFindings], [FixFindings] and [ExplainFindings]
// take from it.
//
// # Adding a column
//
// A table is a list of [doc.Column] values, in a function whose name ends in Columns,
// such as verdictColumns in compareverdicts.go. Add an entry to the list:
//
//	{Name: "method", Cell: func(r verdictRow) doc.Phrase { return doc.Plain.Of(string(r.Method)) }},
//
// The terminal, Markdown and HTML then have the column, and so does CSV where it is
// written from the same list, as a comparison's is. Scripts may read CSV by position,
// so add to the end of such a list, or set NoCSV. A survey's CSV has a line for each
// unit, and so a list of its own in benchdata.go. The tables of rivals, in
// benchrivals.go, have no list, as their columns are the user's benchmarks.
//
// Give cells raw text, which the writers escape. CSV gets the same text, such as
// "3.50 µs", unless the column has Fields, so give a number a [doc.NumberField]. A
// Headless table, such as fix's rewrites, shows no names in the terminal, so there a
// cell must explain itself.
//
// A list may serve several commands: fix shows verdictColumns too. A comparison's CSV is
// held by results_test.go and cmd/whet/testdata/report_formats.txtar, and is described
// in docs/reports.md.
package render

import (
	"cmp"
	"encoding/json"
	"io"

	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/report/doc"
)

// JSON writes one object.
func JSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// onTop is the rank of a section that a page shows before those with no rank.
const onTop = -1

// section returns blocks under a heading, which may be empty.
func section(heading string, blocks ...doc.Block) doc.Section {
	return doc.Section{Heading: heading, Blocks: blocks}
}

// ranked returns the section with a place in a page's order.
func ranked(rank int, s doc.Section) doc.Section {
	s.Rank = rank
	return s
}

// aside returns a paragraph that a reader may skip.
func aside(text string) doc.Block { return doc.Paragraph(doc.Faint.Of(text)) }

// notesOf returns notes that are only text.
func notesOf(texts ...string) (notes doc.Notes) {
	for _, text := range texts {
		notes = append(notes, doc.Note{Text: doc.Plain.Of(doc.OneLine(text))})
	}
	return notes
}

// goFile returns Go source for the user to save. A page folds it under the summary.
func goFile(summary string, invitation doc.Phrase, text string) doc.Block {
	listing := doc.Indent(2, doc.Listing{Language: "go", Text: text})
	return doc.Fold{Summary: summary, Blocks: []doc.Block{doc.Paragraph(invitation), doc.Gap{}, listing}}
}

// at names a line of the user's.
func at(p explain.Place) doc.Phrase {
	return doc.At(doc.Location{Path: p.Path, File: p.File, Line: p.Line})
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

// limited returns what a limit leaves of a list, and the rest. A limit of 0 leaves all.
func limited[T any](list []T, limit int) (shown, rest []T) {
	n := min(cmp.Or(limit, len(list)), len(list))
	return list[:n], list[n:]
}
