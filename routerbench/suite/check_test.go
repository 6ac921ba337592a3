package suite

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/routerbench/adapter"
	"github.com/whet/whet/routerbench/routes"
	"github.com/whet/whet/routerbench/stack"
)

func fault(err error) adapter.Fault {
	if p, ok := errors.AsType[*adapter.Problem](err); ok {
		return p.Fault
	}
	return ""
}

func TestEveryAdapterPassesWhereItsRouterHasTheFeature(t *testing.T) {
	file := routes.Table{Name: "file", Routes: routes.List("GET /a/{id}", "GET /a/{owner}/b/{id}", "GET /dir/{$}", "PUT /f/{path...}")}
	plan, cells := Check(All(), Tables{Sizes: []int{40}, Files: []routes.Table{file}}, adapter.All())
	for _, c := range cells {
		// It answers 404 for a wrong method below two parameters.
		known := c.Router == "bunrouter" && c.Case == "case=wrong-method"
		optional := (c.Suite == "Plain" || c.Suite == "Regexp") && c.Router != adapter.Ours && fault(c.Problem) == adapter.Lacks
		if c.Problem != nil && !known && !optional || plan.Passed[c.Benchmark()] != (c.Problem == nil) {
			t.Errorf("%s: %v", c.Benchmark(), c.Problem)
		}
	}
}

// spoilt returns ServeMux, with its registration changed.
func spoilt(change func(add adapter.Add) adapter.Add, around func(http.Handler) http.Handler) adapter.Router {
	r := adapter.All()[1]
	sound := r.New
	r.New = func(adapter.Options) adapter.Mux {
		m := sound(adapter.Options{})
		if change != nil {
			m.Add = change(m.Add)
		}
		if around != nil {
			m.Handler = around(m.Handler)
		}
		return m
	}
	return r
}

func TestABadRouterIsReportedAndNotPlanned(t *testing.T) {
	var first *adapter.Endpoint
	for name, c := range map[string]struct {
		router adapter.Router
		suite  string
		fault  adapter.Fault
		detail string
	}{
		"refusal": {spoilt(func(adapter.Add) adapter.Add {
			return func(string, string, *adapter.Endpoint) { panic("no room") }
		}, nil), "Depth", adapter.Refuses, "no room"},
		"one handler for all": {spoilt(func(add adapter.Add) adapter.Add {
			first = nil
			return func(method, path string, e *adapter.Endpoint) {
				if first == nil {
					first = e
				}
				add(method, path, first)
			}
		}, nil), "Depth", adapter.Wrong, "runs the handlers of"},
		"lost values": {spoilt(func(add adapter.Add) adapter.Add {
			return func(method, path string, e *adapter.Endpoint) { add(method, strings.ReplaceAll(path, "}", "x}"), e) }
		}, nil), "Params", adapter.Wrong, "the values"},
		"panic": {spoilt(nil, func(http.Handler) http.Handler {
			return http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("oops") })
		}), "Depth", adapter.Panics, "oops"},
		"404 for all":   {spoilt(nil, func(http.Handler) http.Handler { return http.NotFoundHandler() }), "Depth", adapter.Wrong, "gets 404, not 200"},
		"no middleware": {spoilt(nil, nil), "Middleware", adapter.Wrong, "passes 0 middlewares"},
	} {
		suites := slices.DeleteFunc(All(), func(s Suite) bool { return s.Name != c.suite })
		plan, cells := Check(suites, Tables{Sizes: []int{20}}, []adapter.Router{c.router})
		if err := cells[0].Problem; len(plan.Passed) > 0 || fault(err) != c.fault || !strings.Contains(err.Error(), c.detail) {
			t.Errorf("%s: planned %v, with the problem %v", name, plan.Passed, err)
		}
	}
}

func TestARouterThatIgnoresRegexpsFails(t *testing.T) {
	r := adapter.All()[0]
	r.Syntax.Regexp = r.Syntax.Param
	c := constrained(Tables{})[0]
	if err := c.check(r, c.sample(50)); fault(err) != adapter.Wrong {
		t.Errorf("got %v", err)
	}
}

func TestHarnessesAllocateNothing(t *testing.T) {
	c := middleware(Tables{Sizes: []int{20}})[0]
	for _, r := range slices.DeleteFunc(adapter.All(), func(r adapter.Router) bool { return !r.Empty }) {
		built, err := r.Build(c.setup)
		must(t, err)
		p := built.Player(stack.Record(c.sample(100)))
		if allocs := testing.AllocsPerRun(5, func() { p.Fresh(100) }); allocs > 0 {
			t.Errorf("%s makes %v allocations", r.Name, allocs)
		}
	}
}
