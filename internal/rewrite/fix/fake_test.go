package fix

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/rules"
	"github.com/whet/whet/internal/verify/oldnew"
)

// A fakeProject is a program whose costs are given, and which is measured without noise.
// A benchmark takes overhead plus the time of each site in the functions that it calls.
// Each function has a file of its own, and the nth site lies on line n+1.
type fakeProject struct {
	code       []fakeSite
	benchmarks []fakeBenchmark
	production []string      // the functions that production calls, if there is such a profile
	limit      time.Duration // of the search; each build, run or test takes a second
	assume     []string
	safeOnly   bool

	rules    []*rules.Rule // one a site, with its name
	elapsed  time.Duration
	timeUp   func()
	profiled map[*profile]fakeBenchmark
	builds   []*version
	runs     map[string]int // by workload

	admitted, leftOut []string // tests
}

const overhead = 100 // nanoseconds, and allocations

type fakeBenchmark struct {
	name  string
	calls []string
	idle  float64 // nanoseconds beyond the overhead
	skips string  // a site that it passes by

	// These are for a test.
	spare, refused bool
	failsAt        int // the run in which it fails whatever the code, counted from 1
}

func (b fakeBenchmark) id() bench.Benchmark { return bench.Benchmark{Package: "p", Name: b.name} }

type fakeSite struct {
	name, function string
	ns, allocs     float64
	candidates     []fakeCandidate // none if it is not safe
	after          string          // a site that must be rewritten for this one to exist
}

// A fakeCandidate says what becomes of its site, and of the rest of the program.
type fakeCandidate struct {
	ns      float64
	nsIn    map[string]float64 // replaces ns in some benchmarks
	nsWith  map[string]float64 // replaces ns once some other site is rewritten
	luckyNs float64            // replaces ns, if set, in every comparison that may stop early

	allocs  float64
	mayLose string
	assumes string

	replaces  string // a site whose code is then gone
	bypasses  string // a site whose code is still there, but no longer runs
	crashes   string // a benchmark
	alsoEdits string // a function

	doesNotBuild, breaksTest, changesBehaviour bool
}

func (f *fakeProject) baseline() baseline {
	f.profiled, f.runs = map[*profile]fakeBenchmark{}, map[string]int{}
	for _, s := range f.code {
		f.rules = append(f.rules, &rules.Rule{Name: s.name})
	}
	base := baseline{original: &version{}}
	for _, b := range f.benchmarks {
		if b.spare {
			base.spareTests = append(base.spareTests, f.survey(base.original, b))
			continue
		}
		base.benchmarks = append(base.benchmarks, b.id())
		if isTest(b.id()) {
			base.tests = append(base.tests, f.survey(base.original, b))
		}
	}
	if f.production != nil {
		base.production = []*profile{f.newProfile(base.original, fakeBenchmark{calls: f.production})}
	}
	return base
}

// survey returns a test that runs each of its sites once.
func (f *fakeProject) survey(original *version, b fakeBenchmark) *test {
	count := func(_ string, lines []int) int {
		if slices.ContainsFunc(lines, func(line int) bool { return f.siteNs(original, b, f.code[line-1], false) > 0 }) {
			return 1
		}
		return 0
	}
	return &test{Benchmark: b.id(), time: time.Duration(f.totalNs(original, b, false)), files: b.calls, count: count}
}

func (f *fakeProject) qualify(ctx context.Context, t *test) (bool, error) {
	return !f.benchmark(t.Benchmark).refused, ctx.Err()
}

func (f *fakeProject) admit(t *test) { f.admitted = append(f.admitted, t.Name) }

func (f *fakeProject) leaveOut(failure *benchmarkFailure) {
	f.leftOut = append(f.leftOut, failure.benchmark.Name)
}

// made returns the candidates that a version has, by the name of their site.
func (f *fakeProject) made(v *version) map[string]fakeCandidate {
	made := map[string]fakeCandidate{}
	for _, e := range v.edits {
		i := slices.IndexFunc(f.code, func(s fakeSite) bool { return s.name == e.site.key })
		made[e.site.key] = f.code[i].candidates[e.candidate]
	}
	return made
}

func (f *fakeProject) anyMade(v *version, is func(fakeCandidate) bool) bool {
	for _, c := range f.made(v) {
		if is(c) {
			return true
		}
	}
	return false
}

func (f *fakeProject) exists(v *version, s fakeSite) bool {
	_, isEnabled := f.made(v)[s.after]
	isReplaced := f.anyMade(v, func(c fakeCandidate) bool { return c.replaces == s.name })
	if s.after != "" && !isEnabled {
		return false
	}
	return !isReplaced
}

