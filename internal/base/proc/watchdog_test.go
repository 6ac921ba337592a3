package proc

import (
	"testing"
	"time"
)

func TestAWaitForTheCPUDoesNotCountTowardsAHang(t *testing.T) {
	for name, c := range map[string]struct {
		running, waiting float64 // threads, on average
		want             time.Duration
	}{
		"asleep, or not on Linux":         {0, 0, 10 * time.Second},
		"with a CPU to itself":            {1, 0, 10 * time.Second},
		"with half a CPU":                 {0.5, 0.5, 19 * time.Second},
		"with more threads than CPUs":     {1, 7, 10 * time.Second},
		"waking only to wait for the CPU": {0, 2, 50 * time.Second},
	} {
		var elapsed time.Duration
		w := NewWatchdog(0, 10*time.Second)
		w.read = func() cpuTimes {
			age := float64(time.Hour + elapsed) // what came before is no excuse
			return cpuTimes{time.Duration(c.running * age), time.Duration(c.waiting * age)}
		}
		for !w.IsUp(elapsed) {
			elapsed += w.Interval()
		}
		if elapsed != c.want {
			t.Errorf("%s: up after %s, want %s", name, elapsed, c.want)
		}
	}
}
