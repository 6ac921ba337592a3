package render

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/grid"
	"github.com/whet/whet/internal/report/markuptest"
)

func asText(w io.Writer, r Results) error         { return doc.Terminal(w, 60, r.Reports()...) }
func asMarkdown(w io.Writer, r Results) error     { return doc.Markdown(w, r.Reports()...) }
func asFullMarkdown(w io.Writer, r Results) error { return doc.FullMarkdown(w, r.Reports()...) }
func asHTML(w io.Writer, r Results) error         { return doc.HTML(w, r.Reports()...) }
func asCSV(w io.Writer, r Results) error          { return r.WriteCSV(w) }
func asJSON(w io.Writer, r Results) error         { return JSON(w, r.Object()) }

func written(t *testing.T, write func(io.Writer, Results) error, r Results) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return ansi.Strip(out.String())
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%.4000s", part, text)
		}
	}
}

func benchmark(name string) bench.Benchmark { return bench.Benchmark{Package: "m/p", Name: name} }

func comparison(name, in string, ratio float64, v bench.Verdict) bench.Comparison {
	return bench.Comparison{Benchmark: benchmark(name), Unit: in, Base: 100, Head: 100 * ratio, Ratio: &ratio, Low: new(ratio - 0.01), High: new(ratio + 0.01), Verdict: v}
}

func mixedReport() *bench.Report {
	return &bench.Report{
		Base: "old.txt", Head: "new.txt", Unpaired: true, Unchanged: []string{"m/quiet"},
		Comparisons: []bench.Comparison{
			comparison("BenchmarkSame", unit.Time, 1, bench.Same),
			comparison("BenchmarkFast", unit.Time, 0.5, bench.Better),
			comparison("BenchmarkSlow", unit.Time, 1.1, bench.Worse),
			{Benchmark: benchmark("BenchmarkLeak"), Unit: unit.Allocs, Head: 2, Verdict: bench.Worse},
			comparison("BenchmarkNoisy", "hits/s", 1.02, bench.Unsure),
		},
		Notes:  []bench.Note{{Benchmark: benchmark("BenchmarkFast"), Message: "does no work", Fix: "use `b.Loop`"}},
		Shifts: []bench.Shift{{Benchmark: benchmark("BenchmarkSlow"), Function: "p.f", File: "p/f.go", Line: 7, Source: "\tg()", Unit: unit.Time, Base: 5, Head: 15}},
	}
}

func TestEveryFormatForAReaderSaysEverything(t *testing.T) {
	for name, write := range map[string]func(io.Writer, Results) error{"terminal": asText, "markdown": asMarkdown, "html": asHTML} {
		t.Run(name, func(t *testing.T) {
			text := strings.ReplaceAll(written(t, write, Compared(mixedReport())), "&#43;", "+")
			for _, part := range []string{"2 worse, 1 better, 1 same, 1 unsure", "m/quiet", "does no work", "b.Loop", "p/f.go:7", "+10.0 ns", "2.0x as fast", "hits/s"} {
				wantInOrder(t, text, part)
			}
			wantInOrder(t, written(t, write, Compared(&bench.Report{Unchanged: []string{"m/quiet"}})), "Skipped 1 package whose inputs are unchanged", "m/quiet")
		})
	}
}

func TestPagesAndChartsAreWellFormed(t *testing.T) {
	extremes := &bench.Report{Comparisons: []bench.Comparison{
		comparison("BenchmarkFree", unit.Time, 0, bench.Better),
		comparison("BenchmarkVast", unit.Time, 1e12, bench.Worse),
		{Benchmark: benchmark("BenchmarkNothing"), Unit: unit.Time, Verdict: bench.Same},
	}}
	for _, results := range []Results{Compared(mixedReport()), Compared(extremes, mixedReport()), Compared(&bench.Report{})} {
		if err := markuptest.HTML(written(t, asHTML, results)); err != nil {
			t.Error(err)
		}
		for _, file := range Charts(results) {
			if err := markuptest.SVG(file.SVG); err != nil {
				t.Errorf("%s: %v", file.Name, err)
			}
		}
	}
}

func TestMarkdownPutsTheWorstFirstAndFoldsTheRest(t *testing.T) {
	text := written(t, asMarkdown, Compared(mixedReport()))
	wantInOrder(t, "\x00"+text, "\x00## 2 benchmarks got worse\n", "BenchmarkLeak", "BenchmarkSlow", "f.go", "BenchmarkFast", "<details>", "BenchmarkNoisy", "<details>", "BenchmarkSame", "</details>")
}

