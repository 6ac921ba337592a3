package suite

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/whet/whet/routerbench/adapter"
	"github.com/whet/whet/routerbench/routes"
	"github.com/whet/whet/routerbench/stack"
)

// A Plan tells the benchmarks what to run.
type Plan struct {
	Tables Tables
	Passed map[string]bool // by [Cell.Benchmark]
}

// A Cell is one router in one case.
type Cell struct {
	Suite, Case, Router string
	Problem             error // an [adapter.Problem] that keeps it from being timed
}

// Benchmark returns the name that go test gives the cell.
func (c Cell) Benchmark() string { return "Benchmark" + c.Suite + "/" + c.Case + "/router=" + c.Router }

// Check tries each router in each case. The plan has those that pass.
func Check(suites []Suite, tables Tables, routers []adapter.Router) (Plan, []Cell) {
	const beyondEachRoute = 500 // requests
	plan := Plan{tables, map[string]bool{}}
	var cells []Cell
	for _, s := range suites {
		for _, c := range s.cases(tables) {
			requests := c.sample(len(c.setup.Routes) + beyondEachRoute)
			for _, r := range routers {
				if r.Empty && r.FastHTTP && c.setup.Plain {
					continue // it would be no router's harness
				}
				cell := Cell{s.Name, c.Name, r.Name, c.check(r, requests)}
				if cells = append(cells, cell); cell.Problem == nil {
					plan.Passed[cell.Benchmark()] = true
				}
			}
		}
	}
	return plan, cells
}

// check sends requests as the benchmark will, to handlers that always read.
func (c Case) check(r adapter.Router, requests []routes.Request) (err error) {
	if r.Empty {
		return nil
	}
	setup := c.setup
	setup.Trace, setup.Unread = &adapter.Trace{}, false
	built, err := r.Build(setup)
	if err != nil {
		return err
	}
	defer adapter.Panics.Contain(&err)
	k := checker{setup, r.Syntax}
	if err := k.play(built, requests, c.miss); err != nil {
		return err
	}
	return k.play(built, c.unrouted, http.StatusNotFound)
}

type checker struct {
	adapter.Setup
	syntax adapter.Syntax
}

func (k checker) play(built stack.Stack, requests []routes.Request, miss int) error {
	p := built.Player(stack.Record(requests))
	for _, req := range requests {
		*k.Trace = adapter.Trace{}
		p.Fresh(1)
		route, line := k.Routes[req.Route], req.Method+" "+req.Target
		switch want := cmp.Or(miss, http.StatusOK); {
		case p.Status() != want:
			return adapter.Wrong.Because("%s gets %d, not %d", line, p.Status(), want)
		case miss != 0 && len(k.Trace.Routes) > 0:
			return adapter.Wrong.Because("%s runs a handler", line)
		case miss != 0:
		case !slices.Equal(k.Trace.Routes, []int{req.Route}):
			return adapter.Wrong.Because("%s runs the handlers of %q, not that of %s", line, k.patternsRun(), route.Pattern)
		case !slices.Equal(k.syntax.Values(k.Trace, route), route.Values(req.Path)):
			return adapter.Wrong.Because("%s gives %s the values %q", line, route.Pattern, k.Trace.Values)
		case k.Trace.Passes != k.Middlewares:
			return adapter.Wrong.Because("%s passes %d middlewares, not %d", line, k.Trace.Passes, k.Middlewares)
		}
	}
	return nil
}

func (k checker) patternsRun() (patterns []string) {
	for _, i := range k.Trace.Routes {
		patterns = append(patterns, k.Routes[i].Pattern)
	}
	return patterns
}
