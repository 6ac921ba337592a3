package fix

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
)

const (
	// A site is hot from this share of a benchmark's time, bytes or allocations. With less,
	// even removing it would not pass [bench.DefaultThreshold], the least change that counts.
	hotShare = 0.02
	// From this share it is warm, and may join a bundle. With less, its gain would not be
	// worth a reviewer's time.
	warmShare = 0.003

	// A profile is flat if its files have this many sites that are not major. Up to
	// mostForFlat workloads get longer profiles then; more than that have as many samples between them.
	leastFlatSites = 4
	mostForFlat    = 2
)

// A profiler knows where each benchmark spends, and what code it runs at all. Its
// other methods are in coverage.go, production.go and likeness.go.
type profiler struct {
	baseline
	project project
	editor  *editor

	// first and latest hold each benchmark's profiles. Under a time limit, even the
	// first may have been taken after some edits.
	first, latest map[bench.Benchmark]*profile

	productionShares map[siteID]float64 // of every site of the original, in the profiled packages
	coverage         *coverage          // nil until traceOnce
	isFlat           bool               // some profile was
}

func newProfiler(p project, editor *editor, base baseline) *profiler {
	base.benchmarks, base.tests = slices.Clone(base.benchmarks), slices.Clone(base.tests)
	return &profiler{
		baseline: base, project: p, editor: editor,
		first:            map[bench.Benchmark]*profile{},
		latest:           map[bench.Benchmark]*profile{},
		productionShares: map[siteID]float64{},
	}
}

func (p *profiler) clone() *profiler {
	clone := *p
	clone.first, clone.latest = maps.Clone(p.first), maps.Clone(p.latest)
	return &clone
}

// addTest makes a test the nth of the workloads, which are profiled in order.
func (p *profiler) addTest(t *test, n int) {
	p.benchmarks = slices.Insert(p.benchmarks, min(n, len(p.benchmarks)), t.Benchmark)
	p.tests = append(p.tests, t)
}

// remove forgets a workload.
func (p *profiler) remove(b bench.Benchmark) {
	p.benchmarks = subset.Where(p.benchmarks, func(other bench.Benchmark) bool { return other != b })
	p.tests = subset.Where(p.tests, func(t *test) bool { return t.Benchmark != b })
	delete(p.first, b)
	delete(p.latest, b)
}

// isUpToDate reports whether a benchmark's latest profile shows what it runs in a version.
func (p *profiler) isUpToDate(v *version, b bench.Benchmark) bool {
	latest := p.latest[b]
	return latest != nil && slices.Equal(p.editsRunBy(b, latest.version), p.editsRunBy(b, v))
}

// stale returns the benchmarks that need a profile of a version, those that have none first.
// Tests are many, so one needs another only once enough has changed to make other sites hot.
func (p *profiler) stale(v *version) []bench.Benchmark {
	var unseen, changed []bench.Benchmark
	for _, b := range p.benchmarks {
		if p.latest[b] == nil {
			unseen = append(unseen, b)
		} else if !p.isUpToDate(v, b) && (!isTest(b) || p.shareRewritten(v, b) >= majorShare) {
			changed = append(changed, b)
		}
	}
	return append(unseen, changed...)
}

// shareRewritten returns that of a benchmark's latest profile whose sites a version has rewritten.
func (p *profiler) shareRewritten(v *version, b bench.Benchmark) (sum float64) {
	for _, e := range v.edits {
		sum += p.latest[b].shareOf(e.site)
	}
	return sum
}

// refresh profiles a benchmark in a version, unless its latest profile is up to date.
func (p *profiler) refresh(ctx context.Context, v *version, b bench.Benchmark) error {
	if p.isUpToDate(v, b) {
		return nil
	}
	p.project.status("profiling %s (%d of %d)", b, slices.Index(p.benchmarks, b)+1, len(p.benchmarks))
	taken, isFlat, err := p.take(ctx, v, b)
	if err == nil && isFlat && !p.isFlat && len(p.benchmarks) <= mostForFlat {
		p.isFlat = true
		taken, _, err = p.take(ctx, v, b)
	}
	if err != nil {
		return err
	}
	if p.first[b] == nil {
		p.first[b] = taken
	}
	p.latest[b] = taken
	return nil
}

// take profiles a benchmark, and weighs the sites by that. The profile is flat if it has many
// sites that a longer one could show to be warm.
func (p *profiler) take(ctx context.Context, v *version, b bench.Benchmark) (_ *profile, isFlat bool, _ error) {
	taken, err := p.project.profile(ctx, v, b, p.isFlat)
	if err != nil {
		return nil, false, err
	}
	sites, err := p.editor.sites(ctx, v, taken.files...)
	if err != nil {
		return nil, false, err
	}
	taken.shares, taken.memory = map[siteID]float64{}, map[siteID]explain.Cost{}
	minor := 0
	for _, site := range sites {
		share := p.siteShare(taken, site)
		if isOverrated := isTest(b) && p.isOverratedByTests(site); share >= warmShare && !isOverrated {
			taken.shares[site.id], taken.memory[site.id] = share, p.memoryOf(taken, site.File, site.Lines)
		}
		if share < majorShare && site.hasSafeCandidate() && slices.Contains(taken.files, site.File) {
			minor++
		}
	}
	return taken, minor >= leastFlatSites, nil
}

