// Package grid sets benchmarks side by side, by the keys in names such as
// BenchmarkSort/impl=quick/n=100.
//
// [Plan] lays out the names before anything is measured, so that the [Rivals] of
// each row can be sampled in turn. [Tables] then fills in the figures.
//
// To plan, each name is cut into keys: the function, each part after a slash, and
// GOMAXPROCS if the user chose it (name.go). The benchmarks of a function that have
// the same keys are a family. One key of a family gives the columns: the user's
// choice, or else the likeliest to name implementations. The user's rows, or else
// all other keys that vary, give the rows, and any key left over gives a grid for
// each of its values (family.go).
//
// To fill, each cell gets its ratio to the baseline, and a rank that is one more
// than the number of rivals shown to be better, so that those which cannot be told
// apart may share one (table.go). Where rows differ only in a size, a least-squares
// line through the logarithms of size and cost gives the exponent of growth (growth.go).
package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/measure/bench"
)

// Options hold the user's choices. A key is a name, or a position from 1. What
// is empty, or absent from some benchmark's names, is chosen from those names.
type Options struct {
	Columns  string
	Rows     []string
	Baseline string   // one of the columns
	Unranked []string // columns that are nobody's rival, such as a harness with nothing in it
}

// A Grid gives some benchmarks of one package a row and a column each.
type Grid struct {
	Package string `json:"package"`
	Name    string `json:"name"` // what the benchmarks' names share
	// ColumnKey is "" where only sizes differ. There is then one column, "".
	ColumnKey string   `json:"column_key"`
	Columns   []string `json:"columns"`
	Baseline  string   `json:"baseline"`
	Unranked  []string `json:"unranked,omitempty"`
	RowKeys   []string `json:"row_keys"`

	chosen  bool // the user named the baseline
	rowKeys []key
	rows    []slots
}

// slots hold a row's benchmarks by column. A missing one is zero.
type slots struct {
	values     []string
	benchmarks []bench.Benchmark
}

// place must be called in the order of the rows.
func (g *Grid) place(values []string, column int, b bench.Benchmark) {
	if len(g.rows) == 0 || !slices.Equal(g.rows[len(g.rows)-1].values, values) {
		g.rows = append(g.rows, slots{values, make([]bench.Benchmark, len(g.Columns))})
	}
	g.rows[len(g.rows)-1].benchmarks[column] = b
}

// SideBySide reports whether the grid has columns to compare.
func (g *Grid) SideBySide() bool { return len(g.Columns) > 1 }

// Label names a row as its benchmarks' names do: "kind=sorted/n=10".
func (g *Grid) Label(row Row) string { return g.labelWithout(row.Keys, -1) }

func (g *Grid) labelWithout(values []string, omitted int) string {
	var parts []string
	for i, k := range g.rowKeys {
		if i != omitted {
			parts = append(parts, k.label(values[i]))
		}
	}
	return strings.Join(parts, "/")
}

// Plan returns the grids that the names and the options call for. Ordinary
// benchmarks are in none.
func Plan(benchmarks []bench.Benchmark, opts Options) ([]*Grid, error) {
	families := findFamilies(benchmarks, opts.Columns == functionKey || slices.Contains(opts.Rows, functionKey))
	if err := opts.checkKeys(families); err != nil {
		return nil, err
	}
	var grids []*Grid
	var columns []key
	for _, f := range families {
		a, ok := f.chooseAxes(opts)
		if !ok {
			continue
		}
		if slices.Contains(a.rows, a.column) {
			return nil, fmt.Errorf("--rows and --columns both name the key %s; take it out of one",
				f.keys[a.column].name)
		}
		if a.column >= 0 {
			columns = append(columns, f.keys[a.column])
		}
		grids = append(grids, f.grids(a, opts)...)
	}
	err := checkColumn("baseline", opts.Baseline, columns)
	for _, word := range opts.Unranked {
		err = cmp.Or(err, checkColumn("unranked", word, columns))
	}
	if err != nil {
		return nil, err
	}
	return grids, nil
}

func (o Options) checkKeys(families []*family) error {
	var known []string
	for _, f := range families {
		for _, k := range f.keys {
			known = appendNew(known, k.name)
		}
	}
	check := func(flag, name string) error {
		if slices.ContainsFunc(families, func(f *family) bool { return f.index(name) >= 0 }) {
			return nil
		}
		return fmt.Errorf("--%s: no benchmark's name has the key %q; the keys are %s",
			flag, name, strings.Join(known, ", "))
	}
	var err error
	if o.Columns != "" {
		err = check("columns", o.Columns)
	}
	for _, name := range o.Rows {
		err = cmp.Or(err, check("rows", name))
	}
	return err
}

func checkColumn(flag, word string, columns []key) error {
	if word == "" || slices.ContainsFunc(columns, func(k key) bool { return k.value(word) != "" }) {
		return nil
	}
	var known []string
	for _, k := range columns {
		for _, value := range k.values {
			known = appendNew(known, value)
		}
	}
	if len(known) == 0 {
		return fmt.Errorf("--%s: no column is %q, as no table has columns; "+
			"name benchmarks like BenchmarkX/impl=a, or give --columns", flag, word)
	}
	return fmt.Errorf("--%s: no column is %q; the columns are %s", flag, word, strings.Join(known, ", "))
}

// Rivals returns the benchmarks of each row that has several.
func Rivals(grids []*Grid) [][]bench.Benchmark {
	var groups [][]bench.Benchmark
	for _, g := range grids {
		for _, row := range g.rows {
			present := slices.DeleteFunc(slices.Clone(row.benchmarks), func(b bench.Benchmark) bool {
				return b.Name == ""
			})
			if len(present) > 1 {
				groups = append(groups, present)
			}
		}
	}
	return groups
}
