package probe

import (
	"runtime"
	"time"
)

// A Cost is the least that a program took, of several unobserved runs.
type Cost struct {
	Time  time.Duration
	Bytes int64 // allocated
	Hits  int64 // the calls of [Hit] that are part of that time
}

// A program is run at least minRuns times, as the first fills tables and pools, and at most maxRuns
// times or for repeatTime.
const (
	minRuns, maxRuns = 2, 6
	repeatTime       = 2 * time.Millisecond
)

// cost has no fuel limit, as the request's timeout ends a call that hangs.
func (r *run) cost(program Program) (least Cost) {
	r.quiet, meter.timing = true, true
	defer func() { meter.timing = false }()
	home.begin(r.req.Files, program)
	home.give()
	var spent time.Duration
	for i := 0; i < minRuns || i < maxRuns && spent < repeatTime; i++ {
		c := r.costOnce(program)
		spent += c.Time
		if i > 0 {
			c = Cost{min(c.Time, least.Time), min(c.Bytes, least.Bytes), min(c.Hits, least.Hits)}
		}
		least = c
	}
	return least
}

func (r *run) costOnce(program Program) (c Cost) {
	clear(meter.counts[:r.table.Sites])
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	used, start := processorTime(), time.Now()
	for _, root := range program {
		r.root(root)
	}
	c.Time = time.Since(start)
	if used = processorTime() - used; used > 0 { // some systems count it only in ticks
		c.Time = min(c.Time, used)
	}
	runtime.ReadMemStats(&after)
	c.Bytes = int64(after.TotalAlloc - before.TotalAlloc)
	for _, n := range meter.counts[:r.table.Sites] {
		c.Hits += int64(n)
	}
	r.forgetCalls()
	return c
}
