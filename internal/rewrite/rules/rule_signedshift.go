package rules

// signed-shift spares a division by a power of two its correction for the sign:
//
//	x / 8, x /= 8    x >> 3
//	x % 8, x %= 8    x & 7
//	x / size         int(uint(x) / size), which stays right if the constant changes

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math/bits"
	"strconv"

	"github.com/whet/whet/internal/gocode/facts"
)

var signedShift = newRule("signed-shift", "shift or mask a number that is never negative", findSignedDivisions,
	winsAtAnySize())

// A division is an expression or an assignment that divides by a power of two.
type division struct {
	ast.Node
	x, y    ast.Expr
	op      token.Token
	opPos   token.Pos
	divisor int64
}

func findSignedDivisions(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for n := range ast.Preorder(fn.Body) {
		d, ok := asDivision(fn, n)
		switch {
		case !ok || d.onlyTestedForZero(fn) || fn.PlainlyNonNegative(d.x): // the compiler sees to these
		case d.canIgnoreSign(fn):
			if !d.hasNamedDivisor() {
				b.add(n, d.shift)
			} else if basic, ok := types.Unalias(fn.Info.TypeOf(d.x)).(*types.Basic); ok && !d.assigns() {
				b.add(n, func(c *change) { d.divideUnsigned(c, types.Typ[basic.Kind()].Name()) })
			}
		case fn.Loop(n) != nil:
			b.refuse(n, "the number may be negative, or may overflow")
		}
	}
	return b.findings("compute %s with no correction for the sign", "division")
}

func asDivision(fn *facts.Func, n ast.Node) (d division, ok bool) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		d, ok = division{Node: n, x: n.X, y: n.Y, op: n.Op, opPos: n.OpPos}, !fn.IsConstant(n)
	case *ast.AssignStmt:
		d, ok = division{Node: n, x: n.Lhs[0], y: n.Rhs[0], op: n.Tok, opPos: n.TokPos}, true
	}
	divides := d.op == token.QUO || d.op == token.REM || d.assigns()
	if !ok || !divides {
		return d, false
	}
	d.divisor, _ = fn.Int(d.y)
	signed := fn.IsBasic(d.x, types.IsInteger) && !fn.IsBasic(d.x, types.IsUnsigned)
	return d, signed && d.divisor > 1 && d.divisor&(d.divisor-1) == 0 && fn.Portable(d.y)
}

func (d division) canIgnoreSign(fn *facts.Func) bool {
	signCannotShow := fn.NonNegative(d.x) || d.panicsIfNegative(fn)
	return signCannotShow && fn.PortableType(d.x)
}

func (d division) assigns() bool { return d.op == token.QUO_ASSIGN || d.op == token.REM_ASSIGN }

func (d division) hasNamedDivisor() bool { return facts.Has[*ast.Ident](d.y) }

func (d division) onlyTestedForZero(fn *facts.Func) bool {
	if d.op != token.REM {
		return false
	}
	test, ok := limitTestOf(fn, d.Node.(ast.Expr))
	return ok && test.limit == 0 && isEquality(test.Op)
}

// panicsIfNegative matches "mid := (lo + hi) / 2" where lo and hi are not negative
// and mid is at once used as an index. If the sum overflows, it is -2 or less, so
// the quotient and the shift are both negative, and the index panics. An
// unsigned division would not be.
func (d division) panicsIfNegative(fn *facts.Func) bool {
	sum, ok := ast.Unparen(d.x).(*ast.BinaryExpr)
	if !ok || sum.Op != token.ADD || d.op != token.QUO || d.divisor != 2 || d.hasNamedDivisor() {
		return false
	}
	mid, def := keeperOf(fn, d.Node.(ast.Expr))
	isIndexNext := mid != nil && def.Alone && indexesFirst(fn, fn.Next(def.Stmt), mid)
	return isIndexNext && fn.NonNegative(sum.X) && fn.NonNegative(sum.Y)
}

// indexesFirst reports whether stmt is sure to use v as an index before it uses it otherwise.
func indexesFirst(fn *facts.Func, stmt ast.Stmt, v *types.Var) bool {
	start := firstEvaluated(stmt)
	if start == nil {
		return false
	}
	indexes, mentions := 0, 0
	for index := range fn.SureIndexes(start) {
		if fn.Var(index.Index) == v {
			indexes++
		}
	}
	for _, use := range fn.Uses(v) {
		if facts.Contains(start, use) {
			mentions++
		}
	}
	return indexes > 0 && indexes == mentions
}

// firstEvaluated returns the expression or assignment that stmt starts with, or nil.
func firstEvaluated(stmt ast.Stmt) ast.Node {
	switch stmt := stmt.(type) {
	case *ast.AssignStmt:
		return stmt
	case *ast.IfStmt:
		if stmt.Init != nil {
			return firstEvaluated(stmt.Init)
		}
		return firstCondition(stmt.Cond)
	case *ast.SwitchStmt:
		switch {
		case stmt.Init != nil:
			return firstEvaluated(stmt.Init)
		case stmt.Tag != nil:
			return stmt.Tag
		case len(stmt.Body.List) > 0 && stmt.Body.List[0].(*ast.CaseClause).List != nil:
			return firstCondition(stmt.Body.List[0].(*ast.CaseClause).List[0])
		}
	}
	return nil
}

func firstCondition(cond ast.Expr) ast.Expr {
	if logic, ok := ast.Unparen(cond).(*ast.BinaryExpr); ok && facts.IsLogical(logic.Op) {
		return firstCondition(logic.X)
	}
	return cond
}

// shift relies on all four operators having one precedence.
func (d division) shift(c *change) {
	op, operand := "&", d.divisor-1
	if d.op == token.QUO || d.op == token.QUO_ASSIGN {
		op, operand = ">>", int64(bits.TrailingZeros64(uint64(d.divisor)))
	}
	c.replaceSpan(d.opPos, d.y.End(), op+choice(d.assigns(), "= ", " ")+strconv.FormatInt(operand, 10))
}

func (d division) divideUnsigned(c *change, signed string) {
	divisor := c.text(d.y)
	if name, ok := d.y.(*ast.Ident); !ok || c.fn.Info.Uses[name].Type() != types.Typ[types.UntypedInt] {
		divisor = fmt.Sprintf("u%s(%s)", signed, c.text(ast.Unparen(d.y)))
	}
	c.replace(d, fmt.Sprintf("%s(u%[1]s(%s) %s %s)", signed, c.text(ast.Unparen(d.x)), d.op, divisor))
}
