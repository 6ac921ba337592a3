package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

// A Point is the figure for the profiles that start in one step of time.
type Point struct {
	Start time.Time `json:"start"`
	prof.Cost
	Coverage
}

// Timeline returns the whole cost in each step that has profiles, in order.
// Steps count from the Unix epoch; whole hours and days are by far the fastest.
// A step of 0 gives one point for the whole range. Gauges that are added over
// instances have at most one a minute, as it takes that long to hear from all.
func (s *Store) Timeline(ctx context.Context, sel Selection, step time.Duration) ([]Point, error) {
	return s.History(ctx, sel, step, prof.Query{}, "")
}

// History is [Store.Timeline] for one function, given in full, under a query's
// filters; or with no function, for all that passes them.
func (s *Store) History(
	ctx context.Context, sel Selection, step time.Duration, q prof.Query, function string,
) ([]Point, error) {
	if step < 0 {
		return nil, fmt.Errorf("%w step: it is negative", ErrInvalid)
	}
	points := []Point{}
	err := s.query(ctx, sel, func(p *plan) error {
		if err := p.findStandIns(s.now().UnixNano()); err != nil {
			return err
		}
		line := &timeline{
			plan: p, step: cmp.Or(int64(step), nanos(endOfTime())), first: math.MaxInt64, buckets: map[int64]*bucket{},
		}
		if err := s.measure(p, line.widest(), Measure{q, function}, line.add); err != nil {
			return err
		}
		for _, start := range slices.Sorted(maps.Keys(line.buckets)) {
			b := line.buckets[start]
			start = max(start, line.stepOf(line.first))
			if step == 0 {
				start = b.start().UnixNano()
			}
			coverage := p.coverage(&b.tally)
			// A step with one profile is added up like the others, and so has their words.
			if len(line.buckets) > 1 && coverage.Profiles > 0 && b.addsInstances(p.Mode, p.sample.Gauge) {
				coverage.Basis = p.basisOfFleet(&b.tally)
			}
			if count, _ := b.divisor(p.Mode, p.sample.Gauge); count > 0 {
				cost := prof.Cost{Self: b.cost.Self / count, Total: b.cost.Total / count}
				points = append(points, Point{time.Unix(0, start).UTC(), cost, coverage})
			}
		}
		return nil
	})
	return points, err
}

type timeline struct {
	*plan
	step    int64
	first   int64             // the earliest start of a part
	buckets map[int64]*bucket // by start
}

type bucket struct {
	tally
	cost prof.Cost
}

// widest returns the width of the largest parts that never straddle two steps.
func (t *timeline) widest() int64 {
	width := day
	for width != 0 && t.step%width != 0 {
		width = narrower(width)
	}
	return width
}

func (t *timeline) stepOf(moment int64) int64 { return moment - moment%t.step }

func (t *timeline) add(p *part, cost prof.Cost) {
	start, weight := t.stepOf(p.start), p.weight(t.sample.Gauge)
	if p.addsInstances(t.Mode, t.sample.Gauge) {
		start = t.stepOf(p.start - p.start%minute)
	}
	t.first = min(t.first, p.start)
	if t.buckets[start] == nil {
		t.buckets[start] = &bucket{}
	}
	b := t.buckets[start]
	b.add(p)
	b.cost.Self, b.cost.Total = b.cost.Self+cost.Self*weight, b.cost.Total+cost.Total*weight
}
