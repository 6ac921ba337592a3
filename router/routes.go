package router

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// A Route describes a registered pattern.
type Route struct {
	Pattern string // as in [http.Request.Pattern], with the prefix of its group

	// The parts of the pattern. Method and Host may be empty.
	Method, Host, Path string

	// Mounted is the handler that was given to Mount, or nil.
	Mounted http.Handler
}

func (rt *route) describe() Route {
	return Route{Pattern: rt.text, Method: rt.method, Host: rt.host, Path: rt.path, Mounted: rt.mounted}
}

// Routes lists the routes in order of registration.
func (r *Router) Routes() []Route {
	r.table.mu.RLock()
	defer r.table.mu.RUnlock()
	routes := make([]Route, len(r.table.index.routes))
	for i, rt := range r.table.index.routes {
		routes[i] = rt.describe()
	}
	return routes
}

// Lookup returns the route that would serve a request, and its values, without
// changing the request or running any middleware. It reports false if the answer
// would be a redirect, 404 or 405.
func (r *Router) Lookup(req *http.Request) (Route, Params, bool) {
	o := r.resolve(req)
	if o.route == nil {
		return Route{}, Params{}, false
	}
	return o.route.describe(), o.params, true
}

// URL returns the escaped path that a registered pattern matches with the given
// values, which come as a name, its value, the next name and so on. It fails
// unless each wildcard has one value that a request could give it.
func (r *Router) URL(pattern string, namesAndValues ...string) (string, error) {
	r.table.mu.RLock()
	rt := r.table.byText[pattern]
	r.table.mu.RUnlock()
	if rt == nil {
		return "", fmt.Errorf("router: no route has the pattern %q; Routes lists them", pattern)
	}
	path, err := rt.fill(namesAndValues)
	if err != nil {
		return "", fmt.Errorf("router: URL for %q: %w", pattern, err)
	}
	return path, nil
}

func (rt *route) fill(namesAndValues []string) (string, error) {
	values, err := rt.pairUp(namesAndValues)
	if err != nil {
		return "", err
	}
	var path strings.Builder
	for _, seg := range rt.segments {
		value, given := values[seg.text]
		if seg.kind != literal && seg.text != "" && !given {
			return "", fmt.Errorf("no value for %q", seg.text)
		}
		text, ok := seg.fill(value)
		if !ok {
			return "", fmt.Errorf("no request can give %q the value %q", seg.text, value)
		}
		path.WriteString("/" + text)
	}
	if cleanPath(path.String()) != path.String() {
		return "", fmt.Errorf(`%q has an empty, "." or ".." segment, so it would lead elsewhere`, path.String())
	}
	return path.String(), nil
}

func (rt *route) pairUp(namesAndValues []string) (map[string]string, error) {
	if len(namesAndValues)%2 != 0 {
		return nil, errors.New("names and values must come in pairs")
	}
	values := map[string]string{}
	for pair := range slices.Chunk(namesAndValues, 2) {
		name := pair[0]
		if !slices.ContainsFunc(rt.layout.params, func(v param) bool { return v.name == name }) {
			return nil, fmt.Errorf("no wildcard is named %q", name)
		}
		if _, twice := values[name]; twice {
			return nil, fmt.Errorf("two values for %q", name)
		}
		values[name] = pair[1]
	}
	return values, nil
}

// fill returns the escaped text that gives the segment a value, if any does.
func (seg segment) fill(value string) (string, bool) {
	switch {
	case seg.kind == literal:
		return escapeLiteral(seg.text), true
	case seg.kind == catchAll:
		return strings.ReplaceAll(url.PathEscape(value), "%2F", "/"), true
	case seg.constraint != nil:
		text := value + seg.constraint.suffix
		return url.PathEscape(text), fillsWildcard(text) && seg.constraint.accepts(text)
	}
	return url.PathEscape(value), fillsWildcard(value)
}

func escapeLiteral(text string) string {
	if text == trailingSlash {
		return ""
	}
	return url.PathEscape(text)
}
