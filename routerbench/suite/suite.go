// Package suite holds what is measured, and the check that comes first. Its
// benchmarks are ordinary ones, which whet bench runs.
package suite

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/whet/whet/routerbench/adapter"
	"github.com/whet/whet/routerbench/routes"
)

// A Suite is the cases of one benchmark function.
type Suite struct {
	Name  string // the function's, without "Benchmark"
	About string
	cases func(Tables) []Case
}

// Tables are those that the suites are run on.
type Tables struct {
	Sizes []int // of the generated ones; at least one
	Files []routes.Table
}

// typical returns the generated table of the middle size.
func (t Tables) typical() routes.Table { return routes.API(t.Sizes[len(t.Sizes)/2]) }

// A Case is one row of a report.
type Case struct {
	Name  string // "key=value", as in a benchmark's name
	setup adapter.Setup
	load  load
	// requests returns about n; by default they are random ones for the routes.
	requests func(n int) []routes.Request
	miss     int              // the status of every answer, if no route is to match
	unrouted []routes.Request // not timed; no handler may run for them
}

// A load is what an operation is.
type load int

const (
	fresh        load = iota // the next request, with new state
	repeated                 // the same request again
	parallel                 // fresh, on every CPU
	registration             // a new router with all its routes
	sockets                  // a round trip through a server
)

// All returns the suites in the order in which they run.
func All() []Suite {
	return []Suite{
		{"Classic", "one route, one reused request, a handler that reads nothing", classic},
		{"Depth", "16 static routes of each depth", depth},
		{"Params", "16 routes with each number of parameters", params},
		{"Generated", "API-shaped tables of each size", generated},
		{"Files", "tables from files", func(t Tables) []Case { return onTables(t.Files, Case{}) }},
		{"Plain", "standard handlers that call r.PathValue", plain},
		{"Special", "catch-alls, and HEAD for GET routes", special},
		{"Misses", "each router's own 404 and 405", misses},
		{"Regexp", "16 routes with two constrained parameters", constrained},
		{"Middleware", "five global middlewares that pass the request on", middleware},
		{"Parallel", "requests on every CPU at once", onTypical(Case{load: parallel})},
		{"Register", "making a router, up to its first answers", register},
		{"Sockets", "a round trip on one loopback connection, client included", onTypical(Case{load: sockets})},
	}
}

func classic(Tables) []Case {
	words := strings.Fields("foo bar baz qux quux corge grault garply waldo fred plugh")
	one := func(name, pattern string, segments int) Case {
		path := "/" + strings.Join(words[:segments], "/")
		return Case{
			Name: "case=" + name, load: repeated, setup: adapter.Setup{Routes: routes.List("GET " + pattern), Unread: true},
			requests: func(int) []routes.Request { return []routes.Request{routes.NewRequest(http.MethodGet, path, 0)} },
		}
	}
	cases := []Case{one("root", "/{$}", 0)}
	for _, n := range []int{1, 5, 10} {
		cases = append(cases, one(fmt.Sprint("static-", n), literals(words[:n]), n))
	}
	for _, n := range []int{1, 5, 10} {
		cases = append(cases, one(fmt.Sprint("params-", n), "/foo"+parameters(words[1:n+1]), n+1))
	}
	return cases
}

func literals(words []string) string   { return eachWord("/%s", words) }
func parameters(words []string) string { return eachWord("/{%s}", words) }

func eachWord(format string, words []string) (path string) {
	for _, word := range words {
		path += fmt.Sprintf(format, word)
	}
	return path
}

func depth(Tables) (cases []Case) {
	for _, n := range []int{1, 4, 16} {
		cases = append(cases, Case{Name: fmt.Sprint("segments=", n), setup: adapter.Setup{Routes: routes.Family(n-1, literals)}})
	}
	return cases
}

func params(Tables) (cases []Case) {
	for _, n := range []int{1, 4, 16} {
		cases = append(cases, Case{Name: fmt.Sprint("params=", n), setup: adapter.Setup{Routes: routes.Family(n, parameters)}})
	}
	return cases
}

func generated(t Tables) (cases []Case) {
	for _, n := range t.Sizes {
		cases = append(cases, Case{Name: fmt.Sprint("routes=", n), setup: adapter.Setup{Routes: routes.API(n).Routes}})
	}
	return cases
}

func onTables(tables []routes.Table, model Case) (cases []Case) {
	for _, table := range tables {
		model.Name, model.setup.Routes = "table="+table.Name, table.Routes
		cases = append(cases, model)
	}
	return cases
}

func onTypical(model Case) func(Tables) []Case {
	return func(t Tables) []Case { return onTables([]routes.Table{t.typical()}, model) }
}

// withFiles returns the typical table and the user's.
func (t Tables) withFiles() []routes.Table { return append([]routes.Table{t.typical()}, t.Files...) }

func plain(t Tables) []Case {
	return onTables(t.withFiles(), Case{setup: adapter.Setup{Plain: true}})
}

func register(t Tables) []Case { return onTables(t.withFiles(), Case{load: registration}) }

func middleware(t Tables) []Case {
	return onTypical(Case{setup: adapter.Setup{Middlewares: 5}})(t)
}

func special(t Tables) []Case {
	var gets []routes.Route
	for _, r := range t.typical().Routes {
		if r.Method == http.MethodGet {
			gets = append(gets, r)
		}
	}
	catchAlls := routes.Family(1, func(words []string) string { return literals(words) + "/{path...}" })
	return []Case{
		{Name: "case=catch-all", setup: adapter.Setup{Routes: catchAlls}},
		{Name: "case=HEAD", setup: adapter.Setup{Routes: gets, Head: true}, requests: sentBy(http.MethodHead, gets)},
	}
}

func misses(t Tables) []Case {
	table := t.typical().Routes
	misspelt := func(n int) []routes.Request { return routes.Misspelt(table, routes.Requests(table, n)) }
	return []Case{
		{Name: "case=not-found", setup: adapter.Setup{Routes: table}, miss: http.StatusNotFound, requests: misspelt},
		{Name: "case=wrong-method", setup: adapter.Setup{Routes: table}, miss: http.StatusMethodNotAllowed, requests: sentBy(http.MethodPut, table)},
	}
}

func sentBy(method string, table []routes.Route) func(int) []routes.Request {
	return func(n int) []routes.Request {
		requests := routes.Requests(table, n)
		for i := range requests {
			requests[i].Method = method
		}
		return requests
	}
}

func constrained(Tables) []Case {
	table := routes.Family(1, func(words []string) string { return "/{id:[0-9]+}" + literals(words) + "/{slug:[a-z]+}" })
	c := Case{Name: "case=two-params", setup: adapter.Setup{Routes: table}}
	for _, format := range []string{"/%s/1x/%s/a", "/%s/1/%s/a1"} {
		path := fmt.Sprintf(format, table[0].Segments[0].Text, table[0].Segments[2].Text)
		c.unrouted = append(c.unrouted, routes.NewRequest(http.MethodGet, path, 0))
	}
	return []Case{c}
}

// sample returns the first n of the requests that are timed.
func (c Case) sample(n int) []routes.Request {
	if c.requests != nil {
		return c.requests(n)
	}
	return routes.Requests(c.setup.Routes, n)
}
