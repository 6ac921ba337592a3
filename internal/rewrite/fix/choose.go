package fix

// This file chooses the tests in which to measure the sites.

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
)

const (
	// mostChosen bounds the tests that are chosen for sites. Each costs a profile, and
	// another after every gain in it.
	mostChosen = 24

	// A test's first run is cold, and its time says little. So this many are run warm
	// before one is chosen, among at most mostQualified that are tried.
	shortlistLength = 4
	mostQualified   = 12

	// A test that is a workload already serves a site, unless another is this many times
	// as dense in it. Sites then share tests, and so profiles.
	denserFactor = 1.5

	// typicalSiteTime stands in for the cost of one run of a site, until there is a profile.
	typicalSiteTime = 100 * time.Nanosecond
)

// A test is what is known of one without a profile.
type test struct {
	bench.Benchmark
	time  time.Duration // of one run
	files []string      // of the user's, of which it runs anything
	// count returns how often a run executes the most frequent of some lines of the original.
	count func(file string, lines []int) int
}

// density is how often the test runs a site in a nanosecond. A site's cost a run is
// unknown, so this only ranks the tests for one site: the denser, the larger its share.
func (t *test) density(s site) float64 {
	return float64(t.count(s.File, s.Lines)) / float64(max(t.time, 1))
}

// A chooser makes workloads of the tests that sites need. It tells the profiler of each.
type chooser struct {
	project  project
	editor   *editor
	profiler *profiler

	spare     []*test // that may yet be chosen
	qualified map[*test]bool
	chosen    int
	passed    []site // that have a use for a spare test, but came too late for one
}

// choose gives each site that tests run the one in which it is likely to have the largest
// share. With a production profile, it gives each hot function a few that may look like
// production there. It stops at mostChosen, or once isLate.
func (c *chooser) choose(ctx context.Context, isLate func() bool) error {
	if len(c.spare) == 0 {
		return nil
	}
	sites, err := c.sitesInNeed(ctx)
	if err != nil {
		return err
	}
	c.passed = nil
	for i, s := range sites {
		if isFull := c.chosen >= mostChosen; isFull || i > 0 && isLate() {
			if len(c.betterSpares(s)) > 0 {
				c.passed = append(c.passed, s)
			}
			continue
		}
		c.project.status("choosing a test for %s (%d of %d)", s.Function, i+1, len(sites))
		if len(c.profiler.production) > 0 {
			err = c.chooseLikeProduction(ctx, s)
		} else {
			err = c.chooseDensest(ctx, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sitesInNeed returns the original's sites that matter, most first. Those whose candidates
// all may lose come last, since a test can only show that they are worth a benchmark.
func (c *chooser) sitesInNeed(ctx context.Context) ([]site, error) {
	var files []string
	for _, t := range c.spare {
		files = append(files, t.files...)
	}
	slices.Sort(files)
	sites, err := c.editor.sites(ctx, c.editor.original, slices.Compact(files)...)
	if err != nil {
		return nil, err
	}
	sites = subset.Where(sites, func(s site) bool { return len(s.Candidates) > 0 && !c.profiler.isOverratedByTests(s) })
	weights := map[siteID]float64{}
	for _, s := range sites {
		weights[s.id] = c.weigh(s)
	}
	sites = subset.Where(sites, func(s site) bool { return weights[s.id] > 0 })
	slices.SortStableFunc(sites, func(a, b site) int { return cmp.Compare(weights[b.id], weights[a.id]) })
	mayAllLose := func(s site) bool { return !s.winsAtAnySize() }
	return append(subset.Where(sites, site.winsAtAnySize), subset.Where(sites, mayAllLose)...), nil
}

// weigh returns a site's share of production if it is hot there. With no such profile it
// adds up a guess of its share of each test, so a site matters if many tests lean on it.
func (c *chooser) weigh(s site) (weight float64) {
	if len(c.profiler.production) > 0 {
		if share := c.profiler.productionShares[s.id]; share >= hotShare {
			return share
		}
		return 0
	}
	for _, t := range slices.Concat(c.spare, c.profiler.tests) {
		weight += min(t.density(s)*float64(typicalSiteTime), 1)
	}
	return weight
}

func (c *chooser) chooseDensest(ctx context.Context, s site) error {
	shortlist, err := c.shortlist(ctx, s, byDensity(s))
	if err != nil {
		return err
	}
	if len(shortlist) > 0 && c.improves(shortlist[0], s) {
		c.admit(shortlist[0])
	}
	return nil
}

// chooseLikeProduction admits a whole shortlist, since only profiles can tell which of it
// is most like production. The workloads that the function has already count towards it.
func (c *chooser) chooseLikeProduction(ctx context.Context, s site) error {
	costs := c.profiler.productionByLine(s.id.function)
	isDenser := byDensity(s)
	order := func(a, b *test) int {
		return cmp.Or(cmp.Compare(costs.runBy(b), costs.runBy(a)), isDenser(a, b))
	}
	shortlist, err := c.shortlist(ctx, s, order)
	if err != nil {
		return err
	}
	rivals := append(runningSite(c.profiler.tests, s), shortlist...)
	slices.SortStableFunc(rivals, order)
	for _, t := range firstN(rivals, shortlistLength) {
		if slices.Contains(shortlist, t) && c.chosen < mostChosen {
			c.admit(t)
		}
	}
	return nil
}

// shortlist returns the first few spare tests that run a site and can be repeated. They
// are in order by their warm runs.
func (c *chooser) shortlist(ctx context.Context, s site, order func(a, b *test) int) (listed []*test, _ error) {
	running := runningSite(c.spare, s)
	slices.SortStableFunc(running, order)
	for _, t := range firstN(running, mostQualified) {
		ok, err := c.qualify(ctx, t)
		if err != nil {
			return nil, err
		}
		if ok {
			listed = append(listed, t)
		}
		if len(listed) == shortlistLength {
			break
		}
	}
	listed = runningSite(listed, s) // a site that only fills a cache is not in a warm run
	slices.SortStableFunc(listed, order)
	return listed, nil
}

func (c *chooser) qualify(ctx context.Context, t *test) (bool, error) {
	if c.qualified[t] {
		return true, nil
	}
	ok, err := c.project.qualify(ctx, t)
	if c.qualified[t] = ok; !ok {
		c.removeSpare(t)
	}
	return ok, err
}

func (c *chooser) admit(t *test) {
	c.removeSpare(t)
	c.project.admit(t)
	c.profiler.addTest(t, c.chosen)
	c.chosen++
}

func (c *chooser) removeSpare(t *test) {
	c.spare = subset.Where(c.spare, func(other *test) bool { return other != t })
}

// improves reports whether a test is clearly denser in a site than every workload is.
func (c *chooser) improves(t *test, s site) bool {
	isAsGood := func(workload *test) bool { return denserFactor*workload.density(s) >= t.density(s) }
	return !slices.ContainsFunc(c.profiler.tests, isAsGood)
}

func (c *chooser) betterSpares(s site) []*test {
	return subset.Where(runningSite(c.spare, s), func(t *test) bool { return c.improves(t, s) })
}

func runningSite(tests []*test, s site) []*test {
	return subset.Where(tests, func(t *test) bool { return t.count(s.File, s.Lines) > 0 })
}

// byDensity puts the densest test first.
func byDensity(s site) func(a, b *test) int {
	return func(a, b *test) int { return cmp.Compare(b.density(s), a.density(s)) }
}
