package fix

import (
	"strings"
	"testing"
	"time"
)

// withAssumption returns a project with a safe site, and a site "pool" that needs an assumption.
func withAssumption(c fakeCandidate) *fakeProject {
	c.assumes = "nothing keeps buf"
	return &fakeProject{
		code:       []fakeSite{siteIn("F", "safe", 200, fakeCandidate{ns: 0}), siteIn("G", "pool", 100, c)},
		benchmarks: []fakeBenchmark{calling("BenchmarkA", "F", "G")},
	}
}

func TestAnEditThatNeedsAnAssumptionIsMeasuredOnTopOfThePatch(t *testing.T) {
	result := searchFake(t, withAssumption(fakeCandidate{ns: 0}))
	wantRewrites(t, "kept", result.Kept, "safe/1: time -50")
	wantRewrites(t, "assumed", result.Assumed.Rewrites, "pool/1: time -50")
	if got := result.Assumed.Rewrites[0].Assumes; got != "nothing keeps buf" {
		t.Errorf("it assumes %q", got)
	}
	if got := *result.Comparisons[0].Ratio; got != 0.5 {
		t.Errorf("the patch's ratio is %v, want that of the safe edit alone", got)
	}
}

func TestTheSecondTierPassesTheSameChecks(t *testing.T) {
	for reason, c := range map[string]fakeCandidate{
		"breaks TestIt":       {breaksTest: true},
		"changes behaviour":   {changesBehaviour: true},
		"slower":              {ns: 200},
		"its gain did not":    {ns: 100, luckyNs: 50},
		"with it, BenchmarkA": {crashes: "BenchmarkA"},
	} {
		result := searchFake(t, withAssumption(c))
		wantRewrites(t, "kept", result.Kept, "safe/1")
		wantRewrites(t, "rejected", result.Rejected, "pool/1: "+reason)
		if result.Assumed != nil {
			t.Errorf("%s: it is offered", reason)
		}
	}
}

func TestANamedAssumptionJoinsThePatch(t *testing.T) {
	for _, name := range []string{"pool", "G:2", "./G:2", AssumeAll} {
		f := withAssumption(fakeCandidate{ns: 0})
		f.assume = []string{name}
		result := searchFake(t, f)
		wantRewrites(t, name, result.Kept, "safe/1", "pool/1")
		if result.Assumed != nil || len(result.Notes) > 0 || result.Kept[1].Assumes == "" {
			t.Errorf("%s: got %+v", name, result)
		}
	}
}

func TestANameThatFitsNoAssumptionGetsANote(t *testing.T) {
	f := withAssumption(fakeCandidate{ns: 0})
	f.assume = []string{"G:3"}
	result := searchFake(t, f)
	wantRewrites(t, "kept", result.Kept, "safe/1")
	if len(result.Notes) != 1 || !strings.HasPrefix(result.Notes[0].Message, "--assume G:3 names no") {
		t.Errorf("got notes %v", result.Notes)
	}
}

func TestSafeOnlyMeasuresNoAssumption(t *testing.T) {
	f := withAssumption(fakeCandidate{ns: 0})
	f.safeOnly = true
	if result := searchFake(t, f); result.Assumed != nil || len(f.builds) != 1 {
		t.Errorf("got %v after %d builds", result.Assumed, len(f.builds))
	}
}

func TestNoTimeLimitLetsAnAssumptionIntoThePatch(t *testing.T) {
	for limit := time.Second; limit < 30*time.Second; limit += time.Second {
		f := withAssumption(fakeCandidate{ns: 0})
		f.limit = limit
		for _, kept := range searchFake(t, f).Kept {
			if kept.Rule == "pool" {
				t.Errorf("with %v, it is kept", limit)
			}
		}
	}
}

func TestAnErrorInTheSecondTierCostsOnlyThat(t *testing.T) {
	f := withAssumption(fakeCandidate{ns: 0})
	f.benchmarks[0].failsAt = 5 // after two profiles, a contest and the fresh measurement
	result := searchFake(t, f)
	wantRewrites(t, "kept", result.Kept, "safe/1")
	if result.Assumed != nil || len(result.Notes) != 1 || !strings.HasSuffix(result.Notes[0].Message, "it is flaky") {
		t.Errorf("got %v with notes %v", result.Assumed, result.Notes)
	}
}

func TestAFailureOfThePatchThatTheSecondTierFindsDropsItsCause(t *testing.T) {
	f := withAssumption(fakeCandidate{ns: 0})
	f.code[0].candidates[0].crashes, f.code[1].ns = "TestLast", 2000
	f.benchmarks = []fakeBenchmark{calling("BenchmarkA", "F")}
	for _, name := range []string{"Test1", "Test2", "Test3"} { // which use up the spot checks
		f.benchmarks = append(f.benchmarks, fakeBenchmark{name: name, calls: []string{"F"}, idle: 9000})
	}
	f.benchmarks = append(f.benchmarks, fakeBenchmark{name: "TestLast", calls: []string{"F", "G"}, idle: 2000})
	result := searchFake(t, f)
	wantRewrites(t, "kept", result.Kept)
	wantRewrites(t, "rejected", result.Rejected, "safe/1: with it, TestLast failed")
}
