package bench

import (
	"math"
	"time"

	"github.com/whet/whet/internal/stats"
)

const (
	// blockRounds is how many rounds a take gets before the next has its turn.
	blockRounds = 6
	shortBlock  = 60 * time.Millisecond
	maxTakes    = 4 * layouts
)

// A track is one method's observations, and the take that it is on.
type track struct {
	method            Method
	series            series
	rounds, inBlock   int
	take              int
	spent, blockStart time.Duration // in all, and when the block began
	finding
}

func newTrack(method Method) *track { return &track{method: method, series: series{}} }

func (k *track) layout() int { return k.take % layouts }

func (k *track) add(observation float64, took time.Duration) {
	k.series[k.take] = append(k.series[k.take], observation)
	k.rounds++
	k.inBlock++
	k.spent += took
}

// turn goes on to another take once this one has had its block, and there is
// something for another to confirm. Blocks are short where a change is plain to
// see, and where rounds are slow, so that all the layouts fit the budget.
//
// A change needs that many takes. renew gives a layout new processes, or reports
// that they would cost too much.
func (k *track) turn(budget time.Duration, takes int, renew func(layout int) bool) {
	size := math.Abs(k.change.Mid)
	large := k.shown && size > 2*twoLayoutsReach
	longest := budget / (3 * layouts)
	if large {
		longest = min(longest, shortBlock)
	}
	full := k.inBlock >= blockRounds || k.inBlock >= 2 && k.spent-k.blockStart >= longest
	if !full || !k.suspect && !k.calm && len(k.series) == 1 {
		return
	}
	// A new process costs less than a link, and will do for a large change.
	inUse := 2
	if len(k.series[2]) > 0 || (k.suspect || k.disputed) && (!large || len(k.series) >= takes) {
		inUse = layouts
	}
	next := k.latestTake((k.layout() + 1) % inUse)
	wanted := len(k.series) < maxTakes && k.disputed || len(k.series) < takes && k.suspect
	switch {
	case !wanted || len(k.series[next]) == 0:
	case renew(next % layouts):
		next += layouts
	case inUse < layouts:
		next = inUse
	}
	k.take, k.inBlock, k.blockStart = next, 0, k.spent
}

func (k *track) latestTake(layout int) int {
	take := layout
	for len(k.series[take+layouts]) > 0 {
		take += layouts
	}
	return take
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
	for take, observations := range k.series {
		expected := fine.change.Mid
		if alike := fine.series.inLayout(take % layouts); len(alike) > 1 {
			expected = stats.Summarize(alike).Mean
		}
		for _, x := range observations {
			differences = append(differences, x-expected)
		}
	}
	s := stats.Summarize(differences)
	return math.Abs(s.Mean), 2 * s.StdErr
}
