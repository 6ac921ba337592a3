package web

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
)

// Limits on the size of a reply.
const (
	wantedPoints, maxPoints      = 150, 5000
	usualSingles, maxSingles     = 100, 5000
	maxInstances                 = 500
	usualBreakdown, maxBreakdown = 20, 500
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

// filtersOf returns the part of a query that keeps or drops samples and frames.
func filtersOf(params url.Values) prof.Query {
	filters := prof.ParseQuery(params)
	filters.Sample, filters.By, filters.Normalize = "", "", ""
	return filters
}

// measuring calls f with what the parameters measure: in a turn if there is a
// function or a filter, as those need stacks.
func (h *History) measuring(ctx context.Context, params url.Values, f func(store.Measure) error) error {
	m := store.Measure{Query: filtersOf(params), Function: params.Get("function")}
	if m.NeedsStacks() {
		endTurn, err := h.takeTurn(ctx)
		if err != nil {
			return err
		}
		defer endTurn()
	}
	return f(m)
}

func limitOf(params url.Values, usual, most int) (int, error) {
	limit, err := strconv.Atoi(cmp.Or(params.Get("limit"), strconv.Itoa(usual)))
	if err != nil || limit < 0 || limit > most {
		return 0, badRequest("limit=%q is not a number up to %d", params.Get("limit"), most)
	}
	return limit, nil
}

func (h *History) timeline(ctx context.Context, params url.Values) (any, error) {
	sel, _, err := h.selections(ctx, params)
	if err != nil {
		return nil, err
	}
	service, err := h.store.ServiceWithoutLabels(ctx, sel.Service)
	if err != nil {
		return nil, err
	}
	line := timeline{From: cmp.Or(sel.From, service.First), To: cmp.Or(sel.To, service.Last.Add(time.Second))}
	step, err := chooseStep(params.Get("step"), line.To.Sub(line.From))
	if err != nil {
		return nil, err
	}
	// Instances are added up by the minute, so a shorter step would misdate the sum.
	addsUp := sampleOf(service, sel.Sample).Gauge && sel.Mode != store.Mean
	if addsUp && params.Get("step") == "" {
		step = max(step, time.Minute)
	}
	line.Step = step.Seconds()
	err = h.measuring(ctx, params, func(m store.Measure) (err error) {
		line.Points, err = h.store.History(ctx, sel, step, m.Query, m.Function)
		return err
	})
	return line, err
}

func chooseStep(text string, length time.Duration) (time.Duration, error) {
	if text == "all" {
		return 0, nil
	}
	if text != "" {
		step, err := unit.ParseDuration(text)
		if err != nil || step < time.Second || length/step > maxPoints {
			return 0, badRequest("step=%q is neither all nor a time such as 5m or 1d, "+
				"of a second or more, that gives at most %d points", text, maxPoints)
		}
		return step, nil
	}
	const day = 24 * time.Hour
	for _, step := range []time.Duration{
		time.Second, 5 * time.Second, 15 * time.Second,
		time.Minute, 5 * time.Minute, 15 * time.Minute,
		time.Hour, 3 * time.Hour, 6 * time.Hour,
	} {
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
	limit, err := limitOf(params, usualSingles, maxSingles)
	if err != nil {
		return nil, err
	}
	order := cmp.Or(params.Get("order"), "latest")
	if order != "latest" && order != "heaviest" {
		return nil, badRequest("order=%q is neither latest nor heaviest", order)
	}
	var singles []store.Single
	var count int
	err = h.measuring(ctx, params, func(m store.Measure) (err error) {
		listing := store.Listing{HeaviestFirst: order == "heaviest", Limit: limit, Measure: m}
		singles, count, err = h.store.Singles(ctx, sel, listing)
		return err
	})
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
