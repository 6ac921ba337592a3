package adapter

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/whet/whet/routerbench/routes"
	"github.com/whet/whet/routerbench/stack"
)

// A Setup says what to make of some routes.
type Setup struct {
	Routes       []routes.Route
	Group, Mount string // a prefix for them, in ServeMux's syntax

	Strict      bool // as in [Options]
	Plain       bool // handlers are standard ones that call PathValue
	Unread      bool // handlers read no parameter
	Head        bool // GET routes must answer HEAD, by a second route if need be
	Middlewares int
	Wrap        func(http.Handler) http.Handler

	Trace *Trace // nil for a router that will be timed
}

// A Blueprint holds routes in a router's own syntax, so that converting them is no
// part of the time that registering takes.
type Blueprint struct {
	router  Router
	setup   Setup
	prefix  string
	entries []entry
}

type entry struct {
	method, path string
	endpoint     *Endpoint
}

// Build is [Router.Convert] and then [Blueprint.Build].
func (r Router) Build(s Setup) (stack.Stack, error) {
	b, err := r.Convert(s)
	if err != nil {
		return nil, err
	}
	return b.Build()
}

// Convert fails with a [Problem] if the router's syntax can't say a route.
func (r Router) Convert(s Setup) (b *Blueprint, err error) {
	b = &Blueprint{router: r, setup: s}
	var outer []string
	if prefix := s.Group + s.Mount; prefix != "" {
		if b.prefix, outer, err = r.Syntax.convert(routes.New("GET " + prefix)); err != nil {
			return nil, err
		}
	}
	table := s.Routes
	if r.OneName && !s.Strict {
		table = routes.NamedAlike(table)
	}
	for i, route := range table {
		path, names, err := r.Syntax.convert(route)
		if err != nil {
			return nil, err
		}
		e := &Endpoint{trace: s.Trace, route: i}
		if !s.Unread {
			e.names = slices.Concat(outer, names)
		}
		b.entries = append(b.entries, entry{route.Method, path, e})
		if s.Head && !r.AutoHead && route.Method == http.MethodGet {
			b.entries = append(b.entries, entry{http.MethodHead, path, e})
		}
	}
	if r.InOrder {
		slices.SortStableFunc(b.entries, func(x, y entry) int {
			return slices.CompareFunc(s.Routes[x.endpoint.route].Segments, s.Routes[y.endpoint.route].Segments, narrowerFirst)
		})
	}
	return b, nil
}

// narrowerFirst keeps routes with a common prefix together.
func narrowerFirst(a, b routes.Segment) int {
	if a.Kind == routes.Literal && b.Kind == routes.Literal {
		return cmp.Compare(a.Text, b.Text)
	}
	return cmp.Compare(a.Kind, b.Kind)
}

// Build makes a new router, or fails with a [Problem].
func (b *Blueprint) Build() (_ stack.Stack, err error) {
	defer Refuses.Contain(&err)
	m := b.router.New(Options{slices.Repeat([]*Probe{{b.setup.Trace}}, b.setup.Middlewares), b.setup.Strict})
	if err := m.wrap(b.setup.Wrap); err != nil {
		return nil, err
	}
	add, err := b.adder(m)
	if err != nil {
		return nil, err
	}
	for _, e := range b.entries {
		add(e.method, e.path, e.endpoint)
	}
	if m.Handler == nil {
		return m.Stack(), nil
	}
	return stack.HTTP(m.Handler), nil
}

func (m *Mux) wrap(middleware func(http.Handler) http.Handler) error {
	switch {
	case middleware == nil:
	case m.Wrap != nil:
		m.Wrap(middleware)
	case m.Handler != nil:
		m.Handler = middleware(m.Handler)
	default:
		return Lacks.Because("standard middleware")
	}
	return nil
}

func (b *Blueprint) adder(m Mux) (Add, error) {
	switch s := b.setup; {
	case s.Plain && m.AddPlain == nil:
		return nil, Lacks.Because("r.PathValue")
	case s.Plain:
		return plainly(m.AddPlain), nil
	case s.Group != "" && m.Group == nil:
		return nil, Lacks.Because("groups")
	case s.Group != "":
		return m.Group(b.prefix), nil
	case s.Mount != "" && m.Mount == nil:
		return nil, Lacks.Because("mounts")
	case s.Mount != "":
		return m.Mount(b.prefix), nil
	}
	return m.Add, nil
}

func plainly(add func(method, path string, h http.HandlerFunc)) Add {
	return func(method, path string, e *Endpoint) { add(method, path, e.plainHandler()) }
}
