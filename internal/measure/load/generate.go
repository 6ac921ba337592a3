package load

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// lateAfter is how overdue a request may leave before whet blames itself. It is more
	// than the millisecond that Go's timers may add.
	lateAfter = 2 * time.Millisecond
	// brokenPause keeps workers from spinning on a server that has gone.
	brokenPause = 10 * time.Millisecond
)

// A generator sends requests to a target on a schedule.
type generator struct {
	Options
	timeout    time.Duration
	callers    pool
	sent       atomic.Int64 // numbers the requests, so that bodies take turns
	sleepUntil func(context.Context, time.Time)
}

func newGenerator(t target, opts Options, timeout time.Duration) *generator {
	return &generator{Options: opts, timeout: timeout, callers: pool{target: t}, sleepUntil: sleepExactly}
}

// A stretch is load without a pause. It ends at the first limit that is not 0.
type stretch struct {
	requests int64
	length   time.Duration
}

// has reports whether it includes the request with this index and time.
func (s stretch) has(i int64, offset time.Duration) bool {
	withinCount := s.requests == 0 || i < s.requests
	withinLength := s.length == 0 || offset < s.length
	return withinCount && withinLength
}

// A sending is one stretch under way.
type sending struct {
	*generator
	stretch
	rec      *recorder
	start    time.Time
	giveUp   context.CancelCauseFunc
	inFlight sync.WaitGroup
}

// send returns once every request of the stretch has an outcome.
func (g *generator) send(ctx context.Context, rec *recorder, limits stretch) error {
	// Connections outlive a stretch, and watch the outer context.
	running, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	s := &sending{generator: g, stretch: limits, rec: rec, start: time.Now(), giveUp: giveUp}
	rec.resume(s.start)
	if g.Rate > 0 {
		s.pace(ctx, running)
	} else {
		var taken atomic.Int64
		for range g.Concurrency {
			s.inFlight.Go(func() { s.work(ctx, running, &taken) })
		}
	}
	s.inFlight.Wait()
	rec.pause(time.Now())
	return context.Cause(running)
}

// work sends each request when the last one ends.
func (s *sending) work(ctx, running context.Context, taken *atomic.Int64) {
	c := s.callers.get()
	defer s.callers.put(c)
	for running.Err() == nil {
		now := time.Now()
		if !s.has(taken.Add(1)-1, now.Sub(s.start)) {
			return
		}
		if s.call(ctx, c, now, now).broken() {
			time.Sleep(brokenPause)
		}
	}
}

func (s *sending) call(ctx context.Context, c caller, due, now time.Time) outcome {
	o := c.call(ctx, s.sent.Add(1)-1, now.Add(s.timeout))
	if o.err != nil && ctx.Err() != nil {
		o = outcome{failure: unfinished}
	}
	if s.rec.add(o, due, time.Now()) {
		s.giveUp(fmt.Errorf("the first %d requests all failed: %w; check the target's scheme, port and protocol",
			hopeless, o.err))
	}
	return o
}

// pace sends each request when it is due, whatever became of those before. The
// queue behind a stalled server is only an index, and so takes no memory.
func (s *sending) pace(ctx, running context.Context) {
	places := gate{taken: make(chan struct{}, s.Concurrency)}
	i := int64(0)
	for ; s.has(i, s.offset(i)); i++ {
		due := s.start.Add(s.offset(i))
		s.sleepUntil(running, due)
		admitted := places.enter(running, due, s.timeout)
		if running.Err() != nil {
			break
		}
		if !admitted {
			s.rec.add(outcome{failure: neverSent}, due, time.Now())
			continue
		}
		s.inFlight.Go(func() {
			defer places.leave()
			c := s.callers.get()
			defer s.callers.put(c)
			s.call(ctx, c, due, time.Now())
		})
	}
	s.abandon(i)
	s.rec.addStrain(places.strain)
	// The last request owns its interval too, or a short run would overstate the rate.
	s.sleepUntil(running, s.start.Add(s.end(i)))
}

func (s *sending) offset(i int64) time.Duration {
	return time.Duration(float64(i) * float64(time.Second) / s.Rate)
}

// end returns when a stretch of n requests is over.
func (s *sending) end(n int64) time.Duration {
	if s.length > 0 {
		return min(s.offset(n), s.length)
	}
	return s.offset(n)
}

// abandon records the requests from the ith on that are overdue at an interrupt.
func (s *sending) abandon(i int64) {
	for now := time.Now(); s.has(i, s.offset(i)) && s.offset(i) < now.Sub(s.start); i++ {
		s.rec.add(outcome{failure: unfinished}, s.start.Add(s.offset(i)), now)
	}
}

// A gate limits the requests in flight, and notes why any left late. Only one
// goroutine may enter it.
type gate struct {
	taken  chan struct{}
	waited time.Time // when the last wait for a place ended
	strain Strain
}

// enter reports whether a request got a place within patience of being due.
func (g *gate) enter(ctx context.Context, due time.Time, patience time.Duration) (admitted bool) {
	switch left := patience - time.Since(due); {
	case left <= 0:
	case len(g.taken) < cap(g.taken):
		g.taken <- struct{}{}
		admitted = true
	default:
		select {
		case g.taken <- struct{}{}:
			admitted = true
		case <-time.After(left):
		case <-ctx.Done():
		}
		g.waited = time.Now()
	}
	if !g.waited.Before(due) {
		g.strain.Queued++
	} else if time.Since(due) > lateAfter {
		g.strain.Late++
	}
	return admitted
}

func (g *gate) leave() { <-g.taken }

// A pool hands out the caller that was used last, so that a low rate keeps few
// connections, and warm ones.
type pool struct {
	target target
	mu     sync.Mutex
	idle   []caller
}

func (p *pool) get() caller {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return p.target.newCaller()
	}
	c := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return c
}

func (p *pool) put(c caller) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, c)
}

func (p *pool) close() {
	for _, c := range p.idle {
		c.hangUp()
	}
}
