package web

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"

	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
)

// A breakdownRow gives figures for the profiles that have one value of a label.
// One is missing where no profile tells, or where the filters leave nothing of it.
type breakdownRow struct {
	store.LabelValue
	Profiles int64 `json:"profiles"` // of the sample type that has the most
	// Requests is those a second, in an instance while it was profiled.
	Requests *float64 `json:"requests_per_second,omitempty"`
	// These are by sample type.
	PerRequest map[string]float64 `json:"per_request"`
	PerSecond  map[string]float64 `json:"per_second"`
	Level      map[string]float64 `json:"level"` // of a gauge, in an instance
	// Samples counts those behind the CPU of a request, or with no requests behind
	// all CPU, and so says how far that can be trusted.
	Samples   float64            `json:"cpu_samples,omitempty"`
	Collector *explain.Collector `json:"gc,omitempty"` // before filters, as in a summary
	// Replaced is the value that this one took over from. Before is its row, if
	// it has selected profiles.
	Replaced string        `json:"replaced,omitempty"`
	Before   *breakdownRow `json:"before,omitempty"`
	// Verdict and Changes set the row against Before, if there is one.
	Verdict *verdict    `json:"verdict,omitempty"`
	Changes *rowChanges `json:"changes,omitempty"`
	// Types names the sample types with a figure here that it has profiles of, and
	// Unmatched those of which the filters leave nothing for some figure.
	Types     []string `json:"types"`
	Unmatched []string `json:"unmatched,omitempty"`
	// Folded is as in a summary, but for the service at any time.
	Folded []string `json:"folded,omitempty"`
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
	t := &breakdownTable{
		store: h.store, sel: sel, key: cmp.Or(params.Get("key"), store.VersionLabel),
		filters: filtersOf(params), made: map[string]*breakdownRow{},
	}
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
	atAnyTime := store.Selection{Service: t.sel.Service, Labels: t.sel.Labels}
	replaced, err := t.store.Predecessors(ctx, atAnyTime, t.key, values...)
	known := t.service.Labels[t.key]
	for i := 0; i < len(rows) && err == nil; i++ {
		row := &rows[i]
		row.Replaced = replaced[row.Value]
		if at := slices.IndexFunc(known, func(v store.LabelValue) bool { return v.Value == row.Replaced }); at >= 0 {
			row.Before, err = t.row(ctx, known[at])
		}
		if row.Before != nil {
			row.Verdict, row.Changes = judge(row.Before, row), changesOf(row.Before, row)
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
	row := &breakdownRow{
		LabelValue: value, Types: []string{}, Folded: t.folded(),
		PerRequest: map[string]float64{}, PerSecond: map[string]float64{}, Level: map[string]float64{},
	}
	counters := []string{"cpu", "alloc_space", "alloc_objects", "mutex_delay"}
	for _, sample := range t.service.Samples {
		var err error
		sel.Sample = sample.Name
		switch {
		case !sample.Gauge && slices.Contains(counters, sample.Name):
			err = t.addCounter(ctx, row, sel, sample)
		case sample.Name == "inuse_space" || sample.Name == "goroutine":
			err = t.addGauge(ctx, row, sel)
		case sample.Name == "samples":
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

// folded returns the keys that the filters test, and of which values were lost.
func (t *breakdownTable) folded() []string {
	tested := t.filters.LabelKeys()
	testsAny := slices.Contains(tested, "")
	return slices.DeleteFunc(slices.Clone(t.service.Folded), func(key string) bool {
		return !testsAny && !slices.Contains(tested, key)
	})
}

func withLabel(sel store.Selection, key, value string) store.Selection {
	sel.Labels = maps.Clone(sel.Labels)
	sel.Labels[key] = value
	return sel
}

// wholeOf returns the figure for all of a selection in some mode. It has no profiles if there is none.
func wholeOf(
	ctx context.Context, profiles *store.Store, sel store.Selection, mode store.Mode, filters prof.Query,
) (store.Point, error) {
	sel.Mode = mode
	points, err := profiles.History(ctx, sel, 0, filters, "")
	if len(points) == 0 {
		return store.Point{}, err
	}
	return points[0], err
}
