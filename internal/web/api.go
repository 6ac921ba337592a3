// Package web is the HTTP API and the embedded UI.
//
// The server sends a query's whole call tree, and the page derives the flame
// graphs from that. All else is a reply of its own. A saved page is the same UI
// with the replies inside it.
package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/whet/whet/internal/inspect"
	"github.com/whet/whet/internal/prof"
)

// A Source returns the profile that a request's parameters select. The page
// passes on every parameter of its URL that is not its own.
type Source func(ctx context.Context, params url.Values) (*inspect.Subject, error)

// A StatusError gives an error an HTTP status. Any other is the server's fault.
type StatusError struct {
	Status int
	Err    error
}

func (e *StatusError) Error() string { return e.Err.Error() }
func (e *StatusError) Unwrap() error { return e.Err }

// newMux serves an app's page, and under /api/v1 the views of a source. The caller
// adds the routes that say what there is to choose from.
func newMux(a app, source Source) *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", a.servePage)
	mux.HandleFunc("GET /viz.js", serveGraphviz)
	for _, e := range endpoints() {
		mux.HandleFunc("GET /api/v1/"+e.name, func(w http.ResponseWriter, r *http.Request) {
			body, err := e.answer(r.Context(), source, r.URL.RawQuery)
			respond(w, r, e.contentType, body, err)
		})
	}
	return mux
}

func (e endpoint) answer(ctx context.Context, source Source, rawQuery string) ([]byte, error) {
	params, err := url.ParseQuery(rawQuery) // URL.Query would drop a malformed filter in silence.
	if err != nil {
		return nil, &StatusError{http.StatusBadRequest, fmt.Errorf("the query is malformed: %w", err)}
	}
	subject, err := source(ctx, params)
	if err != nil {
		return nil, err
	}
	s, err := newSelection(subject, prof.ParseQuery(params))
	if err != nil {
		return nil, &StatusError{http.StatusBadRequest, err}
	}
	s.function = params.Get("function")
	return e.reply(ctx, s)
}

// respond writes the body, or else the error as a line of text.
func respond(w http.ResponseWriter, r *http.Request, contentType string, body []byte, err error) {
	setHeaders(w, contentType)
	if err == nil {
		send(w, r, body)
		return
	}
	status := http.StatusInternalServerError
	if known, ok := errors.AsType[*StatusError](err); ok {
		status = known.Status
	}
	http.Error(w, err.Error(), status)
}
