package propose

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/rules"
)

const (
	// leastShare is that of a function in some workload. With less, no gain there could be shown.
	leastShare = 0.03
	// leastInProduction is lower, as a service does more things than a benchmark.
	leastInProduction = 0.01
	// mostTests bounds the workloads where they are tests, as every judgement measures each.
	mostTests = 6
)

// A function is named in a way that lasts through edits.
type function struct {
	path string // as typed from the working directory
	name string
}

func functionAt(place explain.Place) function { return function{place.Path, place.Function} }

// A spot is a costly function in the patch so far.
type spot struct {
	function
	lines  []explain.Ranked // the costliest first
	advice []explain.Advice
	costs  []workloadCost // the largest share first
	file   *source.File
}

// A workloadCost is what a function's own lines cost in a workload, with the libraries that they call.
type workloadCost struct {
	in explain.Benchmark
	explain.Cost
}

func (c workloadCost) share() float64 { return c.Share(c.in.Cost) }

func (s *spot) place() explain.Place { return s.lines[0].Place }

// firstCosts returns the costs with the rules' patch, and settles which workloads count.
func (s *search) firstCosts(ctx context.Context) (costs []explain.Benchmark, err error) {
	ctx, cancel := s.schedule.whileSearching(ctx)
	defer cancel()
	costs = s.rules.Remaining
	// Rules that are cut short leave out the workloads that they had yet to profile again.
	if isPartial := s.rules.TimedOut && (len(costs) == 0 || len(s.rules.Changes) > 0); isPartial {
		if costs, err = s.project.profile(ctx, s.current()); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	production, err := s.project.production(ctx)
	if err != nil {
		return nil, err
	}
	if production != nil {
		s.inProduction = map[function]bool{}
		for _, spot := range spotsIn(production) {
			s.inProduction[spot.function] = spot.costs[0].share() >= leastInProduction
		}
	}
	costs = s.chooseWorkloads(subset.Where(costs, func(b explain.Benchmark) bool { return !b.Profile }))
	var workloads []bench.Benchmark
	for _, b := range costs {
		workloads = append(workloads, b.Benchmark)
	}
	if len(workloads) > 0 {
		s.project.useWorkloads(workloads)
	}
	return costs, nil
}

// chooseWorkloads keeps to the benchmarks or the command, if there are any. Of tests, it
// chooses those in which the costliest functions are hottest.
func (s *search) chooseWorkloads(costs []explain.Benchmark) []explain.Benchmark {
	if others := subset.Where(costs, func(b explain.Benchmark) bool { return b.Kind() != bench.TestKind }); len(others) > 0 {
		return others
	}
	if len(costs) <= mostTests {
		return costs
	}
	chosen := map[bench.Benchmark]bool{}
	for _, spot := range spotsIn(costs) {
		if len(chosen) < mostTests && s.isOpen(spot) {
			chosen[spot.costs[0].in.Benchmark] = true
		}
	}
	return subset.Where(costs, func(b explain.Benchmark) bool { return chosen[b.Benchmark] })
}

// nextSpot returns the costliest that has not had its turn, or nil.
func (s *search) nextSpot(costs []explain.Benchmark) *spot {
	for _, spot := range spotsIn(costs) {
		if !s.visited[spot.function] && s.isOpen(spot) {
			return spot
		}
	}
	return nil
}

// isOpen reports whether a spot is worth a try, and the command's to edit. It reads the spot's file.
func (s *search) isOpen(spot *spot) bool {
	isHot := spot.costs[0].share() >= leastShare && (s.inProduction == nil || s.inProduction[spot.function])
	if !isHot || strings.HasSuffix(spot.path, "_test.go") || isDependency(filepath.ToSlash(spot.path)) {
		return false
	}
	data := s.project.read(s.current(), filepath.Join(s.here.Dir, spot.path))
	spot.file = source.Parse(data)
	parsed, err := facts.ParseFile(data)
	return err == nil && !spot.file.Generated && !rules.Ignores(parsed, spot.place().Line)
}

// spotsIn returns the functions of some profiles, in the order in which explain ranks them.
func spotsIn(costs []explain.Benchmark) (spots []*spot) {
	report := explain.Report{Benchmarks: costs}
	report.SortBy(unit.Time)
	groups, _ := report.Ranking.Top(len(report.Ranking), 0)
	byFunction := map[function]*spot{}
	for _, group := range groups {
		f := functionAt(group.Lines[0].Place)
		if byFunction[f] == nil {
			byFunction[f] = newSpot(f, costs)
			spots = append(spots, byFunction[f])
		}
		byFunction[f].lines = append(byFunction[f].lines, group.Lines...)
	}
	return spots
}

func newSpot(f function, costs []explain.Benchmark) *spot {
	spot := &spot{function: f}
	for _, b := range costs {
		cost := workloadCost{in: b}
		for _, line := range b.Lines {
			if functionAt(line.Place) == f {
				cost.Add(line.Cost, 1)
			}
		}
		spot.costs = append(spot.costs, cost)
		for _, tip := range b.Advice {
			isKnown := slices.ContainsFunc(spot.advice, func(a explain.Advice) bool { return a.Kind == tip.Kind })
			if functionAt(tip.Place) == f && !isKnown {
				spot.advice = append(spot.advice, tip)
			}
		}
	}
	slices.SortStableFunc(spot.costs, func(a, b workloadCost) int { return cmp.Compare(b.share(), a.share()) })
	return spot
}
