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
	Profiles int64 `json:"profiles"`
	// Requests is those a second, in an instance while its CPU was profiled.
	Requests float64 `json:"requests_per_second,omitempty"`
	// These are by sample type.
	PerRequest map[string]float64 `json:"per_request"`
	PerSecond  map[string]float64 `json:"per_second"`
	Level      map[string]float64 `json:"level"` // of a gauge, in an instance
	// Samples counts those of CPU, and so says how far its figures can be trusted.
	Samples   float64            `json:"cpu_samples,omitempty"`
	Collector *explain.Collector `json:"gc,omitempty"`
}

// breakdown sets a label's values side by side, the latest first.
func (h *History) breakdown(ctx context.Context, params url.Values) (any, error) {
	sel, _, err := h.selections(ctx, params)
	if err != nil {
		return nil, err
	}
	service, err := h.store.Service(ctx, sel.Service)
	if err == nil {
		err = h.takeTurn(ctx)
	}
	if err != nil {
		return nil, err
	}
	key, rows := cmp.Or(params.Get("key"), store.VersionLabel), []breakdownRow{}
	sel = store.Selection{Service: sel.Service, Labels: maps.Clone(sel.Labels), From: sel.From, To: sel.To}
	for _, value := range service.Labels[key] {
		if len(rows) == maxBreakdown || value.Last.Before(sel.From) || !sel.To.IsZero() && !value.First.Before(sel.To) {
			continue
		}
		sel.Labels[key] = value.Value
		row := breakdownRow{LabelValue: value, PerRequest: map[string]float64{}, PerSecond: map[string]float64{}, Level: map[string]float64{}}
		if err := errors.Join(h.fillRow(ctx, &row, sel, service.Samples), h.addCollector(ctx, &row, sel)); err != nil {
			return nil, err
		}
		if row.Profiles > 0 {
			rows = append(rows, row)
		}
	}
	return map[string]any{"key": key, "rows": rows}, nil
}

func (h *History) fillRow(ctx context.Context, row *breakdownRow, sel store.Selection, samples []store.Sample) (err error) {
	for _, sample := range samples {
		if !slices.Contains([]string{"cpu", "alloc_space", "alloc_objects", "inuse_space", "goroutine", "mutex_delay"}, sample.Name) {
			continue
		}
		// The sum is not given, but only it counts every profile.
		figures := map[store.Mode]map[string]float64{store.Rate: row.PerSecond, store.PerRequest: row.PerRequest, store.Sum: {}}
		if sample.Gauge {
			figures = map[store.Mode]map[string]float64{store.Mean: row.Level}
		}
		for mode, bySample := range figures {
			sel.Sample, sel.Mode = sample.Name, mode
			points, queryErr := h.store.Timeline(ctx, sel, 0)
			if err = errors.Join(err, queryErr); len(points) == 0 {
				continue
			}
			whole := points[0]
			bySample[sample.Name], row.Profiles = whole.Total, max(row.Profiles, whole.Profiles)
			if sample.Name == "cpu" && mode == store.PerRequest && whole.Seconds > 0 {
				row.Requests = float64(whole.Requests) / whole.Seconds
			}
		}
	}
	return err
}

// addCollector reads stacks, so it needs a turn.
func (h *History) addCollector(ctx context.Context, row *breakdownRow, sel store.Selection) error {
	sel.Sample = "samples"
	whole, err := h.store.Timeline(ctx, sel, 0)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if len(whole) == 0 {
		return err
	}
	row.Samples = whole[0].Total
	row.Collector = explain.CollectorAmong(row.Samples, func(focus string) float64 {
		points, queryErr := h.store.History(ctx, sel, 0, prof.Query{Focus: focus}, "")
		if err = errors.Join(err, queryErr); len(points) == 0 {
			return 0
		}
		return points[0].Total
	})
	return err
}
