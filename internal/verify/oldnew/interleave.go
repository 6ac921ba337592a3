package oldnew

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// Code can be free of data races and still wrong for two callers: a check and an act under two
// locks, or a key and a value in two atomics. So where edited code synchronises, one call is paused
// before each statement in turn while another runs. The outcome must be that of one of their two
// orders, provided that this held for the old version.

const (
	// interleavingTime is the processor time for the pairs of one target.
	interleavingTime = 1500 * time.Millisecond
	// maxExcusedPairs bounds the anomalies that the old version shares, as each costs more processes.
	maxExcusedPairs = 6
)

// findAnomaly interleaves the target's pairs until one goes wrong in the new version alone.
// detectors gives the binaries that have the race detector.
func (t *fuzzTarget) findAnomaly(ctx context.Context, detectors [2]func() (string, error)) error {
	if !t.synchronises {
		return nil
	}
	pairs, left := t.pairsToInterleave(), interleavingTime
	for excused := 0; len(pairs) > 0 && left > 0 && excused < maxExcusedPairs; excused++ {
		at, last, cost, err := t.interleave(ctx, newSide, pairs, t.pauses[newSide], left)
		if err != nil || at < 0 {
			return err
		}
		pair := pairs[at]
		if isNew, err := t.isNewAnomaly(ctx, detectors, pair, last); err != nil || isNew {
			if isNew {
				t.race = &race{pair: pair, interleaved: &last}
			}
			return err
		}
		left -= cost
		pairs = slices.DeleteFunc(pairs[at+1:], func(p probe.Pair) bool { return scenarioOf(p) == scenarioOf(pair) })
	}
	return nil
}

// planPauses decides whether the target's calls are to be interleaved, and at which sites.
func (t *fuzzTarget) planPauses() {
	for side, v := range t.pair.Versions() {
		for _, d := range t.funcReach[side].Decls() {
			t.synchronises = t.synchronises || t.pair.EditedByUser(d.Key) && v.LeadsToLock(d)
		}
	}
	if !t.synchronises {
		return
	}
	for side, v := range t.pair.Versions() {
		for i, site := range t.sites[side] {
			if t.pair.Edited(site.Function) || v.LeadsToLock(v.Decl(site.Function)) {
				t.pauses[side] = append(t.pauses[side], i)
			}
		}
	}
}

// pairsToInterleave takes one pair of each scenario in turn, so that all have some however soon
// the time is up. Equal calls and unequal ones count as two scenarios.
func (t *fuzzTarget) pairsToInterleave() []probe.Pair {
	type group struct {
		raceScenario
		reversed, equal bool
	}
	var rounds [][]probe.Pair
	counts := map[group]int{}
	for _, pair := range t.racePairs() {
		if pair.Common == probe.CommonArguments || slices.ContainsFunc(pair.Setup, func(v probe.Value) bool { return v.Times > 0 }) {
			continue
		}
		g := group{scenarioOf(pair), pair.Reversed, fmt.Sprint(pair.Calls[0]) == fmt.Sprint(pair.Calls[1])}
		if pair.Reversed {
			pair.Calls[0], pair.Calls[1], pair.Reversed = pair.Calls[1], pair.Calls[0], false
		}
		// Mixed scenarios are many, and would crowd out the function beside itself.
		const mixedEvery = 4
		round := counts[g]
		if g.isMixed() {
			round = (round + 1) * mixedEvery
		}
		counts[g]++
		for len(rounds) <= round {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], pair)
	}
	return slices.Concat(rounds...)
}

// interleave runs pairs in a fresh process, for about some time. It returns the index and the run
// of the first that has an anomaly or ends the process, or -1.
func (t *fuzzTarget) interleave(ctx context.Context, side int, pairs []probe.Pair, sites []int, limit time.Duration) (at int, last run, spent time.Duration, _ error) {
	p, err := startProcess(ctx, t.trees[side], t.binaries[side], t.childOptions(false))
	if err != nil {
		return -1, run{}, 0, err
	}
	defer p.stop()
	for i := 0; i < len(pairs) && spent < limit; i++ {
		pair := pairs[i]
		pair.Interleaving = &probe.Interleaving{Sites: sites, After: t.plan.Observers(pair)}
		start := time.Now()
		runs, cost := p.run(probe.Request{Pairs: []probe.Pair{pair}, Fuel: confirmFuel, Timeout: confirmTimeout})
		spent += max(cost, time.Since(start)/maxSlowdown)
		if runs[0].end != returned || runs[0].Anomaly != nil {
			return i, runs[0], spent, ctx.Err()
		}
	}
	return -1, run{}, spent, ctx.Err()
}

// isNewAnomaly reports whether a pair's run on the new version counts against it. It must go wrong
// again in a fresh process, and only when it is interleaved. The old version must get through both
// that and the detector. A call of another function must be right beside itself, or it is to blame.
func (t *fuzzTarget) isNewAnomaly(ctx context.Context, detectors [2]func() (string, error), pair probe.Pair, first run) (bool, error) {
	if first.hitLimit() && !first.blocked {
		return false, nil
	}
	type control struct {
		side     int
		pair     probe.Pair
		sites    []int
		mustFail bool
	}
	controls := []control{{newSide, pair, t.pauses[newSide], true}, {newSide, pair, nil, false}, {oldSide, pair, t.pauses[oldSide], false}}
	other := slices.IndexFunc(pair.Calls[:], func(call probe.Value) bool { return t.catalog.Op(call.Op).Key != t.decl.Key })
	if other >= 0 && scenarioOf(pair).isMixed() {
		controls = append(controls, control{newSide, besideItself(pair, other), t.pauses[newSide], false})
	}
	for _, control := range controls {
		at, last, _, err := t.interleave(ctx, control.side, []probe.Pair{control.pair}, control.sites, interleavingTime)
		if failed := at >= 0; err != nil || failed != control.mustFail || failed && last.end != first.end {
			return false, err
		}
	}
	racy, err := t.failingControl(ctx, detectors, pair, []probe.Pair{pair})
	return racy == nil && err == nil, err
}

// anomalyWords says what the new version gives for a pair that it got wrong.
func (t *fuzzTarget) anomalyWords(pair probe.Pair, r run) string {
	switch {
	case r.blocked:
		return "a deadlock, if the second call runs while the first is under way"
	case r.end != returned:
		return r.crash + ", if the second call runs while the first is under way"
	}
	a := r.Anomaly
	site := t.sites[newSide][a.Site]
	file := filepath.Base(t.pair.New.Decl(site.Function).Position().Filename)
	first := "the first call"
	if a.Warm {
		first = "the first call, made once before,"
	}
	when := fmt.Sprintf("if %s is paused before %s:%d while the second runs", first, file, site.Line)
	if a.Part == probe.Alike {
		return map[string]string{"true": "both calls the same result", "false": "the calls different results"}[a.Got] + ", " + when
	}
	var from string
	if a.Part >= probe.FirstAfter {
		from = "a later call of " + t.catalog.Op(t.plan.Observers(pair)[a.Part-probe.FirstAfter].Op).Key.Name
	} else {
		from = [...]string{"the first call", "the second call"}[a.Part]
	}
	shown := func(text string) string { return excerpt(text, commonPrefix(a.Got, a.Want[0]), maxShown) }
	want := shown(a.Want[0])
	if a.Want[1] != a.Want[0] {
		want += " or " + shown(a.Want[1])
	}
	return fmt.Sprintf("%s in place of %s from %s, %s", shown(a.Got), want, from, when)
}
