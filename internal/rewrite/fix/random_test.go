package fix

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"
)

// seeds is how many projects a test searches.
const seeds = 300

// randomProject returns the same project for the same seed.
func randomProject(seed uint64) *fakeProject {
	r := rand.New(rand.NewPCG(seed, 1))
	oneIn := func(n int) bool { return r.IntN(n) == 0 }
	f := &fakeProject{}
	functions, sites := 2+r.IntN(8), 2+r.IntN(14)
	kind := []string{"Benchmark", "Test", ""}[r.IntN(3)]
	for i := range 1 + r.IntN(4) {
		b := fakeBenchmark{name: fmt.Sprint(kind, i), idle: []float64{0, 300, 1500}[r.IntN(3)]}
		if kind == "" {
			b.name = fmt.Sprint([]string{"Benchmark", "Test"}[r.IntN(2)], i)
		}
		for fn := range functions {
			if oneIn(2) {
				b.calls = append(b.calls, fmt.Sprint("F", fn))
			}
		}
		if isTest(b.id()) {
			b.spare = i > 0 && oneIn(3)
			if oneIn(3) {
				b.failsAt = 1 + r.IntN(12)
			}
		}
		f.benchmarks = append(f.benchmarks, b)
	}
	anySite := func() string { return fmt.Sprint("s", r.IntN(sites)) }
	for i := range sites {
		s := fakeSite{name: fmt.Sprint("s", i), function: fmt.Sprint("F", r.IntN(functions)), ns: []float64{5, 10, 20, 40, 200}[r.IntN(5)]}
		if oneIn(3) {
			s.allocs = float64(1 + r.IntN(8))
		}
		if i > 0 && oneIn(10) {
			first := f.code[r.IntN(i)]
			s.after, s.function = first.name, first.function
		}
		for range 1 + r.IntN(2) {
			c := fakeCandidate{ns: s.ns * []float64{0, 0, 0.5, 1, 1.3}[r.IntN(5)], allocs: s.allocs * float64(r.IntN(2))}
			if oneIn(5) {
				c.assumes = "nothing keeps " + s.name
			}
			switch r.IntN(24) {
			case 0:
				c.breaksTest = true
			case 1:
				c.changesBehaviour = true
			case 2:
				c.doesNotBuild = true
			case 3:
				c.crashes = f.benchmarks[r.IntN(len(f.benchmarks))].name
				if !slices.Contains(f.benchmark(fakeBenchmark{name: c.crashes}.id()).calls, s.function) {
					c.crashes = ""
				}
			case 4, 5, 6:
				if other := r.IntN(sites); other < i && f.code[other].function == s.function {
					c.replaces = f.code[other].name
				}
			case 7:
				c.mayLose = "on long inputs"
			case 8:
				c.luckyNs = 1
			}
			s.candidates = append(s.candidates, c)
		}
		f.code = append(f.code, s)
	}
	if oneIn(4) {
		f.limit = time.Duration(5+r.IntN(80)) * time.Second
	}
	if oneIn(4) {
		f.assume = []string{anySite()}
	}
	return f
}

// A boundedProject ends a search that would go on for ever.
type boundedProject struct {
	*fakeProject
	steps int
}

func (p *boundedProject) status(string, ...any) {
	if p.steps++; p.steps > 20000 {
		panic("the search does not end")
	}
}

