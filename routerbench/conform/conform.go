// Package conform tries routers on behaviours that some router is known to have
// got wrong. The answers that it takes for right are mostly ServeMux's.
package conform

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/whet/whet/routerbench/adapter"
	"github.com/whet/whet/routerbench/routes"
	"github.com/whet/whet/routerbench/stack"
)

// A Behaviour is one row of the table.
type Behaviour struct {
	Name string // in Markdown
	try  func(adapter.Router) error
}

// Try returns nil, or an [adapter.Problem].
func (b Behaviour) Try(r adapter.Router) (err error) {
	defer adapter.Panics.Contain(&err)
	return b.try(r)
}

// A session is a router with some routes.
type session struct {
	adapter.Setup
	stack  stack.Stack
	syntax adapter.Syntax
}

func open(r adapter.Router, setup adapter.Setup) (s session, err error) {
	setup.Strict, setup.Trace = true, &adapter.Trace{}
	s = session{Setup: setup, syntax: r.Syntax}
	s.stack, err = r.Build(setup)
	return s, err
}

// An outcome is all that came of one request.
type outcome struct {
	stack.Answer
	ran    []int
	values []string
	passes int
}

func (s session) ask(request string) (outcome, error) {
	*s.Trace = adapter.Trace{}
	method, target, _ := strings.Cut(request, " ")
	answer, err := s.stack.Ask(method, target)
	o := outcome{Answer: answer, ran: s.Trace.Routes, passes: s.Trace.Passes}
	if len(o.ran) > 0 {
		o.values = s.syntax.Values(s.Trace, s.Routes[o.ran[0]])
	}
	return o, err
}

func (s session) describe(o outcome) string {
	if len(o.ran) > 0 {
		return fmt.Sprintf("runs %s with %q", s.Routes[o.ran[0]].Pattern, o.values)
	}
	text := fmt.Sprint("gets ", o.Status)
	for _, name := range []string{"Location", "Allow"} {
		if values := o.Header.Values(name); values != nil {
			text += fmt.Sprintf(", %s: %s", name, strings.Join(slices.Sorted(slices.Values(values)), ", "))
		}
	}
	if s.Middlewares > o.passes {
		text += ", without the middleware"
	}
	return text
}

// A step is a request, and what must come of it.
type step struct {
	request string
	right   func(outcome) bool
}

// script returns a behaviour's steps as one trial.
func script(setup adapter.Setup, steps ...step) func(adapter.Router) error {
	return func(r adapter.Router) error {
		s, err := open(r, setup)
		if err != nil {
			return err
		}
		for _, step := range steps {
			o, err := s.ask(step.request)
			if err != nil {
				return adapter.Wrong.Because("%s: %v", step.request, err)
			}
			if !step.right(o) {
				return adapter.Wrong.Because("%s %s", step.request, s.describe(o))
			}
		}
		return nil
	}
}

func all(trials ...func(adapter.Router) error) func(adapter.Router) error {
	return func(r adapter.Router) error {
		for _, try := range trials {
			if err := try(r); err != nil {
				return err
			}
		}
		return nil
	}
}

func with(patterns ...string) adapter.Setup { return adapter.Setup{Routes: routes.List(patterns...)} }

func runs(route int, values ...string) func(outcome) bool {
	return func(o outcome) bool { return slices.Equal(o.ran, []int{route}) && slices.Equal(o.values, values) }
}

func noEmptyValue(o outcome) bool { return !slices.Contains(o.values, "") }

func staysOnSite(o outcome) bool {
	location := o.Header.Get("Location")
	return !strings.HasPrefix(location, "//") && !strings.HasPrefix(location, `/\`)
}

// redirectsTo lets a router that does not redirect at all pass.
func redirectsTo(location string) func(outcome) bool {
	return func(o outcome) bool { return o.Status/100 != 3 || o.Header.Get("Location") == location }
}

func keepsMethodFor(location string) func(outcome) bool {
	return func(o outcome) bool {
		keeps := o.Status == http.StatusTemporaryRedirect || o.Status == http.StatusPermanentRedirect
		return keeps && o.Header.Get("Location") == location
	}
}

// allows lets a router add OPTIONS, which many answer by themselves.
func allows(methods ...string) func(outcome) bool {
	return func(o outcome) bool {
		listed := strings.Fields(strings.NewReplacer(",", " ", http.MethodOptions, "").Replace(strings.Join(o.Header.Values("Allow"), ",")))
		slices.Sort(listed)
		return o.Status == http.StatusMethodNotAllowed && slices.Equal(listed, methods)
	}
}

func passesMiddleware(o outcome) bool { return o.passes == 1 }
