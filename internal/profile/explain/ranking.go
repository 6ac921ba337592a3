package explain

// This file joins the lines of all workloads into one ranking.

import (
	"cmp"
	"slices"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

const (
	// Allocating and collecting take about a third of the time of a program that does much of them.
	// A short profile may miss the collector altogether, so they are never taken for free.
	mostForMemory, leastForMemory = 1.0 / 3, 0.03
	// Allocating takes about as long again as the collector does.
	memoryPerCollector = 2
	// From this weight a line is ranked by itself, and below it with the rest of its function.
	standaloneWeight = 0.05
)

// A Ranking has each line of any workload once, the costliest first.
type Ranking []Ranked

// A Ranked is a line as it is described for the workload in which it matters most.
type Ranked struct {
	Line
	MostIn bench.Benchmark `json:"most_in"`
	// Peak is its share of that workload, and Mean its mean share of all.
	Peak Shares `json:"peak_share"`
	Mean Shares `json:"mean_share"`

	weight float64 // the mean of [Shares.weight]
	order  float64 // the mean share in the unit that ranks
}

// Shares are parts of a whole, from 0 to 1, in each unit.
type Shares struct {
	Time   float64 `json:"time"`
	Bytes  float64 `json:"bytes"`
	Allocs float64 `json:"allocs"`
	Wait   float64 `json:"wait,omitempty"`
}

func ratio(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return min(part/whole, 1)
}

// sharesIn takes waiting that is less than the time as a part of the time, so that a
// trace of it does not count as much.
func (c Cost) sharesIn(whole Cost) Shares {
	return Shares{
		ratio(c.Ns, whole.Ns), ratio(c.Bytes, whole.Bytes), ratio(c.Allocs, whole.Allocs),
		ratio(c.Wait, max(whole.Wait, whole.Ns)),
	}
}

// Add adds other to s.
func (s *Shares) Add(other Shares) {
	*s = Shares{s.Time + other.Time, s.Bytes + other.Bytes, s.Allocs + other.Allocs, s.Wait + other.Wait}
}

// Largest returns the largest of the shares.
func (s Shares) Largest() float64 { return max(s.Time, s.Bytes, s.Allocs, s.Wait) }

func (s Shares) in(name string) float64 { return Cost{s.Time, s.Bytes, s.Allocs, s.Wait}.In(name) }

// weight says how much shares of a workload matter to someone who ranks by a unit. For time,
// a share of the memory counts too, as the collector's work for it shows on no line.
func (s Shares) weight(name string, b Benchmark) float64 {
	switch {
	case name != unit.Time:
		return s.in(name)
	case b.Ns == 0:
		return s.Largest()
	}
	forMemory := mostForMemory
	if b.Collector != nil {
		forMemory = min(forMemory, max(leastForMemory, memoryPerCollector*b.Collector.Share))
	}
	return max(s.Time, s.Wait, forMemory*max(s.Bytes, s.Allocs))
}

// rank counts each workload equally, however long its operation is. One that has no cost in
// a unit is left out of that unit's means.
func rank(benchmarks []Benchmark, name string) Ranking {
	type key struct {
		path string
		line int
	}
	ranking, index, peaks := Ranking{}, map[key]int{}, map[key]float64{}
	counts := countByUnit(benchmarks)
	if counts.in(name) == 0 {
		name = unit.Time // which falls back on whatever the workloads have
	}
	for _, b := range benchmarks {
		for _, line := range b.Lines {
			at, shares := key{line.Path, line.Line}, line.sharesIn(b.Cost)
			if _, ok := index[at]; !ok {
				index[at], peaks[at], ranking = len(ranking), -1, append(ranking, Ranked{})
			}
			ranked, weight := &ranking[index[at]], shares.weight(name, b)
			if weight > peaks[at] {
				peaks[at], ranked.Line, ranked.MostIn, ranked.Peak = weight, line, b.Benchmark, shares
			}
			ranked.Mean.Add(shares.dividedBy(counts))
			ranked.weight += weight / float64(len(benchmarks))
			ranked.order = ranked.Mean.in(name)
		}
	}
	slices.SortStableFunc(ranking, func(a, b Ranked) int { return cmp.Compare(b.weight, a.weight) })
	return ranking
}

// Unattributed returns the mean share that no line has.
func (r *Report) Unattributed() (mean Shares) {
	counts := countByUnit(r.Benchmarks)
	for _, b := range r.Benchmarks {
		mean.Add(b.Unattributed.sharesIn(b.Cost).dividedBy(counts))
	}
	return mean
}

// countByUnit counts the workloads that have a cost in each unit.
func countByUnit(benchmarks []Benchmark) (counts Shares) {
	for _, b := range benchmarks {
		has := b.sharesIn(b.Cost)
		if b.Wait > 0 {
			has.Wait = 1
		}
		counts.Add(has)
	}
	return counts
}

func (s Shares) dividedBy(counts Shares) Shares {
	return Shares{
		ratio(s.Time, counts.Time), ratio(s.Bytes, counts.Bytes),
		ratio(s.Allocs, counts.Allocs), ratio(s.Wait, counts.Wait),
	}
}

// A Group is one costly line, or else all the lesser lines of a function.
type Group struct {
	Lines Ranking
	// Cost sums that of the lines, which means something only for a single workload.
	Cost
	Mean Shares

	weight, order float64
}

func (g *Group) add(line Ranked) {
	g.Lines = append(g.Lines, line)
	g.Add(line.Cost, 1)
	g.Mean.Add(line.Mean)
	g.weight, g.order = g.weight+line.weight, g.order+line.order
}

// Top returns up to n of the weightiest groups, ordered by the unit that ranks, and all
// the other lines as one more. A group needs a weight of least.
func (r Ranking) Top(n int, least float64) (top []Group, rest Group) {
	groups := r.groups()
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.weight, a.weight) })
	for i, g := range groups {
		if i < n && g.weight >= least {
			top = append(top, g)
			continue
		}
		for _, line := range g.Lines {
			rest.add(line)
		}
	}
	slices.SortStableFunc(top, func(a, b Group) int { return cmp.Compare(b.order, a.order) })
	return top, rest
}

func (r Ranking) groups() (groups []Group) {
	index := map[Place]int{}
	for _, line := range r {
		key := line.Place
		if line.weight < standaloneWeight {
			key.Line = 0
		}
		if _, ok := index[key]; !ok {
			index[key], groups = len(groups), append(groups, Group{})
		}
		groups[index[key]].add(line)
	}
	return groups
}
