package rules

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/rules/facts"
)

// A helperTemplate is a function that a rule adds, and must know again because
// it holds the code that the rule replaces.
type helperTemplate struct {
	code string
	// operandsFrom is the package that "$import" stands for, if any. It need not
	// be among Imports, as the user's package must import it already.
	operandsFrom string
}

// fits reports whether fn can call the helper, and is not the helper itself.
func (t helperTemplate) fits(fn *facts.Func) bool {
	imported := slices.ContainsFunc(fn.Types.Imports(), func(pkg *types.Package) bool { return pkg.Path() == t.operandsFrom })
	decl, declared := fn.Decl.(*ast.FuncDecl)
	return (imported || t.operandsFrom == "") && (!declared || !t.wrote(fn, decl.Name.Name, fn.File.Text(decl)))
}

// declare returns the helper's name, and adds it unless the package has it.
func (t helperTemplate) declare(c *change, names ...string) string {
	for _, name := range names {
		if source, ok := c.fn.Helper(name, append(Imports(), t.operandsFrom)); ok && t.wrote(c.fn, name, source) {
			return name
		}
	}
	return c.helper(t.filled(c), names...)
}

func (t helperTemplate) filled(c *change) string {
	if t.operandsFrom == "" {
		return t.code
	}
	return strings.ReplaceAll(t.code, "$import", c.pkg(t.operandsFrom))
}

func (t helperTemplate) wrote(fn *facts.Func, name, source string) bool {
	c := newChange(fn)
	_, code, _ := strings.Cut(strings.ReplaceAll(c.expand(t.filled(c)), "$name", name), "\nfunc ")
	return slices.Equal(strings.Fields(source), strings.Fields("func "+code))
}
