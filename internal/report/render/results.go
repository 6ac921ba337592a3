package render

import (
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/chart"
	"github.com/whet/whet/internal/report/doc"
)

// Results are what a run of benchmarks found, ready for any format. They come from
// [Compared], [Tried] or [Measured].
type Results interface {
	// Reports returns a report for each head, or the one of a survey.
	Reports() []doc.Report
	// Object returns the value to give to [JSON].
	Object() any
	// WriteCSV writes a header, and a record for each benchmark and unit.
	WriteCSV(io.Writer) error

	machine() *workspace.Machine
	samples() (bench.Gate, []sampled)
	charts() []namedChart
}

// otherResults names the formats that have what is cut from the Markdown of [Results].
const otherResults = "the HTML, CSV and JSON reports"

// A namedChart is a chart, and the words from which to make its file's name.
type namedChart struct {
	name string
	chart.Chart
}

// A File is a chart that stands alone.
type File struct {
	Name string // with no folder, and safe on any system
	SVG  string
}

// Charts returns the results' charts, each under a name of its own.
func Charts(r Results) []File {
	var files []File
	taken := map[string]bool{}
	for _, f := range r.charts() {
		stem := slug(f.name)
		name := stem
		for n := 2; taken[name]; n++ {
			name = stem + "-" + strconv.Itoa(n)
		}
		taken[name] = true
		files = append(files, File{name + ".svg", f.SVG()})
	}
	return files
}

// slug keeps only ASCII letters and digits, in lower case as some file systems
// ignore case. A long name keeps its end, which says what the chart shows.
func slug(name string) string {
	const limit = 120 // well under the 255 bytes that file systems allow
	name = strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.In(r, unicode.Letter, unicode.Digit)
	}), "-")
	return strings.TrimPrefix(name[max(len(name)-limit, 0):], "-")
}

// packageNames shortens import paths by the folders that they share. A lone
// package needs no name.
func packageNames(paths []string) map[string]string {
	names := map[string]string{}
	var shared string
	for i, path := range paths {
		names[path] = ""
		if i == 0 {
			shared = parentPath(path)
		}
		for !strings.HasPrefix(path, shared) {
			shared = parentPath(strings.TrimSuffix(shared, "/"))
		}
	}
	if len(names) > 1 {
		for path := range names {
			names[path] = strings.TrimPrefix(path, shared)
		}
	}
	return names
}

func parentPath(path string) string { return path[:strings.LastIndexByte(path, '/')+1] }

// benchmarkNotes takes the short names of packages.
func benchmarkNotes(all []bench.Note, packages map[string]string) (notes doc.Notes) {
	for _, n := range all {
		subject := doc.Code.Of(n.Package)
		if n.Name != "" {
			subject = benchmarkName(n.Benchmark, packages)
		}
		notes = append(notes, doc.Note{Text: subject.And(doc.Plain, n.Message), Fix: doc.Plain.Of(n.Fix)})
	}
	return notes
}

// benchmarkName adds the package's short name, if it has one.
func benchmarkName(b bench.Benchmark, packages map[string]string) doc.Phrase {
	name := doc.Code.Of(b.String())
	if pkg := packages[b.Package]; pkg != "" {
		return name.And(doc.Faint, "("+pkg+")")
	}
	return name
}
