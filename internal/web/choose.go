package web

import (
	"maps"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/store"
	"github.com/whet/whet/internal/unit"
)

// basePrefix marks the parameters in which a base differs.
const basePrefix = "base_"

// parseSelections returns the profiles that the parameters choose, and those to
// compare with, or nil.
func parseSelections(params url.Values, now time.Time) (head store.Selection, base *store.Selection, err error) {
	head = store.Selection{Service: params.Get("service"), Sample: params.Get("sample"), Mode: store.Mode(params.Get("mode")), Labels: map[string]string{}}
	if head.Service == "" {
		return head, nil, badRequest("name a service, as in ?service=shop; /api/v1/services lists them")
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
	for _, field := range []struct {
		name, wanted string
		set          func(text string) bool
	}{
		{"version", "", func(text string) bool { sel.Labels[store.VersionLabel] = text; return true }},
		{"with", "a label such as zone=eu", func(text string) bool {
			key, value, ok := strings.Cut(text, "=")
			sel.Labels[key] = value
			return ok
		}},
		{"instance", "", func(text string) bool { sel.Instance = text; return true }},
		{"from", timesWanted, func(text string) (ok bool) { sel.From, ok = parseTime(text, now); return ok }},
		{"to", timesWanted, func(text string) (ok bool) { sel.To, ok = parseTime(text, now); return ok }},
		{"heaviest", "a percentage", func(text string) bool {
			var err error
			sel.Heaviest, err = strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
			return err == nil
		}},
		{"profile", "the id of one", func(text string) bool {
			var err error
			sel.Profile, err = strconv.ParseInt(text, 10, 64)
			return err == nil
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
