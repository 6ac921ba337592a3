package routes

import (
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Many is more requests than a branch predictor can learn.
const Many = 1 << 16

// A Request is what a server has parsed out of a request's first line.
type Request struct {
	Method string
	Path   string
	Target string // the path as it was sent, escaped
	Route  int    // the index of the route that it is for
}

// NewRequest takes an unescaped path.
func NewRequest(method, path string, route int) Request {
	return Request{method, path, (&url.URL{Path: path}).EscapedPath(), route}
}

// Requests returns n requests in random order, for routes that are all equally
// likely. The first len(routes) reach each route once. They are the same each time.
func Requests(routes []Route, n int) []Request {
	rng := seeded(0)
	values := newValues(rng, routes)
	requests, order := make([]Request, n), rng.Perm(len(routes))
	escaped := make([]bool, len(routes)) // which only a literal can call for
	var text []byte
	for i := range requests {
		at := rng.IntN(len(routes))
		if i < len(order) {
			at = order[i]
		}
		text = routes[at].appendPath(text[:0], values.pick)
		path := string(text)
		if requests[i] = (Request{routes[at].Method, path, path, at}); i < len(order) || escaped[at] {
			requests[i] = NewRequest(routes[at].Method, path, at)
			escaped[at] = requests[i].Target != path
		}
	}
	return requests
}

// Misspelt changes the last letter of one literal in each request. In a table from
// [API], no route then matches.
func Misspelt(routes []Route, requests []Request) []Request {
	rng := seeded(1)
	for i, r := range requests {
		segments, at := routes[r.Route].Segments, -1
		for at < 0 || segments[at].Kind != Literal {
			at = rng.IntN(len(segments))
		}
		parts := strings.Split(r.Path, "/")
		parts[at+1] = parts[at+1][:len(parts[at+1])-1] + "q"
		requests[i] = NewRequest(r.Method, strings.Join(parts, "/"), r.Route)
	}
	return requests
}

// values holds what parameters are given: numbers, words and UUIDs. None is a
// literal of the table, which could send its request to another route.
type values struct {
	rng      *rand.Rand
	byRegexp map[string][]string
}

func newValues(rng *rand.Rand, routes []Route) values {
	literals := map[string]bool{}
	for _, r := range routes {
		for _, s := range r.Segments {
			literals[s.Text] = true
		}
	}
	word := func(alphabet string, length int) string {
		letters := make([]byte, length)
		for i := range letters {
			letters[i] = alphabet[rng.IntN(len(alphabet))]
		}
		return string(letters)
	}
	var all []string
	for range 1000 {
		hex := word("0123456789abcdef", 32)
		uuid := strings.Join([]string{hex[:8], hex[8:12], hex[12:16], hex[16:20], hex[20:]}, "-")
		number := word("123456789", 1) + word("0123456789", rng.IntN(9))
		all = append(all, uuid, number, word("abcdefghijklmnopqrstuvwxyz", 3+rng.IntN(12)))
	}
	return values{rng, map[string][]string{"": slices.DeleteFunc(all, func(v string) bool { return literals[v] })}}
}

// pick needs a segment's regexp to match some of the values.
func (v values) pick(s Segment) string {
	pool, ok := v.byRegexp[s.Regexp]
	if !ok {
		whole := regexp.MustCompile("^(?:" + s.Regexp + ")$")
		pool = slices.DeleteFunc(slices.Clone(v.byRegexp[""]), func(value string) bool { return !whole.MatchString(value) })
		v.byRegexp[s.Regexp] = pool
	}
	return pool[v.rng.IntN(len(pool))]
}
