package router

import (
	"context"
	"net/http"
	"strings"
)

// A mount is what was removed from a request's path on its way to a handler.
type mount struct {
	prefix     string  // escaped
	root       *Router // saw the whole path
	child      *Router // the handler, if it is a Router
	params     *Params // the prefix's values, if it has any and there is a child
	requestURI string
}

type mountKey struct{}

// mountOf returns the mount that a request reached r through. A handler may also
// make a request of its own with the same context, or send one back to the root.
func (r *Router) mountOf(req *http.Request) mount {
	m, ok := req.Context().Value(mountKey{}).(mount)
	if !ok || m.requestURI != req.RequestURI || r == m.root && r != m.child {
		return mount{root: r, requestURI: req.RequestURI}
	}
	return m
}

// subtree returns the pattern for all that is below prefix.
func subtree(prefix string) string { return strings.TrimSuffix(prefix, "/") + "/" }

// stripPrefix returns a handler that calls h with what the route's final slash matched.
func (r *Router) stripPrefix(rt *route, h http.Handler) paramsFunc {
	child, _ := h.(*Router)
	return func(w http.ResponseWriter, req *http.Request, p Params) {
		escaped := req.URL.EscapedPath()
		rest := "/" + skipSegments(escaped, len(rt.segments))
		m := r.mountOf(req)
		m.prefix += strings.TrimSuffix(escaped, rest)
		m.child, m.params = child, nil
		if child != nil && !p.isEmpty() {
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
	inner := req.WithContext(ctx)
	if p.isEmpty() {
		return inner
	}
	// Only Clone unshares the map of path values. An inner router writes to it,
	// perhaps under a TimeoutHandler, while outer middleware reads.
	inner.Header, inner.Trailer = nil, nil // stay shared, as trailers arrive later
	inner = inner.Clone(ctx)
	inner.Header, inner.Trailer = req.Header, req.Trailer
	p.setPathValues(inner)
	return inner
}

// params returns the route's values in path, and those of the mounts above it.
func (r *Router) params(req *http.Request, rt *route, path requestPath) Params {
	p := Params{path, rt.layout, cutsOf(path, rt.layout.params)}
	if r.table.inherits.Load() {
		if m := r.mountOf(req); m.child == r && m.params != nil {
			l := *rt.layout
			l.outer, p.layout = m.params, &l
		}
	}
	return p
}
