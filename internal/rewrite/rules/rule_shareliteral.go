package rules

// share-literal passes one package-level slice in place of a constant one that is
// allocated for each call:
//
//	p.push([]byte{'['})    or []byte("[")

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var shareLiteral = newRule("share-literal", "allocate the constant slice once", findEscapingLiterals, winsAtAnySize()).shallow()

func findEscapingLiterals(fn *facts.Func) (found []finding) {
	if fn.Name == "init" {
		return nil
	}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		for _, arg := range call.Args {
			if !isConstantSlice(fn, arg) || !mayOnlyRead(fn, call) || !fn.Fate(arg).Escapes() {
				continue
			}
			detail := abridged(fn.File.Text(arg))
			switch home, startup := fn.Placement(); {
			case fn.Fate(arg)&facts.Changed != 0:
				found = append(found, refuse(detail, arg, "the slice is changed"))
			case startup != facts.Ordered:
				found = append(found, refuse(detail, arg, becauseStartup))
			default:
				found = append(found, offer(detail, []ast.Node{arg}, shareSlice(fn, arg, home)))
			}
		}
	}
	return found
}

// mayOnlyRead leaves out the calls that are there to write, those of package bytes, which keep no
// pattern, and the Write methods that another rule knows more of.
func mayOnlyRead(fn *facts.Func, call *ast.CallExpr) bool {
	name := subject(fn, call.Fun)
	isOut := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(name), prefix) }
	return !slices.ContainsFunc([]string{"read", "write", "fill", "sort", "shuffle", "panic"}, isOut) &&
		!strings.HasPrefix(fn.Callee(call), "fmt.") && !strings.HasPrefix(fn.Callee(call), "bytes.")
}

// isConstantSlice matches a slice of plain values that is not empty, and that means the same at package level.
func isConstantSlice(fn *facts.Func, e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CompositeLit:
		isPlain := isSlice(fn, e) && isPlainValue(sliceElement(fn, e))
		return isPlain && len(e.Elts) > 0 && isConstantLiteral(fn, e)
	case *ast.CallExpr:
		text := fn.Converted(e)
		return text != nil && hasByteElements(fn, e) && fn.NeverEmpty(text) && !mentionsLocals(fn, e)
	}
	return false
}

func shareSlice(fn *facts.Func, slice ast.Expr, home ast.Decl) *change {
	c := newChange(fn)
	var words string
	if text := fn.Converted(slice); text != nil {
		words = wordsIn(fn, text)
	}
	role := typeWord(fn.Info.TypeOf(slice))
	if param := fn.Parameter(slice); param != nil && telling(param.Name()) != "" {
		role = param.Name()
	}
	name := c.choose(fn.FreeInPackage, []string{camel(words, role), camel(shortName(fn), role)})
	c.at(home).declare("// " + name + " is shared by all calls, so nothing may write to it.\nvar " + name + " = " + c.text(slice))
	c.replace(slice, name)
	return c.titled("allocate %s once, as %s", abridged(fn.File.Text(slice)), name).
		assuming("no code writes to the elements of the %s that %s passes", types.ExprString(typeExpression(slice)), fn.Name)
}

// typeExpression returns the type that a literal or a conversion starts with.
func typeExpression(slice ast.Expr) ast.Expr {
	if literal, ok := slice.(*ast.CompositeLit); ok {
		return literal.Type
	}
	return slice.(*ast.CallExpr).Fun
}
