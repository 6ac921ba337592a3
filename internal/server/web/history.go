package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/interrupt"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
)

// History serves the page and the API over stored profiles.
type History struct {
	store   *store.Store
	library *inspect.Library
	queries chan struct{} // a token for each one that holds stacks in memory
	latest  snapshot
}

// NewHistory shows the code that the library has.
func NewHistory(profiles *store.Store, library *inspect.Library) *History {
	return &History{store: profiles, library: library, queries: make(chan struct{}, 1)}
}

// Handler returns the routes, which docs/api.md describes.
func (h *History) Handler() http.Handler {
	mux := newMux(historyApp, h.subject)
	for name, reply := range map[string]func(context.Context, url.Values) (any, error){
		"services": h.services, "service": h.service, "timeline": h.timeline, "profiles": h.singles,
		"breakdown": h.breakdown, "instances": h.instances, "alternatives": h.alternatives,
	} {
		mux.HandleFunc("GET /api/v1/"+name, func(w http.ResponseWriter, r *http.Request) {
			body, err := answerJSON(r, reply)
			respond(w, r, jsonType, body, withStatus(err))
		})
	}
	return asProfileIfAsked(h.subject, mux)
}

func answerJSON(r *http.Request, reply func(context.Context, url.Values) (any, error)) ([]byte, error) {
	params, err := paramsOf(r)
	if err != nil {
		return nil, err
	}
	value, err := reply(r.Context(), params)
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func badRequest(format string, args ...any) error {
	return &StatusError{http.StatusBadRequest, fmt.Errorf(format, args...)}
}

// withStatus gives the store's errors theirs.
func withStatus(err error) error {
	_, hasStatus := errors.AsType[*StatusError](err)
	switch {
	case err == nil || hasStatus:
		return err
	case errors.Is(err, store.ErrNotFound):
		return &StatusError{http.StatusNotFound, err}
	case errors.Is(err, store.ErrInvalid):
		return &StatusError{http.StatusBadRequest, err}
	}
	return &StatusError{http.StatusServiceUnavailable, fmt.Errorf("the database failed: %w", err)}
}

// takeTurn bounds memory by running one heavy query at a time.
func (h *History) takeTurn(ctx context.Context) (end func(), _ error) {
	select {
	case h.queries <- struct{}{}:
		return func() { <-h.queries }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// replyTime is how long a turn outlasts the combining of profiles, while the reply
// is made and sent. A slow reader can't keep it for longer.
const replyTime = 5 * time.Second

func (h *History) subject(ctx context.Context, params url.Values) (*inspect.Subject, error) {
	head, base, err := h.selections(ctx, params)
	if err != nil {
		return nil, err
	}
	endTurn, err := h.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer func() {
		go func() {
			interrupt.Sleep(ctx, replyTime)
			endTurn()
		}()
	}()
	params.Del("sample") // The store's name for it may not be the profile's, whose default it is.
	return h.latest.get(snapshotKey{params.Get("snapshot"), head, base}, func() (*inspect.Subject, error) {
		subject, err := h.combine(ctx, head, base)
		// The page says itself that filters leave nothing of one side.
		if isPage := params.Has("snapshot"); err == nil && base != nil && !isPage {
			err = requireBothSides(subject, params)
		}
		return subject, err
	})
}

func (h *History) combine(ctx context.Context, head store.Selection, base *store.Selection) (*inspect.Subject, error) {
	var before side
	after, err := h.side(ctx, head, "the query")
	if err == nil && base != nil {
		before, err = h.side(ctx, *base, "the base")
	}
	if err != nil {
		return nil, withStatus(err)
	}
	subject := h.library.Subject(after.name, after.profile, before.profile)
	subject.Profiles, subject.BaseName, subject.BaseProfiles = after.Profiles, before.name, before.Profiles
	return subject, nil
}

// A side is a selection's profiles, combined.
type side struct {
	name    string
	profile *prof.Profile
	store.Coverage
}

// side fails if there is no figure. Its error calls the selection by its role, such as "the base".
func (h *History) side(ctx context.Context, sel store.Selection, role string) (s side, err error) {
	if s.profile, s.Coverage, err = h.store.Profile(ctx, sel); err != nil {
		return s, err
	}
	if err := h.requireFigure(ctx, sel, s.Coverage, role); err != nil {
		return s, err
	}
	instance, extent := sel.Instance, unit.Plural(int(s.Profiles), "profile")
	if sel.Profile != 0 {
		var singles []store.Single
		if singles, _, err = h.store.Singles(ctx, sel, store.Listing{Limit: 1}); len(singles) > 0 {
			instance, extent = singles[0].Instance, singles[0].Start.Format(time.RFC3339)
		}
	}
	parts := []string{strings.TrimSpace(sel.Service + " " + sel.Labels[store.VersionLabel]), instance, extent}
	s.name = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
	return s, err
}
