package doc

import (
	"embed"
	"html/template"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
)

//go:embed page.html page.css source.html source.css
var templates embed.FS

// HTML writes one or more reports as one page that needs no script and no other file.
func HTML(w io.Writer, reports ...Report) error {
	reports = urgentFirst(reports)
	files := sourceFiles(reports)
	page := template.New("page.html")
	page.Funcs(template.FuncMap{
		// The template of a block is named after its type, and escapes the block's text.
		"draw": func(b Block) (template.HTML, error) {
			var out strings.Builder
			err := page.ExecuteTemplate(&out, reflect.TypeOf(b).Name(), b)
			return template.HTML(out.String()), err
		},
		"blocks": func(r Report) []Block { return r.blocks(onPage) },
		"svg":    func(c Chart) template.HTML { return template.HTML(c.SVG()) }, // it escapes its own text

		"quoted":      quotedCode,
		"printable":   printableOnPage,
		"keepSpaces":  keepSpaces,
		"capitalised": capitalised,
		"attached":    func(s Span) bool { return s.spacing == noSpace },
		"anchor":      files.anchor,

		"trim":      Table.withoutBlankColumns,
		"details":   Table.details,
		"hasHeader": Table.hasHeader,
		"cellClass": Table.cellClass,

		"file":    func(f SourceFile) *pageFile { return files[f.Path] },
		"bar":     func(share float64) int { return int(math.Ceil(100 * min(share, 1))) },
		"percent": unit.Percent,
		"plural":  unit.Plural,
	})
	if _, err := page.ParseFS(templates, "*"); err != nil {
		return err
	}
	hasSource := slices.ContainsFunc(reports, func(r Report) bool { return r.Source != nil })
	return page.Execute(w, map[string]any{"First": reports[0], "Reports": reports, "HasSource": hasSource})
}

func (t Table) hasHeader() bool {
	return slices.ContainsFunc(t.Header, func(h Header) bool { return len(h.Name) > 0 })
}

func (t Table) cellClass(column int, cell Phrase) string {
	switch layout := t.Header[column].Layout; {
	case layout == Right && t.isStanding(cell):
		return "r standing"
	case layout == Right:
		return "r"
	case layout == Left:
		return ""
	}
	return "wraps"
}
