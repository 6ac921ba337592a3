package code_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/codetest"
)

func TestATapCanNameEveryVariableOfASignature(t *testing.T) {
	v := codetest.Pair(t, `
type T[K any] struct{}
func (T[_]) Unnamed(int, ...string)[]int{ return nil }
func (_ *T[K]) Blank(_, b K) (_ int, err error) { return }
func Generic[E any](list ...E) (E, bool) { return list[0], true }
func Empty() {}
`).New
	var counts []int
	files := v.Tap(v.Package(codetest.Path).Decls, "fmt", func(_ *code.Decl, e code.Entry) string {
		names := slices.Concat(strings.Fields(e.Receiver), e.Params, e.Results)
		counts = append(counts, len(names))
		return fmt.Sprintf("fmt.Print(%s)", strings.Join(names, ", "))
	})
	if err := codetest.Compile(v, files); err != nil {
		t.Errorf("%v in %s", err, files)
	}
	if want := []int{4, 5, 3, 0}; !slices.Equal(counts, want) {
		t.Errorf("the functions have %v variables, want %v", counts, want)
	}
}
