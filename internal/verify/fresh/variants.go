package fresh

import (
	"math"
	"time"

	"github.com/whet/whet/internal/verify/fresh/replay"
)

// A family is a kind of variant, and a way to use them.
type family struct {
	way    replay.Way
	args   replay.Set
	factor float64
	// repeated has a few variants take turns. Otherwise each is used once.
	repeated bool
	// unsized is the share of the calls' data that is in the other arguments, where that matters.
	unsized float64
}

// growth is the factor by which a call's data grows.
func (f family) growth() float64 { return f.unsized + (1-f.unsized)*f.factor }

// isFar reports whether the variants are meant to cost otherwise than the real input.
func (f family) isFar() bool {
	return f.way == replay.Foreign || f.way == replay.Resized && (f.factor > likeCost || f.factor < 1./likeCost)
}

// patience is how many variants of a call are tried however long that takes.
func (f family) patience() int {
	if f.isFar() {
		return fewestRounds
	}
	return 2 * replay.Turns
}

// A variant is an input that the old version has passed.
type variant struct {
	replay.Input
	outcome replay.Outcome
}

const (
	// likeCost is the factor by which a variant's cost may differ from that of the real input.
	likeCost = 2
	// timerNoise is what the clock and a cold cache may add to one call, in nanoseconds.
	timerNoise = 300
	// familyTime is what the scout may spend on a family.
	familyTime = 150 * time.Millisecond
	// maxTries bounds those for each variant that is wanted, and vainTries those of a call that has had no valid one.
	maxTries, vainTries = 16, 64
)

// isLike reports whether the old version does about the same work on a variant as on the real input.
func (f family) isLike(own, varied replay.Outcome) bool {
	if varied.Panicked || varied.Failed != own.Failed {
		return false
	}
	if f.isFar() {
		return true
	}
	within := func(a, b, slack float64) bool { return math.Max(a, b) <= likeCost*math.Min(a, b)+slack }
	return varied.Shape == own.Shape && within(own.Cost.Allocs, varied.Cost.Allocs, 0) &&
		within(own.Cost.Nanoseconds, varied.Cost.Nanoseconds, timerNoise)
}

// scoutFor returns distinct variants of each call, up to as many as are wanted.
func (s *subject) scoutFor(f family, wanted map[int]int, calls []int) map[int][]variant {
	found, tries := map[int][]variant{}, map[int]int{}
	seen := s.variant
	if f.repeated { // it does no harm if an earlier reading had them
		seen = map[uint64]bool{}
		for _, c := range s.calls {
			seen[c.outcome.Input] = true
		}
	}
	for start := s.used; ; {
		var inputs []replay.Input
		for _, number := range calls {
			isHopeful := len(found[number]) > 0 || s.used-start < familyTime/3 && tries[number] < vainTries
			hasTime := s.used-start < familyTime && tries[number] < maxTries*wanted[number]
			if tries[number] >= f.patience() && (!isHopeful || !hasTime) {
				continue
			}
			// The waves double, so that little is spent on a call that has no valid variant.
			for range min(wanted[number]-len(found[number]), max(tries[number], 1)) {
				s.seed++
				inputs = append(inputs, replay.Input{Call: number, Variation: replay.Variation{Way: f.way, Args: f.args &^ s.uncopied, Factor: f.factor, Seed: s.seed}})
				tries[number]++
			}
		}
		if len(inputs) == 0 {
			return found
		}
		reply, err := s.ask(scout, replay.Request{Tap: s.id, Inputs: inputs, Try: true, Limit: s.scoutLimit(f, inputs)})
		if err != nil {
			return found
		}
		for i, o := range reply.Outcomes {
			number := inputs[i].Call
			own := s.calls[number].outcome
			// What is slow need not be new, and some data can be resized in only one way.
			isNew := !seen[o.Input] || f.isFar() && o.Input != own.Input
			if isNew && f.isLike(own, o) {
				seen[o.Input], found[number] = true, append(found[number], variant{inputs[i], o})
			}
		}
	}
}

// scoutLimit allows for several times the effort that the real inputs took.
func (s *subject) scoutLimit(f family, inputs []replay.Input) time.Duration {
	const least, times = 300 * time.Millisecond, 4
	var effort time.Duration
	for _, in := range inputs {
		effort += s.calls[in.Call].effort
	}
	return least + time.Duration(float64(effort)*times*max(f.factor, 1))
}
