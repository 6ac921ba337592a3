package router

import (
	"context"
	"net/http"
	"strings"
)

// A mount is what was removed from a request's path on its way to a handler.
type mount struct {
	prefix     string  // escaped
	params     *Params // the prefix's values, if it has any and leads to a Router
	requestURI string
}

type mountKey struct{}

func mountOf(req *http.Request) mount {
	// A handler may make a request of its own with the same context.
	if m, ok := req.Context().Value(mountKey{}).(mount); ok && m.requestURI == req.RequestURI {
		return m
	}
	return mount{}
}

// subtree returns the pattern for all that is below prefix.
func subtree(prefix string) string { return strings.TrimSuffix(prefix, "/") + "/" }

// stripPrefix returns a handler that calls h with what the route's final slash matched.
func (rt *route) stripPrefix(h http.Handler) paramsFunc {
	return func(w http.ResponseWriter, req *http.Request, p Params) {
		escaped := req.URL.EscapedPath()
		rest := "/" + skipSegments(escaped, len(rt.segments))
		m := mount{prefix: mountOf(req).prefix + strings.TrimSuffix(escaped, rest), requestURI: req.RequestURI}
		if child, ok := h.(*Router); ok && !p.isEmpty() {
			m.params = &p
			child.table.detour(&child.table.inherits)
		}
		u := *req.URL
		if u.Path = unescape(rest); u.RawPath != "" {
			u.RawPath = rest
		}
		inner := withValues(context.WithValue(req.Context(), mountKey{}, m), req, p)
		inner.URL = &u
		h.ServeHTTP(w, inner)
	}
}

// withValues returns a copy of req that has p as path values.
func withValues(ctx context.Context, req *http.Request, p Params) *http.Request {
	if p.isEmpty() {
		return req.WithContext(ctx)
	}
	// Only Clone unshares the map of path values. An inner router writes to it,
	// perhaps under a TimeoutHandler, while outer middleware reads.
	inner := req.Clone(ctx)
	inner.Header, inner.Trailer = req.Header, req.Trailer // trailers arrive later
	p.setPathValues(inner)
	return inner
}

// params returns the route's values in path, and those of the mounts above it.
func (rt *route) params(req *http.Request, path requestPath) Params {
	p := Params{path: path, layout: rt.layout}
	if outer := mountOf(req).params; outer != nil {
		p.layout = &layout{params: rt.layout.params, outer: outer}
	}
	return p
}
