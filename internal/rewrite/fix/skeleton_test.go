package fix

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/gocode/facts"
)

const signatures = `package p

import (
	"cmp"
	"fmt"
	crand "math/rand"
	"math/rand/v2"
	"net/url"
)

type Tree[K cmp.Ordered, V any] struct{}
type id int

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

func TestSkeletonsCompileAndCallTheirFunction(t *testing.T) {
	file := filepath.Join(t.TempDir(), "p.go")
	if err := os.WriteFile(file, []byte(signatures), 0o600); err != nil {
		t.Fatal(err)
	}
	fset := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", nil), GoVersion: "go1.24"}
	parse := func(name, source string) *ast.File {
		syntax, err := parser.ParseFile(fset, name, source, 0)
		if err != nil {
			t.Fatalf("%v in\n%s", err, source)
		}
		return syntax
	}
	pkg := &packages.Package{Fset: fset, Syntax: []*ast.File{parse(file, signatures)}, TypesInfo: &types.Info{Defs: map[*ast.Ident]types.Object{}}}
	var err error
	if pkg.Types, err = config.Check("p", fset, pkg.Syntax, pkg.TypesInfo); err != nil {
		t.Fatal(err)
	}
	index, err := facts.Index(pkg)
	if err != nil || len(index.Funcs) != strings.Count(signatures, "\nfunc ") {
		t.Fatalf("read the functions: %v", err)
	}
	for _, fn := range index.Funcs {
		source := skeleton(fn, "BenchmarkIt", true)
		_, err := config.Check("p", fset, []*ast.File{pkg.Syntax[0], parse("p_test.go", source)}, nil)
		if _, loop, _ := strings.Cut(source, "for "); err != nil || !strings.Contains(loop, fn.Decl.(*ast.FuncDecl).Name.Name) {
			t.Errorf("%s: %v in\n%s", fn.Name, err, source)
		}
		t.Log(source)
	}
}
