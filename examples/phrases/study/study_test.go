package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// The tutorial's test, in cmd/whet, runs the whole study.

func TestTableHasTheVersionsInTheOrderThatTheyRan(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"rows": [
			{"value": "new", "requests_per_second": 200},
			{"value": "old", "requests_per_second": 10, "per_request": {"cpu": 5e7, "alloc_space": 2048},
			 "per_second": {"alloc_space": 3145728}, "level": {"inuse_space": 1048576}, "gc": {"share": 0.25}}]}`)
	}))
	defer server.Close()
	rows, err := fetchRows(t.Context(), server.URL)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := printTable(&out, rows); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	if want := "old 10.0 1.0x 50.00 ms 2 KiB 3.0 MiB/s 1.0 MiB 25% new 200.0 20.0x 0.00 ms 0 KiB 0.0 MiB/s 0.0 MiB -"; !strings.HasSuffix(got, want) {
		t.Errorf("table = %q, want it to end in %q", got, want)
	}
}

func TestAVersionThatCountsOtherwiseIsAnError(t *testing.T) {
	var a answers
	if a.check("tide", 3) != nil || a.check("gulls", 1) != nil || a.check("tide", 3) != nil {
		t.Error("the same counts were refused")
	}
	if a.check("tide", 4) == nil {
		t.Error("another count was accepted")
	}
}
