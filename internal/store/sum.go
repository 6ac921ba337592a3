package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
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

// Profile combines every selected profile into one, with the selected type as
// its default, and any that goes with it, as samples does with cpu. It is empty if none is selected, or if there is nothing to divide by.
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
	types := p.typesOf(groups)
	var merger prof.Merger
	var size float64
	for _, group := range groups {
		catalog, err := s.dictionaries.catalog(p.tx, group[0].dictionary)
		if err != nil {
			return nil, err
		}
		before := all.profiles
		sums, err := p.sumGroup(group, catalog.Len(), types, func(part *part, total float64) {
			all.add(part)
			size += math.Abs(total) * precision
		})
		if err == nil && size > 1<<62 {
			err = errOverflow
		}
		if err == nil && all.profiles > before {
			err = merger.Add(catalog.Profile(types, p.sample.Kind, rounded(sums, precision)))
		}
		if err != nil {
			return nil, err
		}
	}
	count, per := all.divisor(p.Mode, p.sampleType())
	if all.profiles == 0 || count == 0 {
		return prof.NewDictionary().Catalog().Profile(types, p.sample.Kind, nil).Per(per, 1), nil
	}
	combined := merger.Profile().During(all.start(), time.Duration(min(all.seconds*1e9, 1<<62)))
	if p.sample.Gauge {
		return combined.Divided(count * precision), nil
	}
	return combined.Per(per, count), nil
}

// typesOf returns the selected type last, after another that every stream has.
func (p *plan) typesOf(groups [][]stream) (types []prof.SampleType) {
	streams := slices.Concat(groups...)
	if len(streams) > 0 && p.sample.Kind != "" {
		for _, t := range streams[0].Types {
			lacks := func(s stream) bool { return !slices.Contains(s.Types, t) }
			if t != p.sampleType() && !slices.ContainsFunc(streams, lacks) {
				types = append(types, t)
			}
		}
	}
	return append(types[:min(len(types), 1)], p.sampleType())
}

// sumGroup returns a row of sums for each of a dictionary's samples, and tells
// seen of each part with its total.
func (p *plan) sumGroup(group []stream, samples int, types []prof.SampleType, seen func(*part, float64)) ([]float64, error) {
	sums, counts := make([]float64, (samples+1)*len(types)), tableReader{samples: samples}
	// Adding takes as long as reading, so another goroutine does it meanwhile.
	additions, added := make(chan func() error, 16), make(chan error)
	go func() {
		var err error
		for add := range additions {
			if err == nil {
				err = add()
			}
		}
		added <- err
	}()
	var err error
	for i := 0; i < len(group) && err == nil; i++ {
		s := &group[i]
		columns := make([]int, len(types))
		for j, t := range types {
			columns[j] = slices.Index(s.Types, t)
		}
		columns[len(types)-1] = s.column(p.sample.Name) // whose name there may differ
		err = p.scan(s, day, true, func(part *part, selected int, weight float64) error {
			seen(part, part.totals[selected]*weight)
			encoded := part.counts
			additions <- func() error { return counts.addTo(sums, encoded, len(s.Types), columns, weight) }
			return nil
		})
	}
	close(additions)
	return sums[:samples*len(types)], cmp.Or(<-added, err)
}

func rounded(sums []float64, precision float64) []int64 {
	values := make([]int64, len(sums))
	for i, sum := range sums {
		values[i] = int64(math.Round(sum * precision))
	}
	return values
}
