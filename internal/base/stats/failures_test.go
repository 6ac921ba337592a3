package stats

import "testing"

func TestOnlyFailuresThatLuckCannotExplainAreTheChanges(t *testing.T) {
	for _, c := range []struct {
		Failures
		broken, atTheLimit bool
	}{
		{Failures{6, 6, 0, 6}, true, true},
		{Failures{3, 3, 0, 3}, false, true},
		{Failures{12, 30, 0, 30}, true, true},
		{Failures{30, 30, 12, 30}, true, false}, // flaky before, and now always failing
		{Failures{1, 3, 0, 3}, false, false},
		{Failures{3, 30, 0, 30}, false, false},
		{Failures{14, 30, 8, 30}, false, false},
		{Failures{8, 8, 8, 8}, false, false},
		{Failures{0, 8, 0, 0}, false, false},
		{Failures{3, 3, 0, 0}, false, false}, // a subtest that the original never ran
	} {
		if c.IsBroken() != c.broken || c.LooksBroken() != c.atTheLimit {
			t.Errorf("%+v: broken is %v, and at the limit %v", c.Failures, c.IsBroken(), c.LooksBroken())
		}
	}
}
