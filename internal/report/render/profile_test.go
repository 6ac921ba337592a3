package render

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
)

func topOf(t *testing.T, o inspect.Overview, fit Fit, names ...string) string {
	report := inspect.Report[prof.Row]{Overview: o}
	for _, name := range names {
		report.Functions = append(report.Functions, prof.Row{Name: name, Costs: prof.Costs{Cost: prof.Cost{Self: 1, Total: 1}}})
	}
	var out strings.Builder
	top := Top([]inspect.Report[prof.Row]{report}, Ranking{By: prof.ByFunction}, fit)
	if err := doc.Terminal(&out, fit.Width, top); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAProfilesNamesStayText(t *testing.T) {
	const name = "a\x1b]0;title\x07\u009b2J\n\r\u202eb"
	o := inspect.Overview{Name: name, LabelKeys: []string{name}, Notes: []string{name}, Summary: prof.Summary{Sample: name, Meaning: name, Extent: prof.Extent{Total: 1}}}
	out := topOf(t, o, Fit{}, name)
	if strings.ContainsAny(out, "\x07\u009b\r\u202e") || strings.Contains(out, "\x1b]") || strings.Count(out, "\n") != 6 {
		t.Errorf("got %q", out)
	}
}

func TestTopFitsTheTerminalAndKeepsFunctionsApart(t *testing.T) {
	long := "example.com/shop.(*" + strings.Repeat("Long", 30) + ").Method"
	for _, base := range []*prof.BaseExtent{nil, {Extent: prof.Extent{Total: 2}}} {
		o := inspect.Overview{Summary: prof.Summary{Extent: prof.Extent{Total: 5}, Base: base, Meaning: strings.Repeat("word ", 30)}}
		out := ansi.Strip(topOf(t, o, Fit{Width: 70, Limit: 4}, long, "a/rand.Int", "b/rand.Int", "c/d.F[go.shape.int]", "e.G"))
		for line := range strings.Lines(out) {
			if ansi.StringWidth(line) > 70 {
				t.Errorf("too wide: %s", line)
			}
		}
		for _, want := range []string{"Long).Method", " a/rand.Int", " b/rand.Int", " d.F[...]", " 1 more function"} {
			if !strings.Contains(out, want) {
				t.Errorf("%q is not in\n%s", want, out)
			}
		}
	}
}
