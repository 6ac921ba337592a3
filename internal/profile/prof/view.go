package prof

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A View is one sample type of a profile after a query's filters, perhaps beside
// the same of a base profile. It never changes, and is safe for concurrent use.
//
// A sample counts once for a function, line or call, however often that recurs
// in its stack. Self goes to the innermost frame, inlined or not.
type View struct {
	summary Summary
	by      string
	sides   []*side // the profile, and the base if there is one
}

// A Summary says what a view's figures measure.
type Summary struct {
	Sample  string `json:"sample"`
	Unit    string `json:"unit"`
	Per     string `json:"per,omitempty"` // such as "op": each figure is the share of one
	Kind    Kind   `json:"kind,omitempty"`
	Meaning string `json:"meaning"`
	// Basis says how a server combined its profiles, such as "the mean over time
	// of one instance". It is "" for profiles that were only added up.
	Basis string `json:"basis,omitempty"`
	// Difference marks a comparison that was exported and read back. As in pprof,
	// its figures are changes, and its Total is the base's.
	Difference bool `json:"difference,omitempty"`
	Extent
	Base *BaseExtent `json:"base,omitempty"`

	// Types lists what else the profile measures too.
	Types []SampleType `json:"types"`
	// Unmatched names the filters that match no frame, such as "focus".
	Unmatched []string `json:"unmatched,omitempty"`
	// Folded names the keys that a filter tests, and of which a server has lost
	// some values; see [FoldedLabel].
	Folded []string `json:"folded,omitempty"`
}

// An Extent is the size of a whole profile.
type Extent struct {
	// Total is the sum before filters, which percentages are of. As in pprof, a
	// negative sample adds its size.
	Total    float64       `json:"total"`
	Kept     float64       `json:"kept"` // the sum after filters
	Duration time.Duration `json:"duration_ns,omitempty"`
	// Excluded says that there are samples, and that none passes the filters.
	Excluded bool `json:"excluded,omitempty"`
}

// A BaseExtent is the size of the profile that a view compares with.
type BaseExtent struct {
	Extent
	// Scale has multiplied all the base's figures, for the reason in Normalized.
	Scale      float64 `json:"scale"`
	Normalized string  `json:"normalized"`      // NormalizeWindow, NormalizeTotal or NormalizeNone
	Basis      string  `json:"basis,omitempty"` // as [Summary.Basis]
	// Rule is the one in force. Where it has nothing to scale, Normalized is NormalizeNone.
	Rule string `json:"-"`
}

// A Cost is what was measured in some code itself, and there and in all it calls.
type Cost struct {
	Self  float64 `json:"self"`
	Total float64 `json:"total"`
}

// Costs holds a cost, and the same in the base if there is one.
type Costs struct {
	Cost
	Base Cost `json:"base,omitzero"`
}

// NewView applies a query to p, and to base unless that is nil.
func NewView(p, base *Profile, q Query) (*View, error) {
	v := &View{by: cmp.Or(strings.TrimSuffix(q.By, "s"), ByFunction)}
	if !slices.Contains([]string{ByFunction, ByLine, ByFile, ByPackage, ByLabel}, v.by) {
		return nil, fmt.Errorf("by: %q is none of function, line, file, package and label", q.By)
	}
	if !slices.Contains([]string{"", NormalizeWindow, NormalizeTotal, NormalizeNone}, q.Normalize) {
		return nil, fmt.Errorf("normalize: %q is none of window, total and none", q.Normalize)
	}
	f, err := newFilter(q)
	if err != nil {
		return nil, err
	}
	column, err := p.columnOf(q.Sample)
	if err != nil {
		return nil, err
	}
	if base != nil {
		if err := checkComparable(p, base); err != nil {
			return nil, err
		}
		p, base = p.inUnitsAsFineAs(base), base.inUnitsAsFineAs(p)
	}
	t, head := p.types[column], newSide(f.apply(p), column)
	v.sides = []*side{head}
	v.summary = Summary{Sample: t.Name, Unit: t.Unit, Per: p.per, Kind: p.kind, Meaning: t.Meaning(p.kind), Basis: p.basis, Difference: head.comparison, Extent: head.extent(), Types: p.Types()}
	if base != nil {
		if err := v.addBase(f.apply(base), q.Normalize); err != nil {
			return nil, err
		}
	}
	for _, s := range v.sides {
		v.summary.Folded = append(v.summary.Folded, s.foldedUnder(&f)...)
	}
	slices.Sort(v.summary.Folded)
	if v.summary.Folded = slices.Compact(v.summary.Folded); base != nil && len(v.summary.Folded) > 0 {
		return nil, fmt.Errorf("the base cannot be compared under a filter on %s: that label had too many values to keep, so the filter may miss samples of one side",
			strings.Join(v.summary.Folded, " and "))
	}
	for _, pattern := range f.patterns {
		if !slices.ContainsFunc(v.sides, func(s *side) bool { return s.matched&pattern.mark != 0 }) {
			v.summary.Unmatched = append(v.summary.Unmatched, pattern.param)
		}
	}
	return v, nil
}

// columnOf takes a type's name or, as pprof does, its index.
func (p *Profile) columnOf(name string) (int, error) {
	if i, ok := p.TypeIndex(cmp.Or(name, p.DefaultType().Name)); ok {
		return i, nil
	}
	if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(p.types) {
		return i, nil
	}
	return 0, fmt.Errorf("the profile has no type %q; its sample types are %s", name, typeNames(p.types))
}

func (v *View) addBase(base sieve, normalize string) error {
	head := v.sides[0]
	t := head.types[head.column]
	column := slices.Index(base.types, t)
	if column < 0 {
		return fmt.Errorf("the base cannot be compared: it measures %s, and not %s", typeNames(base.types), typeNames([]SampleType{t}))
	}
	s := newSide(base, column)
	extent := &BaseExtent{Scale: 1, Normalized: NormalizeNone, Basis: base.basis}
	if normalize == "" && head.window && base.window {
		normalize = NormalizeWindow
	}
	switch {
	case normalize == NormalizeTotal && s.extent().Total != 0:
		extent.Scale, extent.Normalized = head.extent().Total/s.extent().Total, normalize
	case normalize == NormalizeWindow && !t.IsGauge() && head.per == "" && areUnequal(head.duration, s.duration):
		extent.Scale, extent.Normalized = float64(head.duration)/float64(s.duration), normalize
	}
	extent.Rule = cmp.Or(normalize, NormalizeNone)
	s.factor *= extent.Scale
	extent.Extent = s.extent()
	v.sides, v.summary.Base = append(v.sides, s), extent
	v.alignGenerics()
	return nil
}

// areUnequal allows for the fifth of a second that stopping a profile can take.
func areUnequal(a, b time.Duration) bool {
	return a > 0 && b > 0 && math.Abs(float64(a)/float64(b)-1) > 0.02
}

// Summary returns what the view measures, and its totals.
func (v *View) Summary() Summary { return v.summary }
