package oldnew

import (
	"testing"
	"time"
)

// trendOf follows a made-up soak, which keeps held(turns) bytes and takes perTurn for each.
func trendOf(held func(turns int) int64, perTurn time.Duration, bounds ...int64) (t trend) {
	var c curve
	var at point
	for t == undecided {
		half := max(at.turns, firstTurns) / 2
		at.fell = false
		for range 2 {
			at.turns += half
			at.peak = max(at.peak, held(at.turns))
			at.fell = at.fell || held(at.turns) < at.peak/2
		}
		at.entries = at.turns
		c = append(c, at)
		t = c.trend(time.Duration(at.turns)*perTurn, bounds, patience{risingTurns, risingTime, maxClimbTime, maxHeld})
	}
	return t
}

func TestACurveIsFollowedUntilItsTrendIsClear(t *testing.T) {
	upTo := func(entries, size int) func(int) int64 {
		return func(turns int) int64 { return int64(min(turns, entries) * size) }
	}
	const endless, fast, slow = 1 << 30, time.Microsecond, time.Millisecond
	for name, test := range map[string]struct{ got, want trend }{
		"no bound":                 {trendOf(upTo(endless, 20), fast), unbounded},
		"no bound, in slow calls":  {trendOf(upTo(endless, 20), slow), unbounded},
		"a number that is none":    {trendOf(upTo(endless, 20), fast, 100_000), unbounded},
		"a small bound":            {trendOf(upTo(1000, 100), slow, 1000), bounded},
		"a large bound":            {trendOf(upTo(400_000, 100), fast, 400_000), bounded},
		"a bound in bytes":         {trendOf(upTo(32<<20/64, 64), fast, 32<<20), bounded},
		"too large a bound":        {trendOf(upTo(100_000, 1000), fast, 100_000), tooLarge},
		"a bound that is far off":  {trendOf(upTo(100_000, 100), slow, 100_000), cutShort},
		"cleared when full":        {trendOf(func(turns int) int64 { return int64(turns % 50_000 * 100) }, fast, 50_000), bounded},
		"a table, and a slow leak": {trendOf(func(turns int) int64 { return 100<<10 + int64(turns)*100 }, fast), unbounded},
		"a bound, and a slow leak": {trendOf(func(turns int) int64 { return upTo(10_000, 500)(turns) + int64(turns)*16 }, fast, 10_000), unbounded},
	} {
		if test.got != test.want {
			t.Errorf("%s: got trend %d, want %d", name, test.got, test.want)
		}
	}
}

func TestWorkHasMovedOnlyIfItLeftTheCallAndRanAfterIt(t *testing.T) {
	const us = float64(time.Microsecond)
	before := split{statements: amount{during: 100}, time: amount{during: 200 * us}, byText: map[string]amount{"sum += n": {during: 1}, "return": {during: 1}}}
	for name, test := range map[string]struct {
		after split
		want  bool
	}{
		"one statement":        {split{statements: amount{99, 1}, byText: map[string]amount{"sum += n": {late: 1}}}, true},
		"rewritten":            {split{statements: amount{5, 80}}, true},
		"in a library":         {split{statements: amount{100, 0}, time: amount{5 * us, 190 * us}}, true},
		"workers that end":     {split{statements: amount{120, 16}, time: amount{220 * us, 10 * us}, byText: map[string]amount{"return": {late: 8}}}, false},
		"saved, and not moved": {split{statements: amount{10, 1}, time: amount{20 * us, 2 * us}}, false},
	} {
		if _, got := hasMoved(before, test.after, true); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
