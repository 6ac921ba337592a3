package router

import (
	"net"
	"net/http"
	"slices"
	"strings"
)

// An outcome is what to do with a request: at most one of route, location and
// allow is set. With none, it is not found.
type outcome struct {
	route    *route
	params   Params
	location string
	allow    string
	pattern  string
}

// resolve decides on any request, by ServeMux's rules.
func (r *Router) resolve(req *http.Request) outcome {
	if req.Method == http.MethodConnect {
		return r.resolveConnect(req)
	}
	sent, path := pathOf(req.URL)
	q := query{router: r, method: req.Method, host: withoutPort(req.Host), path: path, clean: true}
	m := q.run()
	switch {
	case m.redirects(path):
		return outcome{location: r.location(req, "/"), pattern: m.withSlash.text}
	case path != sent && m.route != nil:
		return outcome{location: r.location(req, ""), pattern: m.route.text}
	case path != sent:
		return outcome{location: r.location(req, "")}
	}
	return q.outcome(req, m)
}

// resolveConnect differs as ServeMux does. The path is not cleaned, and may be
// empty. The port counts. Redirects and Allow go by the URL's host.
func (r *Router) resolveConnect(req *http.Request) outcome {
	path, _ := pathOf(req.URL)
	if path != "" && path.text()[0] != '/' {
		return outcome{}
	}
	q := query{router: r, method: req.Method, host: req.URL.Host, path: path}
	m := q.run()
	if path != "" && m.redirects(path) {
		return outcome{location: r.location(req, "/"), pattern: cleanPath(req.URL.Path) + "/"}
	}
	if req.Host != q.host {
		byHeader := q
		byHeader.host = req.Host
		m.route = byHeader.run().route
	}
	return q.outcome(req, m)
}

// A query is a search of a router's table.
type query struct {
	router       *Router
	method, host string
	path         requestPath
	clean        bool
}

type matches struct {
	route     *route // wins the path
	withSlash *route // would win it with a slash added
	any       bool   // some route may match either, with some method
}

func (q *query) run() (m matches) {
	path := checker{path: q.path}
	q.router.table.match(q.host, q.path, q.clean, func(rt *route, needsSlash bool) {
		m.any = true
		winner := &m.route
		if needsSlash {
			winner = &m.withSlash
		}
		if rt.beats(*winner, q.method) && path.satisfies(rt) {
			*winner = rt
		}
	})
	return m
}

// redirects reports whether a route ends exactly at the added slash, while at
// best a catch-all takes the path as it is.
func (m matches) redirects(path requestPath) bool {
	return m.withSlash != nil && (m.route == nil || m.route.endsInCatchAll()) &&
		len(m.withSlash.segments) == strings.Count(string(path), "/")+1
}

func (q *query) outcome(req *http.Request, m matches) outcome {
	switch {
	case m.route != nil:
		return outcome{route: m.route, params: q.router.params(req, m.route, q.path), pattern: m.route.text}
	case m.any:
		return outcome{allow: q.allowed()}
	}
	return outcome{}
}

// allowed returns the Allow header for the path, or "" if no method would do.
func (q *query) allowed() string {
	methods, path := make([]string, 0, 16), checker{path: q.path}
	q.router.table.match(q.host, q.path, q.clean, func(rt *route, _ bool) {
		if rt.method != "" && path.satisfies(rt) {
			methods = append(methods, rt.method)
		}
	})
	if slices.Contains(methods, http.MethodGet) {
		methods = append(methods, http.MethodHead)
	}
	if len(methods) > 0 && q.router.Options != nil {
		methods = append(methods, http.MethodOptions)
	}
	slices.Sort(methods)
	return strings.Join(slices.Compact(methods), ", ")
}

// location returns the request's clean URL, with slash added to its path. It
// stays on the site: a clean path has no "//", and an escaped one no backslash.
func (r *Router) location(req *http.Request, slash string) string {
	to := cleanPath(r.mountOf(req).prefix + cleanPath(req.URL.EscapedPath()) + slash)
	if req.URL.RawQuery != "" {
		to += "?" + req.URL.RawQuery
	}
	return to
}

func withoutPort(host string) string {
	if strings.Contains(host, ":") {
		if name, _, err := net.SplitHostPort(host); err == nil {
			return name
		}
	}
	return host
}
