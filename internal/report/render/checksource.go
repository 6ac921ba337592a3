package render

import (
	"fmt"
	"slices"

	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/verify/check"
)

// With no more files than this, all start unfolded.
const fewFiles = 3

// annotatedSource returns the report's files, with each finding marked on its line.
func annotatedSource(r *check.Report) *doc.Source {
	annotated := &doc.Source{ShowsChanges: r.Change != nil}
	for _, f := range r.Files {
		annotated.Files = append(annotated.Files, sourceFile(f, len(r.Files) <= fewFiles))
	}
	for _, f := range r.Findings {
		if isFault(f) {
			markFinding(annotated, f, doc.Bad)
		} else {
			markFinding(annotated, f, doc.Doubt)
		}
	}
	for _, f := range r.Notes {
		markFinding(annotated, f, doc.Doubt)
	}
	return annotated
}

func sourceFile(f check.File, open bool) doc.SourceFile {
	coverage := map[check.Reach]doc.Coverage{
		check.Reached: doc.Covered, check.Unreached: doc.Uncovered, check.Partly: doc.PartlyCovered,
	}
	file := doc.SourceFile{Path: f.Path, Open: open}
	for _, l := range f.Lines {
		line := doc.SourceLine{Text: l.Text, Coverage: coverage[l.Reach], Changed: l.Changed, Heat: l.Heat}
		file.Lines = append(file.Lines, line)
	}
	return file
}

// markFinding marks both sides of a race. Cold lines that no test reaches have only their colour.
func markFinding(annotated *doc.Source, f check.Finding, tone doc.Tone) {
	if f.Kind != check.Uncovered || f.Hot {
		markLine(annotated, f.Path, max(f.Line, f.EndLine), doc.Span{Tone: tone, Text: f.Message})
	}
	if len(f.Accesses) == 2 && f.Accesses[1].Place != f.Place {
		first, other := f.Accesses[0], f.Accesses[1]
		text := fmt.Sprintf("data race: this %s, and another goroutine's %s at %s",
			other.Operation, first.Operation, at(f.Place))
		markLine(annotated, other.Path, other.Line, doc.Span{Tone: tone, Text: text})
	}
}

// markLine unfolds a file that holds a fault. It ignores a line that the page lacks.
func markLine(annotated *doc.Source, path string, number int, mark doc.Span) {
	i := slices.IndexFunc(annotated.Files, func(f doc.SourceFile) bool { return f.Path == path })
	if i < 0 || number < 1 || number > len(annotated.Files[i].Lines) {
		return
	}
	file := &annotated.Files[i]
	if line := &file.Lines[number-1]; !slices.Contains(line.Marks, mark) {
		line.Marks = append(line.Marks, mark)
	}
	file.Open = file.Open || mark.Tone == doc.Bad
}
