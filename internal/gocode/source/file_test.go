package source

import (
	"slices"
	"strings"
	"testing"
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
