package conform

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/routerbench/adapter"
)

// All returns the rows of the table.
func All() []Behaviour {
	return slices.Concat(matching(), redirects(), methods(), composition())
}

func matching() []Behaviour {
	return []Behaviour{
		{"`/user/{u}` takes `/user/gordon` beside `/user/gordon/{p}`", script(
			with("GET /user/{u}", "GET /user/gordon/{p}"), step{"GET /user/gordon", runs(0, "gordon")})},
		{"`/foo/{a}` and `/foo/{b}/x` keep their own names", script(
			with("GET /foo/{a}", "GET /foo/{b}/x"), step{"GET /foo/1/x", runs(1, "1")})},
		{"`/{a}/{b}` takes `/bc/bc` beside `/bc/{c}/a`", script(
			with("GET /{a}/{b}", "GET /bc/{c}/a"), step{"GET /bc/bc", runs(0, "bc", "bc")})},
		{"a catch-all takes what nearly matches a literal", script(
			with("GET /api/events/404", "GET /{rest...}"), step{"GET /api/events/1000", runs(1, "api/events/1000")})},
		{"values are unescaped exactly once", script(with("GET /f/{id}"),
			step{"GET /f/a%2Fb", runs(0, "a/b")}, step{"GET /f/%2525", runs(0, "%25")}, step{"GET /f/%00", runs(0, "\x00")})},
		{"a parameter is never empty", script(with("GET /f/{id}/x"), step{"GET /f//x", noEmptyValue})},
		{"`/c/{id}:mutate` has a suffix", script(with("POST /c/{id}:mutate"), step{"POST /c/7:mutate", runs(0, "7")})},
		{"of two overlapping routes, both are named or the leftmost literal wins", overlap},
	}
}

func redirects() []Behaviour {
	return []Behaviour{
		{"no redirect leaves the site", script(with("GET /{a}/{b}"),
			step{"GET //other.example/", staysOnSite}, step{"GET //other.example", staysOnSite}, step{"GET /%5Cother.example/x/", staysOnSite})},
		{"`POST //user?q=1` is redirected with its method and query", script(
			with("POST /user"), step{"POST //user?q=1", keepsMethodFor("/user?q=1")})},
		{"any redirect keeps the escaping", all(
			script(with("GET /{a}/{$}"), step{"GET /a%2Fb", redirectsTo("/a%2Fb/")}),
			script(with("GET /a/{x}"), step{"GET //a/b%20c", redirectsTo("/a/b%20c")}))},
	}
}

func methods() []Behaviour {
	two, grouped, cors := with("GET /a", "PUT /a"), with("GET /a", "PUT /a"), with("GET /ping")
	grouped.Group, cors.Middlewares = "/g", 1
	allowsAll := func(o outcome) bool { return allows("GET", "HEAD", "PUT")(o) || allows("GET", "PUT")(o) }
	return []Behaviour{
		{"405 lists the methods in `Allow`", script(two, step{"POST /a", allowsAll})},
		{"a GET route answers HEAD, and `Allow` says so", script(two, step{"HEAD /a", runs(0)}, step{"POST /a", allows("GET", "HEAD", "PUT")})},
		{"405 works in a group", script(grouped, step{"POST /g/a", allowsAll})},
		{"`PUT /users/{id}` takes `/users/me` beside `GET /users/me`", script(
			with("GET /users/me", "PUT /users/{id}"), step{"PUT /users/me", runs(1, "me")})},
		{"global middleware sees OPTIONS, 404 and 405", script(cors,
			step{"OPTIONS /ping", passesMiddleware}, step{"GET /none", passesMiddleware}, step{"POST /ping", passesMiddleware})},
	}
}

func composition() []Behaviour {
	account, catchAll, folder := with("GET /hello"), with("GET /{rest...}"), with("GET /dir/{$}")
	account.Group, catchAll.Mount, folder.Mount = "/acct/{a}", "/path", "/path"
	return []Behaviour{
		{"a group's parameter reaches its handlers", script(account, step{"GET /acct/123/hello", runs(0, "123")})},
		{"a mounted router gets `/path/`, and its redirects keep the prefix", all(
			script(catchAll, step{"GET /path/", runs(0, "")}),
			script(folder, step{"GET /path/dir", redirectsTo("/path/dir/")}))},
		{"a handler that outlives `TimeoutHandler` keeps its values", lateReader},
	}
}

func overlap(r adapter.Router) error {
	err := script(with("GET /guilds/{id}/bans", "GET /guilds/templates/{code}"),
		step{"GET /guilds/templates/bans", runs(1, "bans")}, step{"GET /guilds/7/bans", runs(0, "7")})(r)
	if p, ok := errors.AsType[*adapter.Problem](err); ok && p.Fault == adapter.Refuses && strings.Contains(p.Detail, "/bans") && strings.Contains(p.Detail, "/templates") {
		return nil
	}
	return err
}

// lateReader tries several times, as a sync.Pool may hand out another object.
func lateReader(r adapter.Router) error {
	return all(slices.Repeat([]func(adapter.Router) error{readLate}, 8)...)(r)
}

// readLate holds alice's handler, whose request has timed out, until bob is served.
func readLate(r adapter.Router) error {
	var expire context.CancelFunc
	resume, ended := make(chan struct{}), make(chan struct{}, 2)
	setup := with("GET /u/{id}")
	setup.Wrap = func(next http.Handler) http.Handler {
		limited := http.TimeoutHandler(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			defer func() { ended <- struct{}{} }()
			next.ServeHTTP(w, req)
		}), time.Minute, "")
		return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			var ctx context.Context
			ctx, expire = context.WithCancel(req.Context())
			limited.ServeHTTP(w, req.WithContext(ctx))
		})
	}
	s, err := open(r, setup)
	if err != nil {
		return err
	}
	s.Trace.Entered = func() {
		if len(s.Trace.Routes) == 1 {
			expire()
			<-resume
		}
	}
	_, errAlice := s.stack.Ask(http.MethodGet, "/u/alice")
	_, errBob := s.stack.Ask(http.MethodGet, "/u/bob")
	close(resume)
	for range len(s.Trace.Routes) {
		<-ended
	}
	if err := errors.Join(errAlice, errBob); err != nil || slices.Equal(s.Trace.Values, []string{"bob", "alice"}) {
		return err
	}
	return adapter.Wrong.Because("bob's handler and then alice's read %q", s.Trace.Values)
}
