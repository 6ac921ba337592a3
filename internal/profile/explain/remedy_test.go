package explain

import (
	"testing"

	"github.com/whet/whet/internal/profile/advice"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/rewrite/rules"
)

func TestARewriteIsWordedByItsTitleUnlessThatOnlyCountsPlaces(t *testing.T) {
	for want, candidate := range map[string][]rules.Candidate{
		"give s a capacity of 3":                  {{Title: "give s a capacity of 3"}},
		"the summary":                             {{Title: "replace 2 binary.Write calls with typed code"}},
		"pool buf, assuming that w keeps nothing": {{Title: "pool buf", Assumes: "w keeps nothing"}},
	} {
		if got := remedyOf(&rules.Site{Rule: &rules.Rule{Summary: "the summary"}, Candidates: candidate}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyACauseThatIsWorthMendingLeads(t *testing.T) {
	causes := []cause{
		{working(advice.Growing, "slice grows "+onceAnOp), Cost{Ns: 40}},
		{working(advice.Concatenating, "concatenates"), Cost{Ns: 30}},
		{working(advice.Boxing, "boxes"), Cost{Ns: 10}},
	}
	if got := leadingCauses(causes, Cost{Ns: 100}); len(got) != 1 || got[0].work != advice.Concatenating {
		t.Errorf("got %v, want only the concatenation", got)
	}
}

func TestALockInsideALibraryGetsNoRemedy(t *testing.T) {
	lock := []prof.Frame{{Function: "internal/sync.(*Mutex).lockSlow"}, {Function: "sync.(*Mutex).Lock"}}
	if own := classify(lock); own.remedy == "" {
		t.Errorf("the user's own lock gets no remedy: %+v", own)
	}
	inside := whenWaiting(classify(append(lock, prof.Frame{Function: "log.Print"})), Cost{Wait: 1})
	if inside.remedy != "" || inside.cause != "contends for a lock inside log.Print" {
		t.Errorf("got %+v", inside)
	}
}

func TestARemedyStandsWithoutItsPatch(t *testing.T) {
	worded := func(name, title string) string {
		rule, err := rules.Named(name)
		if err != nil {
			t.Fatal(err)
		}
		return remedyOf(&rules.Site{Rule: rule, Candidates: []rules.Candidate{{Title: title}}})
	}
	for name, want := range withoutPatch {
		if got := worded(name, "look r up in newTable"); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	for _, name := range []string{"guard-call", "guard-search"} {
		if got := worded(name, "skip f for ASCII"); got != "skip f for ASCII, if that case is common" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestARuleThatWantsANewerGoIsNotCalledUnsafe(t *testing.T) {
	for refusal, want := range map[string]string{
		"it needs go 1.24 or later in go.mod": "rule would need go 1.24 or later in go.mod",
		"the loop changes s":                  "rule is not safe here: the loop changes s",
	} {
		if got := refusalOf(&rules.Site{Rule: &rules.Rule{Name: "rule"}, Refusal: refusal}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACauseNamesTheSmallCopyThatItsRemedyIsAbout(t *testing.T) {
	at := position{"a.go", 3}
	d := describer{reading: reading{copies: map[advice.Line]advice.Copy{at.asLine(): {Cause: "copies ctx"}}}}
	for name, want := range map[string]string{"pointer-parameter": "; copies ctx", "char-table": ""} {
		if got := d.smallCopyCutBy(&rules.Site{Rule: &rules.Rule{Name: name}}, at); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
