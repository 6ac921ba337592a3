package code

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
)

// This file finds code that is right only where int has 64 bits.

const wordSizeNext = "Keep the number in a 64-bit type, or first compare it with math.MaxInt"

// narrowings finds the conversions of a 64-bit integer to int or uint where nothing bounds it.
func narrowings(_ *Version, d *Decl) (found []suspect) {
	if d.Func() == nil || d.asksWordSize() {
		return nil
	}
	ast.PreorderStack(d.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		operand := d.converted(n)
		if operand == nil || !d.hasKind(n.(ast.Expr), types.Int, types.Uint) || !d.isWide(operand) {
			return true
		}
		if !d.needsOnlyLowBits(n, stack) && d.mayBeLarge(operand, map[types.Object]bool{}) {
			what := "loses the high bits where int has 32, as on 386 and arm, in " + d.Package.textOf(n)
			found = append(found, suspect{Doubt{what, wordSizeNext}, n})
		}
		return true
	})
	return found
}

func (d *Decl) isWide(e ast.Expr) bool { return d.hasKind(e, types.Int64, types.Uint64) }

func (d *Decl) asksWordSize() bool {
	return d.mentionsAny("strconv IntSize\nmath/bits UintSize\nmath MaxInt MaxUint MinInt\nruntime GOARCH")
}

// needsOnlyLowBits reports whether a converted number is masked, or has to be small anyway: as an
// index, a size or the count of a shift.
func (d *Decl) needsOnlyLowBits(n ast.Node, stack []ast.Node) bool {
	for _, parent := range slices.Backward(stack) {
		switch p := parent.(type) {
		case *ast.ParenExpr:
		case *ast.BinaryExpr:
			isCount := (p.Op == token.SHL || p.Op == token.SHR) && p.Y == n
			if p.Op == token.AND || isCount {
				return true
			}
		case *ast.IndexExpr:
			_, isMap := d.Package.TypesInfo.TypeOf(p.X).Underlying().(*types.Map)
			return !isMap
		case *ast.SliceExpr:
			return true
		case *ast.CallExpr:
			return slices.Contains([]string{"make", "Grow", "Repeat"}, lastNameOf(p.Fun))
		default:
			return false
		}
		n = parent
	}
	return false
}

func lastNameOf(e ast.Expr) string {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	name, _ := e.(*ast.Ident)
	return name.String()
}

// mayBeLarge reports whether a number comes from outside the function with its 64 bits, and is
// never held against a limit. open has the variables on the way to it.
func (d *Decl) mayBeLarge(e ast.Expr, open map[types.Object]bool) bool {
	if e = ast.Unparen(e); d.isConstant(e) {
		return false
	}
	if operand := d.converted(e); operand != nil {
		return (d.isWide(operand) || d.hasKind(operand, types.Float64)) && d.mayBeLarge(operand, open)
	}
	switch e := e.(type) {
	case *ast.UnaryExpr:
		return d.mayBeLarge(e.X, open)
	case *ast.BinaryExpr:
		switch e.Op {
		case token.REM, token.AND:
			return false
		case token.SHR:
			return d.isBelow(e.Y, 32) && d.mayBeLarge(e.X, open)
		case token.QUO:
			return d.isBelow(e.Y, math.MaxUint32) && d.mayBeLarge(e.X, open)
		case token.SUB: // of two large numbers, as for a remainder, it is mostly small
			return d.mayBeLarge(e.X, open) != d.mayBeLarge(e.Y, open)
		}
		return d.mayBeLarge(e.X, open) || d.mayBeLarge(e.Y, open)
	case *ast.CallExpr:
		if lastNameOf(e.Fun) == "min" || lastNameOf(e.Fun) == "Size" {
			return false
		}
	case *ast.Ident:
		return !d.isLimited(e) && d.mayHoldLarge(d.Package.TypesInfo.ObjectOf(e), open)
	}
	return !d.isLimited(e)
}

