package fresh

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/verify/fresh/replay"
)

const (
	// A timing aims at batchTime, which is long for the clock and short for a busy machine's
	// scheduler, with at most maxBatch calls.
	batchTime = 100 * time.Microsecond
	maxBatch  = 64
	// A reading has the most rounds, unless a timing takes longer than slowBatch or variants are scarce.
	mostRounds, fewestRounds = 9, 3
	slowBatch                = 3 * time.Millisecond
	// farRounds are enough where only a gross difference counts.
	farRounds = 5
	leadCalls = 2
	// farCalls is how many real calls get variants of quite another size. Those that cost most are taken.
	farCalls = 3
	// maxFarEffort is the most that one such variant should take to try, if the old version is linear.
	maxFarEffort = 100 * time.Millisecond
	// The new version has hung if it takes this many times as long as the old, and at least hangTime.
	hangFactor, hangTime = 20, time.Second
	// oldLimit is for inputs that the scout has passed, and so is a last resort.
	oldLimit = time.Minute
	// bottomRatio is the least that is told apart. Below it, the cost of the call itself decides.
	bottomRatio = 1e-3
)

// costs are the old version's and the new's.
type costs [2]float64

func (c costs) plus(d costs) costs { return costs{c[oldSide] + d[oldSide], c[newSide] + d[newSide]} }

func (c costs) saving() float64 { return c[oldSide] - c[newSide] }

// ratio is the new over the old. Counts of allocations may be 0.
func (c costs) ratio() float64 {
	const tiny = 1e-9
	return max((c[newSide]+tiny)/(c[oldSide]+tiny), bottomRatio)
}

// A reading compares the versions on one family of variants. Costs are of one call.
type reading struct {
	variants []variant // none if there is no reading
	isWhole  bool      // whether every real call has some

	// real and varied are ratios in the unit of the gain, on the real inputs and on their variants.
	real, varied float64
	time         costs // on the variants
	bestTime     costs // each version's least, which is free of page faults
	hung         bool  // the new version did not finish the variants
	crash        string
}

// A round is one timing of each version, on the same inputs.
type round [2]replay.Cost

// typical returns what a call costs in some rounds. A busy machine adds to single timings, which
// low quantiles withstand, and slows whole rounds, which the paired ratios do. So the ratio is
// the middle one of three estimates.
func typical(rounds []round, amount func(replay.Cost) float64) costs {
	var before, after, paired []float64
	for _, r := range rounds {
		c := costs{amount(r[oldSide]), amount(r[newSide])}
		before, after, paired = append(before, c[oldSide]), append(after, c[newSide]), append(paired, c.ratio())
	}
	slices.Sort(before)
	slices.Sort(after)
	least, low := costs{before[0], after[0]}, costs{before[len(before)/3], after[len(after)/3]}
	if low[oldSide] == 0 {
		return low
	}
	ratio := stats.Median([]float64{stats.Median(paired), least.ratio(), low.ratio()})
	return costs{low[oldSide], low[oldSide] * ratio}
}

func nanoseconds(c replay.Cost) float64 { return c.Nanoseconds }

// batchOf repeats some calls until they are worth a timing, and says how many rounds there is time for.
func (s *subject) batchOf(mix []int, factor float64) (batch []int, rounds int) {
	// A call that the workload repeats need be there only once, unless others are weighed against it.
	if len(distinct(mix)) == 1 || s.passTime(mix) > slowBatch {
		mix = distinct(mix)
	}
	var effort time.Duration
	for _, number := range mix {
		effort += time.Duration(float64(s.calls[number].effort) * factor)
	}
	pass := max(time.Duration(float64(s.passTime(mix))*factor), 1)
	times := min(int(batchTime/pass), maxBatch/len(mix), int(slowBatch/max(effort, 1)))
	if pass > slowBatch || effort > 4*slowBatch {
		return mix, fewestRounds
	}
	return slices.Repeat(mix, max(times, 1)), mostRounds
}

// calibrate times the real calls, and reports whether that was possible.
func (s *subject) calibrate() bool {
	batch, count := s.batchOf(s.mix, 1)
	if count == mostRounds {
		count *= 2 // all else is measured against this, and it needs no variants
	}
	var rounds []round
	for range count {
		r, err := s.time(replay.Request{Warm: realInputs(batch), Inputs: realInputs(batch)})
		if err != nil {
			return false
		}
		rounds = append(rounds, r)
	}
	s.real, s.timeRatio = typical(rounds, s.amountOf), typical(rounds, nanoseconds).ratio()
	return true
}

func realInputs(numbers []int) (inputs []replay.Input) {
	for _, number := range numbers {
		inputs = append(inputs, replay.Input{Call: number})
	}
	return inputs
}

// A newFault is a failure of the new version on inputs that the old one has passed.
type newFault struct{ error }

// time returns what one of some calls costs. The old version goes first, as the new one's limit follows from it.
func (s *subject) time(req replay.Request) (r round, _ error) {
	req.Counts = s.gain.Unit != unit.Time
	req.Tap, req.Consumed, req.KeepsReceiver, req.Limit = s.id, s.consumed, s.keepsReceiver, oldLimit
	for side := range r {
		reply, err := s.ask(side, req)
		if err != nil && side == newSide {
			return r, newFault{err}
		}
		if err != nil {
			return r, err
		}
		req.Limit = max(hangTime, hangFactor*reply.Used)
		n := float64(len(req.Inputs))
		r[side] = replay.Cost{Nanoseconds: reply.Cost.Nanoseconds / n, Bytes: reply.Cost.Bytes / n, Allocs: reply.Cost.Allocs / n}
	}
	return r, nil
}

