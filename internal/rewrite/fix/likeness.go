package fix

// This file says how much a test looks like production beneath a function.

import (
	"cmp"
	"math"
	"slices"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
)

const (
	// LowLikeness is where a test spends most of a function's cost elsewhere than
	// production does, so that its gain says little of production's.
	LowLikeness = 0.5
	// Likenesses that differ by less than this are a tie, given the noise of short profiles.
	likenessStep = 0.05
)

// A spread divides a function's cost among its lines, each with what it calls.
type spread struct {
	file   string
	inTime bool            // otherwise in bytes, as for a heap profile
	shares map[int]float64 // by line; they add up to 1, or there are none
}

// spreadIn reads a profile of the original.
func (p *profiler) spreadIn(taken *profile, f function, inTime bool) spread {
	s := spread{file: f.file, inTime: inTime, shares: map[int]float64{}}
	total := 0.0
	for _, line := range p.project.linesOf(p.original, f) {
		cost, _ := p.project.cost(taken, f.file, []int{line})
		if amount := s.amountOf(cost); amount > 0 {
			s.shares[line] = amount
			total += amount
		}
	}
	for line := range s.shares {
		s.shares[line] /= total
	}
	return s
}

func (s spread) amountOf(cost explain.Cost) float64 {
	if s.inTime {
		return cost.Ns
	}
	return cost.Bytes
}

// overlap is the share of the cost that lies on the same lines in both.
func (s spread) overlap(other spread) (sum float64) {
	for line, share := range s.shares {
		sum += min(share, other.shares[line])
	}
	return sum
}

// runBy returns the share of the cost that lies on lines that a test runs at all, which
// bounds its overlap. It is in whole steps, so that tests tie.
func (s spread) runBy(t *test) (steps float64) {
	sum := 0.0
	for line, share := range s.shares {
		if t.count(s.file, []int{line}) > 0 {
			sum += share
		}
	}
	return math.Round(sum / likenessStep)
}

// productionByLine reads the production profile in which a function has the largest share.
func (p *profiler) productionByLine(f function) spread {
	shareIn := func(taken *profile) float64 {
		_, share := p.functionCost(taken, f)
		return share
	}
	hottest := slices.MaxFunc(p.production, func(a, b *profile) int { return cmp.Compare(shareIn(a), shareIn(b)) })
	cost, _ := p.functionCost(hottest, f)
	return p.spreadIn(hottest, f, cost.Ns > 0)
}

// likeness returns the overlap of a test with production in a function. It is unknown
// unless the test was profiled while the function's file was as production has it.
func (p *profiler) likeness(b bench.Benchmark, f function) (_ float64, known bool) {
	first := p.first[b]
	if first == nil || slices.ContainsFunc(first.version.edits, func(e edit) bool { return e.site.file == f.file }) {
		return 0, false
	}
	production := p.productionByLine(f)
	return production.overlap(p.spreadIn(first, f, production.inTime)), true
}

// mostAlikeFirst moves to the front the test that looks most like production in a
// function. The earliest wins a tie, and the rest keep their order.
func (p *profiler) mostAlikeFirst(tests []bench.Benchmark, f function) []bench.Benchmark {
	likenesses := make([]float64, len(tests))
	for i, b := range tests {
		likenesses[i], _ = p.likeness(b, f)
	}
	most := slices.Max(likenesses)
	best := slices.IndexFunc(likenesses, func(likeness float64) bool { return likeness >= most-likenessStep })
	return slices.Concat(tests[best:best+1], tests[:best], tests[best+1:])
}
