package render

import (
	_ "embed" // for the template
	"html/template"
	"io"
	"strings"

	"github.com/whet/whet/internal/report/chart"
)

//go:embed report.html
var reportTemplate string

// HTML writes one page that needs no script and no other file.
func HTML(w io.Writer, r Results) error {
	t, err := template.New("report").Funcs(template.FuncMap{
		"svg":    func(c chart.Chart) template.HTML { return template.HTML(c.SVG()) }, // it escapes its own text
		"quoted": quotedCode,
		"trim":   (*table).withoutBlankColumns,
		"right":  func(t *table, column int) bool { return t.Align[column] == 'r' },
	}).Parse(reportTemplate)
	if err != nil {
		return err
	}
	articles := r.articles()
	var title []string
	for _, s := range articles[0][0].Title {
		title = append(title, s.Text)
	}
	return t.Execute(w, map[string]any{"Title": strings.Join(title, " "), "Articles": articles})
}
