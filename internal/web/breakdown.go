package web

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"

	"github.com/whet/whet/internal/explain"
	"github.com/whet/whet/internal/prof"
	"github.com/whet/whet/internal/store"
)

// A breakdownRow gives figures for the profiles that have one value of a label.
// One is missing where no profile tells.
type breakdownRow struct {
	store.LabelValue
	Profiles int64 `json:"profiles"` // of the sample type that has the most
	// Requests is those a second, in an instance while it was profiled.
	Requests *float64 `json:"requests_per_second,omitempty"`
	// These are by sample type.
	PerRequest map[string]float64 `json:"per_request"`
	PerSecond  map[string]float64 `json:"per_second"`
	Level      map[string]float64 `json:"level"` // of a gauge, in an instance
	// Samples counts those of CPU, and so says how far its figures can be trusted.
	Samples   float64            `json:"cpu_samples,omitempty"`
	Collector *explain.Collector `json:"gc,omitempty"` // before filters, as in a summary
	// Replaced is the value that this one took over from. Before is its row, if
	// it has selected profiles.
	Replaced string        `json:"replaced,omitempty"`
	Before   *breakdownRow `json:"before,omitempty"`
}

// A breakdownTable makes the rows of one request, each once. It reads stacks, so it needs a turn.
type breakdownTable struct {
	store   *store.Store
	service store.Service
	sel     store.Selection
	key     string
	filters prof.Query
	made    map[string]*breakdownRow
}

// breakdown sets a label's values side by side, the latest first.
func (h *History) breakdown(ctx context.Context, params url.Values) (any, error) {
	sel, _, err := h.selections(ctx, params)
	if err != nil {
		return nil, err
	}
	limit, err := limitOf(params, usualBreakdown, maxBreakdown)
	if err != nil {
		return nil, err
	}
	t := &breakdownTable{store: h.store, sel: sel, key: cmp.Or(params.Get("key"), store.VersionLabel), filters: filtersOf(params), made: map[string]*breakdownRow{}}
	if t.service, err = h.store.Service(ctx, sel.Service); err != nil {
		return nil, err
	}
	if err := checkLabelKey(t.service, t.key); err != nil {
		return nil, err
	}
	endTurn, err := h.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer endTurn()
	rows, more, err := t.latestRows(ctx, limit)
	if err == nil {
		err = t.addPredecessors(ctx, rows)
	}
	return map[string]any{"key": t.key, "rows": rows, "more": more}, err
}

// latestRows also reports whether the limit left out a value that ran in the range.
func (t *breakdownTable) latestRows(ctx context.Context, limit int) (rows []breakdownRow, more bool, _ error) {
	rows = []breakdownRow{}
	for _, value := range t.service.Labels[t.key] {
		if t.sel.Profile == 0 && !overlaps(value.Extent, t.sel) {
			continue
		}
		if len(rows) == limit {
			return rows, true, nil
		}
		row, err := t.row(ctx, value)
		if err != nil {
			return nil, false, err
		}
		if row != nil {
			rows = append(rows, *row)
		}
	}
	return rows, false, nil
}

func (t *breakdownTable) addPredecessors(ctx context.Context, rows []breakdownRow) error {
	var values []string
	for _, row := range rows {
		values = append(values, row.Value)
	}
	replaced, err := t.store.Predecessors(ctx, store.Selection{Service: t.sel.Service, Labels: t.sel.Labels}, t.key, values...)
	known := t.service.Labels[t.key]
	for i := 0; i < len(rows) && err == nil; i++ {
		row := &rows[i]
		row.Replaced = replaced[row.Value]
		if at := slices.IndexFunc(known, func(v store.LabelValue) bool { return v.Value == row.Replaced }); at >= 0 {
			row.Before, err = t.row(ctx, known[at])
		}
	}
	return err
}

// row returns nil for a value that has no selected profiles.
func (t *breakdownTable) row(ctx context.Context, value store.LabelValue) (*breakdownRow, error) {
	if row, isMade := t.made[value.Value]; isMade {
		return row, nil
	}
	sel := withLabel(t.sel, t.key, value.Value)
	row := &breakdownRow{LabelValue: value, PerRequest: map[string]float64{}, PerSecond: map[string]float64{}, Level: map[string]float64{}}
	for _, sample := range t.service.Samples {
		var err error
		switch sel.Sample = sample.Name; sample.Name {
		case "cpu", "alloc_space", "alloc_objects", "mutex_delay":
			err = t.addCounter(ctx, row, sel, sample)
		case "inuse_space", "goroutine":
			err = t.addGauge(ctx, row, sel)
		case "samples":
			err = t.addCollector(ctx, row, sel)
		default:
			err = t.addPresence(ctx, row, sel)
		}
		if err != nil {
			return nil, err
		}
	}
	if row.Profiles == 0 {
		row = nil
	}
	t.made[value.Value] = row
	return row, nil
}

func withLabel(sel store.Selection, key, value string) store.Selection {
	sel.Labels = maps.Clone(sel.Labels)
	sel.Labels[key] = value
	return sel
}

// wholeOf returns the figure for all of a selection in some mode. It has no profiles if there is none.
func wholeOf(ctx context.Context, profiles *store.Store, sel store.Selection, mode store.Mode, filters prof.Query) (store.Point, error) {
	sel.Mode = mode
	points, err := profiles.History(ctx, sel, 0, filters, "")
	if len(points) == 0 {
		return store.Point{}, err
	}
	return points[0], err
}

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
	if mean.Profiles > 0 {
		row.Level[sel.Sample], row.Profiles = mean.Total, max(row.Profiles, mean.Profiles)
	}
	return err
}

func (t *breakdownTable) addCounter(ctx context.Context, row *breakdownRow, sel store.Selection, sample store.Sample) error {
	sum, err := wholeOf(ctx, t.store, sel, store.Sum, t.filters)
	if sum.Profiles == 0 {
		return err
	}
	row.Profiles = max(row.Profiles, sum.Profiles)
	// Where a mode takes the same profiles as the sum, they are not read again.
	in := func(mode store.Mode, takesAll bool, divisor float64) (store.Point, error) {
		if !takesAll || divisor == 0 || sel.Heaviest != 0 {
			return wholeOf(ctx, t.store, sel, mode, t.filters)
		}
		return store.Point{Cost: prof.Cost{Total: sum.Total / divisor}, Coverage: sum.Coverage}, nil
	}
	rate, rateErr := in(store.Rate, sample.Timed, sum.Seconds)
	each, eachErr := in(store.PerRequest, sample.Counted, float64(sum.Requests))
	if rate.Profiles > 0 {
		row.PerSecond[sample.Name] = rate.Total
	}
	if each.Profiles > 0 {
		row.PerRequest[sample.Name] = each.Total
	}
	if err := errors.Join(rateErr, eachErr); err != nil || row.Requests != nil {
		return err
	}
	row.Requests, err = t.requestRate(ctx, sel, each.Coverage)
	return err
}

// requestRate tells no requests from none counted, for which it returns nil.
func (t *breakdownTable) requestRate(ctx context.Context, sel store.Selection, counted store.Coverage) (*float64, error) {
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
		row.Samples = count(t.filters)
		row.Collector = explain.CollectorAmong(all, func(focus string) float64 { return count(prof.Query{Focus: focus}) })
	}
	return err
}
