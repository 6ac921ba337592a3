package workspace

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"

	"golang.org/x/tools/go/packages"
)

// LoadTests returns a package in each form that its tests are built in.
// They have files and imports, and the types of their declarations alone: no
// function's body is checked, so their Errors mean nothing.
func (t *Tree) LoadTests(ctx context.Context, pkg *Package) (roots []*packages.Package, err error) {
	config := &packages.Config{
		Context: ctx,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles | packages.NeedModule |
			packages.NeedImports | packages.NeedDeps | packages.NeedTypesSizes | packages.NeedTypes,
		Dir:        t.Dir(),
		Env:        slices.Concat(withoutRepository(os.Environ()), t.scratchEnv(), []string{"GOPACKAGESDRIVER=off"}),
		BuildFlags: t.ws.flags.args(),
		Tests:      true,
		Fset:       token.NewFileSet(),
		ParseFile:  parseDeclarations,
	}
	err = t.Use(func(OnDisk) error {
		roots, err = packages.Load(config, pkg.ImportPath)
		return err
	})
	return roots, cmp.Or(ctx.Err(), t.userError(err))
}

func parseDeclarations(fset *token.FileSet, name string, source []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
	if file != nil {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				fn.Body = nil
			}
		}
	}
	return file, err
}