// A turn is the variants of one round.
type turn struct {
	// lead is run first, and not timed. The real inputs do not warm the code that only a new input runs.
	lead, timed []variant
}

func inputsOf(variants []variant) (inputs []replay.Input) {
	for _, v := range variants {
		inputs = append(inputs, v.Input)
	}
	return inputs
}

func callsOf(variants []variant) (calls []int) {
	for _, v := range variants {
		calls = append(calls, v.Call)
	}
	return calls
}

// read takes a reading. It has no variants if too few are valid, or if a process ended.
func (s *subject) read(f family) (r reading) {
	var own, varied []round
	for _, t := range s.turnsOf(f) {
		calls := callsOf(t.timed)
		onReal, err := s.time(replay.Request{Warm: realInputs(calls), Inputs: realInputs(calls)})
		if err != nil {
			return reading{}
		}
		req := replay.Request{Lead: inputsOf(t.lead), Inputs: inputsOf(t.timed)}
		if f.repeated {
			req.Warm = slices.Repeat(req.Inputs, 2) // a cache may admit only what it has met before
		} else if s.passTime(calls) < slowBatch {
			req.Warm = realInputs(calls)
		}
		onVaried, err := s.time(req)
		if fault, ok := errors.AsType[newFault](err); ok {
			return reading{variants: t.timed, hung: errors.Is(fault.error, errOverran), crash: fault.Error()}
		}
		if err != nil {
			return reading{}
		}
		own, varied, r.variants = append(own, onReal), append(varied, onVaried), append(r.variants, t.timed...)
	}
	if len(varied) > 0 {
		r.real, r.varied = typical(own, s.amountOf).ratio(), typical(varied, s.amountOf).ratio()
		r.isWhole = len(distinct(callsOf(r.variants))) == len(s.calls)
		r.time, r.bestTime = typical(varied, nanoseconds), best(varied)
	}
	return r
}

func best(rounds []round) costs {
	least := costs{math.Inf(1), math.Inf(1)}
	for _, r := range rounds {
		least = costs{min(least[oldSide], r[oldSide].Nanoseconds), min(least[newSide], r[newSide].Nanoseconds)}
	}
	return least
}

func (s *subject) turnsOf(f family) []turn {
	mix, factor := s.mixFor(f), math.Max(f.growth(), 1)
	if len(mix) == 0 {
		return nil
	}
	batch, rounds := s.batchOf(mix, factor)
	if f.repeated {
		if set := s.workingSetOf(f, batch); set != nil {
			return slices.Repeat([]turn{{timed: set}}, rounds)
		}
		return nil
	}
	var lead []int
	if rounds == mostRounds {
		lead = slices.Repeat(batch, leadCalls)[:leadCalls]
	}
	if f.isFar() {
		rounds = min(rounds, farRounds)
	}
	calls, wanted := slices.Concat(batch, lead), map[int]int{}
	for _, number := range calls {
		wanted[number] += rounds
	}
	found := s.scoutFor(f, wanted, distinct(batch))
	dealt := deal(calls, found, rounds)
	if dealt == nil || len(dealt[0]) <= leadCalls && len(dealt[0]) < len(calls) {
		dealt = deal(calls, found, fewestRounds)
	}
	var turns []turn
	for _, variants := range dealt {
		timed := max(len(variants)-len(lead), 1)
		turns = append(turns, turn{variants[timed:], variants[:timed]})
	}
	return turns
}

// mixFor returns the real calls that a family varies.
func (s *subject) mixFor(f family) []int {
	switch {
	case f.repeated: // few, so that a cache has room for them beside the workload's own
		return s.costliest(distinct(s.mix), 2*replay.Turns)
	case f.isFar() && f.way == replay.Resized:
		isAffordable := func(number int) bool { return float64(s.calls[number].effort)*f.growth() <= float64(maxFarEffort) }
		return s.costliest(subset.Where(distinct(s.mix), isAffordable), farCalls)
	}
	return s.mix
}

func (s *subject) costliest(calls []int, n int) []int {
	slices.SortStableFunc(calls, func(a, b int) int { return cmp.Compare(s.passTime([]int{b}), s.passTime([]int{a})) })
	return calls[:min(len(calls), n)]
}

// deal gives each round other variants of the same calls, as far as they last.
func deal(batch []int, found map[int][]variant, rounds int) [][]variant {
	batches, dealt := make([][]variant, rounds), map[int]int{}
	for _, number := range batch {
		if left := found[number][dealt[number]:]; len(left) >= rounds {
			for i := range batches {
				batches[i] = append(batches[i], left[i])
			}
			dealt[number] += rounds
		}
	}
	if len(dealt) == 0 {
		return nil
	}
	return batches
}

// workingSetOf returns a batch in which few variants take turns: one for each call, and [replay.Turns] in all.
func (s *subject) workingSetOf(f family, batch []int) (set []variant) {
	calls, wanted := distinct(batch), map[int]int{}
	for _, number := range calls {
		wanted[number] = (replay.Turns + len(calls) - 1) / len(calls)
	}
	found := s.scoutFor(f, wanted, calls)
	for i := range wanted[calls[0]] {
		for _, number := range calls {
			if i < len(found[number]) {
				set = append(set, found[number][i])
			}
		}
	}
	if len(set) < replay.Turns/2 {
		return nil
	}
	return slices.Repeat(set, max(len(batch)/len(set), 1))
}

func (s *subject) hasTime() bool { return s.used < budget }
