package propose

import (
	"slices"
	"strings"
	"testing"
)

func splitOf(before, after string) *split {
	text := func(s string) []byte { return []byte("package m\n\n" + strings.ReplaceAll(s, " | ", "\n\n") + "\n") }
	return splitProposal(patch{{File: mainFile, Old: text(before), New: text(after)}})
}

func TestHunksThatMayNeedEachOtherStayTogether(t *testing.T) {
	for name, c := range map[string]struct{ before, after, groups string }{
		"unrelated functions": {
			"func a() { x := 1; _ = x } | func b() { x := 1; _ = x }",
			"func a() { x := 2; _ = x } | func b() { x := 2; _ = x }", "a; b",
		},
		"a caller and its callee": {
			"func a() {\n\tb()\n\t_ = 1\n} | func b() { _ = 1 }", "func a() {\n\tb()\n\t_ = 2\n} | func b() { _ = 2 }", "a; b",
		},
		"one function and its comment": {"// Old.\nfunc a() {\n\t_ = 1\n}", "// New.\nfunc a() {\n\t_ = 2\n}", "a"},
		"a new helper":                 {"func a() {} | var v int", "func a() { b() } | var v int | func b() {}", "a b"},
		"a new signature":              {"func a() { b(1) } | func b(int) {}", "func a() { b(1); _ = 2 } | func b(uint) {}", "a b"},
		"a field that one keeps sorted": {
			"func (s *S) Add() { s.items = nil } | func (s *S) Has() { scan(s.items) }",
			"func (s *S) Add() { s.items = sorted() } | func (s *S) Has() { bisect(s.items) }", "S.Add S.Has",
		},
		"a lock in another file": {"func a() {} | func b() {}", "func a() { mu.Lock() } | func b() { mu.Lock() }", "a b"},
		"a package that both use": {
			`import "os" | func a() {} | func b() {} | var _ = os.Args`,
			`import "os" | func a() { _ = os.Args } | func b() { _ = os.Args } | var _ = os.Args`, "a; b",
		},
	} {
		var groups []string
		for _, g := range splitOf(c.before, c.after).groups {
			groups = append(groups, strings.Join(slices.Sorted(slices.Values(titlesOf([]group{g}))), " "))
		}
		if got := strings.Join(groups, "; "); got != c.groups {
			t.Errorf("%s: the groups are %q, want %q", name, got, c.groups)
		}
	}
}

func TestImportsFollowTheHunksThatStay(t *testing.T) {
	parts := splitOf(
		`import "fmt" | func a() {} | func b() { fmt.Println() }`,
		"import (\n\t\"os\"\n\t\"sort\"\n) | func a() { sort.Ints(nil) } | func b() { os.Exit(0) }")
	rest, err := parts.without(parts.groups[1:])
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, string(rest[0].New), `"fmt"`, `"sort"`, "fmt.Println", "sort.Ints", "!os")
	if rest, err := parts.without(parts.groups); err != nil || len(rest) > 0 {
		t.Errorf("with no group, got %q and %v", rest, err)
	}
}
