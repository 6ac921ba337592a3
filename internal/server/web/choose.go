package web

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
)

// basePrefix marks the parameters in which a base differs.
const basePrefix = "base_"

// selections is [parseSelections] at this moment, for labels that the service has.
func (h *History) selections(
	ctx context.Context, params url.Values,
) (head store.Selection, base *store.Selection, err error) {
	if head, base, err = parseSelections(params, time.Now()); err != nil {
		return head, nil, err
	}
	for _, label := range slices.Concat(params["with"], params[basePrefix+"with"]) {
		key, _, isLabel := strings.Cut(label, "=")
		if !isLabel {
			continue
		}
		has, err := h.store.HasLabel(ctx, head.Service, key)
		if err == nil && !has {
			var service store.Service
			if service, err = h.store.Service(ctx, head.Service); err == nil {
				err = checkLabelKey(service, key)
			}
		}
		if err != nil {
			return head, nil, withStatus(err)
		}
	}
	return head, base, nil
}

func checkLabelKey(service store.Service, key string) error {
	if _, has := service.Labels[key]; has || key == store.VersionLabel {
		return nil
	}
	return badRequest("no deployment of this service has the label %q; there are: %s. "+
		"For a label on samples, use label=KEY=VALUE",
		key, some(slices.Sorted(maps.Keys(service.Labels))))
}

// parseSelections returns the profiles that the parameters choose, and those to
// compare with, or nil.
func parseSelections(params url.Values, now time.Time) (head store.Selection, base *store.Selection, err error) {
	if err := checkParams(params); err != nil {
		return head, nil, err
	}
	head = store.Selection{
		Service: params.Get("service"),
		Sample:  params.Get("sample"),
		Mode:    store.Mode(params.Get("mode")),
		Labels:  map[string]string{},
	}
	if head.Service == "" {
		return head, nil, badRequest("name a service, as in ?service=shop; /api/v1/services lists them")
	}
	head.LabelKeys = prof.ParseQuery(params).LabelKeys()
	if head.ByFunction, err = isByFunction(params); err != nil {
		return head, nil, err
	}
	if _, err := narrow(&head, params, "", now); err != nil {
		return head, nil, err
	}
	other := head
	other.Labels, other.Profile = maps.Clone(head.Labels), 0
	if differs, err := narrow(&other, params, basePrefix, now); err != nil || !differs {
		return head, nil, err
	}
	return head, &other, nil
}

// narrow sets the fields for which there are parameters with a prefix, and
// reports whether there are any.
func narrow(sel *store.Selection, params url.Values, prefix string, now time.Time) (given bool, _ error) {
	labelled := map[string]bool{}
	setLabel := func(key, value string) bool {
		isFirst := !labelled[key] || sel.Labels[key] == value
		sel.Labels[key], labelled[key] = value, true
		return isFirst
	}
	for _, field := range []struct {
		name, wanted string
		set          func(text string) bool
	}{
		{"version", "", func(text string) bool { return setLabel(store.VersionLabel, text) }},
		{"with", "a label such as zone=eu, with a key that has no other value in the query", func(text string) bool {
			key, value, ok := strings.Cut(text, "=")
			return ok && setLabel(key, value)
		}},
		{"instance", "", func(text string) bool { sel.Instance = text; return true }},
		{"from", timesWanted, func(text string) (ok bool) { sel.From, ok = parseTime(text, now); return ok }},
		{"to", timesWanted, func(text string) (ok bool) { sel.To, ok = parseTime(text, now); return ok }},
		{"heaviest", "a percentage above 0", func(text string) bool {
			var err error
			sel.Heaviest, err = strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
			return err == nil && sel.Heaviest != 0 // The store would take 0 for all.
		}},
		{"profile", "the id of one", func(text string) bool {
			var err error
			sel.Profile, err = strconv.ParseInt(text, 10, 64)
			return err == nil && sel.Profile > 0
		}},
	} {
		for _, text := range params[prefix+field.name] {
			if text != "" && !field.set(text) {
				return false, badRequest("%s%s=%q is not %s", prefix, field.name, text, field.wanted)
			}
			given = given || text != ""
		}
	}
	return given, nil
}

const timesWanted = "a time such as 2030-01-02T15:04:05Z, now, now-90m or now-7d"

func parseTime(text string, now time.Time) (time.Time, bool) {
	if text == "now" {
		return now, true
	}
	if ago, ok := strings.CutPrefix(text, "now-"); ok {
		length, err := unit.ParseDuration(ago)
		return now.Add(-length), err == nil
	}
	// The + of an offset arrives as a space where it was not escaped.
	t, err := time.Parse(time.RFC3339, strings.Replace(text, " ", "+", 1))
	return t, err == nil
}
