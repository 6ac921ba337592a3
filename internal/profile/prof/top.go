package prof

import (
	"cmp"
	"math"
	"slices"

	"github.com/whet/whet/internal/gocode/symbol"
)

// Top is a table of every row that costs something.
type Top struct {
	Summary
	By        string `json:"by"`
	Functions []Row  `json:"functions"`
}

// A Row is a function, a line of one, a file, a package or a label.
type Row struct {
	// Name is the function's in full, the file's, the package's, or key=value.
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"` // a function's is where it starts, if known
	// Start is set for a line of a [Listing]: where its function starts in that build, if known.
	Start int `json:"-"`
	Costs
}

// Top sums by the query's unit, and sorts as [SortRows] does by self.
func (v *View) Top() Top {
	var rows []Row
	switch {
	case v.by == ByLabel:
		rows = v.labelRows()
	case len(v.sides) > 1 && (v.by == ByLine || v.by == ByFile):
		rows = v.withHeadFiles().rows(v.by, nil)
	default:
		rows = v.rows(v.by, nil)
	}
	SortRows(rows, false)
	return Top{v.summary, v.by, rows}
}

// SortRows puts the heaviest first, by self or by total; beside a base, those
// that changed most.
func SortRows(rows []Row, byTotal bool) {
	weights := func(r *Row) (first, second float64) {
		self, total := math.Abs(r.Self-r.Base.Self), math.Abs(r.Total-r.Base.Total)
		if byTotal {
			return total, self
		}
		return self, total
	}
	slices.SortFunc(rows, func(a, b Row) int {
		a1, a2 := weights(&a)
		b1, b2 := weights(&b)
		if order := cmp.Or(cmp.Compare(b1, a1), cmp.Compare(b2, a2), cmp.Compare(b.Total, a.Total)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
}

// rows sums by some unit the frames of the functions that match, or of all if
// match is nil.
func (v *View) rows(by string, match func(function string) bool) []Row {
	units := newUnits(by)
	return units.withCosts(v.tally(byLine(func(s *side, loc location, id lineID) key {
		if match != nil && !match(s.frame(loc, id).Function) {
			return 0
		}
		return units.keyOf(s, loc, id)
	})))
}

// units gives the same key to the same function, line, file or package on both sides.
type units struct {
	by   string
	keys map[place]key
	rows []Row // for each key, with no costs
}

type place struct {
	name, file string
	line       int
	start      int
}

// byLineOfBuild keeps apart the lines of builds in which their function starts elsewhere.
const byLineOfBuild = "line of build"

// unknown names the file or package of code whose symbols don't tell.
const unknown = "(unknown)"

func newUnits(by string) *units { return &units{by: by, keys: map[place]key{}, rows: []Row{{}}} }

func (u *units) keyOf(s *side, loc location, id lineID) key {
	frame := s.frame(loc, id)
	row := Row{Name: frame.Function, File: frame.File, Line: int(s.functions[s.lines[id].function].startLine)}
	switch u.by {
	case ByLine:
		row.Line = frame.Line
	case byLineOfBuild:
		row.Start, row.Line = row.Line, frame.Line
	case ByFile:
		row = Row{Name: cmp.Or(frame.File, unknown)}
	case ByPackage:
		row = Row{Name: cmp.Or(symbol.Package(frame.Function), unknown)}
	}
	identity := place{name: row.Name}
	if u.by == ByLine || u.by == byLineOfBuild {
		identity.file, identity.line, identity.start = row.File, row.Line, row.Start
	}
	k, ok := u.keys[identity]
	if !ok {
		k = key(len(u.rows))
		u.keys[identity], u.rows = k, append(u.rows, row)
	}
	return k
}

// withCosts returns the rows that cost something.
func (u *units) withCosts(costs []Costs) []Row {
	rows := make([]Row, 0, len(costs))
	for k := 1; k < len(costs); k++ {
		if costs[k] != (Costs{}) {
			row := u.rows[k]
			row.Costs = costs[k]
			rows = append(rows, row)
		}
	}
	return rows
}
