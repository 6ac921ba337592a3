package router

import (
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// A Group registers routes that share a prefix and middleware. Its middleware
// runs after routing, so it can read [http.Request.Pattern] and PathValue.
//
// A pattern is joined to the prefix: in the group "/users", "GET /{id}" is
// "GET /users/{id}", and "GET" alone is "GET /users".
type Group struct {
	router     *Router
	host, path string

	mu         sync.Mutex
	middleware []Middleware
	sealed     bool // a route or a group has been given the middleware
}

// Handle is like [Router.Handle].
func (g *Group) Handle(pattern string, h http.Handler) { g.register(pattern, target{plain: h}) }

// HandleFunc is like [Router.HandleFunc].
func (g *Group) HandleFunc(pattern string, f func(http.ResponseWriter, *http.Request)) {
	g.register(pattern, target{plain: http.HandlerFunc(f)})
}

// Route is like [Router.Route].
func (g *Group) Route(pattern string, f func(http.ResponseWriter, *http.Request, Params)) {
	g.register(pattern, target{withParams: f})
}

// Mount is like [Router.Mount].
func (g *Group) Mount(prefix string, h http.Handler) { g.register(subtree(prefix), target{mounted: h}) }

// Group returns a group inside g, with a longer prefix and more middleware.
func (g *Group) Group(prefix string, middleware ...Middleware) *Group {
	method, host, path := splitPattern(prefix)
	if method != "" || host != "" && g.host+g.path != "" {
		panic(fmt.Errorf(`router: group prefix %q: want a path that starts with "/"; only an outermost group may have a host`, prefix))
	}
	return &Group{
		router:     g.router,
		host:       g.host + host,
		path:       g.path + strings.TrimSuffix(path, "/"),
		middleware: slices.Concat(g.seal(), middleware),
	}
}

// With returns a group inside g, with more middleware.
func (g *Group) With(middleware ...Middleware) *Group { return g.Group("", middleware...) }

// Use adds middleware to the group, the first outermost. It panics if the group
// already has routes or inner groups, which would be left unprotected.
func (g *Group) Use(middleware ...Middleware) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.sealed {
		panic(fmt.Errorf("router: group %q: call Use before adding routes or groups", g.host+g.path))
	}
	g.middleware = append(g.middleware, middleware...)
}

func (g *Group) seal() []Middleware {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sealed = true
	return g.middleware
}

type paramsFunc = func(http.ResponseWriter, *http.Request, Params)

// A target is what a route leads to. One field is set.
type target struct {
	plain      http.Handler
	withParams paramsFunc
	mounted    http.Handler
}

func (t target) isNil() bool {
	missing := func(h http.Handler) bool {
		f, isFunc := h.(http.HandlerFunc)
		return h == nil || isFunc && f == nil
	}
	return missing(t.plain) && t.withParams == nil && missing(t.mounted)
}

// register must be called straight from an exported method, whose caller it records.
func (g *Group) register(pattern string, t target) {
	rt := &route{mounted: t.mounted}
	runtime.Callers(3, rt.caller[:])
	if err := g.add(rt, pattern, t); err != nil {
		panic(fmt.Errorf("router: %w", err))
	}
}

func (g *Group) add(rt *route, pattern string, t target) error {
	if t.isNil() {
		return fmt.Errorf("pattern %q has a nil handler", pattern)
	}
	full, err := g.join(pattern)
	if err != nil {
		return fmt.Errorf("pattern %q in group %q: %w", pattern, g.host+g.path, err)
	}
	if rt.pattern, rt.layout, err = g.router.table.parse(full); err != nil {
		return err
	}
	g.router.bind(rt, t, g.seal())
	return g.router.table.add(rt, g.router.LeftmostLiteral)
}

// join puts the group's prefix into a pattern.
func (g *Group) join(pattern string) (string, error) {
	if g.host+g.path == "" {
		return pattern, nil
	}
	method, host, path := splitPattern(pattern)
	if method == "" && path == "" && host == strings.ToUpper(host) {
		method, host = host, ""
	}
	if host != "" {
		return "", errors.New(`the path must start with "/"; a host belongs in the group's prefix`)
	}
	return strings.TrimPrefix(method+" "+g.host+g.path+path, " "), nil
}

// bind sets the route's handlers.
func (r *Router) bind(rt *route, t target, middleware []Middleware) {
	if t.mounted != nil {
		t.withParams = r.stripPrefix(rt, t.mounted)
	}
	switch {
	case t.plain != nil:
		h := wrap(t.plain, middleware)
		rt.handler = h
		rt.serve = func(w http.ResponseWriter, req *http.Request, p Params) {
			p.setPathValues(req)
			h.ServeHTTP(w, req)
		}
	case len(middleware) == 0:
		rt.serve = t.withParams
	default:
		rt.serve = r.throughMiddleware(rt, t.withParams, middleware)
	}
}

// throughMiddleware carries Params past middleware, which passes on nothing but
// a request. The matched path goes as a path value that no wildcard can name,
// so that it outlasts a rewritten URL and a cloned request.
func (r *Router) throughMiddleware(rt *route, f paramsFunc, middleware []Middleware) paramsFunc {
	key, carried := "path of "+rt.text, len(rt.layout.params) > 0
	h := wrap(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		f(w, req, r.params(req, rt, requestPath(req.PathValue(key))))
	}), middleware)
	return func(w http.ResponseWriter, req *http.Request, p Params) {
		if carried {
			p.setPathValues(req)
			req.SetPathValue(key, string(p.path))
		}
		h.ServeHTTP(w, req)
	}
}

func wrap(h http.Handler, middleware []Middleware) http.Handler {
	for _, m := range slices.Backward(middleware) {
		if m == nil {
			panic(errors.New("router: nil middleware"))
		}
		if h = m(h); h == nil {
			panic(errors.New("router: middleware returned a nil handler"))
		}
	}
	return h
}
