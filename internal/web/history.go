package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/whet/whet/internal/inspect"
	"github.com/whet/whet/internal/prof"
	"github.com/whet/whet/internal/store"
	"github.com/whet/whet/internal/unit"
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
		"services": h.services, "service": h.service, "timeline": h.timeline, "profiles": h.singles, "breakdown": h.breakdown,
		"instances": h.instances,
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

// takeTurn bounds memory by running one heavy query at a time. The turn lasts as
// long as the request, but a slow reader can't keep it.
func (h *History) takeTurn(ctx context.Context) error {
	select {
	case h.queries <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	go func() {
		select {
		case <-ctx.Done():
		case <-time.After(5 * time.Second):
		}
		<-h.queries
	}()
	return nil
}

func (h *History) subject(ctx context.Context, params url.Values) (*inspect.Subject, error) {
	head, base, err := h.selections(ctx, params)
	if err == nil {
		err = h.takeTurn(ctx)
	}
	if err != nil {
		return nil, err
	}
	params.Del("sample") // The store's name for it may not be the profile's, whose default it is.
	return h.latest.get(snapshotKey{params.Get("snapshot"), head, base}, func() (*inspect.Subject, error) {
		return h.combine(ctx, head, base)
	})
}

func (h *History) combine(ctx context.Context, head store.Selection, base *store.Selection) (*inspect.Subject, error) {
	var before *prof.Profile
	var baseCoverage store.Coverage
	after, coverage, err := h.store.Profile(ctx, head)
	if err == nil {
		err = h.requireFigure(ctx, head, coverage, "the query")
	}
	if err == nil && base != nil {
		before, baseCoverage, err = h.store.Profile(ctx, *base)
	}
	if err == nil && base != nil {
		err = h.requireFigure(ctx, *base, baseCoverage, "the base")
	}
	if err != nil {
		return nil, withStatus(err)
	}
	subject := h.library.Subject(nameOf(head, coverage), after, before)
	if subject.Profiles = coverage.Profiles; base != nil {
		subject.BaseName, subject.BaseProfiles = nameOf(*base, baseCoverage), baseCoverage.Profiles
	}
	return subject, nil
}

func nameOf(sel store.Selection, coverage store.Coverage) string {
	return strings.TrimSpace(sel.Service+" "+sel.Labels[store.VersionLabel]) + ", " + unit.Plural(int(coverage.Profiles), "profile")
}
