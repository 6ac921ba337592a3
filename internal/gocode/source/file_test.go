package source

import (
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/symbol"
)

const tree = `package p

var (
	hook = func() {
	}
	a, b int
)

const c = 1

func (t *Tree[K]) Search() {
	each(func() {
	})
}

func init() {}
func init() {}

func Inlined[K any]() func() { return func() {} }
`

func TestEachLineIsInItsDeclaration(t *testing.T) {
	want := map[int]string{
		4: "hook", 5: "hook", 6: "a", 11: "Tree.Search", 12: "Tree.Search", 13: "Tree.Search", 14: "Tree.Search",
		16: "init", 17: "init", 19: "Inlined",
	}
	for what, text := range map[string]string{
		"as it is":     tree,
		"from Windows": "\ufeff" + strings.ReplaceAll(tree, "\n", "\r\n"),
		"renumbered":   strings.Replace(tree, "\n\n", "\n//line p.y:100\n", 1),
	} {
		f := Parse([]byte(text))
		for line := range len(f.Lines) + 2 {
			if got := f.DeclarationAt(line).Name; got != want[line] {
				t.Errorf("%s: line %d is in %q, want %q", what, line, got, want[line])
			}
		}
		if span, _ := f.SpanOf("p.(*Tree[...]).Search"); span != (Span{11, 14}) {
			t.Errorf("%s: Search has the lines %v", what, span)
		}
	}
}

func TestNamedFindsVariablesAndEveryInit(t *testing.T) {
	for name, want := range map[string][]Span{"hook": {{4, 5}}, "init": {{16, 16}, {17, 17}}, "Search": nil} {
		var got []Span
		for _, d := range Parse([]byte(tree)).Named(name) {
			got = append(got, d.Span)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has the lines %v, want %v", name, got, want)
		}
	}
}

func TestALineMatchesOnlyTheSymbolsThatCanHaveCodeThere(t *testing.T) {
	f := Parse([]byte(tree))
	for sym, want := range map[string][]int{
		"p.(*Tree[go.shape.int]).Search.func1":          {12},
		"p.init.func1":                                  {4},
		"q.F[go.shape.int].Inlined[go.shape.int].func1": {19},
		"p.Gone": nil,
	} {
		got := slices.DeleteFunc([]int{4, 12, 19}, func(line int) bool { return !f.Matches(line, sym) })
		if !slices.Equal(got, want) {
			t.Errorf("%s matches the lines %v, want %v", sym, got, want)
		}
	}
}

func FuzzAnyFrameCanBeSoughtInAnyFile(f *testing.F) {
	f.Add(tree, "p.(*Tree[...]).Search.func1", 12)
	f.Add("package p\n//go:linkname f q.g\nfunc f() {}; func () g()\n//line p.y:9\nvar _ = f", "q.g", 3)
	f.Add("TEXT ·f(SB), $0\r\n", "p.f", -1)
	f.Fuzz(func(t *testing.T, text, sym string, line int) {
		file := Parse([]byte(text))
		var first Declaration
		if i := slices.IndexFunc(file.Declarations, func(d Declaration) bool { return d.Holds(line) }); i >= 0 {
			first = file.Declarations[i]
		}
		if got := file.DeclarationAt(line); got != first {
			t.Errorf("line %d is in %+v, want %+v", line, got, first)
		}
		if extent, ok := file.Extent(sym, line); ok && !extent.Holds(line) {
			t.Errorf("the function at line %d has the lines %v", line, extent)
		}
		if span, ok := file.SpanOf(sym); ok && (span.First < 1 || span.Last > len(file.Lines)) {
			t.Errorf("%s has the lines %v, of %d", sym, span, len(file.Lines))
		}
		file.Drift(sym, NewStarts([]symbol.Frame{{Function: sym, File: "p.go", Line: line}}))
		file.Strays(sym, []int{line})
	})
}
