package router

import (
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A route is a pattern and its handler.
type route struct {
	serve  paramsFunc
	layout *layout
	pattern

	order   string       // pattern.rank
	handler http.Handler // nil if the handler takes Params
	mounted http.Handler
	caller  [1]uintptr
}

// source says where the route was registered.
func (rt *route) source() string {
	frame, _ := runtime.CallersFrames(rt.caller[:]).Next()
	return fmt.Sprintf("%q (%s:%d)", rt.text, frame.File, frame.Line)
}

// A table holds a router's routes. They are added to an index under a lock,
// and requests read an immutable snapshot, which one of them builds when it is
// missing. Until then they use the index.
type table struct {
	snapshot atomic.Pointer[snapshot]
	direct   atomic.Pointer[automaton] // the snapshot's only one, if there is no detour

	// The detours.
	wrapped  atomic.Bool // there is global middleware
	inherits atomic.Bool // the router is mounted under a prefix with wildcards

	// A snapshot is built only when requests and new routes have made up for
	// the cost of the last one, or else adding routes between requests would
	// take quadratic time.
	debt     atomic.Int64
	building sync.Mutex

	mu           sync.RWMutex
	index        index
	segments     int  // in all routes
	needsEscapes bool // some literal is odd, or could be taken for a stand-in
	byShape      map[string]*route
	byText       map[string]*route
	layouts      map[string]*layout
	matchers     matchers
}

// Amounts of debt, in the units of a builder's budget.
const (
	negligibleDebt = 1024
	requestRepays  = 8
	segmentRepays  = 8
)

type snapshot struct {
	anyHost *automaton
	hosts   map[string]*automaton

	needsEscapes bool // the table's
}

// firstFor returns the automaton whose matches, if any, win on a host.
func (s *snapshot) firstFor(host string) *automaton {
	if len(s.hosts) > 0 {
		if a := s.hosts[withoutPort(host)]; a != nil {
			return a
		}
	}
	return s.anyHost
}

// parse parses a pattern, sharing its regexps and layout with other routes.
func (t *table) parse(text string) (pattern, *layout, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.layouts == nil {
		t.index = index{byHost: map[string]set{}, plainByMethod: map[string]set{}}
		t.layouts, t.matchers = map[string]*layout{}, matchers{}
		t.byShape, t.byText = map[string]*route{}, map[string]*route{}
	}
	p, err := parsePattern(text, t.matchers)
	if err != nil {
		return p, nil, fmt.Errorf("pattern %q: %w", text, err)
	}
	l := newLayout(p.segments)
	key := l.key()
	if t.layouts[key] == nil {
		l.hashNames()
		t.layouts[key] = l
	}
	return p, t.layouts[key], nil
}

// add adds rt, unless it conflicts with another route.
func (t *table) add(rt *route, allowAmbiguous bool) error {
	rt.order = rt.rank()
	shape := rt.shape()
	t.mu.Lock()
	defer t.mu.Unlock()
	if old := t.byShape[shape]; old != nil {
		return fmt.Errorf("pattern %s conflicts with %s: they match the same requests", rt.source(), old.source())
	}
	if !allowAmbiguous && !rt.constrained {
		if old := t.index.ambiguousWith(&rt.pattern); old != nil {
			return fmt.Errorf("pattern %s conflicts with %s: both match %s, and neither is more specific; change one, or set Router.LeftmostLiteral",
				rt.source(), old.source(), rt.sharedRequest(&old.pattern))
		}
	}
	t.index.add(rt)
	t.byShape[shape], t.byText[rt.text] = rt, rt
	t.segments += len(rt.segments)
	t.needsEscapes = t.needsEscapes || slices.ContainsFunc(rt.segments, func(seg segment) bool {
		return seg.text == standIn || isOdd(seg.text) && seg.text != trailingSlash
	})
	t.debt.Add(int64(-segmentRepays * len(rt.segments)))
	t.snapshot.Store(nil)
	t.direct.Store(nil)
	return nil
}

// detour sets a reason for requests not to go straight to an automaton.
func (t *table) detour(reason *atomic.Bool) {
	if reason.Load() {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.direct.Store(nil)
	reason.Store(true)
}

// current returns the snapshot, or nil if it is not yet worth building.
func (t *table) current() *snapshot {
	if s := t.snapshot.Load(); s != nil {
		return s
	}
	if t.debt.Add(-requestRepays) > negligibleDebt || !t.building.TryLock() {
		return nil
	}
	defer t.building.Unlock()
	t.mu.RLock()
	defer t.mu.RUnlock()
	if t.snapshot.Load() == nil {
		t.build()
	}
	return t.snapshot.Load()
}

func (t *table) build() {
	byHost := map[string][]*route{}
	for _, rt := range t.index.routes {
		byHost[rt.host] = append(byHost[rt.host], rt)
	}
	b := newBuilder(len(t.index.routes), t.segments)
	s := &snapshot{anyHost: b.build(byHost[""]), hosts: map[string]*automaton{}, needsEscapes: t.needsEscapes}
	for host, routes := range byHost {
		if host != "" {
			s.hosts[host] = b.build(routes)
		}
	}
	t.debt.Store(int64(b.spent + t.segments))
	t.snapshot.Store(s)
	if len(s.hosts) == 0 && !t.wrapped.Load() && !t.inherits.Load() {
		t.direct.Store(s.anyHost)
	}
}

// A visitor is shown a route that matches a path, or would with a slash added.
type visitor func(rt *route, needsSlash bool)

// match visits the routes for a host and a path, and ignores their constraints.
func (t *table) match(host string, path requestPath, clean bool, visit visitor) {
	s, text := t.current(), string(path)
	readable := s != nil && clean
	if readable && path.escaped() {
		text, readable = path.withStandIns()
		readable = readable && !s.needsEscapes
	}
	if host != "" && (!readable || s.hosts[host] != nil && !s.hosts[host].match(text, visit)) {
		t.matchInIndex(host, path, visit)
	}
	if !readable || !s.anyHost.match(text, visit) {
		t.matchInIndex("", path, visit)
	}
}

func (t *table) matchInIndex(host string, path requestPath, visit visitor) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	t.index.match(host, path, visit)
}
