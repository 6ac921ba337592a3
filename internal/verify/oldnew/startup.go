package oldnew

// This file compares what a package costs as it loads, and what a function costs on first use.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A startCost is what is paid once in a process.
type startCost struct {
	time  time.Duration // of the processor
	bytes int64         // that stay
}

func (c startCost) exceeds(limit startCost) bool { return c.time > limit.time || c.bytes > limit.bytes }

func (c startCost) minus(other startCost) startCost {
	return startCost{c.time - other.time, c.bytes - other.bytes}
}

// Every importer pays for loading, whether or not it calls anything, and a Go program starts in a
// few milliseconds and MiB. Only callers pay for a first call, so that may cost more.
func loadingLimit() startCost   { return startCost{10 * time.Millisecond, 4 << 20} }
func firstCallLimit() startCost { return startCost{100 * time.Millisecond, maxHeld} }

// noticeable is more than the noise of starting a process, and than a few regular expressions take.
func noticeable() startCost { return startCost{2 * time.Millisecond, 64 << 10} }

// maxStarts is how often a cost is measured while it looks noticeable. A busy machine adds to
// processor time now and then, and never takes from it, so the least counts.
const maxStarts = 5

// extraCost returns how much more the new version pays than the old.
func extraCost(measure func(side int) (startCost, error)) (extra startCost, _ error) {
	var least [2]startCost
	for i := 0; i < maxStarts && (i < 2 || extra.time > noticeable().time); i++ {
		for side := range least {
			cost, err := measure(side)
			if err != nil {
				return extra, err
			}
			if i > 0 {
				cost = startCost{min(cost.time, least[side].time), min(cost.bytes, least[side].bytes)}
			}
			least[side] = cost
		}
		extra = least[newSide].minus(least[oldSide])
	}
	return extra, nil
}

// String leaves out a part that is not noticeable.
func (c startCost) String() string {
	var parts []string
	if c.time > noticeable().time {
		parts = append(parts, "takes "+unit.Duration(float64(c.time))+" more of processor time")
	}
	if c.bytes > noticeable().bytes {
		parts = append(parts, "keeps "+unit.Size(float64(c.bytes))+" more")
	}
	return strings.Join(parts, " and ")
}

// compareLoading measures the package's initialisers, if the change reaches any.
func (tp *testedPackage) compareLoading(ctx context.Context) ([]Footprint, error) {
	if !tp.pair.LoadsDifferently(tp.path) {
		return nil, nil
	}
	initialisers := tp.pair.ChangedInitialisers(tp.path)
	edited := subset.Where(initialisers, func(d *code.Decl) bool { return tp.pair.Edited(d.Key) })
	footprint := Footprint{Function: tp.entryFor(tp.blamedForLoading(edited))}
	loading := "loading package " + tp.listings[newSide].Name
	extra, err := tp.extraLoading(ctx)
	_, didNotStart := errors.AsType[*startError](err)
	static := tp.extraStaticSize(edited)
	switch {
	case ctx.Err() != nil || err != nil && !didNotStart && !errors.Is(err, errEnded):
		return nil, cmp.Or(ctx.Err(), err)
	case err != nil && !slices.ContainsFunc(edited, func(d *code.Decl) bool { return d.Path == tp.path }):
		return nil, nil // the packages that declare them answer for the others
	case err != nil:
		footprint.Kind, footprint.Message = Unmeasured, "the cost of "+loading+" may have changed, and whet could not run it"+inInitialisers(edited)
		footprint.Remedy = "build that on first use with sync.OnceValue, or see why the package's functions were not compared"
	case extra.exceeds(loadingLimit()) || static > maxHeld:
		extra.bytes += static
		footprint.Kind, footprint.Message = StartUp, fmt.Sprintf("%s %s%s, which every program that imports it pays", loading, extra, inInitialisers(edited))
		footprint.Remedy = "make it smaller, or build it on first use with sync.OnceValue"
	case extra.exceeds(noticeable()) || static > noticeable().bytes:
		extra.bytes += static
		footprint.Kind, footprint.Message = Holds, fmt.Sprintf("%s %s%s", loading, extra, inInitialisers(edited))
	default:
		return nil, nil
	}
	return []Footprint{footprint}, nil
}

