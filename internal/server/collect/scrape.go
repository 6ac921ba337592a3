package collect

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/whet/whet/internal/base/interrupt"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
)

// scrapeGrace is how much longer than its recording a download may take.
const scrapeGrace = 30 * time.Second

var errNothingRead = errors.New("no profile could be read")

// scrapeInTurns profiles one of a deployment's targets in each turn that this server gets.
func (c *Collector) scrapeInTurns(ctx context.Context, targets []Target) {
	length := (c.opts.Duration + time.Second - 1).Truncate(time.Second) // net/http/pprof takes whole seconds.
	s := schedule{targets[0].deployment(), max(c.opts.Period, length), length}
	for isFirst := true; ctx.Err() == nil; isFirst = false {
		now := time.Now()
		request := s.request(now, isFirst)
		turn, err := c.takeTurn(ctx, request)
		if err != nil {
			if ctx.Err() == nil {
				c.log.warn("cannot take a turn to scrape", "error", err)
			}
			interrupt.Sleep(ctx, min(s.period, lookupTimeout))
			continue
		}
		if turn.Granted {
			// Going by the clock rotates among the targets, whichever server has the turn.
			c.scrapeOneOf(ctx, targets, int(s.number(now)%int64(len(targets))), request)
		}
		interrupt.Sleep(ctx, time.Until(turn.Next)+rand.N(s.lobby()))
	}
}

// scrapeOneOf passes over targets that give nothing, for as long as the turn lasts.
func (c *Collector) scrapeOneOf(ctx context.Context, targets []Target, first int, turn store.TurnRequest) {
	ends := time.Now().Add(turn.Duration)
	for i := 0; i < len(targets) && time.Now().Before(ends); i++ {
		s := scrape{Collector: c, target: targets[(first+i)%len(targets)], length: turn.Duration}
		err := s.run(ctx, turn.Eager)
		switch {
		case ctx.Err() != nil:
			return
		case err == nil:
			c.metrics.scrapes.Add(1)
		default:
			c.metrics.scrapeFailures.Add(1)
			c.log.warn("cannot scrape", "target", s.target.Instance, "error", err)
		}
		if !errors.Is(err, errNothingRead) {
			return
		}
	}
}

// A scrape is one turn at one target. Counters are read at both of its ends, so
// nothing is kept between turns, and no two servers count the same time.
type scrape struct {
	*Collector
	target Target
	length time.Duration
}

// A reading is a profile as it was fetched.
type reading struct {
	body
	at time.Time
}

// run stores what it can. With isFirst it starts with gauges, to show something at once.
func (s scrape) run(ctx context.Context, isFirst bool) error {
	before, err := s.fetch(ctx, "heap", 0)
	if err != nil {
		return fmt.Errorf("%w: %w", errNothingRead, err)
	}
	counters := map[prof.Kind]reading{prof.Heap: before}
	defer func() {
		for _, r := range counters {
			r.release()
		}
	}()
	if isFirst {
		if err := s.keep(ctx, claims{window: window{from: before.at}, gaugesOnly: true}, before, nil); err != nil {
			return err
		}
	}
	for _, kind := range []prof.Kind{prof.Mutex, prof.Block} {
		if r, err := s.fetch(ctx, string(kind), 0); err == nil { // Not every program serves these.
			counters[kind] = r
		}
	}

	ends := time.Now().Add(s.length)
	errs := []error{s.take(ctx, "goroutine", 0), s.take(ctx, "profile", s.length)}
	interrupt.Sleep(ctx, time.Until(ends)) // The CPU profiler may have been in use.
	for kind, before := range counters {
		errs = append(errs, s.takeSince(ctx, kind, before))
	}
	return errors.Join(errs...)
}

func (s scrape) take(ctx context.Context, endpoint string, length time.Duration) error {
	r, err := s.fetch(ctx, endpoint, length)
	if err != nil {
		return err
	}
	defer r.release()
	return s.keep(ctx, claims{window: window{from: r.at}}, r, nil)
}

func (s scrape) takeSince(ctx context.Context, kind prof.Kind, before reading) error {
	r, err := s.fetch(ctx, string(kind), 0)
	if err != nil {
		return err
	}
	defer r.release()
	said := claims{
		kind: kind, window: window{from: before.at, until: r.at}, scraped: true, unlessEmpty: kind != prof.Heap,
	}
	return s.keep(ctx, said, r, &before)
}

func (s scrape) keep(ctx context.Context, said claims, r reading, before *reading) error {
	said.Origin, said.inTurns = s.target.Origin, true
	size := r.size
	if before != nil {
		size += before.size
	}
	receipt, err := s.accept(ctx, size, func() (p parcel, err error) {
		p.claims = said
		if p.profile, err = r.bytes(); err == nil && before != nil {
			p.prev, err = before.bytes()
		}
		return p, err
	})
	if errors.Is(err, errSwitchedOff) {
		return nil
	}
	s.metrics.countUpload(receipt, err)
	return err
}

func (s scrape) fetch(ctx context.Context, endpoint string, length time.Duration) (r reading, err error) {
	ctx, cancel := context.WithTimeout(ctx, length+scrapeGrace)
	defer cancel()
	r.at = time.Now()
	address := s.target.address(endpoint, length)
	err = exchange(ctx, http.MethodGet, address, "", nil, func(resp *http.Response) (err error) {
		r.body, err = s.spool.receive(resp.Body, resp.ContentLength)
		return err
	})
	if err != nil {
		return r, fmt.Errorf("%s/%s: %w", prof.IndexPath, endpoint, err)
	}
	return r, nil
}
