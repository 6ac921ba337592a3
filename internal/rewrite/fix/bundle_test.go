package fix

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// flat returns a project whose benchmark takes 1000 ns, and runs n sites of about 1% that
// their edits make free.
func flat(n int) *fakeProject {
	f := oneBenchmark(n, 0)
	f.benchmarks[0].idle = 1000 - overhead
	for i := range f.code {
		f.code[i].ns = 10 - float64(i)/100
		f.benchmarks[0].idle -= f.code[i].ns
	}
	return f
}

func rulesOf(rewrites []Rewrite) (names []string) {
	for _, r := range rewrites {
		names = append(names, r.Rule)
	}
	slices.Sort(names)
	return names
}

func TestWhatABundleKeeps(t *testing.T) {
	useless := func(f *fakeProject, sites ...int) {
		for _, i := range sites {
			f.code[i].candidates[0].ns = f.code[i].ns
		}
	}
	allocating := func(f *fakeProject, sites ...int) {
		for _, i := range sites {
			f.code[i].allocs = 1.5
		}
	}
	for name, c := range map[string]struct {
		change func(*fakeProject)
		kept   []string
	}{
		"sites that are each too small gain together": {
			func(*fakeProject) {}, []string{"s0", "s1", "s2", "s3", "s4", "s5"},
		},
		"a part that adds nothing is left out": {
			func(f *fakeProject) { useless(f, 3, 4, 5) }, []string{"s0", "s1", "s2"},
		},
		"parts that are each too small to show are tried together": {
			func(f *fakeProject) {
				for i := range 3 {
					f.code[i].candidates[0].ns = f.code[i].ns - 1.67
				}
			}, []string{"s0", "s1", "s2", "s3", "s4", "s5"},
		},
		"a sum under the threshold is not kept": {
			func(f *fakeProject) { useless(f, 1, 2, 3, 4, 5) }, nil,
		},
		"a slow member costs only itself": {
			func(f *fakeProject) { f.code[1].candidates[0].ns = 100 }, []string{"s0", "s2", "s3", "s4", "s5"},
		},
		"a member that crashes costs only itself": {
			func(f *fakeProject) { f.code[1].candidates[0].crashes = "BenchmarkB" }, []string{"s0", "s2", "s3", "s4", "s5"},
		},
		"a member that does not build costs only itself": {
			func(f *fakeProject) { f.code[4].candidates[0].doesNotBuild = true }, []string{"s0", "s1", "s2", "s3", "s5"},
		},
		"a member that breaks a test costs only itself": {
			func(f *fakeProject) { f.code[4].candidates[0].breaksTest = true }, []string{"s0", "s1", "s2", "s3", "s5"},
		},
		"counts of allocations tell which members pay": {
			func(f *fakeProject) {
				useless(f, 0, 2, 4)
				allocating(f, 0, 1, 2, 3, 4, 5)
				for _, i := range []int{0, 2, 4} {
					f.code[i].candidates[0].allocs = f.code[i].allocs
				}
			}, []string{"s1", "s3", "s5"},
		},
		"saving allocations does not excuse a slow member": {
			func(f *fakeProject) {
				allocating(f, 0, 1, 2, 3, 4, 5)
				f.code[5].candidates[0].ns = 200
			}, []string{"s0", "s1", "s2", "s3", "s4"},
		},
		"saving allocations does not excuse a crash": {
			func(f *fakeProject) {
				allocating(f, 0, 1, 2, 3, 4, 5)
				f.code[5].candidates[0].crashes = "BenchmarkB"
			}, []string{"s0", "s1", "s2", "s3", "s4"},
		},
		"the others' gain does not hide a member's harm in another benchmark": {
			func(f *fakeProject) {
				other := f.benchmarks[0]
				other.name, other.idle = "BenchmarkOther", other.idle+1
				f.benchmarks = append(f.benchmarks, other)
				f.code[2].candidates[0].nsIn = map[string]float64{"BenchmarkOther": 60}
			}, []string{"s0", "s1", "s3", "s4", "s5"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := flat(6)
			c.change(f)
			if got := rulesOf(searchFake(t, f).Kept); !slices.Equal(got, c.kept) {
				t.Errorf("kept %v, want %v", got, c.kept)
			}
		})
	}
}

