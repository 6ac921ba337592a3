package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/whet/whet/internal/prof"
)

// Coverage says how much data lies behind a figure.
type Coverage struct {
	Profiles int64   `json:"profiles"`
	Seconds  float64 `json:"seconds"`  // that were profiled
	Requests int64   `json:"requests"` // in the profiles that say
}

func (t *tally) coverage() Coverage { return Coverage{t.profiles, t.seconds, t.work} }

// query resolves a selection, and runs f in the same snapshot.
func (s *Store) query(ctx context.Context, sel Selection, f func(*plan) error) error {
	return s.db.read(ctx, func(t tx) error {
		p, err := newPlan(t, sel)
		if err != nil {
			return err
		}
		return f(p)
	})
}

// Profile combines every selected profile into one, which has only the selected
// type. It is empty if none is selected, or if there is nothing to divide by.
func (s *Store) Profile(ctx context.Context, sel Selection) (combined *prof.Profile, _ Coverage, err error) {
	var all tally
	err = s.query(ctx, sel, func(p *plan) (err error) {
		// Profiles hold whole numbers, and a gauge's sums have fractions.
		if p.sample.Gauge {
			combined, err = s.combine(p, &all, gaugePrecision)
		}
		if !p.sample.Gauge || errors.Is(err, errOverflow) {
			all = tally{}
			combined, err = s.combine(p, &all, 1)
		}
		return err
	})
	return combined, all.coverage(), err
}

var errOverflow = fmt.Errorf("%w range: its sum is too large to hold; choose a shorter one", ErrInvalid)

// combine keeps sums as multiples of 1/precision.
func (s *Store) combine(p *plan, all *tally, precision float64) (*prof.Profile, error) {
	groups, err := p.inRange()
	if err != nil {
		return nil, err
	}
	var size float64
	var merger prof.Merger
	for _, group := range groups {
		catalog, err := s.dictionaries.catalog(p.tx, group[0].dictionary)
		if err != nil {
			return nil, err
		}
		sums, before := make([]float64, catalog.Len()), all.profiles
		for i := range group {
			err := p.scan(&group[i], day, true, func(part *part, column int, weight float64) error {
				if size += math.Abs(part.totals[column]) * weight * precision; size > 1<<62 {
					return errOverflow
				}
				all.add(part)
				return addColumn(sums, part.counts, column, weight)
			})
			if err != nil {
				return nil, err
			}
		}
		if all.profiles > before {
			if err := merger.Add(catalog.Profile(p.sampleType(), p.sample.Kind, rounded(sums, precision))); err != nil {
				return nil, err
			}
		}
	}
	count, per := all.divisor(p.Mode, p.sampleType())
	if all.profiles == 0 || count == 0 {
		return prof.NewDictionary().Catalog().Profile(p.sampleType(), p.sample.Kind, nil).Per(per, 1), nil
	}
	combined := merger.Profile().During(all.start(), time.Duration(min(all.seconds*1e9, 1<<62)))
	if p.sample.Gauge {
		return combined.Divided(count * precision), nil
	}
	return combined.Per(per, count), nil
}

func rounded(sums []float64, precision float64) []int64 {
	values := make([]int64, len(sums))
	for i, sum := range sums {
		values[i] = int64(math.Round(sum * precision))
	}
	return values
}
