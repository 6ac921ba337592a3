package fix

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// spareTest returns one that calls some functions, and spends idle nanoseconds besides.
func spareTest(name string, idle float64, functions ...string) fakeBenchmark {
	return fakeBenchmark{name: name, calls: functions, idle: idle, spare: true}
}

func admitted(f *fakeProject) string { return strings.Join(f.admitted, " ") }

func TestASiteIsMeasuredInTheTestThatItHasMostOf(t *testing.T) {
	refused := spareTest("TestRefused", 0, "F")
	refused.refused = true
	f := &fakeProject{
		code: []fakeSite{siteIn("F", "a", 100, fakeCandidate{ns: 0})},
		benchmarks: []fakeBenchmark{
			{name: "TestBroad", calls: []string{"F"}, idle: 1e6}, spareTest("TestLong", 1000, "F"),
			refused, spareTest("TestShort", 200, "F"), spareTest("TestOther", 0),
		},
	}
	wantRewrites(t, "kept", searchFake(t, f).Kept, "a/1: faster in TestShort: time -25")
	if got := admitted(f); got != "TestShort" {
		t.Errorf("admitted %s", got)
	}
}

func TestATestIsNoEvidenceForWhatMayLose(t *testing.T) {
	project := func(workloads ...fakeBenchmark) *fakeProject {
		return &fakeProject{benchmarks: workloads, code: []fakeSite{
			siteIn("F", "guess", 100, fakeCandidate{ns: 0, mayLose: "on sparse input"}),
			siteIn("F", "either", 200, fakeCandidate{ns: 0, mayLose: "on long parts"}, fakeCandidate{ns: 100}),
		}}
	}
	onTest := searchFake(t, project(spareTest("TestF", 0, "F")))
	wantRewrites(t, "kept on a test", onTest.Kept, "either/2")
	if len(onTest.Undecided) != 1 {
		t.Fatalf("got %d undecided rewrites, want 1", len(onTest.Undecided))
	}
	wantRewrites(t, "undecided", []Rewrite{onTest.Undecided[0].Rewrite}, "guess/1: hot in TestF, but it may lose on sparse input")

	for _, name := range []string{"BenchmarkF", "./cmd/f"} {
		other := fakeBenchmark{name: name, calls: []string{"F"}, idle: 1000} // in which the sites are cooler
		result := searchFake(t, project(spareTest("TestF", 0, "F"), other))
		wantRewrites(t, "kept beside "+name, result.Kept, "either/1", "guess/1")
		if len(result.Undecided) > 0 {
			t.Errorf("beside %s, %s is undecided", name, result.Undecided[0].Title)
		}
	}
}

func TestTheTestsGoToTheSitesThatMatterMost(t *testing.T) {
	f := independentSites(mostChosen + 2)
	f.benchmarks = nil
	for i, s := range f.code {
		f.benchmarks = append(f.benchmarks, spareTest(fmt.Sprint("Test", i), 0, s.function))
	}
	last := f.code[len(f.code)-1]
	f.benchmarks = append(f.benchmarks, spareTest("TestAgain", 0, last.function))
	f.limit = time.Hour // with none, gains are sought in only a few of those chosen
	result := searchFake(t, f)
	if len(result.Kept) != mostChosen || !slices.ContainsFunc(result.Kept, func(r Rewrite) bool { return r.Rule == last.name }) {
		t.Errorf("kept %d rewrites, want %d with the one that two tests run", len(result.Kept), mostChosen)
	}
	if len(result.Notes) != 1 || !strings.HasPrefix(result.Notes[0].Message, "2 sites that tests run went untried") {
		t.Errorf("got the notes %v", result.Notes)
	}
}

func TestAFlakyTestIsLeftOutAndNoEditIsBlamed(t *testing.T) {
	// It fails in its profile, in a contest, after a gain, and while the patch is verified.
	for failsAt := 1; failsAt <= 5; failsAt++ {
		flaky := spareTest("TestFlaky", 0, "F")
		flaky.failsAt = failsAt
		f := &fakeProject{
			code:       []fakeSite{siteIn("F", "a", 200, fakeCandidate{ns: 0}), siteIn("F", "b", 100, fakeCandidate{ns: 0})},
			benchmarks: []fakeBenchmark{flaky, spareTest("TestSteady", 500, "F")},
		}
		result := searchFake(t, f)
		wantRewrites(t, fmt.Sprint("kept after a failure in run ", failsAt), result.Kept,
			"a/1: faster in TestSteady", "b/1: faster in TestSteady")
		wantRewrites(t, "rejected", result.Rejected)
		if !slices.Equal(f.leftOut, []string{"TestFlaky"}) {
			t.Errorf("left out %q", f.leftOut)
		}
	}
}

func TestProductionPicksTheTestThatIsMostLikeIt(t *testing.T) {
	// Production spends 25% of F on the site, and the rest on a line that no rule fits.
	code := []fakeSite{siteIn("F", "a", 100, fakeCandidate{ns: 0}), siteIn("F", "rest", 300)}
	unlike, alike := spareTest("TestUnlike", 0, "F"), spareTest("TestAlike", 500, "F")
	unlike.skips = "rest"
	for want, tests := range map[string][]fakeBenchmark{
		"TestAlike 1.00":  {unlike, alike},
		"TestUnlike 0.25": {unlike},
	} {
		result := searchFake(t, &fakeProject{code: code, benchmarks: tests, production: []string{"F"}})
		name, _, _ := strings.Cut(want, " ")
		wantRewrites(t, "kept", result.Kept, "a/1: faster in "+name)
		var got []string
		for _, l := range result.Likenesses {
			got = append(got, fmt.Sprintf("%s %.2f", l.Test, l.Share))
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("got the likenesses %q, want %q", got, want)
		}
	}
}