// brokenInvariants searches a project, and returns what is wrong with the outcome.
func brokenInvariants(ctx context.Context, f *fakeProject) (broken []string) {
	defer func() {
		if r := recover(); r != nil {
			var frames []string
			for line := range strings.Lines(string(debug.Stack())) {
				if _, at, ok := strings.Cut(line, "rewrite/fix/"); ok && !strings.Contains(at, "_test.go") {
					frames = append(frames, strings.Fields(at)[0])
				}
			}
			broken = append(broken, fmt.Sprint("panic: ", r, " at ", firstN(frames, 3)))
		}
	}()
	base := f.baseline()
	req := Request{Rules: f.rules, Assume: f.assume}
	if f.limit > 0 {
		req.Deadline = f.now().Add(f.limit)
	}
	searchCtx, timeUp := context.WithCancel(ctx)
	defer timeUp()
	f.timeUp = timeUp
	s := newSearch(&boundedProject{fakeProject: f}, base, req)
	err := s.run(searchCtx)
	if err != nil && searchCtx.Err() == nil {
		return []string{fmt.Sprintf("the search fails (in the second tier: %v): %v", s.second != nil, err)}
	}
	result, err := s.result(ctx, err != nil)
	if err != nil {
		return []string{"no result: " + err.Error()}
	}
	check := func(holds bool, otherwise string) {
		if !holds && !slices.Contains(broken, otherwise) {
			broken = append(broken, otherwise)
		}
	}
	final := s.verified.version
	check(len(result.Kept) == len(final.edits), "the report does not list the patch's edits")
	for name, c := range f.made(final) {
		check(c.assumes == "" || slices.Contains(f.assume, name), "an assumption is in the patch unnamed")
		check(!c.breaksTest && !c.changesBehaviour && !c.doesNotBuild, "a broken edit is in the patch")
	}
	for _, c := range result.Comparisons {
		if c.Unit == "ns/op" {
			b := f.benchmark(c.Benchmark)
			near := func(lucky bool) bool { return math.Abs(c.Head-f.totalNs(final, b, lucky)) < 1e-6 }
			check(near(false) || near(true), "the whole patch's figure is of other code")
		}
	}
	for i, kept := range result.Kept {
		e := final.edits[i]
		site := f.code[slices.IndexFunc(f.code, func(s fakeSite) bool { return s.name == e.site.key })]
		c := site.candidates[e.candidate]
		enables := slices.ContainsFunc(f.code, func(other fakeSite) bool { return other.after == site.name })
		isReplaced := f.anyMade(final, func(other fakeCandidate) bool { return other.replaces == site.name })
		if c.replaces != "" || isReplaced || c.luckyNs > 0 || enables || site.after != "" {
			continue
		}
		isUseless := c.ns >= site.ns && c.allocs >= site.allocs
		check(kept.Bundled || !isUseless, "an edit that gains nothing has a gain of its own")
		check(kept.Saves == "" || c.allocs < site.allocs, "an edit that saves nothing is said to, by itself")
		if kept.Bundled {
			together := 0
			for _, other := range result.Kept {
				isFollowUp := f.code[other.Line-1].after != "" // which goes with what it needs, and so counts too
				if other.Reason == kept.Reason || isFollowUp {
					together++
				}
			}
			var others int
			_, err := fmt.Sscanf(kept.Reason, "in a bundle with %d", &others)
			check(err == nil && together > others, "a bundle's figure includes edits that were dropped")
		}
	}
	return broken
}

func TestRandomSearchesKeepTheirPromises(t *testing.T) {
	faults := map[string][]uint64{}
	for seed := range uint64(seeds) {
		for _, fault := range brokenInvariants(t.Context(), randomProject(seed)) {
			faults[fault] = append(faults[fault], seed)
		}
	}
	for fault, found := range faults {
		t.Errorf("%s: %d seeds, first %v", fault, len(found), firstN(found, 4))
	}
}

func TestRandomOffersAreTriedWhenNamed(t *testing.T) {
	var offers int
	var lost []uint64
	for seed := range uint64(seeds) {
		steady := func() *fakeProject {
			f := randomProject(seed)
			f.limit, f.assume = 0, nil
			for i := range f.benchmarks {
				f.benchmarks[i].failsAt = 0
			}
			return f
		}
		offered := searchFake(t, steady()).Assumed
		if offered == nil {
			continue
		}
		offers++
		again := steady()
		for _, r := range offered.Rewrites {
			again.assume = append(again.assume, fmt.Sprintf("%s:%d", r.Path, r.Line))
		}
		result := searchFake(t, again)
		tried := slices.Concat(result.Kept, result.Rejected) // a gain at the threshold may not repeat
		if slices.ContainsFunc(offered.Rewrites, func(r Rewrite) bool {
			return !slices.ContainsFunc(tried, func(k Rewrite) bool { return k.Line == r.Line && k.Assumes != "" })
		}) {
			lost = append(lost, seed)
		}
	}
	if len(lost) > 0 {
		t.Errorf("the report's flags leave out an offered rewrite in %d of %d, first %v", len(lost), offers, firstN(lost, 4))
	}
}
