package web

import (
	"context"
	"net/url"
	"time"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
)

// Each value takes a query, and a label for each pod can have thousands.
const triedVersions, triedValues = 100, 20

// An alternative is a value of a label that has profiles under the rest of a selection.
type alternative struct {
	store.LabelValue
	// InRange is false for a version whose profiles are all at other times.
	InRange bool `json:"in_range"`
}

// alternatives lists what a selection can be compared with, the latest first.
func (h *History) alternatives(ctx context.Context, params url.Values) (any, error) {
	sel, _, err := h.selections(ctx, params)
	if err != nil {
		return nil, err
	}
	service, err := h.store.Service(ctx, sel.Service)
	if err != nil {
		return nil, err
	}
	sel.Profile, sel.Heaviest = 0, 0 // A base drops the one, and the other leaves some of any.
	labels := map[string][]alternative{}
	for key, values := range service.Labels {
		if labels[key], err = h.alternativesAmong(ctx, sel, key, values); err != nil {
			return nil, err
		}
	}
	return map[string]any{"labels": labels}, nil
}

func (h *History) alternativesAmong(
	ctx context.Context, sel store.Selection, key string, values []store.LabelValue,
) (_ []alternative, err error) {
	hasProfiles := func(sel store.Selection) bool {
		var whole store.Point
		if err == nil {
			whole, err = wholeOf(ctx, h.store, sel, store.Sum, prof.Query{})
		}
		return whole.Profiles > 0
	}
	tries := triedValues
	if key == store.VersionLabel {
		tries = triedVersions
	}
	// To look for an instance at all times is to read every profile's row.
	atOtherTimes := key == store.VersionLabel && sel.Instance == ""
	found := []alternative{}
	for _, value := range values {
		ranThen := overlaps(value.Extent, sel)
		isCandidate := ranThen || atOtherTimes
		if tries == 0 || !isCandidate {
			continue
		}
		tries--
		within := withLabel(sel, key, value.Value)
		ever := within
		ever.From, ever.To = time.Time{}, time.Time{}
		inRange := ranThen && hasProfiles(within)
		onlyAtOtherTimes := !inRange && atOtherTimes && hasProfiles(ever)
		if inRange || onlyAtOtherTimes {
			found = append(found, alternative{value, inRange})
		}
	}
	return found, err
}
