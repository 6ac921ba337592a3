package oldnew

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// quickRepeats mostly show every order of a small map, the rarest of which comes one time in
	// eight. Where they do not, the divergence is examined in full.
	quickRepeats = 24
	// If over one in strayShare of the new version's answers are in an order that the old one never
	// gives, that is no chance.
	strayShare = 8
)

// A leeway says whether an old version that disagrees with itself, as through the order of a map,
// leaves room for what the new one gives. A worse one is greater.
type leeway int

const (
	permitted leeway = iota
	unsettled        // the old version has too many answers to tell
	forbidden
)

// excuseOrder takes what [fuzzer.classify] gave, and settles the divergence at little cost if
// the old version is known to vary.
func (f *fuzzer) excuseOrder(ctx context.Context, agreed bool, d *divergence) (bool, *divergence) {
	if d == nil || !f.oldVaries {
		return agreed, d
	}
	if l := f.leewayFor(ctx, d, quickRepeats); l != forbidden {
		return l == permitted, nil
	}
	return agreed, d
}

// leewayFor repeats a divergence's program, in processes that it keeps for that.
func (f *fuzzer) leewayFor(ctx context.Context, d *divergence, times int) leeway {
	if d.share != nil || d.runs[newSide].end != returned {
		return forbidden
	}
	if f.repeater == nil {
		f.repeater = &processPair{fuzzTarget: f.fuzzTarget}
	}
	times = min(times, max(minRepeats, int(repeatTime/max(d.runs[oldSide].Took, time.Microsecond))))
	repeats, err := f.repeater.send(ctx, confirmation(d.program, times))
	if err != nil || len(repeats) < times {
		return forbidden // and so it is examined, which meets any error again
	}
	repeats = append(repeats, d.runs)
	byChance := f.mayGoByChance()
	worst := permitted
	for _, call := range slices.Concat(d.runs[oldSide].Events, d.runs[newSide].Events) {
		answers := [2]map[string]int{{}, {}}
		for _, runs := range repeats {
			for side, r := range runs {
				answers[side][answerTo(call.ID, r)]++
			}
		}
		worst = max(worst, leewayOf(answers[oldSide], answers[newSide], byChance))
	}
	return worst
}

// mayGoByChance reports whether the clock or random numbers may be what makes answers vary. A parser
// may well mention the clock, and name any one of a document's errors, by the order of a map. So the
// clock does not count while the versions agree on nearly all that comes of the tests' calls.
func (f *fuzzer) mayGoByChance() bool {
	traits := f.funcReach[oldSide].Traits | f.funcReach[newSide].Traits
	nearlyAlwaysAgrees := f.generator.HasSeeds() && f.disagreements < f.inputs/strayShare
	return traits&code.Chance != 0 || traits&code.Clock != 0 && !nearlyAlwaysAgrees
}

// answerTo spells all that a run showed of one call.
func answerTo(id int, r run) string {
	i := slices.IndexFunc(r.Events, func(e probe.Event) bool { return e.ID == id })
	if i < 0 {
		return ""
	}
	answer := fmt.Sprint(r.Events[i].Panic)
	for _, o := range r.Events[i].Observed {
		answer += " " + o.Name + " " + o.Text
	}
	return withoutPlaces(answer)
}

// leewayOf takes how often each version gave each answer to one call.
//
// A new answer is permitted if the old version gives it too, or gives the same bytes in several
// orders. Where the clock or random numbers may decide, how often an answer comes matters too, so
// nothing but the order may vary.
func leewayOf(old, now map[string]int, byChance bool) leeway {
	contents := map[string]bool{}
	for answer := range old {
		contents[inAnyOrder(answer)] = true
	}
	if byChance && len(contents) > 1 {
		return forbidden
	}
	// An answer that came only once says that there are more to come, as in Good-Turing estimation.
	hasMore := len(old) > 1 && slices.Contains(slices.Collect(maps.Values(old)), 1)
	if hasMore && len(contents) > 1 {
		return unsettled
	}
	strays, total := 0, 0
	for answer, n := range now {
		total += n
		switch {
		case old[answer] > 0:
		case len(old) > 1 && contents[inAnyOrder(answer)]:
			strays += n
		default:
			return forbidden
		}
	}
	// To settle on one order is fair. To vary in more ways is not, as when keys and values no longer match.
	if !hasMore && len(now) > 1 && strays > total/strayShare {
		return forbidden
	}
	return permitted
}

func inAnyOrder(text string) string {
	sorted := []byte(text)
	slices.Sort(sorted)
	return string(sorted)
}
