package rules

// local-pointer reads a large value where it is, instead of copying it to a variable:
//
//	token := p.tokens[i]      or a field, or a package variable
//	… token.kind …

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var localPointer = newRule("local-pointer", "point at a large value, without copying it", findLocalCopies,
	winsAtAnySize()).shallow()

func findLocalCopies(fn *facts.Func) (found []finding) {
	for assign := range facts.All[*ast.AssignStmt](fn.Body) {
		v, place := fn.Declared(assign.Lhs[0]), assign.Rhs[0]
		if assign.Tok != token.DEFINE || len(assign.Lhs) != 1 || v == nil || !fn.Listed(assign) {
			continue
		}
		// A copy that is changed, or that is taken through a pointer, is meant as one.
		_, isSnapshot := ast.Unparen(place).(*ast.StarExpr)
		if isSnapshot || !isAddressable(fn, place) || !isLargeValue(v.Type()) || !fn.OnlyRead(v) {
			continue
		}
		if why := whyKeepCopy(fn, v, assign); why != "" {
			found = append(found, refuse(v.Name(), assign, why))
			continue
		}
		c := newChange(fn)
		c.replace(place, "&"+c.text(place))
		c.throughPointer(v)
		found = append(found, offer(v.Name(), []ast.Node{assign}, c.titled("point %s at %s", v.Name(), abridged(fn.File.Text(place)))))
	}
	return found
}

func whyKeepCopy(fn *facts.Func, v *types.Var, assign *ast.AssignStmt) string {
	place := assign.Rhs[0]
	mayDiffer := func(use *ast.Ident) bool {
		between := slices.DeleteFunc(fn.UpToRead(use, assign), func(n ast.Node) bool { return n == assign })
		return !fn.Undisturbed(place, between...)
	}
	switch {
	case fn.HasGoto():
		return becauseGoto
	case !fn.PortableType(place):
		return becauseBuilds
	case slices.ContainsFunc(fn.Uses(v), mayDiffer):
		return "the value may be written before its copy is read"
	}
	return ""
}