func (tp *testedPackage) extraLoading(ctx context.Context) (startCost, error) {
	targets := subset.Where(tp.runnable(), func(t *fuzzTarget) bool { return t.started })
	if tp.values != nil && tp.values.skipReason == "" && tp.binaries[newSide] != "" {
		targets = append(targets, tp.values)
	}
	if len(targets) == 0 {
		return startCost{}, errEnded
	}
	s := &soaker{fuzzTarget: targets[0], procs: 1}
	return extraCost(func(side int) (startCost, error) {
		tally, err := s.runAlone(ctx, side, probe.Stint{Soak: &probe.Soak{}, Stages: []int{0}})
		if err != nil {
			return startCost{}, err
		}
		return startCost{tally.Censuses[0].Used, tally.Censuses[0].Live}, nil
	})
}

// extraStaticSize returns how much larger some variables have become, as arrays that are no part
// of the heap can.
func (tp *testedPackage) extraStaticSize(variables []*code.Decl) (bytes int64) {
	for _, d := range variables {
		bytes += d.StaticSize()
		if was := tp.pair.Old.Decl(d.Key); was != nil {
			bytes -= was.StaticSize()
		}
	}
	return max(bytes, 0)
}

// blamedForLoading returns the changed function that is nearest to some initialisers: one of them,
// one that uses one, or any that was edited. It returns nil if the package has none.
func (tp *testedPackage) blamedForLoading(initialisers []*code.Decl) *code.Decl {
	if len(tp.changes) == 0 {
		return nil
	}
	rank := func(c *changedFunc) int {
		uses := slices.ContainsFunc(initialisers, func(d *code.Decl) bool { return c.decl.Mentions(d.Key) })
		isEdited := tp.pair.Edited(c.decl.Key)
		return slices.Index([]bool{isEdited && c.decl.IsInit(), isEdited && uses, uses, isEdited, true}, true)
	}
	return slices.MinFunc(tp.changes, func(a, b *changedFunc) int { return rank(a) - rank(b) }).decl
}

func inInitialisers(decls []*code.Decl) string {
	const most = 4
	var names []string
	for _, d := range decls {
		names = append(names, d.Object.Name())
	}
	if names = distinct(names); len(names) == 0 || len(names) > most {
		return ""
	}
	return " (see " + strings.Join(names, ", ") + ")"
}

// compareFirstCalls runs every path once in fresh processes, and states what then stays: a table
// that is built on first use, a small cache, a pool or some workers.
func (s *soaker) compareFirstCalls(ctx context.Context, cover []probe.Program) error {
	if len(s.added) == 0 || s.hasFound(Growth, Leak, Unmeasured) {
		return nil
	}
	soak := s.dropping(cover)
	var censuses [2][]probe.Census
	extra, err := extraCost(func(side int) (startCost, error) {
		tally, err := s.runAlone(ctx, side, probe.Stint{Soak: &soak, Stages: []int{0, len(cover), len(cover)}, Budget: maxClimbTime})
		if err != nil {
			return startCost{}, err
		}
		censuses[side] = tally.Censuses
		empty, first := tally.Censuses[0], tally.Censuses[1]
		return startCost{first.Work, first.Live - empty.Live}, nil
	})
	if err != nil {
		return err
	}
	before, after := censuses[oldSide], censuses[newSide]
	// What later calls cost as well is for benchmarks to judge.
	extra.time = min(extra.time, after[1].Work-after[2].Work)
	switch {
	case extra.exceeds(firstCallLimit()):
		s.report(StartUp, fmt.Sprintf("the first use of %s %s than the old code's, as in %s", s.decl.Name, extra, s.example(soak)),
			"build less ahead, or only the part that a call needs")
	case extra.time > noticeable().time:
		s.state(false, worthStating, fmt.Sprintf("the first use of %s %s%s", s.decl.Name, extra, s.holdersIf(extra.bytes > noticeable().bytes)))
	case s.isDirect():
		s.state(false, s.beyondRuntime(extra.bytes), fmt.Sprintf("%s keeps %s%s from its first calls on", s.decl.Name, unit.Size(float64(extra.bytes)), s.holders(false)))
	}
	s.statePools(after[2].Pooled - before[2].Pooled)
	s.stateWorkers(after[2].Goroutines - before[2].Goroutines)
	return nil
}

func (s *soaker) holdersIf(holds bool) string {
	if holds {
		return s.holders(false)
	}
	return ""
}

func (s *soaker) statePools(bytes int64) {
	if len(s.pools()) == 0 {
		return
	}
	pools, what := nameHolders(s.pools()), "values"
	if bytes > heapNoise {
		what = "about " + unit.Size(float64(bytes)) + " for each processor"
	}
	message := fmt.Sprintf("%s keeps %s in the pool %s, until the collector drops what goes unused", s.decl.Name, what, pools)
	s.found = append(s.found, measured{Footprint: Footprint{Kind: Holds, Message: message}, holder: pools})
}
