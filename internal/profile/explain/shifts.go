package explain

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/measure/bench"
)

const (
	// The regressions share about this much profiling, within these bounds for each side of each.
	allShiftProfiles     = 2 * time.Second
	shortestShiftProfile = 120 * time.Millisecond
	longestShiftProfile  = 500 * time.Millisecond

	maxShifts = 3 // of functions, and of lines
	// A shift is shown from this share of the benchmark's whole change.
	shiftShare = 0.1
	// It must also be this many standard errors, which chance gives one time in twenty.
	shiftErrors = 2
	// A base that costs this many times less than the head may well leave no sample.
	negligibleBase = 10
)

// Shifts profiles both versions of each benchmark that is worse, and returns the
// functions and lines whose cost changed most, by more than the profiles' noise.
func Shifts(ctx context.Context, regressions []bench.Regression) (shifts []bench.Shift, err error) {
	profiles := time.Duration(2 * max(len(regressions), 1)) // one for each side
	length := max(shortestShiftProfile, min(longestShiftProfile, allShiftProfiles/profiles))
	explainers := map[*bench.Suite]*Explainer{}
	for _, r := range regressions {
		r.Head.Status("finding where %s got worse", r.Time.Benchmark)
		var found []bench.Shift
		// A profile of time may be too rough to name a line, where one of memory is exact.
		for _, c := range []bench.Comparison{r.Time, r.Allocs, r.Bytes} {
			if c.Verdict != bench.Worse || slices.ContainsFunc(found, func(s bench.Shift) bool { return s.Line > 0 }) {
				continue
			}
			more, err := shiftsIn(ctx, explainers, r, c, length)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
		shifts = append(shifts, found...)
	}
	return shifts, nil
}

func shiftsIn(
	ctx context.Context, explainers map[*bench.Suite]*Explainer,
	r bench.Regression, c bench.Comparison, length time.Duration,
) (shifts []bench.Shift, err error) {
	var tallies [2]*Tally
	wholes := [2]float64{c.Base, c.Head}
	for i, suite := range []*bench.Suite{r.Base, r.Head} {
		if explainers[suite] == nil {
			if explainers[suite], err = New(ctx, suite.Tree, suite.Packages); err != nil {
				return nil, err
			}
		}
		tallies[i], wholes[i], err = explainers[suite].profileUnit(ctx, suite, c, wholes[i], length)
		suite.Close() // the versions may not bear each other
		if err != nil {
			return nil, err
		}
	}
	for _, byLine := range []bool{false, true} {
		base, head := sharesOf(tallies[0], wholes[0], c.Unit, byLine), sharesOf(tallies[1], wholes[1], c.Unit, byLine)
		shifts = append(shifts, largestShifts(c, base, head)...)
	}
	return shifts, nil
}

// profileUnit returns a tally, and the cost of which its lines are shares. It takes the
// cost that was measured for that side.
func (e *Explainer) profileUnit(
	ctx context.Context, suite *bench.Suite, c bench.Comparison, measured float64, length time.Duration,
) (t *Tally, whole float64, err error) {
	if c.Unit == unit.Time {
		if t, err = e.ProfileTime(ctx, suite, c.Benchmark, length); err != nil {
			return nil, 0, err
		}
		return t, t.attributed().settled().In(c.Unit), nil
	}
	t = newTally(e.sourceOf(suite.Tree), c.Benchmark)
	breakdown, err := suite.ProfileAllocs(ctx, c.Benchmark, false)
	shown := t.addBreakdown(breakdown, Cost{Bytes: 1, Allocs: 1})
	if c.Kind() != bench.CommandKind {
		return t, t.attributed().settled().In(c.Unit), err
	}
	// A command's totals hold the start of the runtime and of other modules' packages, which
	// is no line's. Only tiny allocations that the profile hides are shared out.
	if breakdown.Hidden(shown.Allocs) > 0 {
		return t, shown.settled().In(c.Unit), err
	}
	return t, measured, err
}

// A spot is a function, or a line of one. A line is known by its text, since
// its number changes with every edit above it.
type spot struct{ function, text string }

// shares holds how one version's cost is spread.
type shares struct {
	of      map[spot]float64
	places  map[spot]Place
	samples float64 // infinite where the profile is exact
}

// error returns the standard error of a spot's share.
func (s shares) error(key spot) float64 {
	return math.Sqrt(max(s.of[key]*(1-s.of[key]), 0) / s.samples)
}

func sharesOf(t *Tally, total float64, name string, byLine bool) shares {
	s := shares{map[spot]float64{}, map[spot]Place{}, math.Inf(1)}
	if name == unit.Time {
		s.samples = max(t.ownSamples()+t.waitSamples, 1)
	}
	for _, at := range slices.SortedFunc(maps.Keys(t.lines), comparePositions) {
		line := t.lines[at]
		cost := line.cost.settled().In(name)
		if cost == 0 || total == 0 {
			continue
		}
		key := spot{function: symbol.AsCalled(line.function)}
		if byLine {
			key.text = t.source.File(at.file).Text(at.line)
			s.places[key] = t.source.place(at, key.function)
		}
		s.of[key] += cost / total
	}
	return s
}

// largestShifts spreads the comparison's own totals by the profiles' shares, so
// that the machine's drift between the two profiles doesn't show.
func largestShifts(c bench.Comparison, base, head shares) (shifts []bench.Shift) {
	isBaseMissed := len(base.of) == 0 && c.Base > c.Head/negligibleBase
	if len(head.of) == 0 || isBaseMissed {
		return nil // a profile has missed a cost that matters
	}
	spots := maps.Clone(base.of)
	maps.Copy(spots, head.of)
	for key := range spots {
		before, after, place := base.of[key], head.of[key], head.places[key]
		shift := bench.Shift{
			Benchmark: c.Benchmark, Function: key.function, File: place.File, Line: place.Line, Source: key.text,
			Unit: c.Unit, Base: before * c.Base, Head: after * c.Head,
		}
		noise := math.Hypot(base.error(key)*c.Base, head.error(key)*c.Head)
		isGone := key.text != "" && place.Line == 0
		if math.Abs(shift.Head-shift.Base) > max(shiftErrors*noise, shiftShare*(c.Head-c.Base)) && !isGone {
			shifts = append(shifts, shift)
		}
	}
	slices.SortFunc(shifts, func(a, b bench.Shift) int {
		byGrowth := cmp.Compare(b.Head-b.Base, a.Head-a.Base)
		return cmp.Or(byGrowth, cmp.Compare(a.Function, b.Function), cmp.Compare(a.Line, b.Line))
	})
	return shifts[:min(len(shifts), maxShifts)]
}
