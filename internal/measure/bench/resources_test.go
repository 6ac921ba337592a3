package bench

import (
	"testing"
	"time"

	"github.com/whet/whet/internal/base/unit"
)

func TestVerdictsOnCPUTimeAndPeakMemory(t *testing.T) {
	const machines = 40
	steady, jittery := program{ns: 100, peak: 2e7, peakSpread: 0.01}, program{ns: 100, bytes: 64, peak: 1e8, peakSpread: 0.1}
	for name, c := range map[string]struct {
		base      program
		change    func(*program)
		cpu, peak Verdict // the only one that may be given, besides Unsure
		found     float64 // the least share of each
	}{
		"nothing":           {steady, func(*program) {}, Same, Same, 0.8},
		"nothing, in noise": {jittery, func(*program) {}, Same, Same, 0},
		"more computing":    {steady, func(p *program) { p.ns *= 1.08 }, Worse, Same, 0.8},
		"a sleep":           {steady, rarely(0.2, 5*time.Millisecond, true), Same, Same, 0.1},
		"a larger heap":     {steady, func(p *program) { p.ns, p.peak = 75, 5e7 }, Better, Worse, 0.9},
	} {
		want, found := map[string]Verdict{unit.CPU: c.cpu, unit.Peak: c.peak}, map[string]float64{}
		var took time.Duration
		for seed := range uint64(machines) {
			base := c.base
			base.machine = newMachine(seed)
			head, s := base, testScheduler()
			c.change(&head)
			s.Resources = true
			for _, m := range outcome(t, &base, &head, s.fullComparison).Metrics {
				if m.Verdict == want[m.Unit] {
					found[m.Unit] += 1.0 / machines
				} else if m.Verdict != Unsure {
					t.Errorf("%s, seed %d: %s is %s", name, seed, m.Unit, m.Verdict)
				}
			}
			took += base.clock / machines
		}
		if min(found[unit.CPU], found[unit.Peak]) < c.found || took > testBudget+6*fullLongRun {
			t.Errorf("%s: found %v after %v", name, found, took)
		}
	}
}
