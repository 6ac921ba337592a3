package router

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// ServeMux cannot judge constraints or LeftmostLiteral. This slow matcher can:
// it follows the manual's rules, and shares no code with the router.

// A piece is a pattern's segment, with "N" for its wildcard's name.
type piece struct {
	text   string
	weight int            // the heavier wins
	value  *regexp.Regexp // matches a segment; nil for a catch-all
}

func newPiece(text string, weight int, value string) piece {
	return piece{text, weight, regexp.MustCompile("(?s)^" + value + "$")}
}

type referenceRoute struct {
	method, host, pattern string
	pieces                []piece
}

// match returns what a handler of addRoutes writes for unescaped segments.
func (rt referenceRoute) match(host string, segments []string) (string, bool) {
	out := rt.pattern
	if rt.host != "" && rt.host != host || len(segments) < len(rt.pieces) {
		return "", false
	}
	for i, p := range rt.pieces {
		if p.value == nil {
			return fmt.Sprintf("%s p%d=%s", out, i, strings.Join(segments[i:], "/")), true
		}
		found := p.value.FindStringSubmatch(segments[i])
		if found == nil {
			return "", false
		}
		if len(found) > 1 {
			out += fmt.Sprintf(" p%d=%s", i, found[1])
		}
	}
	return out, len(segments) == len(rt.pieces)
}

func (rt referenceRoute) weights() []int {
	weights := []int{len(rt.host)}
	for _, p := range rt.pieces {
		weights = append(weights, p.weight)
	}
	return append(weights, map[string]int{"GET": 1, "HEAD": 2, "PUT": 2, "PURGE": 2}[rt.method])
}

type reference []referenceRoute

func (routes reference) winner(method, host string, segments []string) (best *referenceRoute, body string) {
	for _, rt := range routes {
		out, ok := rt.match(host, segments)
		serves := rt.method == "" || rt.method == method || rt.method == "GET" && method == "HEAD"
		if ok && serves && (best == nil || slices.Compare(rt.weights(), best.weights()) > 0) {
			best, body = &rt, out
		}
	}
	return best, body
}

func (routes reference) answer(method, host, path string) string {
	segments := strings.Split(path[1:], "/")
	for i := range segments {
		segments[i], _ = url.PathUnescape(segments[i])
	}
	best, body := routes.winner(method, host, segments)
	slashed := segments
	if !strings.HasSuffix(path, "/") {
		slashed = append(slices.Clone(segments), "")
		exact := best != nil && best.pieces[len(best.pieces)-1].value != nil
		if rt, _ := routes.winner(method, host, slashed); !exact && rt != nil && len(rt.pieces) == len(slashed) {
			return "307 " + path + "/"
		}
	}
	if best != nil {
		return body
	}
	return routes.refusal(host, segments, slashed)
}

func (routes reference) refusal(host string, paths ...[]string) string {
	var allow []string
	for _, rt := range routes {
		for _, segments := range paths {
			if _, ok := rt.match(host, segments); ok {
				allow = append(allow, strings.Fields(strings.Replace(rt.method, "GET", "GET HEAD", 1))...)
			}
		}
	}
	if slices.Sort(allow); allow == nil {
		return "404"
	}
	return "405 " + strings.Join(slices.Compact(allow), ", ")
}

func TestBehavesAsTheReference(t *testing.T) {
	inner := []piece{
		newPiece("a%2Fb", 99, "a/b"), newPiece("1", 99, "1"), newPiece("x.gz", 99, `x\.gz`), newPiece("%C3%A9", 99, "é"),
		newPiece("{N}.tar.gz", 70, `(.+)\.tar\.gz`), newPiece("{N:[0-9]+}.gz", 31, `([0-9]+)\.gz`),
		newPiece("{N}.gz", 30, `(.+)\.gz`), newPiece("{N}%2Fb", 20, "(.+)/b"),
		newPiece("{N:[0-9]+}", 2, "([0-9]+)"), newPiece("{N:.|a/b}", 2, "(.|a/b)"),
		newPiece("{N}", 1, "(.+)"), newPiece("{N}", 1, "(.+)"),
	}
	last := slices.Concat(inner, []piece{newPiece("{$}", 99, ""), {text: "{N...}"}, {text: "{N...}"}})
	values := []string{"1", "1", "%31", "22", "x.gz", "1.gz", "1%2Egz", ".gz", "1.tar.gz", "a%2Fb", "%C3%A9", "%2525", strings.Repeat("7", 260)}
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 1))
		fast, indexed, wrapped := &Router{LeftmostLiteral: true}, &Router{LeftmostLiteral: true}, &Router{LeftmostLiteral: true}
		indexed.table.debt.Store(math.MaxInt64) // never builds an automaton
		wrapped.Use(pass)
		prefix := slices.Repeat(inner[1:2], []int{0, 0, 5, 12, 15}[rng.IntN(5)])
		// Without its first literal, a table takes escaped paths in the automaton.
		inner, last := inner[seed%2:], last[seed%2:]
		var routes reference
		for range 1 + rng.IntN(40) {
			rt := referenceRoute{method: pick(rng, "", "GET", "HEAD", "PUT", "PURGE"), host: pick(rng, "", "", "", "h"), pieces: slices.Clone(prefix)}
			for range rng.IntN(3) {
				rt.pieces = append(rt.pieces, inner[rng.IntN(len(inner))])
			}
			rt.pieces = append(rt.pieces, last[rng.IntN(len(last))])
			rt.pattern = strings.TrimPrefix(rt.method+" "+rt.host, " ")
			for i, p := range rt.pieces {
				rt.pattern += "/" + strings.Replace(p.text, "N", fmt.Sprint("p", i), 1)
			}
			if slices.ContainsFunc(routes, func(old referenceRoute) bool { return old.pattern == rt.pattern }) {
				continue
			}
			routes = append(routes, rt)
			for _, r := range []registrar{fast, indexed, wrapped.With(pass)} {
				addRoutes(r, rt.pattern)
			}
		}
		for range 30 {
			method, host, path := pick(rng, "GET", "HEAD", "PUT", "POST", "PURGE"), pick(rng, "h", "other"), strings.Repeat("/1", len(prefix))
			for range 1 + rng.IntN(3) {
				path += "/" + pick(rng, values...)
			}
			path += pick(rng, "", "", "/")
			for _, r := range []*Router{fast, indexed, wrapped} {
				answers{method + " http://" + host + path: routes.answer(method, host, path)}.check(t, r)
			}
		}
		if t.Failed() {
			t.Fatalf("routes: %v", fast.Routes())
		}
	}
}
