package fresh

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/base/subset"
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

	// real and varied are ratios in the unit of the gain, on the real inputs and on their variants.
	real, varied float64
	time         costs // on the variants
	hung         bool  // the new version did not finish the variants
	crash        string
}

// A round is one timing of each version, on the same inputs.
type round [2]replay.Cost

// typical returns the medians of some rounds. The new is scaled to give the median ratio, which
// is steadier than a ratio of medians.
func typical(rounds []round, amount func(replay.Cost) float64) costs {
	var before, after, ratios []float64
	for _, r := range rounds {
		c := costs{amount(r[oldSide]), amount(r[newSide])}
		before, after, ratios = append(before, c[oldSide]), append(after, c[newSide]), append(ratios, c.ratio())
	}
	if old := stats.Median(before); old > 0 {
		return costs{old, old * stats.Median(ratios)}
	}
	return costs{0, stats.Median(after)}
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
		r, err := s.time(realInputs(batch), realInputs(batch))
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
func (s *subject) time(warm, inputs []replay.Input) (r round, _ error) {
	limit := oldLimit
	for side := range r {
		reply, err := s.ask(side, replay.Request{
			Tap: s.id, Warm: warm, Inputs: inputs, Consumed: s.consumed, KeepsReceiver: s.keepsReceiver, Limit: limit,
		})
		if err != nil && side == newSide {
			return r, newFault{err}
		}
		if err != nil {
			return r, err
		}
		limit = max(hangTime, hangFactor*reply.Used)
		n := float64(len(inputs))
		r[side] = replay.Cost{Nanoseconds: reply.Cost.Nanoseconds / n, Bytes: reply.Cost.Bytes / n, Allocs: reply.Cost.Allocs / n}
	}
	return r, nil
}

// read takes a reading. It has no variants if too few are valid, or if a process ended.
func (s *subject) read(f family) (r reading) {
	batches := s.batchesOf(f)
	var real, varied []round
	for _, batch := range batches {
		var inputs, reals []replay.Input
		for _, v := range batch {
			inputs, reals = append(inputs, v.Input), append(reals, replay.Input{Call: v.Call})
		}
		onReal, err := s.time(reals, reals)
		if err != nil {
			return reading{}
		}
		warm := reals
		if f.repeated {
			warm = slices.Repeat(inputs, 2) // a cache may admit only what it has met before
		} else if len(batches) == fewestRounds && s.passTime(s.mix) > slowBatch {
			warm = nil
		}
		onVaried, err := s.time(warm, inputs)
		if fault, ok := errors.AsType[newFault](err); ok {
			return reading{variants: batch, hung: errors.Is(fault.error, errOverran), crash: fault.Error()}
		}
		if err != nil {
			return reading{}
		}
		real, varied, r.variants = append(real, onReal), append(varied, onVaried), append(r.variants, batch...)
	}
	if len(batches) > 0 {
		r.real, r.varied = typical(real, s.amountOf).ratio(), typical(varied, s.amountOf).ratio()
		r.time = typical(varied, nanoseconds)
	}
	return r
}

// batchesOf returns the variants for each round.
func (s *subject) batchesOf(f family) [][]variant {
	mix, factor := s.mix, math.Max(f.factor, 1)
	if f.isFar() && f.way == replay.Resized {
		mix = subset.Where(distinct(mix), func(number int) bool { return float64(s.calls[number].effort)*factor <= float64(maxFarEffort) })
		slices.SortStableFunc(mix, func(a, b int) int { return cmp.Compare(s.passTime([]int{b}), s.passTime([]int{a})) })
		if mix = mix[:min(len(mix), farCalls)]; len(mix) == 0 {
			return nil
		}
	}
	batch, rounds := s.batchOf(mix, factor)
	if f.repeated {
		if turns := s.workingSetOf(f, batch); turns != nil {
			return slices.Repeat([][]variant{turns}, rounds)
		}
		return nil
	}
	if f.isFar() {
		rounds = min(rounds, fewestRounds+2) // only a gross difference counts
	}
	wanted := map[int]int{}
	for _, number := range batch {
		wanted[number] += rounds
	}
	found := s.scoutFor(f, wanted, distinct(batch))
	if batches := deal(batch, found, rounds); batches != nil {
		return batches
	}
	return deal(batch, found, fewestRounds)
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
func (s *subject) workingSetOf(f family, batch []int) (turns []variant) {
	calls, wanted := distinct(batch), map[int]int{}
	for _, number := range calls {
		wanted[number] = (replay.Turns + len(calls) - 1) / len(calls)
	}
	found := s.scoutFor(f, wanted, calls)
	for turn := range wanted[calls[0]] {
		for _, number := range calls {
			if turn < len(found[number]) {
				turns = append(turns, found[number][turn])
			}
		}
	}
	if len(turns) < replay.Turns/2 {
		return nil
	}
	return slices.Repeat(turns, max(len(batch)/len(turns), 1))
}

func (s *subject) hasTime() bool { return s.used < budget }
