package web

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
)

// requireFigure fails with 404 and the reason if a selection has no profiles, or
// nothing to divide by. An empty profile would read as a cost of zero. Role names
// the selection, as in "the base".
func (h *History) requireFigure(ctx context.Context, sel store.Selection, found store.Coverage, role string) error {
	lacksRequests := sel.Mode == store.PerRequest && found.Requests == 0
	lacksDuration := sel.Mode == store.Rate && found.Seconds == 0
	if found.Profiles > 0 && !lacksRequests && !lacksDuration {
		return nil
	}
	service, err := h.store.Service(ctx, sel.Service)
	if err != nil {
		return err
	}
	sample := sampleOf(service, sel.Sample)
	if found.Profiles > 0 && sample.Gauge { // A level is divided by neither.
		return nil
	}
	all, err := wholeOf(ctx, h.store, sel, store.Sum, prof.Query{})
	if err != nil {
		return err
	}
	var reason string
	profiles := unit.Plural(int(all.Profiles), "profile")
	switch {
	case all.Profiles == 0:
		reason = fmt.Sprintf("matches no %s profile of %q: %s", sample.Name, sel.Service, mismatch(service, sel))
	case sel.Mode == store.Rate:
		reason = fmt.Sprintf("matches %s, with no duration to give a rate; use mode=sum or mode=mean", profiles)
	default:
		reason = fmt.Sprintf("matches %s, in which no requests were counted; use mode=rate or mode=sum", profiles)
	}
	return &StatusError{http.StatusNotFound, fmt.Errorf("%s %s", role, reason)}
}

// sampleOf returns the sample type of that name, or else the service's default.
func sampleOf(service store.Service, name string) store.Sample {
	at := slices.IndexFunc(service.Samples, func(s store.Sample) bool { return s.Name == name })
	return service.Samples[max(0, at)]
}

// mismatch names the likeliest reason why a selection matches nothing.
func mismatch(service store.Service, sel store.Selection) string {
	if !overlaps(service.Extent, sel) {
		return "its profiles start " + extentText(service.Extent)
	}
	for _, key := range slices.Sorted(maps.Keys(sel.Labels)) {
		var values []string
		for _, known := range service.Labels[key] {
			if known.Value == sel.Labels[key] && !overlaps(known.Extent, sel) {
				return fmt.Sprintf("those of %s %q start %s", key, known.Value, extentText(known.Extent))
			}
			values = append(values, known.Value)
		}
		hasAll := len(values) != store.MaxListedValues
		if sel.Labels[key] != "" && hasAll && !slices.Contains(values, sel.Labels[key]) {
			return fmt.Sprintf("it has no %s %q; there are: %s", key, sel.Labels[key], some(values))
		}
	}
	if sel.Instance != "" {
		return fmt.Sprintf("the instance %q sent none with these labels in this range; "+
			"/api/v1/instances lists those that did", sel.Instance)
	}
	return "none has these labels and this range together"
}

func overlaps(extent store.Extent, sel store.Selection) bool {
	startsInTime := sel.To.IsZero() || extent.First.Before(sel.To)
	return startsInTime && !extent.Last.Before(sel.From)
}

func extentText(extent store.Extent) string {
	return fmt.Sprintf("from %s to %s", extent.First.Format(time.RFC3339), extent.Last.Format(time.RFC3339))
}

// some quotes as many names as suit a line.
func some(names []string) string {
	const most = 5
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// requireBothSides fails with 404 if filters leave nothing of one side of a
// comparison, which would read as a cost that has come or gone.
func requireBothSides(subject *inspect.Subject, params url.Values) error {
	if filters := filtersOf(params); len(filters.Values()) == 0 {
		return nil
	}
	s, err := newSelection(subject, prof.ParseQuery(params))
	if err != nil {
		return &StatusError{http.StatusBadRequest, err}
	}
	return s.requireSamples()
}

// requireSamples fails with 404 and the reason if filters leave nothing of the
// profile, or of its base.
func (s selection) requireSamples() error {
	var reason error
	switch summary := s.view.Summary(); {
	case summary.Excluded && summary.Base == nil:
		reason = s.subject.NoSample(s.view, s.query)
	case summary.Excluded:
		reason = errors.New("the filters match no sample of the query, so there is nothing to compare")
	case summary.Base != nil && summary.Base.Excluded:
		reason = errors.New("the filters match no sample of the base, so there is nothing to compare")
	default:
		return nil
	}
	return &StatusError{http.StatusNotFound, reason}
}
