package router

import (
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
)

// ServeHTTP passes the request through the global middleware, and then to the
// handler of the pattern that matches it best.
func (r *Router) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	a := r.table.direct.Load()
	if a == nil || !isPlain(req) {
		r.entry.serve(w, req, r)
		return
	}
	// What follows is dispatch for the commonest case, with no call to spare.
	path := req.URL.Path
	if a.static.lengths>>(uint(len(path))%64)&1 != 0 && path != "" {
		head, tail := edges(path)
		if p := *a.static.slot(head, tail, len(path)); p != nil && p.is(path, head, tail) {
			if rt := p.winners[methodIndex(req.Method)]; rt != nil {
				req.Pattern = rt.text
				rt.serve(w, req, Params{})
				return
			}
		}
	}
	end, at := a.walk(path)
	if rt := end.winners[methodIndex(req.Method)]; rt != nil && requestPath(path).satisfies(rt) {
		req.Pattern = rt.text
		rt.serve(w, req, Params{requestPath(path), rt.layout, at})
		return
	}
	r.dispatchAny(w, req)
}

// isPlain reports whether URL.Path is all there is to a request's target.
func isPlain(req *http.Request) bool { return req.URL.RawPath == "" && req.RequestURI != "*" }

// dispatch routes a request that is past the global middleware.
func (r *Router) dispatch(w http.ResponseWriter, req *http.Request) {
	if s := r.table.snapshot.Load(); s != nil && isPlain(req) && !r.table.inherits.Load() {
		path := requestPath(req.URL.Path)
		end, at := s.firstFor(req.Host).walk(string(path))
		if rt := end.winners[methodIndex(req.Method)]; rt != nil && path.satisfies(rt) {
			req.Pattern = rt.text
			rt.serve(w, req, Params{path, rt.layout, at})
			return
		}
	}
	r.dispatchAny(w, req)
}

// dispatchAny is dispatch with no shortcut.
func (r *Router) dispatchAny(w http.ResponseWriter, req *http.Request) {
	if req.RequestURI == "*" {
		if req.ProtoAtLeast(1, 1) {
			w.Header().Set("Connection", "close")
		}
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	o := r.resolve(req)
	req.Pattern = o.pattern
	r.respond(w, req, o)
}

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
	sent, path := pathOf(req.URL)
	host, connect := withoutPort(req.Host), req.Method == http.MethodConnect
	if connect {
		// Its path is not cleaned, and may be empty.
		if host, path = req.URL.Host, sent; path != "" && path.text()[0] != '/' {
			return outcome{}
		}
	}
	direct, slashed := r.table.match(make([]*route, 0, 8), make([]*route, 0, 8), host, path, !connect)
	rt := best(direct, req.Method, path.satisfies)
	if len(slashed) > 0 && path != "" && (rt == nil || rt.endsInCatchAll()) {
		to := best(slashed, req.Method, path.satisfies)
		if to != nil && len(to.segments) == strings.Count(string(path), "/")+1 {
			if connect {
				return outcome{location: location(req, "/"), pattern: cleanPath(req.URL.Path) + "/"}
			}
			return outcome{location: location(req, "/"), pattern: to.text}
		}
	}
	if connect && req.Host != host {
		onHost, _ := r.table.match(nil, nil, req.Host, path, false)
		rt = best(onHost, req.Method, path.satisfies)
	}
	switch {
	case path != sent && rt != nil:
		return outcome{location: location(req, ""), pattern: rt.text}
	case path != sent:
		return outcome{location: location(req, "")}
	case rt != nil:
		return outcome{route: rt, params: rt.params(req, path), pattern: rt.text}
	}
	return outcome{allow: r.allowed(append(direct, slashed...), path)}
}

// allowed returns the Allow header for a path that the candidates may match.
func (r *Router) allowed(candidates []*route, path requestPath) string {
	methods := make([]string, 0, 16)
	for _, rt := range candidates {
		if rt.method == "" || !path.satisfies(rt) {
			continue
		}
		if methods = append(methods, rt.method); rt.method == http.MethodGet {
			methods = append(methods, http.MethodHead)
		}
	}
	if len(methods) > 0 && r.Options != nil {
		methods = append(methods, http.MethodOptions)
	}
	slices.Sort(methods)
	return strings.Join(slices.Compact(methods), ", ")
}

// location returns the request's clean URL, with slash added to its path. It
// stays on the site: a clean path has no "//", and an escaped one no backslash.
func location(req *http.Request, slash string) string {
	to := cleanPath(mountOf(req).prefix + cleanPath(req.URL.EscapedPath()) + slash)
	if req.URL.RawQuery != "" {
		to += "?" + req.URL.RawQuery
	}
	return to
}

func (r *Router) respond(w http.ResponseWriter, req *http.Request, o outcome) {
	switch {
	case o.route != nil:
		o.route.serve(w, req, o.params)
	case o.location != "":
		http.Redirect(w, req, o.location, http.StatusTemporaryRedirect)
	case o.allow != "":
		w.Header()["Allow"] = []string{o.allow}
		if req.Method == http.MethodOptions && r.Options != nil {
			r.Options.ServeHTTP(w, req)
		} else {
			refuse(w, req, r.MethodNotAllowed, http.StatusMethodNotAllowed, "Method Not Allowed\n")
		}
	default:
		refuse(w, req, r.NotFound, http.StatusNotFound, "404 page not found\n")
	}
}

// refuse calls the custom handler, or else answers as http.Error does, in half the time.
func refuse(w http.ResponseWriter, req *http.Request, custom http.Handler, status int, body string) {
	if custom != nil {
		custom.ServeHTTP(w, req)
		return
	}
	h, values := w.Header(), []string{"text/plain; charset=utf-8", "nosniff"}
	delete(h, "Content-Length")
	h["Content-Type"], h["X-Content-Type-Options"] = values[:1:1], values[1:]
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // fails only if the client has gone
}

func withoutPort(host string) string {
	if strings.Contains(host, ":") {
		if name, _, err := net.SplitHostPort(host); err == nil {
			return name
		}
	}
	return host
}
