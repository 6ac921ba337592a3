package repeat

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// costlyRun is the length of a run at which a test is worth half as much, since it takes
// longer to qualify and to measure.
const costlyRun = 200 * time.Millisecond

// choosingTime bounds the search for further tests, in a suite of which few qualify.
const choosingTime = 5 * time.Second

// Broadest returns up to n tests that qualify, in their given order. If there are more, it
// takes each time the one that adds most to what those before it run, and stops once none
// adds anything, or after some seconds.
//
// A block is worth its statements, times the logarithm of how often it runs. So tests with
// larger inputs, and those that go through many layers, come before those of one small
// function: they are more like the program's real work.
func Broadest(tests []*Test, n int, qualify func(*Test) (bool, error)) ([]*Test, error) {
	var queue []candidate
	for _, t := range tests {
		if t.Refusal == nil {
			queue = append(queue, candidate{t, math.Inf(1)})
		}
	}
	areAllWanted := len(queue) <= n
	chosen, covered := map[*Test]bool{}, coverageSoFar{}
	for start := time.Now(); len(queue) > 0 && len(chosen) < n; {
		best := covered.takeBest(&queue)
		isEnough := len(chosen) > 0 && (best.gain == 0 || time.Since(start) > choosingTime)
		if isEnough && !areAllWanted {
			break
		}
		ok, err := qualify(best.Test)
		if err != nil {
			return nil, err
		}
		if ok {
			chosen[best.Test] = true
			covered.add(best.Test)
		}
	}
	return slices.DeleteFunc(slices.Clone(tests), func(t *Test) bool { return !chosen[t] }), nil
}

type candidate struct {
	*Test
	gain float64 // when it was last worked out; it can only have fallen since
}

// coverageSoFar holds the most that any chosen test runs each block.
type coverageSoFar map[Block]int

func (c coverageSoFar) add(t *Test) {
	for b, count := range t.Ran.Blocks {
		c[b] = max(c[b], count)
	}
}

func (c coverageSoFar) gain(t *Test) (sum float64) {
	for b, count := range t.Ran.Blocks {
		sum += float64(b.Statements) * max(math.Log1p(float64(count))-math.Log1p(float64(c[b])), 0)
	}
	return sum / (1 + float64(t.Time)/float64(costlyRun))
}

// takeBest removes the candidate of the largest gain from a queue that is sorted by gain. It
// works out again only the gains that could be that (lazy greedy selection).
func (c coverageSoFar) takeBest(queue *[]candidate) candidate {
	all, most := *queue, -1.0
	for i := 0; i < len(all) && all[i].gain > most; i++ {
		all[i].gain = c.gain(all[i].Test)
		most = max(most, all[i].gain)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.gain, a.gain) })
	*queue = all[1:]
	return all[0]
}
