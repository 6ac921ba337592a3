package router

import (
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
)

// A Router is an [http.Handler] that passes each request to the handler of the
// pattern that matches it best. The zero value is ready to use. Its methods are
// safe to call at any time, from any goroutine; set its fields before that.
//
// The methods that register a handler panic if it is nil, or if the pattern is
// invalid or conflicts with another. The router is then unchanged.
type Router struct {
	// NotFound, if set, answers requests whose path matches no pattern.
	NotFound http.Handler

	// MethodNotAllowed, if set, answers requests whose path matches only
	// patterns for other methods. The Allow header is already set.
	MethodNotAllowed http.Handler

	// Options, if set, takes the place of MethodNotAllowed for OPTIONS requests.
	Options http.Handler

	// LeftmostLiteral accepts patterns that ServeMux refuses because they
	// overlap and neither is more specific, such as /a/{x} and /{y}/b.
	// The one that is more specific further to the left wins.
	LeftmostLiteral bool

	table table

	useMu sync.Mutex
	entry link  // to the first global middleware
	last  *link // from the last one
}

// Middleware wraps a handler.
type Middleware = func(http.Handler) http.Handler

// New returns an empty router.
func New() *Router { return &Router{} }

// Handle registers a handler that reads wildcards with [http.Request.PathValue].
func (r *Router) Handle(pattern string, h http.Handler) { r.With().register(pattern, target{plain: h}) }

// HandleFunc is [Router.Handle] for a function.
func (r *Router) HandleFunc(pattern string, f func(http.ResponseWriter, *http.Request)) {
	r.With().register(pattern, target{plain: http.HandlerFunc(f)})
}

// Route registers a handler that takes the wildcards' values as an argument,
// which costs no allocation. They are not set for [http.Request.PathValue],
// unless the route has middleware of its own or of a group.
func (r *Router) Route(pattern string, f func(http.ResponseWriter, *http.Request, Params)) {
	r.With().register(pattern, target{withParams: f})
}

// Mount passes every request below prefix to h, with the prefix removed from
// its URL. The prefix may have a host and wildcards. If h is a Router, its
// redirects keep the prefix, and its Params include the prefix's values.
func (r *Router) Mount(prefix string, h http.Handler) {
	r.With().register(subtree(prefix), target{mounted: h})
}

// Group returns a group of routes whose patterns start with prefix, "[HOST][/PATH]".
func (r *Router) Group(prefix string, middleware ...Middleware) *Group {
	return r.With().Group(prefix, middleware...)
}

// With returns a group with no prefix, to give middleware to single routes.
func (r *Router) With(middleware ...Middleware) *Group {
	return &Group{router: r, middleware: slices.Clone(middleware)}
}

// Use adds global middleware, the first outermost. It runs before routing, so
// it sees every request, including redirects, 404s and 405s, and it may change
// the URL. It applies to routes registered before the call as well as after.
func (r *Router) Use(middleware ...Middleware) {
	if len(middleware) == 0 {
		return
	}
	last := &link{}
	h := wrap(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { last.serve(w, req, r) }), middleware)
	r.table.detour(&r.table.wrapped)
	r.useMu.Lock()
	defer r.useMu.Unlock()
	if r.last == nil {
		r.last = &r.entry
	}
	r.last.next.Store(&h)
	r.last = last
}

// A link is where the global middleware can be extended, without building again
// what is there, which may hold state.
type link struct{ next atomic.Pointer[http.Handler] }

func (l *link) serve(w http.ResponseWriter, req *http.Request, r *Router) {
	if h := l.next.Load(); h != nil {
		(*h).ServeHTTP(w, req)
	} else {
		r.dispatch(w, req)
	}
}

// Handler returns the handler for a request and the pattern that matches it,
// as [http.ServeMux.Handler] does. The handler is never nil, and has no global
// middleware. The request is not changed, so it gets no path values.
func (r *Router) Handler(req *http.Request) (h http.Handler, pattern string) {
	o := r.resolve(req)
	if o.route != nil && o.route.handler != nil {
		return o.route.handler, o.pattern
	}
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { r.respond(w, req, o) }), o.pattern
}
