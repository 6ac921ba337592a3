package rules

// This file has what it takes to turn a loop over a split into one that calls strings.Cut.

import (
	"go/ast"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

// rangedOnce returns what loop ranges over, looking through a variable that serves only that.
func rangedOnce(fn *facts.Func, loop *ast.RangeStmt) ast.Expr { return heldFor(fn, loop.X, loop) }

// takeOverSource removes the variable, if any, that holds call for loop. It reports
// false if the loop's header can't evaluate the operands of call in its place.
func (c *change) takeOverSource(loop *ast.RangeStmt, call *ast.CallExpr) bool {
	fn := c.fn
	if v := fn.Local(loop.X); v != nil {
		def, _ := fn.Definition(v)
		if fn.Next(def.Stmt) != fn.Statement(loop) || !fn.Visible(call, loop.Pos()) {
			return false
		}
		c.cutInto(def.Stmt, fn.Statement(loop))
	}
	return true
}

// cutOperands returns text and code for the separator, if strings.Cut can use them in loop.
func cutOperands(fn *facts.Func, loop *ast.RangeStmt, text, separator ast.Expr) (ast.Expr, string) {
	value, _ := fn.String(separator)
	_, named := separator.(*ast.Ident)
	keepsSpelling := named || !fn.Portable(separator)
	switch {
	case !fn.NeverEmpty(separator) || facts.Has[*ast.CompositeLit](text):
		return nil, ""
	case keepsSpelling && fn.Visible(separator, loop.Body.List[0].Pos()):
		return text, types.ExprString(separator)
	case !fn.Portable(separator):
		return nil, ""
	}
	return text, quote(value)
}
