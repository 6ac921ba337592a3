package load

import (
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/interrupt"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/prof"
)

const (
	hotFunctions = 10
	// With fewer CPU samples, on average, rounds give no figure, and a run gets a note.
	roundSamples = 5
	runSamples   = 100
	// idleSamples can come of reading the counters alone.
	idleSamples = 2
	idleShare   = 0.05 // of a cost, from which it gets a note
	// lastLook is how long the closing heap profile may take after an interrupt.
	lastLook = 2 * time.Second
)

// measure runs the rounds. If the server is lost after the first request, it
// returns what was measured until then.
func (p *profiler) measure(ctx context.Context, g *generator, rec *recorder) (*Cost, error) {
	var err error
	p.idle, _, err = p.window(ctx, time.Second, func(length time.Duration) (int64, error) {
		interrupt.Sleep(ctx, length)
		return 0, ctx.Err()
	})
	if err != nil {
		return nil, p.wrap(err)
	}
	p.unprofiled, p.overrun = 0, 0
	before, err := p.allocations(ctx)
	if err != nil {
		return nil, p.wrap(err)
	}
	for i := 0; i < g.Rounds && err == nil; i++ {
		err = p.round(ctx, g, rec, portion(g.Requests, i+1, g.Rounds))
	}
	requests, succeeded := rec.counts()
	if err != nil && ctx.Err() == nil {
		if requests == 0 || !rec.reached {
			return nil, err
		}
		p.lostErr = err
	}
	return p.cost(p.allocationsSince(ctx, before), succeeded), nil
}

// round takes one window, or if the run is of a number of requests, as many as
// bring their count to upTo.
func (p *profiler) round(ctx context.Context, g *generator, rec *recorder, upTo int64) error {
	var spent spending
	defer func() {
		p.total.add(spent)
		rec.endRound(new(spent.perRequest()))
	}()
	wanted := g.Duration / time.Duration(g.Rounds)
	if g.Requests > 0 {
		// A window opens with a request, so a low rate needs a long one.
		wanted = max(time.Second, time.Duration(share(float64(time.Second), g.Rate)))
	}
	for {
		sent, before := rec.counts()
		if g.Requests > 0 && sent >= upTo {
			return nil
		}
		more, cpu, err := p.window(ctx, wanted, func(length time.Duration) (int64, error) {
			err := g.send(ctx, rec, stretch{max(upTo-sent, 0), length})
			_, after := rec.counts()
			return after - before, err
		})
		spent.add(more)
		if cpu != nil {
			p.profiles = append(p.profiles, cpu)
		}
		if err != nil || g.Requests == 0 {
			return err
		}
	}
}

// allocationsSince returns nil if the server no longer answers.
func (p *profiler) allocationsSince(ctx context.Context, before *prof.Profile) *prof.Profile {
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastLook)
		defer cancel()
	}
	after, err := p.allocations(ctx)
	if err != nil || p.lostErr != nil {
		return nil
	}
	since, _ := prof.Merge(after, before.Scaled(-1)) // nil if it is another program by now
	return since
}

func (p *profiler) cost(heap *prof.Profile, succeeded int64) *Cost {
	c := &Cost{PerRequest: p.total.perRequest(), CPUSamples: int64(p.total.samples), HeapProfile: heap}
	c.Idle.Bytes = share(p.idle.bytes, p.idle.memoryTime.Seconds())
	c.Idle.Allocs = share(p.idle.objects, p.idle.memoryTime.Seconds())
	if p.idle.samples > idleSamples {
		c.Idle.CPU = share(p.idle.cpu, p.idle.cpuTime.Seconds())
	}
	if len(p.profiles) > 0 {
		c.CPUProfile, _ = prof.Merge(p.profiles...) // as above
	}
	c.HotCPU = hottest(c.CPUProfile, "cpu", p.total.cpuRequests)
	c.HotBytes = hottest(heap, "alloc_space", float64(succeeded))
	c.HotAllocs = hottest(heap, "alloc_objects", float64(succeeded))
	return c
}

func hottest(p *prof.Profile, sampleType string, requests float64) []prof.Row {
	if p == nil || requests == 0 {
		return []prof.Row{}
	}
	view, err := prof.NewView(p.Per("request", requests), nil, prof.Query{Sample: sampleType})
	if err != nil {
		return []prof.Row{}
	}
	rows := slices.DeleteFunc(view.Top().Functions, func(row prof.Row) bool { return row.Self <= 0 })
	return append([]prof.Row{}, rows[:min(len(rows), hotFunctions)]...)
}

// dropThinCPU takes CPU from all the rounds or none, as keeping those with more
// samples would keep those that read high.
func (r *Result) dropThinCPU() {
	if r.Cost == nil || r.Cost.CPUSamples >= roundSamples*int64(len(r.Rounds)) {
		return
	}
	for _, round := range r.Rounds {
		round.Cost.CPU = nil
	}
}

// notes returns the reasons to doubt the cost. p may be nil.
func (p *profiler) notes(r *Result) (notes noteList) {
	if p == nil || r.Cost == nil {
		return nil
	}
	notes.add(p.lostErr != nil, "the run ended early: %v", p.wrap(p.lostErr))
	notes.add(p.unprofiled > 0, "CPU is left out for %s, as another profiler may be running: %v",
		unit.Plural(p.unprofiled, "window"), p.cpuErr)
	notes.add(p.overrun > 0, "the cost leaves out %s that a reply came too late for",
		unit.Plural(p.overrun, "profile"))
	fellBehind := p.overrun > 0 || r.Generator.Queued > 0
	notes.add(r.Rate > 0 && fellBehind,
		"the load pauses between profiles, which let the server catch up; "+
			"for latency at this rate, run without --pprof")
	notes.add(len(p.profiles) > 0 && r.Cost.CPUSamples < runSamples,
		"CPU rests on only %s; send more load", unit.Plural(int(r.Cost.CPUSamples), "sample"))
	cpuSeconds, memorySeconds := p.total.cpuTime.Seconds(), p.total.memoryTime.Seconds()
	for _, idle := range []struct {
		name, rate string
		share      float64
	}{
		{"CPU", unit.Duration(r.Cost.Idle.CPU), share(r.Cost.Idle.CPU*cpuSeconds, p.total.cpu)},
		{"bytes", unit.Size(r.Cost.Idle.Bytes), share(r.Cost.Idle.Bytes*memorySeconds, p.total.bytes)},
		{"allocations", unit.Count(r.Cost.Idle.Allocs), share(r.Cost.Idle.Allocs*memorySeconds, p.total.objects)},
	} {
		notes.add(idle.share >= idleShare,
			"about %s of the %s charged to requests is spent with no load too (%s a second)",
			unit.Percent(min(idle.share, 1)), idle.name, idle.rate)
	}
	return notes
}