func (f *fakeProject) siteNs(v *version, b fakeBenchmark, s fakeSite, lucky bool) float64 {
	isBypassed := f.anyMade(v, func(c fakeCandidate) bool { return c.bypasses == s.name })
	if isBypassed || b.skips == s.name || !f.exists(v, s) || !slices.Contains(b.calls, s.function) {
		return 0
	}
	c, isRewritten := f.made(v)[s.name]
	ns, isSpecial := c.nsIn[b.name]
	for other := range f.made(v) {
		if nsWith, ok := c.nsWith[other]; ok {
			ns, isSpecial = nsWith, true
		}
	}
	switch {
	case !isRewritten:
		return s.ns
	case isSpecial:
		return ns
	case lucky && c.luckyNs > 0:
		return c.luckyNs
	}
	return c.ns
}

func (f *fakeProject) totalNs(v *version, b fakeBenchmark, lucky bool) float64 {
	total := overhead + b.idle
	for _, s := range f.code {
		total += f.siteNs(v, b, s, lucky)
	}
	return total
}

func (f *fakeProject) siteAllocs(v *version, b fakeBenchmark, s fakeSite) float64 {
	if !f.exists(v, s) || !slices.Contains(b.calls, s.function) {
		return 0
	}
	if c, isRewritten := f.made(v)[s.name]; isRewritten {
		return c.allocs
	}
	return s.allocs
}

func (f *fakeProject) totalAllocs(v *version, b fakeBenchmark) float64 {
	total := float64(overhead)
	for _, s := range f.code {
		total += f.siteAllocs(v, b, s)
	}
	return total
}

func (f *fakeProject) benchmark(id bench.Benchmark) fakeBenchmark {
	return f.benchmarks[slices.IndexFunc(f.benchmarks, func(b fakeBenchmark) bool { return b.name == id.Name })]
}

// spend takes a second, and ends the search if that passes its limit.
func (f *fakeProject) spend(ctx context.Context) error {
	f.elapsed += time.Second
	if f.limit > 0 && f.elapsed > f.limit {
		f.timeUp()
	}
	return ctx.Err()
}

// run spends the time of a benchmark, and fails in the first version that crashes it.
func (f *fakeProject) run(ctx context.Context, b bench.Benchmark, versions ...*version) error {
	f.runs[b.Name]++
	if f.runs[b.Name] == f.benchmark(b).failsAt {
		return &benchmarkFailure{version: &version{}, benchmark: b, cause: errors.New("it is flaky")}
	}
	for _, v := range versions {
		if f.anyMade(v, func(c fakeCandidate) bool { return c.crashes == b.Name }) {
			return &benchmarkFailure{version: v, benchmark: b, summary: b.Name + " failed", cause: errors.New("exit status 2")}
		}
	}
	return f.spend(ctx)
}

func (f *fakeProject) now() time.Time { return time.Unix(0, 0).Add(f.elapsed) }

func (f *fakeProject) status(string, ...any) {}

func (f *fakeProject) sites(_ context.Context, v *version, files []string) (sites []explain.Site, _ error) {
	for i, s := range f.code {
		_, isRewritten := f.made(v)[s.name]
		if isRewritten || !f.exists(v, s) || !slices.Contains(files, s.function) {
			continue
		}
		found := rules.Site{
			Rule: f.rules[i], Key: s.name, File: s.function, Function: s.function,
			Line: i + 1, Lines: []int{i + 1}, Refusal: "it may overflow",
		}
		for n, c := range s.candidates {
			title := s.name + "/" + string(rune('1'+n))
			candidate := rules.Candidate{Title: title, MayLose: c.mayLose, Assumes: c.assumes}
			if c.alsoEdits != "" {
				candidate.AlsoEdits = []rules.Declaration{{File: c.alsoEdits, Name: c.alsoEdits}}
			}
			found.Candidates = append(found.Candidates, candidate)
		}
		sites = append(sites, explain.Site{Site: found})
	}
	return sites, nil
}

func (f *fakeProject) sitesIn(ctx context.Context, v *version, in function) ([]explain.Site, error) {
	return f.sites(ctx, v, []string{in.file})
}

func (f *fakeProject) rewrite(context.Context, *version, function, rules.Candidate) (snapshot, error) {
	return snapshot{}, nil
}

func (f *fakeProject) locate(_ *version, s site) (explain.Place, int, error) {
	return explain.Place{Path: s.File, Line: s.Line, Function: s.Function}, s.Line, nil
}

