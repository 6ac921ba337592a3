package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/prof"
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
	return s.points(ctx, sel, step, func(p *plan, line *timeline) error {
		for i := range p.streams {
			err := p.scan(&p.streams[i], line.widest(), false, func(part *part, column int, weight float64) error {
				line.add(part, prof.Cost{Self: part.totals[column], Total: part.totals[column]}, weight)
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// History is [Store.Timeline] for one function, given in full, under a query's
// filters; or with no function, for all that passes them.
func (s *Store) History(ctx context.Context, sel Selection, step time.Duration, q prof.Query, function string) ([]Point, error) {
	return s.points(ctx, sel, step, func(p *plan, line *timeline) error {
		groups, err := p.inRange()
		for _, group := range groups {
			if err == nil {
				err = s.addHistory(p, line, group, q, function)
			}
		}
		return err
	})
}

func (s *Store) addHistory(p *plan, line *timeline, group []stream, q prof.Query, function string) error {
	catalog, err := s.dictionaries.catalog(p.tx, group[0].dictionary)
	if err != nil {
		return err
	}
	parts, err := catalog.Parts(q, function)
	if err != nil {
		return fmt.Errorf("%w filter: %w", ErrInvalid, err)
	}
	counts := tableReader{samples: catalog.Len()}
	for i := range group {
		err := p.scan(&group[i], line.widest(), true, func(part *part, column int, weight float64) error {
			if err := counts.open(part.counts, len(group[i].Types)); err != nil {
				return err
			}
			cost, err := counts.sumColumn(parts, column)
			line.add(part, cost, weight)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) points(ctx context.Context, sel Selection, step time.Duration, fill func(*plan, *timeline) error) ([]Point, error) {
	if step < 0 {
		return nil, fmt.Errorf("%w step: it is negative", ErrInvalid)
	}
	points := []Point{}
	err := s.query(ctx, sel, func(p *plan) error {
		line := &timeline{plan: p, step: cmp.Or(int64(step), nanos(endOfTime())), first: math.MaxInt64, buckets: map[int64]*bucket{}}
		if err := fill(p, line); err != nil {
			return err
		}
		for _, start := range slices.Sorted(maps.Keys(line.buckets)) {
			b := line.buckets[start]
			if start = max(start, line.stepOf(line.first)); step == 0 {
				start = b.start().UnixNano()
			}
			if count, _ := b.divisor(p.Mode, p.sampleType()); count > 0 {
				points = append(points, Point{time.Unix(0, start).UTC(), prof.Cost{Self: b.cost.Self / count, Total: b.cost.Total / count}, b.coverage()})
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

func (t *timeline) add(p *part, cost prof.Cost, weight float64) {
	start := t.stepOf(p.start)
	if p.addsInstances(t.Mode, t.sampleType()) {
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
