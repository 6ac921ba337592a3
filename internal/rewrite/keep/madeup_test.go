package keep

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/gocode/workspace"
)

const signatures = `package p

import (
	"cmp"
	"fmt"
	"io"
	crand "math/rand"
	"math/rand/v2"
	"net/url"
)

type Tree[K cmp.Ordered, V any] struct{}
type id int

type node struct {
	next  *node
	index map[string]*node
	less  func(a, b int) bool
}

func (n *node) Walk(w io.Writer, nodes []*node, scale float32, done chan bool, any any) {}
func none() {}
func Variadic(format string, args ...any) {}
func Clashes(b []byte, i int, url *url.URL, other url.URL, id id, _ id, Clashes bool) {}
func Twins(*rand.Rand, *crand.Rand) {}
func (id) Unnamed(func(int) error, chan<- struct{ x int }) {}
func (t *Tree[K, V]) Put(key K, value V) {}
func (t Tree[_, _]) Len() {}
func Map[S ~[]E, E, R any](s S, f func(E) R) []R { return nil }
func Keys[M ~map[K]V, K comparable, V any](m M) {}
func Names[T fmt.Stringer](items []T) {}
func Sort[T interface{ Less(T) bool }](items []T) {}
`

func TestMadeUpCallsCompileAndCallTheirFunction(t *testing.T) {
	fset := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", nil), GoVersion: "go1.24"}
	parse := func(name, source string) *ast.File {
		syntax, err := parser.ParseFile(fset, name, source, 0)
		if err != nil {
			t.Fatalf("%v in\n%s", err, source)
		}
		return syntax
	}
	file := parse("p.go", signatures)
	s := &source{name: "p", module: &workspace.Module{GoVersion: "1.24"}, fset: fset, files: []*ast.File{file}, info: newInfo()}
	var err error
	if s.types, err = config.Check("p", fset, s.files, s.info); err != nil {
		t.Fatal(err)
	}
	for decl := range facts.All[*ast.FuncDecl](file) {
		source := madeUpCall{source: s, decl: decl, name: "BenchmarkIt"}.calling("")
		_, err := config.Check("p", fset, []*ast.File{file, parse("p_test.go", source)}, nil)
		if _, loop, _ := strings.Cut(source, "for "); err != nil || !strings.Contains(loop, decl.Name.Name) {
			t.Errorf("%s: %v in\n%s", decl.Name, err, source)
		}
		t.Log(source)
	}
}
