package web

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"time"

	"github.com/whet/whet/internal/prof"
	"github.com/whet/whet/internal/store"
	"github.com/whet/whet/internal/unit"
)

// Limits on the size of a reply.
const (
	wantedPoints, maxPoints  = 150, 5000
	usualSingles, maxSingles = 100, 5000
	maxInstances             = 500
	maxBreakdown             = 20
)

func (h *History) services(ctx context.Context, params url.Values) (any, error) {
	if err := checkParams(params); err != nil {
		return nil, err
	}
	names, err := h.store.Services(ctx)
	return map[string]any{"services": names, "now": time.Now().UTC()}, err
}

func (h *History) service(ctx context.Context, params url.Values) (any, error) {
	sel, _, err := h.selections(ctx, params)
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
	sel, _, err := h.selections(ctx, params)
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
	if text == "all" {
		return 0, nil
	}
	if text != "" {
		step, err := unit.ParseDuration(text)
		if err != nil || step < time.Second || length/step > maxPoints {
			return 0, badRequest("step=%q is neither all nor a time such as 5m or 1d, of a second or more, that gives at most %d points", text, maxPoints)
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
	sel, _, err := h.selections(ctx, params)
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
	singles, count, err := h.store.Singles(ctx, sel, store.Listing{HeaviestFirst: order == "heaviest", Limit: limit})
	return map[string]any{"profiles": singles, "count": count}, err
}

// instances lists those that sent the chosen profiles, the latest first.
func (h *History) instances(ctx context.Context, params url.Values) (any, error) {
	sel, _, err := h.selections(ctx, params)
	if err != nil {
		return nil, err
	}
	names, err := h.store.Instances(ctx, sel, maxInstances)
	return map[string]any{"instances": names}, err
}
