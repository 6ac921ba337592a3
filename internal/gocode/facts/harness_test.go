package facts_test

import (
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/gocode/facts"
)

// A case is the body of a function with these parameters, and may use the prelude.
// One that starts with a declaration is the rest of the file. «…» marks the nodes
// that the question is about, which are numbered from 0 in the order that they open.
const (
	signature = `func f(n, k int, u uint, x float64, ok bool, s string, b []byte, xs, ys []int, arr [4]int, pa *[4]int,
	m map[string]int, v T, p, q *T, ip *int, e Outer, pe *Outer, i, j any, ch chan int, call func() int)`
	prelude = `
type T struct { a, b int; arr [4]int; next *T }
type Outer struct { *T; own int }
func (t T) Get() int { return t.a }
func (t *T) Set() { t.a = 1 }
var global int
func twice(n int) int { return 2 * n }
func unknown(...any) int
`
)

// A table has the cases of a yes-or-no question, by the answer that they must get.
type table struct{ yes, no []string }

func (cases table) run(t *testing.T, ask func(code) bool) {
	t.Helper()
	for want, sources := range map[bool][]string{true: cases.yes, false: cases.no} {
		for _, source := range sources {
			if got := ask(parse(t, source)); got != want {
				t.Errorf("got %t for: %s", got, source)
			}
		}
	}
}

// code is a case, type-checked. Its Func is the function around the first mark.
type code struct {
	*facts.Func
	marks [][]ast.Node // for each, the nodes that span it, outermost first
}

func marked[N ast.Node](c code, mark int) N {
	for _, n := range c.marks[mark] {
		if n, ok := n.(N); ok {
			return n
		}
	}
	panic("no node of the right kind spans a mark in " + c.File.Text(c.Decl))
}

func (c code) node(mark int) ast.Node { return marked[ast.Node](c, mark) }
func (c code) expr(mark int) ast.Expr { return marked[ast.Expr](c, mark) }
func (c code) stmt(mark int) ast.Stmt { return marked[ast.Stmt](c, mark) }

// variable returns the one that the first mark names.
func (c code) variable() *types.Var { return c.Var(c.expr(0)) }

// otherFile parts a case from a file of its folder that is not in this build: "-- p_windows.go --".
const otherFile = "\n-- "

func parse(t *testing.T, source string) code {
	t.Helper()
	dir := t.TempDir()
	source, other, hasOther := strings.Cut(source, otherFile)
	if hasOther {
		name, text, _ := strings.Cut(other, " --")
		write(t, filepath.Join(dir, name), "package p\n"+text)
	}
	text, spans := unmark(wholeFile(source))
	write(t, filepath.Join(dir, "p.go"), text)
	p, file := index(t, filepath.Join(dir, "p.go"))
	c := code{marks: make([][]ast.Node, len(spans))}
	for n := range ast.Preorder(file) {
		for i, span := range spans {
			if span == [2]int{int(n.Pos() - file.FileStart), int(n.End() - file.FileStart)} {
				c.marks[i] = append(c.marks[i], n)
			}
		}
	}
	if len(spans) == 0 || slices.ContainsFunc(c.marks, func(nodes []ast.Node) bool { return nodes == nil }) {
		t.Fatalf("a mark is missing, or is not around one node: %s", source)
	}
	for _, fn := range p.Funcs {
		if c.Func == nil || facts.Contains(fn.Decl, c.node(0)) {
			c.Func = fn
		}
	}
	return c
}

func wholeFile(source string) string {
	if !strings.Contains("\n"+source, "\nfunc ") {
		source = signature + " {\n" + source + "\n}"
	}
	header := "package p\n"
	for _, pkg := range []string{
		"bytes", "encoding/binary", "fmt", "log", "math", "os", "reflect", "regexp", "runtime", "sort", "strconv", "strings",
		"sync", "syscall", "unicode/utf8", "unsafe",
	} {
		if strings.Contains(source, path.Base(pkg)+".") {
			header += "import \"" + pkg + "\"\n"
		}
	}
	return header + prelude + source + "\n"
}

// unmark returns text without its marks, and the offsets at which each starts and ends.
func unmark(text string) (string, [][2]int) {
	var plain strings.Builder
	var spans [][2]int
	var open []int
	for _, r := range text {
		switch r {
		case '«':
			open, spans = append(open, len(spans)), append(spans, [2]int{plain.Len()})
		case '»':
			spans[open[len(open)-1]][1], open = plain.Len(), open[:len(open)-1]
		default:
			plain.WriteRune(r)
		}
	}
	return plain.String(), spans
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

var standardLibrary = importer.Default()

// index allows the errors that the type checker calls soft, such as an unused variable.
func index(t *testing.T, path string) (*facts.Package, *ast.File) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{},
	}
	config := types.Config{Importer: standardLibrary, Error: func(err error) {
		if typeErr := (types.Error{}); !errors.As(err, &typeErr) || !typeErr.Soft {
			source, _ := os.ReadFile(path)
			t.Fatalf("%v\n%s", err, source)
		}
	}}
	pkg, _ := config.Check("example.com/p", fset, []*ast.File{file}, info)
	p, err := facts.Index(&packages.Package{Fset: fset, Syntax: []*ast.File{file}, Types: pkg, TypesInfo: info})
	if err != nil {
		t.Fatal(err)
	}
	return p, file
}

// answers checks a question that has more than two answers. The keys are the cases.
func answers[A comparable](t *testing.T, cases map[string]A, ask func(code) A) {
	t.Helper()
	for _, source := range slices.Sorted(maps.Keys(cases)) {
		if got := ask(parse(t, source)); got != cases[source] {
			t.Errorf("got %v, want %v for: %s", got, cases[source], source)
		}
	}
}
