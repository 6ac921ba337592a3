package render

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/chart"
)

// Results are what a run found, ready for any format. They come from [Compared]
// or [Measured].
type Results interface {
	// Object returns the value to give to [JSON].
	Object() any

	// listing is for a terminal, where the end is what a reader sees first.
	listing() []block
	// articles are for a page: one a report, with what matters most on top.
	articles() [][]block
	records() [][]string
	machine() *workspace.Machine
	samples() (bench.Gate, []sampled)
	figures() []figure
}

// A figure is a chart, and the words from which to make its file's name.
type figure struct {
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
	for _, f := range r.figures() {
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
	const limit = 120
	name = strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "-")
	return strings.TrimPrefix(name[max(len(name)-limit, 0):], "-")
}

// packageNames shortens import paths by the folders that they share. A lone
// package needs no name.
func packageNames(paths []string) map[string]string {
	names := map[string]string{}
	var shared string
	for i, path := range paths {
		if names[path] = ""; i == 0 {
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

func noteBlocks(notes []bench.Note, packages map[string]string) []block {
	if len(notes) == 0 {
		return nil
	}
	var remarks []remark
	for _, n := range notes {
		subject := codeTone.of(n.Package)
		if n.Name != "" {
			subject = codeTone.of(n.Benchmark.String()).and(faintTone, inPackage(packages[n.Package]))
		}
		remarks = append(remarks, remark{subject.and(plainTone, n.Message), plainTone.of(n.Fix)})
	}
	return []block{{Notes: remarks}}
}

func inPackage(name string) string {
	if name == "" {
		return ""
	}
	return "(" + name + ")"
}
