// Package web is the HTTP API and the embedded UI.
//
// The server sends a query's whole call tree, and the page derives the flame
// graphs from that. All else is a reply of its own. A saved page is the same UI
// with the replies inside it.
package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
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
			var body []byte
			s, err := selectionOf(r, source)
			if err == nil {
				body, err = e.reply(r.Context(), s)
			}
			respond(w, r, e.contentType, body, err)
		})
	}
	for _, e := range exports() {
		mux.HandleFunc("GET /api/v1/"+e.name, func(w http.ResponseWriter, r *http.Request) {
			s, err := selectionOf(r, source)
			if err == nil {
				err = s.requireSamples()
			}
			if err != nil {
				respond(w, r, e.contentType, nil, err)
				return
			}
			setHeaders(w, e.contentType)
			stream(w, r, e.contentType != binaryType, func(w io.Writer) error { return e.write(s, w) })
		})
	}
	return mux
}

// paramsOf fails where URL.Query would drop a malformed filter in silence.
func paramsOf(r *http.Request) (url.Values, error) {
	params, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, badRequest("the query is malformed: %w", err)
	}
	return params, nil
}

func selectionOf(r *http.Request, source Source) (selection, error) {
	params, err := paramsOf(r)
	if err != nil {
		return selection{}, err
	}
	chooseDetail(r, params)
	subject, err := source(r.Context(), params)
	if err != nil {
		return selection{}, err
	}
	s, err := newSelection(subject, prof.ParseQuery(params))
	if err != nil {
		return s, &StatusError{http.StatusBadRequest, err}
	}
	s.function = params.Get("function")
	return s, nil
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
