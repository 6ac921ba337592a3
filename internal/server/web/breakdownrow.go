package web

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
)

// addPresence gives a row to a value that has only types with no figure here.
func (t *breakdownTable) addPresence(ctx context.Context, row *breakdownRow, sel store.Selection) error {
	if row.Profiles > 0 {
		return nil
	}
	sum, err := wholeOf(ctx, t.store, sel, store.Sum, prof.Query{})
	row.Profiles = sum.Profiles
	return err
}

func (t *breakdownTable) addGauge(ctx context.Context, row *breakdownRow, sel store.Selection) error {
	mean, err := wholeOf(ctx, t.store, sel, store.Mean, t.filters)
	if mean.Profiles == 0 {
		return err
	}
	row.Types, row.Profiles = append(row.Types, sel.Sample), max(row.Profiles, mean.Profiles)
	return t.put(ctx, row, row.Level, sel, store.Mean, mean)
}

// put sets one of a row's figures, unless there is none. A zero that only the
// filters have made is none, as it would read as a cost that has gone.
func (t *breakdownTable) put(
	ctx context.Context, row *breakdownRow, figures map[string]float64,
	sel store.Selection, mode store.Mode, found store.Point,
) (err error) {
	if found.Profiles == 0 {
		return nil
	}
	var unfiltered store.Point
	if found.Total == 0 {
		unfiltered, err = wholeOf(ctx, t.store, sel, mode, prof.Query{})
	}
	if unfiltered.Total == 0 {
		figures[sel.Sample] = found.Total
	} else if !slices.Contains(row.Unmatched, sel.Sample) {
		row.Unmatched = append(row.Unmatched, sel.Sample)
	}
	return err
}

func (t *breakdownTable) addCounter(
	ctx context.Context, row *breakdownRow, sel store.Selection, sample store.Sample,
) error {
	sum, err := wholeOf(ctx, t.store, sel, store.Sum, t.filters)
	if sum.Profiles == 0 {
		return err
	}
	row.Types, row.Profiles = append(row.Types, sample.Name), max(row.Profiles, sum.Profiles)
	// Where a mode takes the same profiles as the sum, they are not read again.
	in := func(mode store.Mode, takesAll bool, divisor float64) (store.Point, error) {
		if !takesAll || divisor == 0 || sel.Heaviest != 0 {
			return wholeOf(ctx, t.store, sel, mode, t.filters)
		}
		return store.Point{Cost: prof.Cost{Total: sum.Total / divisor}, Coverage: sum.Coverage}, nil
	}
	rate, rateErr := in(store.Rate, sample.Timed, sum.Seconds)
	each, eachErr := in(store.PerRequest, sample.Counted, float64(sum.Requests))
	err = errors.Join(rateErr, eachErr,
		t.put(ctx, row, row.PerSecond, sel, store.Rate, rate),
		t.put(ctx, row, row.PerRequest, sel, store.PerRequest, each))
	if err == nil && sample.Name == "cpu" {
		row.Samples, err = t.cpuSamples(ctx, sel, sample.Unit, sum, each)
	}
	if err == nil && row.Requests == nil {
		row.Requests, err = t.requestRate(ctx, sel, each.Coverage)
	}
	return err
}

// usualPeriod is the CPU time that a sample stands for, in Go and most other profilers.
const usualPeriod = 10 * time.Millisecond

// cpuSamples returns the count behind the CPU for each request, or if there is
// none, behind the sum. Unless all those profiles give it, it goes by their time.
func (t *breakdownTable) cpuSamples(
	ctx context.Context, sel store.Selection, unit string, sum, each store.Point,
) (float64, error) {
	cpu, mode, divisor := sum, store.Sum, 1.0
	if each.Profiles > 0 {
		cpu, mode, divisor = each, store.PerRequest, float64(each.Requests)
	}
	sel.Sample = "samples"
	if counts := sampleOf(t.service, sel.Sample); counts.Name == sel.Sample && counts.Kind == prof.CPU {
		count, err := wholeOf(ctx, t.store, sel, mode, t.filters)
		if err != nil || count.Profiles == cpu.Profiles {
			return math.Round(count.Total * divisor), err
		}
	}
	if toNanos, isTime := prof.Convert(unit, "nanoseconds"); isTime {
		return math.Round(cpu.Total * divisor * toNanos / float64(usualPeriod)), nil
	}
	return 0, nil
}

// requestRate tells no requests from none counted, for which it returns nil.
func (t *breakdownTable) requestRate(
	ctx context.Context, sel store.Selection, counted store.Coverage,
) (*float64, error) {
	if counted.Seconds > 0 {
		return new(float64(counted.Requests) / counted.Seconds), nil
	}
	sel.Mode = store.PerRequest
	_, counting, err := t.store.Singles(ctx, sel, store.Listing{})
	if counting == 0 || counted.Requests > 0 {
		return nil, err
	}
	return new(0.0), err
}

func (t *breakdownTable) addCollector(ctx context.Context, row *breakdownRow, sel store.Selection) (err error) {
	count := func(filters prof.Query) float64 {
		sum, queryErr := wholeOf(ctx, t.store, sel, store.Sum, filters)
		err = errors.Join(err, queryErr)
		return sum.Total
	}
	if all := count(prof.Query{}); all > 0 {
		row.Collector = explain.CollectorAmong(all, func(focus string) float64 {
			return count(prof.Query{Focus: focus})
		})
	}
	return errors.Join(err, t.addPresence(ctx, row, sel))
}
