package rules

// This file has the part of map-size for a map that is filled from other maps, wherever it is kept.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// mostSources bounds the room at that many times the entries, were all keys to repeat.
const mostSources = sparseRatio

// A copiedMap is a new map, and the statements just after it that copy others into it.
type copiedMap struct {
	made    ast.Expr
	typ     ast.Expr
	copies  []ast.Node
	sources []ast.Expr
}

func findCopiedMaps(fn *facts.Func) (found []finding) {
	for e := range facts.All[ast.Expr](fn.Body) {
		m := copiedMap{made: e, typ: unsizedMap(fn, e)}
		if m.typ == nil || !m.findCopies(fn) {
			continue
		}
		detail := abridged(fn.File.Text(m.sources[0]))
		if !every(m.sources, func(source ast.Expr) bool { return m.canMeasure(fn, source) }) {
			found = append(found, refuse(detail, m.copies[0], becauseOrder))
			continue
		}
		var lengths []string
		for _, source := range m.sources {
			lengths = append(lengths, "len("+fn.File.Text(source)+")")
		}
		c, size := newChange(fn).winsIf(len(m.sources) == 1), strings.Join(lengths, "+")
		c.replace(e, fmt.Sprintf("make(%s, %s)", c.text(m.typ), size))
		found = append(found, offer(detail, m.copies, c.titled("give the copy a size of %s", abridged(size))))
	}
	return found
}

// unsizedMap returns M for "make(M)" or "M{}", where M is a map type, or nil.
func unsizedMap(fn *facts.Func, e ast.Expr) (typ ast.Expr) {
	switch e := e.(type) {
	case *ast.CompositeLit:
		if len(e.Elts) == 0 {
			typ = e.Type
		}
	case *ast.CallExpr:
		if len(e.Args) == 1 && fn.Callee(e) == "make" {
			typ = e.Args[0]
		}
	}
	if typ == nil {
		return nil
	}
	if _, isMap := fn.Underlying(e).(*types.Map); !isMap {
		return nil
	}
	return typ
}

// findCopies reports whether there are any.
func (m *copiedMap) findCopies(fn *facts.Func) bool {
	stmt := fn.Statement(m.made)
	if _, ok := stmt.(*ast.AssignStmt); !ok && !isDeclaration(stmt) {
		return false
	}
	for stmt = fn.Next(stmt); stmt != nil && len(m.sources) < mostSources; stmt = fn.Next(stmt) {
		target, source := copiedBy(fn, stmt)
		_, isLoop := stmt.(*ast.RangeStmt)
		isGrowingMap := isLoop && len(m.sources) == 0 && fn.Declared(fn.Target(m.made)) != nil
		if target == nil || isGrowingMap || !m.isHeldIn(fn, target) || !isCheap(fn, source) {
			break
		}
		m.copies, m.sources = append(m.copies, stmt), append(m.sources, source)
	}
	return len(m.sources) > 0
}

func isDeclaration(stmt ast.Stmt) bool {
	assign, isAssignment := stmt.(*ast.AssignStmt)
	_, isVar := stmt.(*ast.DeclStmt)
	return isVar || isAssignment && assign.Tok == token.DEFINE
}

// copiedBy matches "maps.Copy(target, source)" and "for k := range source { target[k] = … }".
func copiedBy(fn *facts.Func, stmt ast.Stmt) (target, source ast.Expr) {
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		if call := fn.Call(stmt.X, "maps.Copy"); call != nil {
			return call.Args[0], call.Args[1]
		}
	case *ast.RangeStmt:
		if _, isMap := fn.Underlying(stmt.X).(*types.Map); isMap && len(stmt.Body.List) == 1 && !mayLeave(fn, stmt) {
			target, _ = assignedElement(fn, stmt.Body.List[0], fn.Declared(stmt.Key))
			return target, stmt.X
		}
	}
	return nil, nil
}

// isHeldIn reports whether the new map is assigned to target, or is that field of a new struct.
func (m copiedMap) isHeldIn(fn *facts.Func, target ast.Expr) bool {
	isSame := func(assigned, used ast.Expr) bool {
		return assigned != nil && (fn.Same(assigned, used) || fn.Var(used) != nil && fn.Var(assigned) == fn.Var(used))
	}
	pair, ok := fn.Parent(m.made).(*ast.KeyValueExpr)
	if !ok {
		return isSame(fn.Target(m.made), target)
	}
	holder := fn.Parent(pair).(ast.Expr)
	if address, ok := fn.Parent(holder).(*ast.UnaryExpr); ok {
		holder = address
	}
	field, _ := pair.Key.(*ast.Ident)
	sel, ok := ast.Unparen(target).(*ast.SelectorExpr)
	return ok && fn.Info.Uses[field] == fn.Info.Uses[sel.Sel] && isSame(fn.Target(holder), sel.X)
}

// canMeasure reports whether the length of source can be taken where the map is made.
func (m copiedMap) canMeasure(fn *facts.Func, source ast.Expr) bool {
	stmt := fn.Statement(m.made)
	if !fn.Visible(source, stmt.Pos()) {
		return false
	}
	if fn.Speculable(source, stmt) {
		return true
	}
	// All nil dereferences panic alike, and nothing is left to show that this one came sooner.
	const unseen = facts.NilPanic | facts.Varies
	declaresOnly := isDeclaration(stmt) && !facts.Any(stmt, func(id *ast.Ident) bool {
		return fn.Info.Uses[id] != nil && fn.Var(id) != nil && fn.Access(id) == facts.Write
	})
	earlier := m.copies[:slices.Index(m.sources, source)]
	followsCalls := every(earlier, func(n ast.Node) bool { _, isCall := n.(*ast.ExprStmt); return isCall })
	return declaresOnly && followsCalls && (fn.Effects(source)|fn.EffectsExcept(stmt, m.made))&^unseen == 0
}
