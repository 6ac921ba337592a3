package router

import (
	"io"
	"net/http"
)

// ServeHTTP passes the request through the global middleware, and then to the
// handler of the pattern that matches it best.
func (r *Router) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	a := r.table.direct.Load()
	if a == nil || req.URL.RawPath != "" || req.RequestURI == "*" {
		r.entry.serve(w, req, r)
		return
	}
	// What follows is dispatch for the commonest case, with no call to spare.
	path := req.URL.Path
	if path != "" && len(path) <= a.static.longest {
		s := sampleOf([]byte(path))
		key := pathKey(s, len(path))
		if found := a.static.slot(key); found.key == key && found.path.sample == s && equalBeyondSample(found.path.text, path) {
			if rt := &found.path.winners[methodIndex(req.Method)]; rt.serve != nil {
				req.Pattern = rt.text
				rt.serve(w, req, Params{})
				return
			}
		}
	}
	p := Params{path: requestPath(path)}
	end := a.walk(path, &p.cuts)
	if rt := &end.winners[methodIndex(req.Method)]; rt.takes(requestPath(path)) {
		req.Pattern = rt.text
		p.layout = rt.layout
		rt.serve(w, req, p)
		return
	}
	r.dispatchAny(w, req)
}

// dispatch routes a request that is past the global middleware.
func (r *Router) dispatch(w http.ResponseWriter, req *http.Request) {
	s := r.table.snapshot.Load()
	if s != nil && req.RequestURI != "*" && !hidesSlashOrDot(req.URL.RawPath) && !r.table.inherits.Load() {
		path := requestPath(req.URL.Path)
		p := Params{path: path}
		end := s.firstFor(req.Host).walk(string(path), &p.cuts)
		if rt := &end.winners[methodIndex(req.Method)]; rt.takes(path) {
			req.Pattern = rt.text
			p.layout = rt.layout
			rt.serve(w, req, p)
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

func (r *Router) respond(w http.ResponseWriter, req *http.Request, o outcome) {
	switch {
	case o.route != nil:
		o.route.serve(w, req, o.params)
	case o.location != "":
		http.Redirect(w, req, o.location, http.StatusTemporaryRedirect)
	case o.allow == "":
		refuse(w, req, r.NotFound, "")
	case req.Method == http.MethodOptions && r.Options != nil:
		refuse(w, req, r.Options, o.allow)
	default:
		refuse(w, req, r.MethodNotAllowed, o.allow)
	}
}

// refuse answers with a 405 if some methods are allowed, and else a 404, unless
// there is a custom handler. It writes what http.Error would, with one allocation.
func refuse(w http.ResponseWriter, req *http.Request, custom http.Handler, allow string) {
	h, values := w.Header(), []string{allow, "text/plain; charset=utf-8", "nosniff"}
	status, body := http.StatusNotFound, "404 page not found\n"
	if allow != "" {
		h["Allow"] = values[:1:1]
		status, body = http.StatusMethodNotAllowed, "Method Not Allowed\n"
	}
	if custom != nil {
		custom.ServeHTTP(w, req)
		return
	}
	delete(h, "Content-Length")
	h["Content-Type"], h["X-Content-Type-Options"] = values[1:2:2], values[2:]
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // fails only if the client has gone
}
