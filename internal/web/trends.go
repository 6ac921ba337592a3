package web

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/whet/whet/internal/prof"
	"github.com/whet/whet/internal/store"
	"github.com/whet/whet/internal/unit"
)

// Limits on the size of a reply.
const (
	wantedPoints, maxPoints  = 240, 5000
	usualSingles, maxSingles = 100, 5000
	maxBreakdown             = 20
)

func (h *History) services(ctx context.Context, _ url.Values) (any, error) {
	names, err := h.store.Services(ctx)
	return map[string]any{"services": names}, err
}

func (h *History) service(ctx context.Context, params url.Values) (any, error) {
	sel, _, err := parseSelections(params, time.Now())
	if err != nil {
		return nil, err
	}
	return h.store.Service(ctx, sel.Service)
}

type timeline struct {
	From   time.Time     `json:"from"`
	To     time.Time     `json:"to"`
	Step   float64       `json:"step_seconds"`
	Points []store.Point `json:"points"`
}

// timeline reads stacks only for a function or a filter.
func (h *History) timeline(ctx context.Context, params url.Values) (any, error) {
	sel, _, err := parseSelections(params, time.Now())
	if err != nil {
		return nil, err
	}
	line := timeline{From: sel.From, To: sel.To}
	if line.From.IsZero() || line.To.IsZero() {
		service, err := h.store.Service(ctx, sel.Service)
		if err != nil {
			return nil, err
		}
		line.From, line.To = cmp.Or(line.From, service.First), cmp.Or(line.To, service.Last.Add(time.Second))
	}
	step, err := chooseStep(params.Get("step"), line.To.Sub(line.From))
	if err != nil {
		return nil, err
	}
	line.Step = step.Seconds()
	filters := prof.ParseQuery(params)
	filters.Sample, filters.By, filters.Normalize = "", "", ""
	if function := params.Get("function"); function == "" && len(filters.Values()) == 0 {
		line.Points, err = h.store.Timeline(ctx, sel, step)
	} else if err = h.takeTurn(ctx); err == nil {
		line.Points, err = h.store.History(ctx, sel, step, filters, function)
	}
	return line, err
}

func chooseStep(text string, length time.Duration) (time.Duration, error) {
	if text != "" {
		step, err := unit.ParseDuration(text)
		if err != nil || step < time.Second || length/step > maxPoints {
			return 0, badRequest("step=%q is not a time such as 5m or 1d, of a second or more, that gives at most %d points", text, maxPoints)
		}
		return step, nil
	}
	const day = 24 * time.Hour
	for _, step := range []time.Duration{time.Second, 5 * time.Second, 15 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour} {
		if length/step <= wantedPoints {
			return step, nil
		}
	}
	return (length/day/wantedPoints + 1) * day, nil
}

func (h *History) singles(ctx context.Context, params url.Values) (any, error) {
	sel, _, err := parseSelections(params, time.Now())
	if err != nil {
		return nil, err
	}
	limit, err := strconv.Atoi(cmp.Or(params.Get("limit"), strconv.Itoa(usualSingles)))
	if err != nil || limit < 0 || limit > maxSingles {
		return nil, badRequest("limit=%q is not a number up to %d", params.Get("limit"), maxSingles)
	}
	order := cmp.Or(params.Get("order"), "latest")
	if order != "latest" && order != "heaviest" {
		return nil, badRequest("order=%q is neither latest nor heaviest", order)
	}
	singles, count, err := h.store.Singles(ctx, sel, order == "heaviest", limit)
	return map[string]any{"profiles": singles, "count": count}, err
}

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
}

// breakdown sets a label's values side by side, the latest first.
func (h *History) breakdown(ctx context.Context, params url.Values) (any, error) {
	sel, _, err := parseSelections(params, time.Now())
	if err != nil {
		return nil, err
	}
	service, err := h.store.Service(ctx, sel.Service)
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
		if err := h.fillRow(ctx, &row, sel, service.Samples); err != nil {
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
		figures := map[store.Mode]map[string]float64{store.Rate: row.PerSecond, store.PerRequest: row.PerRequest}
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
