package main

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/whet/whet/routerbench/adapter"
	"github.com/whet/whet/routerbench/suite"
)

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.6000s", part, text)
		}
	}
}

func TestARunWritesEverySuiteAndRefreshesThePage(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds whet and the benchmarks")
	}
	out, page := t.TempDir(), write(t, "page.md", "before\n"+resultsStart+"\nstale\n"+resultsEnd+"\nafter\n")
	table := write(t, "shop.txt", "GET /a/{x}\r\nGET /a/b\r\nGET /{y}/c\r\n")
	var stdout, stderr strings.Builder
	args := []string{"-routers=whet,httprouter", "-sizes=20", "-tables", table, "-time=1ns", "-out", out, "-page", page, "--", "--benchtime=5x", "--short"}
	if err := run(t.Context(), args, &stdout, &stderr); err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	wantAll(t, stdout.String(), "Measured with go", "| classic `params-10` |", "| httprouter | files, register `shop` | refuses: ", "`line 3: GET /{y}/c`", "### Conformance")
	for _, s := range suite.All() {
		wantAll(t, read(t, out, "tables.md"), "`Benchmark"+s.Name)
	}
	wantAll(t, read(t, out, "tables.md"), "operations a second", "growth with params", "retained-KiB", "`no-router` (unranked)")
	for _, metric := range []string{"time", "ops-s", "bytes", "allocs"} {
		wantAll(t, read(t, out, "charts", "classic-"+metric+".svg"), "httprouter")
	}
	validate := exec.CommandContext(t.Context(), "go", "run", "./internal/report/markuptest/validate", filepath.Join(out, "tables.html"), filepath.Join(out, "charts"))
	validate.Dir = ".." // this module does not require whet's
	if said, err := validate.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, said)
	}
	if got := read(t, page); got != "before\n"+resultsStart+"\n\n"+read(t, out, "summary.md")+"\n"+resultsEnd+"\nafter\n" {
		t.Errorf("the page is:\n%s", got)
	}
}

func TestBadFlagsAreRefusedBeforeAnyWork(t *testing.T) {
	for want, args := range map[string][]string{
		`there is no "gim"; choose from whet, `: {"-routers=chi,gim"},
		`there is no "fast"`:                    {"-suites=fast"},
		"give -tables":                          {"-suites=files"},
		"not a number from 1 to":                {"-sizes=0"},
		"must be positive":                      {"-time=0"},
		"is not a flag":                         {"-tables", "a.txt", "b.txt"},
		"t.txt:2: ":                             {"-tables", write(t, "t.txt", "GET /\nGET x")},
		"has no .txt file":                      {"-tables", t.TempDir()},
		"has no place for results":              {"-page", write(t, "p.md", "text")},
		"-out: ":                                {"-out", write(t, "file", "")},
	} {
		if err := run(t.Context(), args, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", args, err, want)
		}
	}
}

func TestATieOrALossIsNotCountedAsFirst(t *testing.T) {
	const figures = `{"tables": [{"name": "BenchmarkClassic", "unit": "ns/op", "best_rival_geomean": 1.1, "rows": [
		{"cells": [{"name": "@a/router=whet", "rank": 1}, {"name": "@a/router=chi", "rank": 2, "ratio": 3, "verdict": "worse"}], "best_rival": {"column": "chi", "ratio": 3}},
		{"cells": [{"name": "@b/router=whet", "rank": 1}, {"name": "@b/router=chi", "rank": 2, "verdict": "unsure"}]},
		{"cells": [{"name": "@c/router=whet", "rank": 2}, null]}]}],
		"benchmarks": [{"name": "@a/router=whet", "ns_per_op": 50, "allocs_per_op": 0.5}, {"name": "@a/router=chi", "ns_per_op": 150}]}`
	r := report{config: config{suites: suite.All()[:1]}}
	if err := json.Unmarshal([]byte(strings.ReplaceAll(figures, "@", "BenchmarkClassic/case=")), &r.measured); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a", "b", "c", "d"} {
		r.cells = append(r.cells, suite.Cell{Suite: "Classic", Case: "case=" + name, Router: adapter.Ours})
	}
	wantAll(t, r.markdown(), "| 1.10x | 1 of 4, tied in 1 |", "| classic `a` | 50.0 | 0.5 | chi, 150 | 3.00x | – | 3.00x | – |", "| classic `d` | – | – |")
}
