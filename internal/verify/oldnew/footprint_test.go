package oldnew_test

import (
	"cmp"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/verify/oldnew"
)

func TestWhatAnEditLeavesBehindIsAFaultOnlyIfItHasNoFairBound(t *testing.T) {
	wantFootprints(t, "footprints.txtar", false)
}

func TestCostsThatNoBenchmarkShowsAreFoundAndFairTradesAreNot(t *testing.T) {
	wantFootprints(t, "costs.txtar", true)
}

func wantFootprints(t *testing.T, fixture string, costs bool) {
	t.Helper()
	t.Setenv("GOWORK", "off")
	f := readFixture(t, fixture)
	kinds, messages := map[string]string{}, map[string]string{}
	for _, footprint := range f.run(t, oldnew.Options{Budget: time.Second, Brief: true, Footprints: true, Costs: costs}).Footprints {
		name := footprint.Function.Name
		t.Logf("%s: %s: %s", name, footprint.Kind, footprint.Message)
		if _, isWanted := f.wants[name]; !isWanted {
			t.Errorf("%s has a footprint, and no want comment", name)
		}
		kinds[name] += string(footprint.Kind)
		messages[name] += footprint.Message + "\n"
	}
	for name, want := range f.wants {
		kind, message, _ := strings.Cut(want, ": ")
		got := cmp.Or(kinds[name], "nothing")
		if !regexp.MustCompile("^("+kind+")+$").MatchString(got) || !regexp.MustCompile(message).MatchString(messages[name]) {
			t.Errorf("%s: got %s: %s, want %s", name, got, messages[name], want)
		}
	}
}
