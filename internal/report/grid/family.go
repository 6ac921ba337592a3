package grid

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whet/whet/internal/measure/bench"
)

// A family is the benchmarks of one function whose names have the same keys.
type family struct {
	keys    []key
	members []member
}

// findFamilies ignores the function where that is itself what gets compared.
func findFamilies(benchmarks []bench.Benchmark, acrossFunctions bool) []*family {
	var families []*family
	byShape := map[string]*family{}
	for _, b := range benchmarks {
		keys, m := parseName(b)
		shape := b.Package + "\x00"
		if !acrossFunctions {
			shape += m.values[0]
		}
		for _, k := range keys {
			shape += "/" + k.name
		}
		if byShape[shape] == nil {
			byShape[shape] = &family{keys: keys}
			families = append(families, byShape[shape])
		}
		byShape[shape].members = append(byShape[shape].members, m)
	}
	for _, f := range families {
		f.collectValues()
	}
	return families
}

func (f *family) collectValues() {
	for i := range f.keys {
		k := &f.keys[i]
		for _, m := range f.members {
			k.values = appendNew(k.values, m.values[i])
		}
		if k.numeric() {
			slices.SortStableFunc(k.values, func(a, b string) int {
				x, _ := parseSize(a)
				y, _ := parseSize(b)
				return cmp.Compare(x, y)
			})
		}
	}
}

func (f *family) index(name string) int {
	return slices.IndexFunc(f.keys, func(k key) bool { return k.is(name) })
}

// axes are indices into a family's keys. Keys in neither give a grid for each
// of their values.
type axes struct {
	column int // -1 for none
	rows   []int
}

// chooseAxes reports false for a family that is best left as a plain list.
func (f *family) chooseAxes(opts Options) (axes, bool) {
	var a axes
	for _, name := range opts.Rows {
		if i := f.index(name); i >= 0 {
			a.rows = appendNew(a.rows, i)
		}
	}
	// Rows from the user, or a name=value, invite a table where bare names alone would not.
	invited := len(a.rows) > 0 || slices.ContainsFunc(f.keys, func(k key) bool { return k.named })
	a.column = f.index(opts.Columns)
	if a.column < 0 {
		a.column = f.defaultColumn(opts.Baseline, a.rows, invited)
	}
	if len(a.rows) == 0 {
		for i, k := range f.keys {
			if i != a.column && len(k.values) > 1 {
				a.rows = append(a.rows, i)
			}
		}
	}
	showsGrowth := invited && slices.ContainsFunc(a.rows, func(i int) bool { return f.keys[i].isSize() })
	return a, a.column >= 0 || showsGrowth
}

// defaultColumn returns the key that most likely names implementations, or -1.
func (f *family) defaultColumn(baseline string, rows []int, invited bool) int {
	const mostGuessed = 12 // more values are likelier to be inputs than rivals
	usual := strings.Fields("impl implementation lib library pkg algo algorithm " +
		"router engine backend codec variant version")
	for _, suits := range []func(key) bool{
		func(k key) bool { return k.value(baseline) != "" },
		func(k key) bool { return slices.Contains(usual, strings.ToLower(k.name)) },
		func(k key) bool { return k.named && k.wordy() && len(k.values) <= mostGuessed },
		func(k key) bool { return invited && k.wordy() && len(k.values) <= mostGuessed },
	} {
		for i, k := range f.keys {
			if len(k.values) > 1 && !slices.Contains(rows, i) && suits(k) {
				return i
			}
		}
	}
	return -1
}

// value returns the key's value that the user's word stands for, or "".
func (k key) value(word string) string {
	for _, value := range k.values {
		namesFunction := k.name == functionKey && "Benchmark"+word == value
		if word == value || word == k.name+"="+value || namesFunction {
			return value
		}
	}
	return ""
}

func (f *family) grids(a axes, opts Options) []*Grid {
	var titles []string
	byTitle := map[string][]member{}
	for _, m := range f.members {
		title := f.title(m, a)
		titles, byTitle[title] = appendNew(titles, title), append(byTitle[title], m)
	}
	var grids []*Grid
	for _, title := range titles {
		grids = append(grids, f.grid(title, byTitle[title], a, opts))
	}
	return grids
}

// title returns a member's name without what the rows and columns say.
func (f *family) title(m member, a axes) string {
	var parts []string
	for i, k := range f.keys {
		if i != a.column && !slices.Contains(a.rows, i) {
			parts = append(parts, k.label(m.values[i]))
		} else if i == 0 {
			parts = append(parts, "Benchmarks")
		}
	}
	return strings.Join(parts, "/")
}

func (f *family) grid(title string, members []member, a axes, opts Options) *Grid {
	g := &Grid{Package: members[0].Package, Name: title, Columns: []string{""}, RowKeys: []string{}}
	if a.column >= 0 {
		k := f.keys[a.column]
		k.values = slices.DeleteFunc(slices.Clone(k.values), func(value string) bool {
			return !slices.ContainsFunc(members, func(m member) bool { return m.values[a.column] == value })
		})
		g.ColumnKey, g.Columns, g.Baseline = k.name, k.values, cmp.Or(k.value(opts.Baseline), k.values[0])
		g.chosen = k.value(opts.Baseline) != ""
		for _, word := range opts.Unranked {
			if value := k.value(word); value != "" {
				g.Unranked = appendNew(g.Unranked, value)
			}
		}
	}
	for _, i := range a.rows {
		g.RowKeys, g.rowKeys = append(g.RowKeys, f.keys[i].name), append(g.rowKeys, f.keys[i])
	}
	slices.SortStableFunc(members, func(x, y member) int { return slices.Compare(f.order(x, a), f.order(y, a)) })
	for _, m := range members {
		values, column := make([]string, len(a.rows)), 0
		for r, i := range a.rows {
			values[r] = m.values[i]
		}
		if a.column >= 0 {
			column = slices.Index(g.Columns, m.values[a.column])
		}
		g.place(values, column, m.Benchmark)
	}
	return g
}

func (f *family) order(m member, a axes) []int {
	order := make([]int, len(a.rows))
	for r, i := range a.rows {
		order[r] = slices.Index(f.keys[i].values, m.values[i])
	}
	return order
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
