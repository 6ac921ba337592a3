package doc

import (
	"fmt"
	"go/scanner"
	"go/token"
	"strings"
)

// Source is Go files with what is known of each line.
type Source struct {
	Files []SourceFile
	// ShowsChanges says that lines are compared with a base, even if none differs.
	ShowsChanges bool
}

// A SourceFile is one file of a [Source].
type SourceFile struct {
	Path  string // as in a [Location]
	Open  bool   // it starts unfolded
	Lines []SourceLine
}

// A SourceLine is one line of a file.
type SourceLine struct {
	Text     string
	Coverage Coverage
	Changed  bool
	Heat     float64 // its share of the cost, with what it calls
	Marks    []Span  // what is said under it
}

// A Coverage says whether tests run a line. Its value is its class in HTML.
type Coverage string

// The coverages.
const (
	NoCode        Coverage = ""
	Covered       Coverage = "hit"
	PartlyCovered Coverage = "part"
	Uncovered     Coverage = "miss"
)

// A pageFile is a file with what the template needs to draw it.
type pageFile struct {
	ID            string
	Lines         []pageLine
	Code, Covered int // lines
	Marks         int
}

type pageLine struct {
	SourceLine
	ID     string
	Number int
	Spans  Phrase
}

// CoveredShare is of the lines that have code.
func (f *pageFile) CoveredShare() float64 { return float64(f.Covered) / float64(f.Code) }

// pageFiles are by path.
type pageFiles map[string]*pageFile

func sourceFiles(reports []Report) pageFiles {
	files := pageFiles{}
	for _, r := range reports {
		if r.Source == nil {
			continue
		}
		for _, f := range r.Source.Files {
			files[f.Path] = newPageFile(fmt.Sprint("f", len(files)+1), f)
		}
	}
	return files
}

// anchor returns the ID of the line or file that a span names, or "" if the page lacks the file.
func (files pageFiles) anchor(s Span) string {
	if s.at == nil || files[s.at.Path] == nil {
		return ""
	}
	file := files[s.at.Path]
	if s.at.Line < 1 || s.at.Line > len(file.Lines) {
		return file.ID
	}
	return lineID(file.ID, s.at.Line)
}

func lineID(fileID string, line int) string { return fmt.Sprintf("%s-%d", fileID, line) }

func newPageFile(id string, f SourceFile) *pageFile {
	var text strings.Builder
	for _, line := range f.Lines {
		text.WriteString(strings.ReplaceAll(line.Text, "\r", "") + "\n")
	}
	highlighted := highlight(text.String())
	file := &pageFile{ID: id}
	for i, line := range f.Lines {
		file.Lines = append(file.Lines, pageLine{line, lineID(id, i+1), i + 1, highlighted[i]})
		file.Marks += len(line.Marks)
		if line.Coverage != NoCode {
			file.Code++
		}
		if line.Coverage == Covered {
			file.Covered++
		}
	}
	return file
}

// highlight splits Go source into lines of spans, whose tones are classes of the page.
func highlight(source string) []Phrase {
	lines, done := []Phrase{nil}, 0
	emit := func(t Tone, end int) {
		for i, part := range strings.Split(source[done:end], "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			lines[len(lines)-1] = append(lines[len(lines)-1], t.Of(part)...)
		}
		done = end
	}
	var scan scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	scan.Init(file, []byte(source), nil, scanner.ScanComments)
	for pos, kind, text := scan.Scan(); kind != token.EOF; pos, kind, text = scan.Scan() {
		if t := syntaxTone(kind); t != Plain {
			emit(Plain, file.Offset(pos))
			emit(t, file.Offset(pos)+len(text))
		}
	}
	emit(Plain, len(source))
	return lines
}

func syntaxTone(kind token.Token) Tone {
	switch {
	case kind == token.COMMENT:
		return Faint
	case kind.IsKeyword():
		return "keyword"
	case kind.IsLiteral() && kind != token.IDENT:
		return "literal"
	}
	return Plain
}
