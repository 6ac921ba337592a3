package router

import (
	"regexp"
	"strings"
	"testing"
)

func TestConstraints(t *testing.T) {
	for patterns, want := range map[string]answers{
		"/{id:[0-9]+}":         {"/12": "/{id:[0-9]+} id=12", "/%31": "/{id:[0-9]+} id=1", "/1a": "404", "/1%0A": "404"},
		"/{v:a|b}":             {"/b": "/{v:a|b} v=b", "/ab": "404"},
		"/{v:^a$}":             {"/a": "/{v:^a$} v=a"},
		`/{y:\d{4}}/x`:         {"/2026/x": `/{y:\d{4}}/x y=2026`, "/20266/x": "404"},
		"/{v:[^/]+}/x":         {"/a/x": "/{v:[^/]+}/x v=a", "/a%2Fb/x": "404"},
		"/{v:.*}":              {"/a/b": "404", "/": "404", "/a%2Fb": "/{v:.*} v=a/b"},
		`/{v:[]}[:digit:]]\{}`: {"/%7D%7B": `/{v:[]}[:digit:]]\{} v=}{`},
		"/{v:a b}":             {"/a%20b": "/{v:a b} v=a b"},
		"GET /{v:a//b|c}":      {"/c": "GET /{v:a//b|c} v=c"},
		"POST /c/{id}:mutate":  {"POST /c/7:mutate": "POST /c/{id}:mutate id=7", "POST /c/7%3Amutate": "POST /c/{id}:mutate id=7", "POST /c/:mutate": "404", "/c/7:mutate": "405 POST", "/c/7": "404"},
		"/{n:[a-z]+}.json":     {"/a.json": "/{n:[a-z]+}.json n=a", "/1.json": "404"},
		"/{id:[0-9]+}/":        {"/1": "307 /1/", "/a": "404"},
		"/, /{id:[0-9]+}/":     {"/1": "307 /1/", "/a": "/"},
		"/{any}, /{n}.gz, /{n}.tar.gz, /{n:[0-9]+}.gz, /{x:[0-9a-f]+}, /{d:[0-9]+}, /1.gz": {
			"/1.gz": "/1.gz", "/a.tar.gz": "/{n}.tar.gz n=a", "/2.gz": "/{n:[0-9]+}.gz n=2",
			"/a.gz": "/{n}.gz n=a", "/12": "/{x:[0-9a-f]+} x=12", "/z": "/{any} any=z",
		},
		"GET /{id:[0-9]+}, PUT /{name:[a-z]+}": {"PUT /1": "405 GET, HEAD", "/a": "405 PUT"},
	} {
		t.Run(patterns, func(t *testing.T) { want.check(t, routerOf(strings.Split(patterns, ", ")...)) })
	}
}

func TestBadPatternsSayWhy(t *testing.T) {
	for pattern, why := range map[string]string{
		"":             `start with "/"`,
		"G(T /":        "not a method",
		"/a b":         "not a method",
		"/{a}/b c":     "write %20",
		"GET /a/../b":  "never matches",
		"/v{n}":        "must start the segment",
		"/{a}{b}":      "only plain text",
		"/{a}/{a}":     "two wildcards",
		"/{a:}":        "empty regexp",
		"/{a:[0-9}":    "no closing",
		"/{a:x)|(y}":   "unexpected )",
		"/{a...:x}":    "takes no regexp",
		"/{a...}.json": "takes no regexp",
		"/{a...}/b":    "must end the pattern",
		"/{b:x}.y":     "the same requests",
	} {
		wantPanic(t, func() { routerOf("/{a:x}.y", pattern) }, why)
	}
}

func FuzzMatcherAgreesWithRegexp(f *testing.F) {
	for _, expr := range []string{"[0-9]+", `\w{2,3}`, "(?i)[a-k]+", "[^a]+", "[a-c]{2,}?", "a|b"} {
		for _, value := range []string{"1", "ab", "abcd", "\u212a", "\xff"} {
			f.Add(expr, value)
		}
	}
	f.Fuzz(func(t *testing.T, expr, value string) {
		_, _ = parsePattern("/{a:"+expr+"}"+value, matchers{}) // must not panic
		matches, err := compileMatcher(expr)
		if err != nil {
			return
		}
		if want := regexp.MustCompile("^(?:" + expr + ")$").MatchString(value); matches(value) != want {
			t.Errorf("%q on %q: want %v", expr, value, want)
		}
	})
}
