package fix

import "testing"

func TestOnlyFailuresThatLuckCannotExplainAreThePatchs(t *testing.T) {
	for _, c := range []struct {
		tally
		broken, atTheLimit bool
	}{
		{tally{6, 6, 0, 6}, true, true},
		{tally{3, 3, 0, 3}, false, true},
		{tally{12, 30, 0, 30}, true, true},
		{tally{30, 30, 12, 30}, true, false}, // flaky before, and now always failing
		{tally{1, 3, 0, 3}, false, false},
		{tally{3, 30, 0, 30}, false, false},
		{tally{14, 30, 8, 30}, false, false},
		{tally{8, 8, 8, 8}, false, false},
		{tally{0, 8, 0, 0}, false, false},
		{tally{3, 3, 0, 0}, false, false}, // a subtest that the original never ran
	} {
		if c.isBroken() != c.broken || c.looksBroken() != c.atTheLimit {
			t.Errorf("%+v: broken is %v, and at the limit %v", c.tally, c.isBroken(), c.looksBroken())
		}
	}
}
