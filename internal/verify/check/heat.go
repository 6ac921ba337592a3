package check

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/profile/prof"
)

// A heat says where the cost is, by the user's profiles or else by brief ones of
// the benchmarks.
type heat struct {
	explainer       *explain.Explainer
	given, measured []*explain.Tally
	benchmarked     gotest.Coverage
}

// share returns the largest share that some lines have of a given profile, or
// their share of all the benchmarks' time.
func (h heat) share(file string, lines ...int) (share float64) {
	for _, tally := range h.given {
		_, part := tally.Heat(file, lines)
		share = max(share, part)
	}
	var within, total float64
	for _, tally := range h.measured {
		_, part := tally.Heat(file, lines)
		within, total = within+part*tally.Total().Ns, total+tally.Total().Ns
	}
	return max(share, within/max(total, 1))
}

// files returns those that any profile shows.
func (h heat) files() (files []string) {
	for _, tally := range slices.Concat(h.given, h.measured) {
		files = append(files, tally.Files()...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// readProfiles comes before the tests, so that a wrong profile wastes no time.
func (c *checker) readProfiles(context.Context) (err error) {
	c.heat.explainer = explain.For(c.head.Code)
	c.heat.given, err = c.heat.explainer.TallyProfiles(c.head.tree, c.Profiles)
	return err
}

// profileBenchmarks uses the binaries that record coverage, which spares a build
// and also tells exactly which lines the benchmarks run.
func (c *checker) profileBenchmarks(ctx context.Context) error {
	var runs []*gotest.BriefRun
	opts := gotest.BriefOptions{Skip: c.Benchmarks.Skip, Budget: c.Benchmarks.Budget, Profile: true}
	for _, first := range c.firstRun {
		selected := c.benchmarks(c.head, first.Package)
		for _, run := range selected {
			run.Time = shareOf(opts.Budget/overhead, len(selected), shortestProfile, longestProfile)
		}
		runs = append(runs, selected...)
	}
	c.Status("profiling %s", unit.Plural(len(runs), "benchmark"))
	err := c.covering.RunBriefly(ctx, runs, opts)
	c.heat.benchmarked = gotest.Coverage{}
	for _, run := range runs {
		c.heat.benchmarked.Add(run.Coverage)
		if profile, err := prof.Parse(run.Profile); err == nil {
			// A profile with no sample in the user's code is an error, and has nothing to add.
			profiles := []explain.Profile{{Name: run.Name, Profile: profile}}
			tallies, _ := c.heat.explainer.TallyProfiles(c.head.tree, profiles)
			c.heat.measured = append(c.heat.measured, tallies...)
		}
	}
	if left := subset.Where(runs, func(run *gotest.BriefRun) bool { return !run.Finished }); len(left) > 0 {
		c.unchecked("Which lines are hot in %s that did not finish in the time that --budget gives.",
			unit.Plural(len(left), "benchmark"))
	} else if len(runs) == 0 {
		c.unchecked("Which lines are hot: there is no benchmark. Add one, or give --profile.")
	}
	return err
}
