package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// searchFake runs a whole search, and returns what it decided.
func searchFake(t *testing.T, f *fakeProject) *Result {
	t.Helper()
	base := f.baseline()
	req := Request{Rules: f.rules, Assume: f.assume, SafeOnly: f.safeOnly}
	if f.limit > 0 {
		req.Deadline = f.now().Add(f.limit)
	}
	ctx, timeUp := context.WithCancel(t.Context())
	defer timeUp()
	f.timeUp = timeUp
	s := newSearch(f, base, req)
	err := s.run(ctx)
	if err != nil && ctx.Err() == nil {
		t.Fatalf("the search failed: %v", err)
	}
	result, err := s.result(t.Context(), err != nil)
	if err != nil {
		t.Fatal(err)
	}
	unmeasured, err := s.unmeasured(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, u := range unmeasured {
		result.Unmeasured = append(result.Unmeasured, Unmeasured{Rewrite: u.rewrite})
	}
	return result
}

// wantRewrites checks a list against the start of each entry's "title: reason". The title
// of a site's second candidate is "site/2".
func wantRewrites(t *testing.T, list string, got []Rewrite, want ...string) {
	t.Helper()
	var entries []string
	for _, r := range got {
		entries = append(entries, r.Title+": "+r.Reason)
	}
	if !slices.EqualFunc(entries, want, strings.HasPrefix) {
		t.Errorf("%s:\ngot  %q\nwant %q", list, entries, want)
	}
}

func siteIn(function, name string, ns float64, candidates ...fakeCandidate) fakeSite {
	return fakeSite{name: name, function: function, ns: ns, candidates: candidates}
}

func calling(name string, functions ...string) fakeBenchmark {
	return fakeBenchmark{name: name, calls: functions}
}

func TestWhatTheSearchKeeps(t *testing.T) {
	type to = fakeCandidate
	in := func(benchmark string, ns float64) map[string]float64 { return map[string]float64{benchmark: ns} }
	followUp := func(first string, s fakeSite) fakeSite {
		s.after = first
		return s
	}
	for name, c := range map[string]struct {
		code           []fakeSite
		benchmarks     []fakeBenchmark // by default one, A, that calls F, G and H
		kept, rejected []string
	}{
		"a gain is kept": {
			code: []fakeSite{siteIn("F", "a", 100, to{ns: 0})},
			kept: []string{"a/1: time -50"},
		},
		"a slowdown is rejected": {
			code:     []fakeSite{siteIn("F", "a", 100, to{ns: 200})},
			rejected: []string{"a/1: slower: time +50"},
		},
		"an edit that changes nothing is rejected": {
			code:     []fakeSite{siteIn("F", "a", 100, to{ns: 99})},
			rejected: []string{"a/1: no gain shown: same time in BenchmarkA"},
		},
		"a cold site is not tried": {
			code: []fakeSite{siteIn("F", "a", 1, to{ns: 0})},
		},
		"an unsafe site is reported": {
			code:     []fakeSite{siteIn("F", "a", 100)},
			rejected: []string{": not safe: it may overflow"},
		},
		"a site is tried once other gains have made it hot": {
			code: []fakeSite{siteIn("F", "small", 50, to{ns: 0}), siteIn("G", "large", 9000, to{ns: 0})},
			kept: []string{"large/1", "small/1"},
		},
		"a site that gained too little is tried again once it is much hotter": {
			code: []fakeSite{siteIn("F", "a", 300, to{ns: 280}), siteIn("G", "b", 290, to{ns: 0}), siteIn("H", "c", 280, to{ns: 0}),
				siteIn("H", "d", 270, to{ns: 0}), siteIn("H", "e", 260, to{ns: 0})},
			kept: []string{"b/1", "c/1", "d/1", "e/1", "a/1"},
		},
		"the best candidate of a site wins": {
			code:     []fakeSite{siteIn("F", "a", 100, to{ns: 50}, to{ns: 10}, to{ns: 10})},
			kept:     []string{"a/2"},
			rejected: []string{"a/1: another rewrite of this site gained as much or more", "a/3: another rewrite"},
		},
		"sites of the same code compete": {
			code: []fakeSite{
				siteIn("F", "a", 100, to{ns: 120, replaces: "b"}), siteIn("F", "b", 90, to{ns: 20, replaces: "a"}),
			},
			kept:     []string{"b/1"},
			rejected: []string{"a/1: another rewrite"},
		},
		"an edit that pays only with its follow-up is kept with it": {
			code: []fakeSite{siteIn("F", "a", 100, to{ns: 10}), followUp("a", siteIn("F", "b", 90, to{ns: 0}))},
			kept: []string{"a/1: together with b, which it enables", "b/1: time -45"},
		},
		"an edit that adds nothing to a later one is dropped": {
			code:     []fakeSite{siteIn("F", "a", 100, to{ns: 50}), siteIn("G", "b", 90, to{ns: 10, bypasses: "a"})},
			kept:     []string{"b/1"},
			rejected: []string{"a/1: with the rest of the patch, no gain shown"},
		},
		"the runner-up replaces an edit that a later one makes harmful": {
			code: []fakeSite{
				siteIn("F", "a", 1000, to{ns: 500, nsWith: map[string]float64{"b": 1100}}, to{ns: 600}),
				siteIn("G", "b", 990, to{ns: 0}),
			},
			kept:     []string{"b/1", "a/2"},
			rejected: []string{"a/1: with the rest of the patch, slower"},
		},
		"a lucky gain is dropped": {
			code:     []fakeSite{siteIn("F", "a", 100, to{ns: 100, luckyNs: 50})},
			rejected: []string{"a/1: its gain did not repeat"},
		},
		"a gain that slows another benchmark is dropped": {
			code:       []fakeSite{siteIn("F", "a", 100, to{ns: 0, nsIn: in("BenchmarkB", 200)})},
			benchmarks: []fakeBenchmark{calling("BenchmarkA", "F"), calling("BenchmarkB", "F")},
			rejected:   []string{"a/1: slower: time +50"},
		},
		"one edit's gain does not hide another's harm": {
			code:       []fakeSite{siteIn("F", "hurts", 100, to{ns: 0, nsIn: in("BenchmarkB", 200)}), siteIn("G", "helps", 900, to{ns: 0})},
			benchmarks: []fakeBenchmark{calling("BenchmarkA", "F"), calling("BenchmarkB", "F", "G")},
			kept:       []string{"helps/1"},
			rejected:   []string{"hurts/1: slower: time +50"},
		},
		"an edit that crashes another benchmark costs only itself": {
			code:       []fakeSite{siteIn("F", "a", 100, to{ns: 0, crashes: "BenchmarkB"}), siteIn("G", "b", 50, to{ns: 0})},
			benchmarks: []fakeBenchmark{calling("BenchmarkA", "F"), calling("BenchmarkB", "F", "G")},
			kept:       []string{"b/1"},
			rejected:   []string{"a/1: with it, BenchmarkB failed"},
		},
		"only the edit that breaks a test is dropped": {
			code: []fakeSite{
				siteIn("F", "a", 300, to{ns: 0}), siteIn("G", "b", 200, to{ns: 0, breaksTest: true}), siteIn("H", "c", 100, to{ns: 0}),
			},
			kept:     []string{"a/1", "c/1"},
			rejected: []string{"b/1: breaks TestIt in p"},
		},
		"only the edit that changes behaviour is dropped": {
			code: []fakeSite{
				siteIn("F", "a", 300, to{ns: 0, changesBehaviour: true}), siteIn("G", "b", 200, to{ns: 0}), siteIn("H", "c", 100, to{ns: 0}),
			},
			kept:     []string{"b/1", "c/1"},
			rejected: []string{"a/1: changes behaviour: for F(0) the old code gives 1, the new gives 2"},
		},
		"the runner-up replaces a wrong winner": {
			code:     []fakeSite{siteIn("F", "a", 100, to{ns: 0, breaksTest: true}, to{ns: 50})},
			kept:     []string{"a/2"},
			rejected: []string{"a/1: breaks TestIt"},
		},
		"a follow-up goes with the edit that it needs": {
			code:     []fakeSite{siteIn("F", "a", 100, to{ns: 10, breaksTest: true}), followUp("a", siteIn("F", "b", 90, to{ns: 0}))},
			rejected: []string{"a/1: breaks TestIt", "b/1: needs a at line 1, which was dropped"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.benchmarks == nil {
				c.benchmarks = []fakeBenchmark{calling("BenchmarkA", "F", "G", "H")}
			}
			result := searchFake(t, &fakeProject{code: c.code, benchmarks: c.benchmarks})
			wantRewrites(t, "kept", result.Kept, c.kept...)
			wantRewrites(t, "rejected", result.Rejected, c.rejected...)
		})
	}
}

// independentSites returns a project in which each of n benchmarks runs a site of its own.
func independentSites(n int) *fakeProject {
	f := &fakeProject{}
	for i := range n {
		function := fmt.Sprint("F", i)
		f.code = append(f.code, siteIn(function, fmt.Sprint("s", i), 100, fakeCandidate{ns: 0}))
		f.benchmarks = append(f.benchmarks, calling(fmt.Sprint("BenchmarkB", i), function))
	}
	return f
}

func TestIndependentSitesShareABuild(t *testing.T) {
	f := independentSites(4)
	wantRewrites(t, "kept", searchFake(t, f).Kept, "s0/1", "s1/1", "s2/1", "s3/1")
	if len(f.builds) != 1 {
		t.Errorf("got %d builds, want 1", len(f.builds))
	}
}

func TestSitesOfOneBenchmarkAreMeasuredApart(t *testing.T) {
	f := independentSites(2)
	f.code[1].candidates[0].ns = 100
	f.benchmarks = []fakeBenchmark{calling("BenchmarkB", "F0", "F1")}
	result := searchFake(t, f)
	wantRewrites(t, "kept", result.Kept, "s0/1")
	wantRewrites(t, "rejected", result.Rejected, "s1/1: no gain shown")
}

func TestAnEditThatDoesNotBuildSparesItsBatch(t *testing.T) {
	f := independentSites(4)
	f.code[2].candidates[0].doesNotBuild = true
	result := searchFake(t, f)
	wantRewrites(t, "kept", result.Kept, "s0/1", "s1/1", "s3/1")
	wantRewrites(t, "rejected", result.Rejected, "s2/1: does not compile: undefined: x")
}

func TestTheReportMeasuresOnlyTheBenchmarksThatRunThePatch(t *testing.T) {
	f := independentSites(2)
	f.code[1].candidates = nil
	var measured []string
	for _, c := range searchFake(t, f).Comparisons {
		if c.Unit == "ns/op" {
			measured = append(measured, c.Name)
		}
	}
	if !slices.Equal(measured, []string{"BenchmarkB0"}) {
		t.Errorf("measured %q, want only B0", measured)
	}
}

func TestProductionChoosesTheSites(t *testing.T) {
	f := independentSites(3)
	f.benchmarks, f.production = f.benchmarks[:2], []string{"F1", "F2"}
	result := searchFake(t, f)
	wantRewrites(t, "kept", result.Kept, "s1/1")
	if len(result.Unmeasured) != 1 {
		t.Fatalf("got %d unmeasured sites, want 1", len(result.Unmeasured))
	}
	wantRewrites(t, "unmeasured", []Rewrite{result.Unmeasured[0].Rewrite}, "s2/1: no benchmark reaches it")
}

// oneBenchmark returns a project in which one benchmark runs n sites, the first hottest.
func oneBenchmark(n int, limit time.Duration) *fakeProject {
	f := independentSites(n)
	all := calling("BenchmarkB")
	for i := range f.code {
		f.code[i].ns -= float64(i)
		all.calls = append(all.calls, f.code[i].function)
	}
	f.benchmarks, f.limit = []fakeBenchmark{all}, limit
	return f
}

func TestATimeLimitSecuresAFirstGain(t *testing.T) {
	// A profile, a trace, a build, a comparison and three checks take 7 seconds.
	result := searchFake(t, oneBenchmark(3, 9*time.Second))
	wantRewrites(t, "kept", result.Kept, "s0/1")
	wantRewrites(t, "untried", result.Untried,
		"s1/1: looked like a gain, but time ran out before it was verified", "s2/1: time ran out before it was measured")
	if !result.TimedOut || len(result.Notes) != 1 {
		t.Errorf("TimedOut is %v with notes %v, want true with one note", result.TimedOut, result.Notes)
	}
}

func TestNoTimeLimitLetsAWrongEditThroughOrLosesASite(t *testing.T) {
	const sites = 5
	var result *Result
	for limit := time.Second; limit < 2*time.Minute; limit += time.Second {
		f := oneBenchmark(sites, limit)
		f.code[1].candidates[0].breaksTest = true
		f.code[3].candidates[0].changesBehaviour = true
		result = searchFake(t, f)
		for _, kept := range result.Kept {
			if kept.Rule == "s1" || kept.Rule == "s3" {
				t.Errorf("with %v, the wrong edit %s is kept", limit, kept.Title)
			}
		}
		if listed := len(result.Kept) + len(result.Rejected) + len(result.Untried); listed != sites {
			t.Errorf("with %v, the result lists %d sites of %d", limit, listed, sites)
		}
	}
	wantRewrites(t, "kept with ample time", result.Kept, "s0/1", "s2/1", "s4/1")
}

func TestATimeLimitLeavesTimeToTryWhatProfilesFind(t *testing.T) {
	f := independentSites(100) // to profile them all would take longer than the limit
	f.limit = time.Minute
	result := searchFake(t, f)
	if len(result.Kept) == 0 || !strings.Contains(result.Notes[0].Message, "of 100 benchmarks were not profiled") {
		t.Errorf("kept %d rewrites with the note %q", len(result.Kept), result.Notes[0].Message)
	}
}

func TestAnUntriedSiteIsListedByTheCandidateThatIsLeft(t *testing.T) {
	f := oneBenchmark(1, 8*time.Second) // the first candidate is dropped in the last second
	f.code[0].candidates = []fakeCandidate{{ns: 0, breaksTest: true}, {ns: 50}}
	result := searchFake(t, f)
	wantRewrites(t, "rejected", result.Rejected, "s0/1: breaks TestIt")
	wantRewrites(t, "untried", result.Untried, "s0/2: time ran out before it was measured")
}

// A pause can bring verification before the profile that would have shown the failure.
// The first version to fail is then the patch less some other, innocent edit.
func TestNoTimeLimitMakesAnEditsCrashEndTheSearch(t *testing.T) {
	for limit := time.Second; limit < time.Minute; limit += time.Second {
		f := &fakeProject{
			code: []fakeSite{
				siteIn("F", "a", 900, fakeCandidate{ns: 0}),
				siteIn("G", "b", 200, fakeCandidate{ns: 0, crashes: "BenchmarkA"}),
			},
			benchmarks: []fakeBenchmark{calling("BenchmarkA", "F", "G"), calling("BenchmarkB", "G")},
			limit:      limit,
		}
		for _, kept := range searchFake(t, f).Kept {
			if kept.Rule == "b" {
				t.Errorf("with %v, the edit that crashes A is kept", limit)
			}
		}
	}
}
