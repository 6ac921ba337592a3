package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// MayWriteBytes reports whether running n may change an element of some slice of bytes,
// or let another goroutine do so. Unlike a [Region], it looks into the package's
// functions that store other things.
func (p *Package) MayWriteBytes(n ast.Node) bool {
	return Reaches(p, n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			return p.callMayWriteBytes(n)
		case *ast.GoStmt, *ast.SendStmt, *ast.SelectStmt:
			return true
		case *ast.RangeStmt:
			return p.rangeEffects(n)&Unknown != 0
		case *ast.UnaryExpr:
			return n.Op == token.ARROW
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
			return p.storesBytes(n.(ast.Expr))
		}
		return false
	})
}

func (p *Package) storesBytes(e ast.Expr) bool {
	if p.wholePlace(e) != e || p.Access(e) != Write || IsBlank(e) || p.Private(p.Local(e), e) {
		return false
	}
	usesUnsafe := slices.Contains(p.Types.Imports(), types.Unsafe)
	return usesUnsafe || !EveryPart(p.Info.TypeOf(e), func(t types.Type) bool {
		return !types.Identical(t, types.Typ[types.Byte]) && !types.IsInterface(t)
	})
}

func (p *Package) callMayWriteBytes(call *ast.CallExpr) bool {
	if p.Info.Types[call.Fun].IsType() || p.Declaration(call) != nil {
		return false
	}
	switch callee := typeutil.Callee(p.Info, call).(type) {
	case *types.Builtin:
		return slices.Contains([]string{"append", "copy", "clear", "close"}, callee.Name())
	case *types.Func:
		reads := p.Callee(call) != "" && callee.Pkg() != nil && borrowsOnly(callee) && isReader(callee)
		return !reads || strings.HasPrefix(callee.Name(), "Write") || !p.readsOnly(call)
	}
	return true
}
