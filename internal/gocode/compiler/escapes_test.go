package compiler

import (
	"os"
	"strings"
	"testing"
)

// explained returns the entry for an explanation, which has a detail a line.
func explained(subject, explanation string) entry {
	at := site{{sourceLine{"/src/a.go", 7}, 3}}
	e := entry{code: "escape", message: subject + " escapes to heap", site: at}
	for line := range strings.Lines(explanation) {
		e.details = append(e.details, detail{text: strings.TrimSpace(line), site: at})
	}
	return e
}

func notesOf(e entry) []Note {
	c := newCollector()
	c.addEscapes(newEscapeLog([]entry{e}))
	return c.finish().At("/src/a.go", 7)
}

// These flows come from older compilers, or are hard to provoke.
var rareFlows = []struct{ subject, explanation, want string }{
	{
		"make([]byte, n)",
		"flow: {heap} = &{storage for make([]byte, n)}:\nfrom make([]byte, n) (non-constant size)",
		"escape make([]byte, n): its size is not constant",
	},
	{"x", "flow: {heap} ← &x:\nfrom &x (address-of)\nfrom &x (a new kind of step)", "moved x: "},
	{"x", "flow: {heap} ← &x:\nfrom &x (address-of)\nfrom ~r0.next = &x (assign)", "moved x: "},
	{"x", "flow: {heap} ← &x:\nfrom &x (address-of)\nfrom a.p, b.p = &x, &x (assign-pair)", "moved x: "},
	{"x", "flow: {heap} ← &x:\nfrom &x (address-of)\nfrom (func literal)(&x) (call parameter)", "moved x: "},
	{"x", "flow: {heap} ← &x:\nfrom &x (address-of)\nfrom ~r0.Scan(&x) (call parameter)", "moved x: it is passed to Scan"},
	{
		"x",
		"flow: {temp} ← &x:\nfrom &x (address-of)\nfrom keep[go.shape.int](&.dict.keep[int], &x) (call parameter)\nflow: {heap} ← {temp}:",
		"moved x: it is passed to keep",
	},
}

func TestRareFlowsGetAReasonOnlyIfItIsClear(t *testing.T) {
	for _, test := range rareFlows {
		if got := describe(notesOf(explained(test.subject, test.explanation))); got != test.want {
			t.Errorf("%s\n got: %s\nwant: %s", test.explanation, got, test.want)
		}
	}
}

func TestExpressionsLoseTheCompilersDialect(t *testing.T) {
	for expr, want := range map[string]string{
		"make([]byte, ~r0 + .autotmp_3)":                        "make([]byte, … + …)",
		`"~r0 #tag1" + lib.~r1`:                                 `"~r0 #tag1" + …`,
		"make(map[go.shape.string]go.shape.[]int, n)":           "make(map[…]…, n)",
		"new(go.shape.struct { X int; F func(int, int) bool })": "new(…)",
		"[]go.shape.*uint8{...}":                                "[]…{...}",
		"(*bytes.Buffer).Next(&b, 3)":                           "b.Next(3)",
		strings.Repeat("é", 61):                                 strings.Repeat("é", 59) + "…",
	} {
		if got := plainExpr(expr); got != want {
			t.Errorf("plainExpr(%s) = %s, want %s", expr, got, want)
		}
	}
}

func FuzzExplanation(f *testing.F) {
	for _, test := range rareFlows {
		f.Add(test.subject, test.explanation)
	}
	f.Fuzz(func(t *testing.T, subject, explanation string) {
		if notes := notesOf(explained(subject, explanation)); len(notes) > 1 {
			t.Errorf("one escape gave the notes %v", notes)
		}
	})
}

func FuzzLog(f *testing.F) {
	sample, err := os.ReadFile("testdata/inlined.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) {
		once, twice := newCollector(), newCollector()
		for _, c := range []*collector{once, twice, twice} {
			if err := c.addLog(data); err != nil {
				return
			}
		}
		want, got := once.finish(), twice.finish()
		for at := range got.byLine {
			if got, want := describe(got.At(at.file, at.line)), describe(want.At(at.file, at.line)); got != want {
				t.Errorf("reading a log twice gives %q, but once %q", got, want)
			}
		}
	})
}
