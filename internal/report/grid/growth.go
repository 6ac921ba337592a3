package grid

import (
	"math"
	"slices"
)

// minSizes is the fewest points that can show a line to be a poor fit.
const minSizes = 3

// isSize reports whether costs can be fitted to the key on log axes.
func (k key) isSize() bool { return k.numeric() && len(k.sizes()) >= minSizes }

// sizes returns the values that a log axis can hold.
func (k key) sizes() (sizes []float64) {
	for _, value := range k.values {
		if size, _ := parseSize(value); size > 0 {
			sizes = appendNew(sizes, size)
		}
	}
	return sizes
}

// A Sweep is the rows of a table that differ only in one size, smallest first.
type Sweep struct {
	Key    string // "size" for one that has only a position
	Where  string // the other keys of the rows, as in a name
	Labels []string
	Sizes  []float64 // positive
	Rows   []Row
}

// Sweeps returns those that are long enough to show growth.
func (t Table) Sweeps() []Sweep {
	var sweeps []Sweep
	for i, k := range t.rowKeys {
		if k.isSize() {
			sweeps = append(sweeps, t.sweepsAlong(i)...)
		}
	}
	return slices.DeleteFunc(sweeps, func(s Sweep) bool { return len(s.Rows) < minSizes })
}

func (t Table) sweepsAlong(axis int) []Sweep {
	name := t.rowKeys[axis].name
	if k := t.rowKeys[axis]; !k.named && k.position > 0 {
		name = "size"
	}
	var sweeps []Sweep
	for _, row := range t.Rows {
		size, _ := parseSize(row.Keys[axis])
		if size <= 0 {
			continue
		}
		where := t.labelWithout(row.Keys, axis)
		at := slices.IndexFunc(sweeps, func(s Sweep) bool { return s.Where == where })
		if at < 0 {
			at, sweeps = len(sweeps), append(sweeps, Sweep{Key: name, Where: where})
		}
		s := &sweeps[at]
		s.Labels, s.Sizes, s.Rows = append(s.Labels, row.Keys[axis]), append(s.Sizes, size), append(s.Rows, row)
	}
	return sweeps
}

// A Growth says how each column's cost rises along a sweep.
type Growth struct {
	Key   string `json:"key"`
	Where string `json:"where,omitempty"`
	Fits  []*Fit `json:"fits"` // by column; nil with too few figures, or one that is 0
}

// A Fit is the power of the size that a cost follows most closely.
type Fit struct {
	Exponent float64 `json:"exponent"`
	Words    string  `json:"words"`
}

func (t Table) growth() []Growth {
	var all []Growth
	for _, s := range t.Sweeps() {
		g := Growth{Key: s.Key, Where: s.Where}
		for column := range t.Columns {
			g.Fits = append(g.Fits, s.fit(column))
		}
		if slices.ContainsFunc(g.Fits, func(f *Fit) bool { return f != nil }) {
			all = append(all, g)
		}
	}
	return all
}

func (s Sweep) fit(column int) *Fit {
	var xs, ys []float64
	for i, row := range s.Rows {
		if cell := row.Cells[column]; cell != nil {
			xs, ys = append(xs, math.Log(s.Sizes[i])), append(ys, math.Log(cell.Value))
		}
	}
	slope, miss := fitLine(xs, ys)
	switch {
	case len(xs) < minSizes || finite(&slope) == nil:
		return nil
	case miss > math.Ln2: // some cost is over twice, or under half, what the line gives
		return &Fit{slope, "uneven"}
	}
	return &Fit{slope, inWords(slope)}
}

// fitLine returns the least-squares slope, and the furthest that a point is off it.
func fitLine(xs, ys []float64) (slope, miss float64) {
	var meanX, meanY, xx, xy float64
	for i := range xs {
		meanX, meanY = meanX+xs[i]/float64(len(xs)), meanY+ys[i]/float64(len(xs))
	}
	for i := range xs {
		xx, xy = xx+(xs[i]-meanX)*(xs[i]-meanX), xy+(xs[i]-meanX)*(ys[i]-meanY)
	}
	slope = xy / xx
	for i := range xs {
		miss = max(miss, math.Abs(ys[i]-meanY-slope*(xs[i]-meanX)))
	}
	return slope, miss
}

// inWords names no logarithm: a few sizes can't tell n log n from cache misses.
func inWords(exponent float64) string {
	switch {
	case exponent < -0.07:
		return "falling"
	case exponent < 0.07:
		return "constant"
	case exponent < 0.85:
		return "below linear"
	case exponent < 1.1:
		return "linear"
	case exponent < 1.8:
		return "above linear"
	case exponent < 2.25:
		return "quadratic"
	case exponent < 2.8:
		return "above quadratic"
	case exponent < 3.25:
		return "cubic"
	}
	return "above cubic"
}
