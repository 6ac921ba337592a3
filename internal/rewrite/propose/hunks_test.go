package propose

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/rewrite/rules/edit"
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
		"a function that is added after one that is rewritten": {
			"func a() {\n\t_ = 1\n}", "func a() {\n\t_ = 2\n} | func b() {\n\t_ = 1\n}", "a; b",
		},
		"comments, whatever their functions use": {
			"func a() { v++ } | func b() { v++ } | func c() { v++ }", "func a() { v-- } | func b() { v++ } // B. | // C.\nfunc c() { v++ }", "a; b c",
		},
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

func TestAProposalThatChangesABuildConstraintStaysWhole(t *testing.T) {
	parts := splitProposal(patch{
		{File: "a.go", Old: []byte("package m\n\nfunc a() {}\n"), New: []byte("//go:build unix\n\npackage m\n\nfunc a() {}\n")},
		{File: "b.go", New: []byte("//go:build !unix\n\npackage m\n\nfunc a() {}\n")},
	})
	if len(parts.groups) > 1 {
		t.Errorf("it has %d groups", len(parts.groups))
	}
}

func TestAPartOfANewFileCanGo(t *testing.T) {
	const text = "package m\n\nimport \"os\"\n\nfunc used() {}\n\nfunc spare() { os.Exit(0) }\n"
	parts := splitProposal(patch{{File: mainFile, New: []byte(text)}})
	rest, err := parts.without(parts.groups[1:])
	if want := "package m\n\nfunc used() {}\n"; err != nil || string(rest[0].New) != want {
		t.Errorf("got %q and %v, want %q", rest, err, want)
	}
}

func TestAllTheHunksMakeTheProposal(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{
		"func a() {}\n", "func a() { _ = 1 } // A.\n", "\n// B.\nfunc b() {}\n", "var x int; var y int\n", "func init() {}\n",
		"var (\n\tz = 1\n)\n", "var ()\n", "\n", "// Loose.\n", "type T int /* a\nb */\n",
	}
	file := func() []byte {
		text := "package m\n"
		for range r.IntN(6) {
			text += pieces[r.IntN(len(pieces))]
		}
		return []byte(text[:len(text)-r.IntN(2)])
	}
	for range 500 {
		before, after := file(), file()
		var edits []edit.Edit
		for _, h := range splitProposal(patch{{File: mainFile, Old: before, New: after}}).hunks {
			edits = append(edits, h.edit)
		}
		if got, err := edit.Splice(string(before), edits); err != nil || got != string(after) {
			t.Fatalf("from %q got %q and %v, want %q", before, got, err, after)
		}
	}
}
