package main

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
)

func visit(g *greeter, query url.Values) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	g.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/?"+query.Encode(), nil))
	return w
}

func TestPageGreetsAndNumbersTheVisitor(t *testing.T) {
	tests := []struct {
		query url.Values
		want  string
	}{
		{nil, "<h1 style=\"color: black\">Hello, stranger</h1>\n<p>You are visitor 1.</p>\n"},
		{url.Values{"name": {"Ada"}, "color": {"teal"}}, "<h1 style=\"color: teal\">Hello, Ada</h1>\n<p>You are visitor 2.</p>\n"},
		{url.Values{"color": {"#00aa7f"}}, "<h1 style=\"color: #00aa7f\">Hello, stranger</h1>\n<p>You are visitor 3.</p>\n"},
	}
	g := new(greeter)
	for _, test := range tests {
		w := visit(g, test.query)
		if got := w.Body.String(); got != test.want {
			t.Errorf("page for %v = %q, want %q", test.query, got, test.want)
		}
		if got := w.Header().Get("Content-Type"); got != "text/html; charset=utf-8" {
			t.Errorf("Content-Type for %v = %q, want HTML", test.query, got)
		}
	}
}

func TestNameStaysText(t *testing.T) {
	page := visit(new(greeter), url.Values{"name": {"<b>Tom & Ann</b>"}}).Body.String()
	if want := "&lt;b&gt;Tom &amp; Ann&lt;/b&gt;"; !strings.Contains(page, want) {
		t.Errorf("page = %q, want it to contain %q", page, want)
	}
}

func TestBadColorIsRefusedAndNotCounted(t *testing.T) {
	g := new(greeter)
	for _, color := range []string{"red; display: none", `"red`, "#12345", "#1234567", "red\n"} {
		if w := visit(g, url.Values{"color": {color}}); w.Code != http.StatusBadRequest {
			t.Errorf("status for color %q = %d, want 400", color, w.Code)
		}
	}
	if got := g.visitors.Load(); got != 0 {
		t.Errorf("counted %d visitors, want 0", got)
	}
}

func TestConcurrentVisitorsAreAllCounted(t *testing.T) {
	const visitors = 50
	g := new(greeter)
	var wg sync.WaitGroup
	for range visitors {
		wg.Go(func() { visit(g, nil) })
	}
	wg.Wait()
	if got := g.visitors.Load(); got != visitors {
		t.Errorf("counted %d visitors, want %d", got, visitors)
	}
}

const benchmarkURL = "/?name=Ada&color=teal"

func BenchmarkGreet(b *testing.B) {
	g := new(greeter)
	r := httptest.NewRequest(http.MethodGet, benchmarkURL, nil)
	for b.Loop() {
		g.ServeHTTP(httptest.NewRecorder(), r)
	}
}

func BenchmarkGreetParallel(b *testing.B) {
	g := new(greeter)
	b.RunParallel(func(pb *testing.PB) {
		r := httptest.NewRequest(http.MethodGet, benchmarkURL, nil)
		for pb.Next() {
			g.ServeHTTP(httptest.NewRecorder(), r)
		}
	})
}