func TestMarkdownFitsACommentAndKeepsRegressions(t *testing.T) {
	report := &bench.Report{}
	for i := range 2000 {
		report.Comparisons = append(report.Comparisons, comparison(fmt.Sprint("BenchmarkSame", i), unit.Time, 1, bench.Same))
	}
	regressed := *report
	regressed.Head, regressed.Comparisons = "last.txt", slices.Concat(report.Comparisons, []bench.Comparison{comparison("BenchmarkSlow", unit.Time, 2, bench.Worse)})
	text := written(t, asMarkdown, Compared(report, &regressed))
	if len(text) > doc.CommentLimit {
		t.Errorf("%d bytes", len(text))
	}
	wantInOrder(t, text, "got worse in `last.txt`", "BenchmarkSlow", "<details>", "</details>", "Cut to fit", "No benchmark changed", "</details>", "Cut to fit")
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "=a|b<script>`@user #1 *x* ../.."
	b := bench.Benchmark{Package: text, Name: text}
	c := comparison(text, text, 2, bench.Worse)
	c.Benchmark = b
	report := &bench.Report{
		Base: text, Head: text, Unchanged: []string{text}, Comparisons: []bench.Comparison{c},
		Notes: []bench.Note{{Benchmark: b, Message: text + "\n# x", Fix: "@user`a`@user"}}, Shifts: []bench.Shift{{Benchmark: b, Function: text, Unit: text}},
	}
	results := Compared(report, report)

	markdown := written(t, asMarkdown, results)
	prose := regexp.MustCompile("<code>[^<`|@*]*</code>|`[^`|<\n]+`").ReplaceAllString(markdown, "")
	if leak := regexp.MustCompile("(?m)a\\|b|[<`@]|#1|\\*x|^# x").FindString(prose); leak != "" {
		t.Errorf("%q is outside code in:\n%s", leak, markdown)
	}
	if html := written(t, asHTML, results); strings.Contains(html, "<script") {
		t.Error("the page holds a script")
	}
	wantInOrder(t, written(t, asCSV, results), "\n'"+text+",'"+text+",'"+text+",100,200,2,1.99,2.01,worse,'"+text+"\n")
	if files := Charts(results); files[0].Name != "changes-a-b-script-user-1-x.svg" || files[1].Name != "changes-a-b-script-user-1-x-2.svg" {
		t.Errorf("files are %s and %s", files[0].Name, files[1].Name)
	}
}

func TestJSONIsOneObjectThatNamesEachHead(t *testing.T) {
	other := mixedReport()
	other.Head = "newer.txt"
	wantInOrder(t, written(t, asJSON, Compared(mixedReport(), other)), `"comparisons"`, `"head": 100`, `"head_file": "new.txt"`, `"head_file": "newer.txt"`, `"notes"`)
	wantInOrder(t, written(t, asJSON, Compared(&bench.Report{})), `"comparisons": []`)
}

func TestGoTextHasALineForEachSample(t *testing.T) {
	c := comparison("BenchmarkX", unit.Time, 2, bench.Worse)
	base := bench.Run{Samples: []driver.Sample{{N: 10, Time: 1000, Procs: 4}, {N: 10, Time: 1015, Procs: 4, Metrics: map[string]string{"hits/s": "3"}}}}
	head := bench.Run{Samples: []driver.Sample{{N: 1, Time: 200, Procs: 4, Bytes: 8, Allocs: 1}}}
	report := &bench.Report{Comparisons: []bench.Comparison{c}, Runs: map[bench.Benchmark][2]bench.Run{c.Benchmark: {base, head}}}
	wantInOrder(t, regexp.MustCompile("[ \t]+").ReplaceAllString(written(t, GoText, Compared(report)), " "), `Unit hits/s better=higher

version: base
pkg: m/p
BenchmarkX-4 10 100 ns/op 0 B/op 0 allocs/op
BenchmarkX-4 10 101.5 ns/op 0 B/op 0 allocs/op 3 hits/s

version: head
pkg: m/p
BenchmarkX-4 1 200 ns/op 8 B/op 1 allocs/op
`)
}

func TestWideTablesOfRivalsAreSplit(t *testing.T) {
	survey := &bench.Survey{Benchmarks: []bench.Measurement{{Benchmark: benchmark("BenchmarkPlain"), NsPerOp: 5, High: 5}}}
	table := grid.Table{Grid: &grid.Grid{Package: "m/p", Name: "BenchmarkX", ColumnKey: "impl", Baseline: "a"}, Unit: unit.Time, Rows: []grid.Row{{}}}
	for i, impl := range []string{"a", "b", "c"} {
		m := bench.Measurement{Benchmark: benchmark("BenchmarkX/impl=" + impl), NsPerOp: float64(100 * (i + 1))}
		survey.Benchmarks, table.Columns = append(survey.Benchmarks, m), append(table.Columns, impl)
		table.Rows[0].Cells = append(table.Rows[0].Cells, &grid.Cell{Benchmark: m.Benchmark, Value: m.NsPerOp, Rank: i + 1, Ratio: new(float64(i + 1))})
	}
	wantInOrder(t, written(t, asText, Measured(survey, []grid.Table{table})), `
  BenchmarkPlain  5.00 ns  ±0%       0 B          0

BenchmarkX by impl
              a (baseline)                   b
  time    100 ns 1.00x 1st    200 ns 2.00x 2nd

                         c
  time    300 ns 3.00x 3rd
`)
}

func TestPackagesAreNamedByWhatDiffers(t *testing.T) {
	for paths, want := range map[string]string{
		"x/m/a x/m/a":     "map[x/m/a:]",
		"x/m/a/b x/m x/n": "map[x/m:m x/m/a/b:m/a/b x/n:n]",
		"x/m strings":     "map[strings:strings x/m:x/m]",
	} {
		if got := fmt.Sprint(packageNames(strings.Fields(paths))); got != want {
			t.Errorf("%s: got %s, want %s", paths, got, want)
		}
	}
}