func TestABundledEditSaysWhoseGainItShows(t *testing.T) {
	f := flat(3)
	for i := range f.code {
		f.code[i].allocs = 2
	}
	const reason = ": in a bundle with 2 others, time -3.0%, 106 → 100 allocs/op in BenchmarkB"
	kept := searchFake(t, f).Kept
	wantRewrites(t, "kept", kept, "s0/1"+reason, "s1/1"+reason, "s2/1"+reason)
	if kept[0].Saves != "2 allocs/op" {
		t.Errorf("it saves %q", kept[0].Saves)
	}
}

func TestManyBenchmarksOfTheSameManySitesTakeFewComparisons(t *testing.T) {
	const n = 20
	f := oneBenchmark(n, 0)
	for i := 1; i < n; i++ {
		f.benchmarks = append(f.benchmarks, calling(fmt.Sprint("BenchmarkB", i), f.benchmarks[0].calls...))
	}
	if kept := len(searchFake(t, f).Kept); kept != n {
		t.Errorf("kept %d, want %d", kept, n)
	}
	// Two profiles and a comparison for each benchmark, and a few steps for the bundle.
	if most := (3*n + 15) * time.Second; f.elapsed > most {
		t.Errorf("it took %v, want at most %v", f.elapsed, most)
	}
}

func TestAPatchHoldsOnlySoManySmallEdits(t *testing.T) {
	f := independentSites(mostRounds*mostWitnesses + 5)
	for i := range f.benchmarks {
		f.benchmarks[i].idle = 1800 // so that its site has 5%
	}
	result := searchFake(t, f)
	if kept := len(result.Kept); kept != mostRounds*mostWitnesses || kept+len(result.Untried) != len(f.code) {
		t.Errorf("kept %d and left %d of %d", kept, len(result.Untried), len(f.code))
	}
	wantRewrites(t, "untried", result.Untried[:1], "s36/1: the search had tried as many as one patch should hold")
}

func TestGainsAreSoughtInAFewTestsUnlessThereIsATimeLimit(t *testing.T) {
	const n = 10
	for limit, want := range map[time.Duration]int{0: mostTestWitnesses, time.Hour: n} {
		f := independentSites(n)
		f.limit = limit
		for i := range f.benchmarks {
			f.benchmarks[i].name = fmt.Sprint("Test", i)
			f.benchmarks[i].calls = append(f.benchmarks[i].calls, "Common")
		}
		// It is the least hot in each test, but all of them lean on it.
		f.code = append(f.code, siteIn("Common", "common", 50, fakeCandidate{ns: 0}))
		result := searchFake(t, f)
		if len(result.Kept) != want+1 || len(result.Untried) != n-want || !slices.Contains(rulesOf(result.Kept), "common") {
			t.Errorf("with a limit of %v it kept %v, and left %v", limit, rulesOf(result.Kept), rulesOf(result.Untried))
		}
	}
}

func TestABundleIsNotCreditedWithAnothersGain(t *testing.T) {
	type to = fakeCandidate
	result := searchFake(t, &fakeProject{
		code: []fakeSite{siteIn("F", "a", 100, to{ns: 0}), siteIn("H", "b", 100, to{ns: 0}), siteIn("G", "slower", 30, to{ns: 42})},
		benchmarks: []fakeBenchmark{
			{name: "BenchmarkA", calls: []string{"F", "H"}, idle: 700}, {name: "BenchmarkB", calls: []string{"F", "H", "G"}, idle: 1000},
		},
	})
	wantRewrites(t, "kept", result.Kept, "a/1", "b/1")
}

func TestAContestIsNotCreditedWithAnEditOfItsFunctionFromElsewhere(t *testing.T) {
	type to = fakeCandidate
	result := searchFake(t, &fakeProject{
		code: []fakeSite{
			siteIn("F", "wide", 400, to{bypasses: "g", alsoEdits: "G"}), siteIn("G", "g", 300), siteIn("H", "slower", 200, to{ns: 220}),
		},
		benchmarks: []fakeBenchmark{calling("BenchmarkA", "F"), calling("BenchmarkB", "G", "H")},
	})
	wantRewrites(t, "kept", result.Kept, "wide/1")
}