func (d *Decl) mayHoldLarge(v types.Object, open map[types.Object]bool) bool {
	if open[v] {
		return false
	}
	open[v] = true
	defer delete(open, v)
	sources := d.sourcesOfLocal(v)
	isLocal := d.Func().Body.Pos() < v.Pos() && v.Pos() < d.Node.End()
	return !isLocal || slices.ContainsFunc(sources, func(e ast.Expr) bool { return d.mayBeLarge(e, open) })
}

func (d *Decl) isBelow(e ast.Expr, limit int64) bool {
	value := d.Package.TypesInfo.Types[e].Value
	return value != nil && constant.Compare(value, token.LSS, constant.MakeInt64(limit))
}

// isLimited reports whether the function orders an expression against anything that could bound it
// to 32 bits. A test of its sign does not.
func (d *Decl) isLimited(e ast.Expr) bool {
	text := d.Package.textOf(e)
	for n := range ast.Preorder(d.Node) {
		test, ok := n.(*ast.BinaryExpr)
		if !ok || !isOrdering(test.Op) {
			continue
		}
		for _, sides := range [][2]ast.Expr{{test.X, test.Y}, {test.Y, test.X}} {
			subject, limit := sides[0], sides[1]
			if operand := d.converted(subject); operand != nil {
				subject = operand
			}
			isFit := !d.isConstant(limit) || !d.isBelow(limit, 2) && d.isBelow(limit, math.MaxUint32+2)
			if isFit && d.Package.textOf(subject) == text {
				return true
			}
		}
	}
	return false
}

func isOrdering(op token.Token) bool {
	return op == token.LSS || op == token.LEQ || op == token.GTR || op == token.GEQ
}

// narrowSums finds where digits are gathered in an int, n = n*10 + d, and the sum is then widened,
// in a function that names a count of digits which only 64 bits can hold.
func narrowSums(_ *Version, d *Decl) (found []suspect) {
	const fewest, most = 15, 19 // digits: those that a float64 holds exactly, and a uint64
	allowsMany := slices.ContainsFunc(d.Numbers(), func(n int64) bool { return fewest <= n && n <= most && n != 16 })
	if d.Func() == nil || !allowsMany || d.asksWordSize() {
		return nil
	}
	for n := range ast.Preorder(d.Node) {
		sum, ok := d.converted(n).(*ast.Ident)
		if !ok || !d.hasKind(sum, types.Int, types.Uint) || !d.hasKind(n.(ast.Expr), types.Int64, types.Uint64, types.Float64) {
			continue
		}
		if slices.Contains(d.factorsOf(d.Package.TypesInfo.ObjectOf(sum)), 10) {
			what := "gathers more digits than fit where int has 32 bits, as on 386 and arm, for " + d.Package.textOf(n)
			found = append(found, suspect{Doubt{what, wordSizeNext}, n})
		}
	}
	return found
}

// factorsOf returns the constants by which a function multiplies a variable into itself.
func (d *Decl) factorsOf(v types.Object) (factors []uint64) {
	for _, source := range d.sourcesOfLocal(v) {
		for n := range ast.Preorder(source) {
			product, ok := n.(*ast.BinaryExpr)
			if !ok || product.Op != token.MUL || !d.uses(product, v) {
				continue
			}
			for _, side := range []ast.Expr{product.X, product.Y} {
				if value := d.Package.TypesInfo.Types[side].Value; value != nil && value.Kind() == constant.Int {
					factor, _ := constant.Uint64Val(value)
					factors = append(factors, factor)
				}
			}
		}
	}
	return factors
}

func (d *Decl) uses(root ast.Node, v types.Object) bool {
	for n := range ast.Preorder(root) {
		if id, ok := n.(*ast.Ident); ok && d.Package.TypesInfo.ObjectOf(id) == v {
			return true
		}
	}
	return false
}

// spelledOut returns what an assignment gives to a name: for x op= y, that is x op y.
func spelledOut(assign *ast.AssignStmt, name, value ast.Expr) ast.Expr {
	if assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE {
		return value
	}
	// The operators and their assignments are declared in one order.
	return &ast.BinaryExpr{X: name, Op: assign.Tok - token.ADD_ASSIGN + token.ADD, Y: value}
}