func (f *fakeProject) linesOf(_ *version, fn function) (lines []int) {
	for i, s := range f.code {
		if s.function == fn.name {
			lines = append(lines, i+1)
		}
	}
	return lines
}

func (f *fakeProject) build(ctx context.Context, v *version, _ []string) error {
	f.builds = append(f.builds, v)
	if f.anyMade(v, func(c fakeCandidate) bool { return c.doesNotBuild }) {
		return errors.New("p does not compile:\nundefined: x")
	}
	return f.spend(ctx)
}

func (f *fakeProject) newProfile(v *version, b fakeBenchmark) *profile {
	p := &profile{version: v, files: b.calls}
	f.profiled[p] = b
	return p
}

func (f *fakeProject) profile(ctx context.Context, v *version, b bench.Benchmark, _ bool) (*profile, error) {
	return f.newProfile(v, f.benchmark(b)), f.run(ctx, b, v)
}

func (f *fakeProject) cost(p *profile, _ string, lines []int) (cost explain.Cost, share float64) {
	for _, line := range lines {
		cost.Ns += f.siteNs(p.version, f.profiled[p], f.code[line-1], false)
		cost.Allocs += f.siteAllocs(p.version, f.profiled[p], f.code[line-1])
	}
	return cost, cost.Share(explain.Cost{Ns: f.totalNs(p.version, f.profiled[p], false), Allocs: f.totalAllocs(p.version, f.profiled[p])})
}

func (f *fakeProject) ownCost(p *profile, file string, lines []int) (explain.Cost, float64) {
	return f.cost(p, file, lines)
}

func (f *fakeProject) trace(ctx context.Context, files []string, _ map[bench.Benchmark]*profile) (*coverage, error) {
	covered := &coverage{instrumented: map[string]bool{}, ran: map[bench.Benchmark]map[string][]int{}}
	for _, file := range files {
		covered.instrumented[file] = true
	}
	for _, b := range f.benchmarks {
		covered.ran[b.id()] = map[string][]int{}
		for _, name := range b.calls {
			covered.ran[b.id()][name] = f.linesOf(nil, function{name, name})
		}
	}
	return covered, f.spend(ctx)
}

func (f *fakeProject) compare(ctx context.Context, before, after *version, id bench.Benchmark, enough stopRule) (bench.Outcome, error) {
	b, lucky := f.benchmark(id), enough != nil
	return bench.Outcome{
		Time:   fakeComparison(id, "ns/op", f.totalNs(before, b, lucky), f.totalNs(after, b, lucky)),
		Allocs: fakeComparison(id, "allocs/op", f.totalAllocs(before, b), f.totalAllocs(after, b)),
	}, f.run(ctx, id, before, after)
}

func fakeComparison(id bench.Benchmark, unit string, base, head float64) bench.Comparison {
	ratio := head / base
	low, high := ratio*0.995, ratio*1.005
	c := bench.Comparison{Benchmark: id, Unit: unit, Base: base, Head: head, Ratio: &ratio, Low: &low, High: &high, Verdict: bench.Same}
	if ratio < 1-bench.DefaultThreshold {
		c.Verdict = bench.Better
	} else if ratio > 1+bench.DefaultThreshold {
		c.Verdict = bench.Worse
	}
	return c
}

func (f *fakeProject) timeThreshold() float64 { return bench.DefaultThreshold }

func (f *fakeProject) test(ctx context.Context, _, v *version) (Tests, *brokenTest, error) {
	broken, err := f.retest(ctx, v, brokenTest{})
	return Tests{Packages: 1, Passed: 1}, broken, err
}

func (f *fakeProject) retest(ctx context.Context, v *version, _ brokenTest) (broken *brokenTest, _ error) {
	if f.anyMade(v, func(c fakeCandidate) bool { return c.breaksTest }) {
		broken = &brokenTest{id: gotest.ID{Package: "p", Name: "TestIt"}}
	}
	return broken, f.spend(ctx)
}

func (f *fakeProject) compareBehaviour(ctx context.Context, _, v *version) (oldnew.Report, error) {
	compared := oldnew.Function{Outcome: oldnew.Same}
	if f.anyMade(v, func(c fakeCandidate) bool { return c.changesBehaviour }) {
		compared = oldnew.Function{Outcome: oldnew.Differs, Difference: &oldnew.Difference{Input: "F(0)", Old: "1", New: "2"}}
	}
	return oldnew.Report{Functions: []oldnew.Function{compared}}, f.spend(ctx)
}
