package bench

import (
	"math"
	"time"

	"github.com/whet/whet/internal/stats"
)

// blockRounds is how many rounds a layout gets before the next has its turn.
const blockRounds = 6

// A track is one method's observations, and the layout that it is on.
type track struct {
	method            Method
	series            series
	rounds, inBlock   int
	layout            int
	spent, blockStart time.Duration // in all, and when the block began
	finding
}

func newTrack(method Method) *track { return &track{method: method, series: series{}} }

func (k *track) add(observation float64, took time.Duration) {
	k.series[k.layout] = append(k.series[k.layout], observation)
	k.rounds++
	k.inBlock++
	k.spent += took
}

// turn goes on to the next layout once this one has had its block, and there is
// something for another to confirm. Slow rounds get short blocks, so that all the
// layouts fit the budget.
func (k *track) turn(budget time.Duration) (turned bool) {
	full := k.inBlock >= blockRounds || k.inBlock >= 2 && k.spent-k.blockStart >= budget/(3*layouts)
	if !full || !k.suspect && !k.calm && len(k.series) == 1 {
		return false
	}
	inUse := max(len(k.series), 2)
	if k.suspect || k.disputed {
		inUse = layouts
	}
	k.layout, k.inBlock, k.blockStart = (k.layout+1)%inUse, 0, k.spent
	return true
}

func (k *track) hasResult() bool { return k.rounds >= minRounds && k.change.Bounded() }

// errorAfter is the standard error that the track would have after that long.
func (k *track) errorAfter(d time.Duration) float64 {
	return k.stdErr * math.Sqrt(float64(k.spent)/float64(d))
}

// gapTo returns how far the track lies from a finer one, layout by layout, and
// how much of that could be its own noise.
func (k *track) gapTo(fine *track) (gap, noise float64) {
	var differences []float64
	for layout, observations := range k.series {
		expected := fine.change.Mid
		if len(fine.series[layout]) >= minRounds {
			expected = stats.Summarize(fine.series[layout]).Mean
		}
		for _, x := range observations {
			differences = append(differences, x-expected)
		}
	}
	s := stats.Summarize(differences)
	return math.Abs(s.Mean), 2 * s.StdErr
}
