package render

import (
	_ "embed" // for the template
	"fmt"
	"go/scanner"
	"go/token"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/verify/check"
)

//go:embed check.html
var checkTemplate string

// An annotatedFile is a file as the page shows it.
type annotatedFile struct {
	ID, Path      string
	Lines         []annotatedLine
	Code, Reached int // lines
	Marks         int
	Open          bool
}

type annotatedLine struct {
	check.Line
	ID     string
	Number int
	Spans  []span
	Marks  []span // what is to be said under it
}

// CheckHTML writes the report and the annotated source as one page that needs no
// script and no other file.
func CheckHTML(w io.Writer, r *check.Report) error {
	files := annotatedFiles(r)
	t, err := template.New("check").Funcs(template.FuncMap{
		"anchor": func(path string, line int) string {
			if f := files[path]; f != nil {
				return fmt.Sprintf("%s-%d", f.ID, line)
			}
			return ""
		},
		"right":   func(t *table, column int) bool { return t.Align[column] == 'r' },
		"trim":    (*table).withoutBlankColumns,
		"bar":     func(share float64) int { return int(math.Ceil(100 * min(share, 1))) },
		"ratio":   func(part, all int) float64 { return float64(part) / float64(all) },
		"reach":   func(r check.Reach) string { return [...]string{"", "hit", "miss", "part"}[r] },
		"percent": unit.Percent, "plural": unit.Plural,
		"place": findingPlace, "label": accessLabel, "seen": seenIn, "quoted": quotedCode,
	}).Parse(checkTemplate)
	if err != nil {
		return err
	}
	var ordered []*annotatedFile
	for _, f := range r.Files {
		ordered = append(ordered, files[f.Path])
	}
	return t.Execute(w, map[string]any{
		"Verdict": checkVerdict(r), "Figures": checkFigures(r), "Sections": checkSections(r, math.MaxInt/2), "Files": ordered, "Changes": r.Change != nil,
	})
}

// annotatedFiles returns them by path. Those that hold something urgent start open.
func annotatedFiles(r *check.Report) map[string]*annotatedFile {
	files := map[string]*annotatedFile{}
	for i, f := range r.Files {
		files[f.Path] = newAnnotatedFile(fmt.Sprint("f", i+1), f)
		files[f.Path].Open = len(r.Files) <= 3
	}
	mark := func(path string, line int, t tone, text string) {
		if f := files[path]; f != nil && 0 < line && line <= len(f.Lines) && !slices.Contains(f.Lines[line-1].Marks, span{t, text}) {
			f.Lines[line-1].Marks = append(f.Lines[line-1].Marks, span{t, text})
			f.Marks, f.Open = f.Marks+1, f.Open || t == badTone
		}
	}
	for i, f := range slices.Concat(r.Findings, r.Notes) {
		t := doubtTone
		if i < len(r.Findings) && (f.Fails() || f.Kind == check.Build) {
			t = badTone
		}
		if f.Kind != check.Uncovered || f.Hot {
			mark(f.Path, max(f.Line, f.EndLine), t, f.Message)
		}
		if len(f.Accesses) == 2 && f.Accesses[1].Place != f.Place {
			other := f.Accesses[1]
			mark(other.Path, other.Line, t, fmt.Sprintf("data race: this %s, and another goroutine's %s at %s", other.Operation, f.Accesses[0].Operation, where(f.Place)))
		}
	}
	return files
}

func newAnnotatedFile(id string, f check.File) *annotatedFile {
	file := &annotatedFile{ID: id, Path: f.Path}
	var text strings.Builder
	for i, line := range f.Lines {
		text.WriteString(strings.ReplaceAll(line.Text, "\r", "") + "\n")
		file.Lines = append(file.Lines, annotatedLine{Line: line, ID: fmt.Sprintf("%s-%d", id, i+1), Number: i + 1})
		if line.Reach != check.NoCode {
			file.Code++
		}
		if line.Reach == check.Reached {
			file.Reached++
		}
	}
	for i, spans := range highlight(text.String())[:len(f.Lines)] {
		file.Lines[i].Spans = spans
	}
	return file
}

// highlight splits Go source into lines of spans, whose tones are classes of the page.
func highlight(source string) [][]span {
	lines, done := [][]span{nil}, 0
	emit := func(t tone, end int) {
		for i, part := range strings.Split(source[done:end], "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			lines[len(lines)-1] = append(lines[len(lines)-1], t.of(part)...)
		}
		done = end
	}
	var scan scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	scan.Init(file, []byte(source), nil, scanner.ScanComments)
	for pos, kind, text := scan.Scan(); kind != token.EOF; pos, kind, text = scan.Scan() {
		if t := syntaxTone(kind); t != plainTone {
			emit(plainTone, file.Offset(pos))
			emit(t, file.Offset(pos)+len(text))
		}
	}
	emit(plainTone, len(source))
	return lines
}

func syntaxTone(kind token.Token) tone {
	switch {
	case kind == token.COMMENT:
		return faintTone
	case kind.IsKeyword():
		return "keyword"
	case kind.IsLiteral() && kind != token.IDENT:
		return "literal"
	}
	return plainTone
}
