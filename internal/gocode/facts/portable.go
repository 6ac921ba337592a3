package facts

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Portable reports whether the constant e has the same value in every build.
func (p *Package) Portable(e ast.Expr) bool {
	return !Any(e, func(x ast.Expr) bool {
		switch x := x.(type) {
		case *ast.CallExpr:
			length := p.Call(x, "len")
			measuresText := length != nil && p.IsConstant(length.Args[0])
			return !p.Info.Types[x.Fun].IsType() && p.Call(x, "min", "max") == nil && !measuresText
		case *ast.UnaryExpr:
			return x.Op == token.XOR && p.IsBasic(x, types.IsUnsigned)
		case *ast.Ident:
			named, ok := p.Info.Uses[x].(*types.Const)
			return ok && !p.portableName(named)
		}
		return false
	})
}

// NeverEmpty reports whether e is a string constant that is empty in no build.
func (p *Package) NeverEmpty(e ast.Expr) bool {
	text, _ := p.String(e)
	character := p.Converted(e)
	isCharacter := character != nil && p.IsBasic(character, types.IsInteger)
	if text == "" {
		return false
	}
	return isCharacter || p.Portable(e)
}

func (p *Package) portableName(obj *types.Const) bool {
	switch {
	case obj.Pkg() == nil:
		return true
	case obj.Pkg() != p.Types:
		return p.portableImport(obj)
	}
	spec := p.parents[p.defs[obj]].(*ast.ValueSpec)
	specs := p.parents[spec].(*ast.GenDecl).Specs
	for i := slices.Index(specs, ast.Spec(spec)); len(spec.Values) == 0; i-- {
		spec = specs[i].(*ast.ValueSpec)
	}
	// One value may name another of its own line, which would be followed for ever.
	isNamedConstant := func(id *ast.Ident) bool {
		return is[*types.Const](p.Info.Uses[id]) && p.Info.Uses[id].Pkg() != nil
	}
	if len(spec.Names) > 1 && Any(spec, isNamedConstant) {
		return false
	}
	redeclared := !IsLocal(obj) && p.neighbours().declared[obj.Name()]
	return !redeclared && !slices.ContainsFunc(spec.Values, func(value ast.Expr) bool { return !p.Portable(value) })
}

// portableImport is portableName for a constant of another package.
func (p *Package) portableImport(obj *types.Const) bool {
	tree, _, _ := strings.Cut(obj.Pkg().Path(), "/")
	trusted := []string{"bufio", "bytes", "crypto", "encoding", "go", "hash", "math", "net", "reflect", "time", "unicode"}
	byWordSize := []string{"MaxInt", "MinInt", "MaxUint", "UintSize"}
	if slices.Contains(trusted, tree) && !slices.Contains(byWordSize, obj.Name()) {
		return true
	}
	path := p.Fset.PositionFor(obj.Pos(), false).Filename
	return obj.Val().Kind() == constant.String && isLiteralEverywhere(path, obj.Name())
}

// isLiteralEverywhere reports whether a file that every build has makes a
// package-level name of literals alone.
func isLiteralEverywhere(path, name string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil || isForSomeBuilds(path) {
		return false
	}
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		return is[*ast.GenDecl](decl) && slices.ContainsFunc(decl.(*ast.GenDecl).Specs, func(s ast.Spec) bool {
			spec, ok := s.(*ast.ValueSpec)
			return ok && len(spec.Values) == 1 && spec.Names[0].Name == name && !Has[*ast.Ident](spec.Values[0])
		})
	})
}