// siteShare returns that of a site's lines, in all of its files.
func (p *profiler) siteShare(in *profile, s site) float64 {
	cost := p.project.cost
	if s.Rule.IsShallow {
		cost = p.project.ownCost
	}
	_, share := cost(in, s.File, s.Lines)
	for file, lines := range s.Elsewhere {
		_, more := cost(in, file, lines)
		share += more
	}
	return min(share, 1)
}

// isOverratedByTests holds for the message of a failure. Tests fail on purpose, so only
// production can say that such a site matters.
func (p *profiler) isOverratedByTests(s site) bool { return s.WordsFailure && len(p.production) == 0 }

// wasHot reports whether a site was hot in a benchmark's first profile.
func (p *profiler) wasHot(id siteID, b bench.Benchmark) bool {
	return p.first[b].shareOf(id) >= hotShare
}

// functionCost returns the cost and the share of some functions in a profile, which may be nil.
// What one of them spends in another counts twice.
func (p *profiler) functionCost(in *profile, functions ...function) (cost explain.Cost, share float64) {
	if in == nil {
		return explain.Cost{}, 0
	}
	for _, f := range functions {
		each, eachShare := p.project.cost(in, f.file, p.project.linesOf(in.version, f))
		cost.Add(each, 1)
		share += eachShare
	}
	return cost, share
}

// ownMemory returns what the lines of some functions allocate themselves, or in libraries.
func (p *profiler) ownMemory(in *profile, functions []function) (memory explain.Cost) {
	for _, f := range functions {
		memory.Add(p.memoryOf(in, f.file, p.project.linesOf(in.version, f)), 1)
	}
	return memory
}

func (p *profiler) memoryOf(in *profile, file string, lines []int) explain.Cost {
	cost, _ := p.project.ownCost(in, file, lines)
	return explain.Cost{Bytes: cost.Bytes, Allocs: cost.Allocs}
}

// initial returns production's profiles, and then each benchmark's first.
func (p *profiler) initial() []*profile {
	profiles := slices.Clone(p.production)
	for _, b := range p.benchmarks {
		if p.first[b] != nil {
			profiles = append(profiles, p.first[b])
		}
	}
	return profiles
}

// showing returns a profile of each benchmark that has one of what it runs in a version.
func (p *profiler) showing(v *version) (profiles []*profile) {
	for _, b := range p.benchmarks {
		firstIsOfOriginal := p.first[b] != nil && p.first[b].version == p.original
		if v == p.original && firstIsOfOriginal {
			profiles = append(profiles, p.first[b])
		} else if p.isUpToDate(v, b) {
			profiles = append(profiles, p.latest[b])
		}
	}
	return profiles
}

// profiledFiles returns the files that any profile passes through, sorted.
func (p *profiler) profiledFiles() (files []string) {
	for _, taken := range p.initial() {
		files = append(files, taken.files...)
	}
	for _, taken := range p.latest {
		files = append(files, taken.files...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// A hotSite is a site that costs enough to be worth a rewrite, alone or in a bundle.
type hotSite struct {
	site
	benchmarks     []bench.Benchmark // in which to measure it, the best first
	benchmarkShare float64           // in the first of those
	// share ranks the site. It is of production if the user gave profiles, and
	// otherwise equals benchmarkShare.
	share float64
	left  []edit // its candidates that may be tried; [search.sitesToTry] fills this in
}

// sitesFrom returns those that a patch leaves with at least some share, hottest first. With a
// production profile the share is of that, whether or not they show in any benchmark.
func (p *profiler) sitesFrom(ctx context.Context, least float64, current *patch) (hot []hotSite, _ error) {
	sites, err := p.editor.sites(ctx, current.version, p.profiledFiles()...)
	if err != nil {
		return nil, err
	}
	for _, site := range sites {
		h := p.inBenchmarks(site)
		if len(p.production) > 0 {
			h.share = p.productionShare(site.id, current)
		}
		if h.share >= least {
			hot = append(hot, h)
		}
	}
	slices.SortStableFunc(hot, func(a, b hotSite) int { return cmp.Compare(b.share, a.share) })
	return hot, nil
}

// inBenchmarks weighs a site by the latest profiles. The workload in which it is hottest
// comes first, or with a production profile, the test that is most like that.
func (p *profiler) inBenchmarks(s site) hotSite {
	shareIn := func(b bench.Benchmark) float64 { return p.latest[b].shareOf(s.id) }
	benchmarks := subset.Where(p.benchmarks, func(b bench.Benchmark) bool { return shareIn(b) >= hotShare })
	if len(benchmarks) == 0 {
		benchmarks = subset.Where(p.benchmarks, func(b bench.Benchmark) bool { return shareIn(b) > 0 })
	}
	if benchmarks = bestWitnesses(benchmarks); len(benchmarks) == 0 {
		return hotSite{site: s}
	}
	slices.SortStableFunc(benchmarks, func(a, b bench.Benchmark) int { return cmp.Compare(shareIn(b), shareIn(a)) })
	if len(p.production) > 0 && areTests(benchmarks) {
		benchmarks = p.mostAlikeFirst(benchmarks, s.id.function)
	}
	share := shareIn(benchmarks[0])
	return hotSite{site: s, benchmarks: benchmarks, benchmarkShare: share, share: share}
}
