package rules

// field-growth grows a slice in a struct's field in fewer steps. Go's append starts at one
// element, and past 256 adds only a quarter at a time, which copies a long slice many times over.
//
//	p.tokens = append(p.tokens, token)

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var fieldGrowth = newRule("field-growth", "grow the field's slice in fewer steps", findGrowingFields, winsAtAnySize())

const (
	// mostFirstElements bounds the first room as a multiple of the one element that append would start with.
	mostFirstElements = 4
	// mostFirstBytes keeps large elements from getting much room that may stay unused.
	mostFirstBytes = 256
)

// A growingField is an append whose growth may change.
type growingField struct{ fieldAppend }

func findGrowingFields(fn *facts.Func) (found []finding) {
	for stmt := range facts.All[*ast.AssignStmt](fn.Body) {
		matched, ok := asFieldAppend(fn, stmt)
		a := growingField{matched}
		if !ok || !a.growsByAppend(fn) {
			continue
		}
		c := a.doubled(fn)
		if c == nil {
			continue
		}
		if !growsUnseen(fn, a.field) {
			c.assuming("no code relies on the spare capacity of %s.%s, or on when an append moves it",
				fn.FieldOwner(a.field).Obj().Name(), a.field.Name())
		}
		found = append(found, offer(a.field.Name(), []ast.Node{stmt}, c))
	}
	return found
}

// growsByAppend leaves out a value with effects, whose own cost the profile would charge to the line.
func (a growingField) growsByAppend(fn *facts.Func) bool {
	list, i := fn.Siblings(a.stmt)
	isDone := i > 0 && isGrowthGuard(fn, list[i-1])
	return !isDone && fn.FieldOwner(a.field) != nil && fn.Pure(a.value) && !managesCapacity(fn, a.field) && !a.hasRoom(fn)
}

// hasRoom reports whether the function has just made the slice with a capacity.
func (a growingField) hasRoom(fn *facts.Func) bool {
	return slices.ContainsFunc(fn.Uses(a.field), func(use *ast.Ident) bool {
		if !facts.Contains(fn.Body, use) || use.Pos() > a.stmt.Pos() {
			return false
		}
		made := fn.Call(valueGiven(fn, fieldPlace(fn, use)), "make")
		return made != nil && len(made.Args) == 3
	})
}

// isGrowthGuard matches this rule's own "if len(x.f) == cap(x.f) { x.f = … }".
func isGrowthGuard(fn *facts.Func, n ast.Node) bool {
	guard, ok := n.(*ast.IfStmt)
	if !ok || !isPlainIf(guard) || len(guard.Body.List) != 1 {
		return false
	}
	cond, _ := guard.Cond.(*ast.BinaryExpr)
	grow, _ := guard.Body.List[0].(*ast.AssignStmt)
	if cond == nil || grow == nil || cond.Op != token.EQL || fieldOf(fn, grow.Lhs[0]) == nil {
		return false
	}
	measures := func(e ast.Expr, by string) bool {
		call := fn.Call(e, by)
		return call != nil && fn.Same(call.Args[0], grow.Lhs[0])
	}
	if grown := fn.Call(grow.Rhs[0], "slices.Grow"); grown != nil {
		return measures(cond.X, "len") && measures(cond.Y, "cap") && fn.Same(grown.Args[0], grow.Lhs[0])
	}
	copied, _ := grow.Rhs[0].(*ast.CallExpr)
	isCopy := copied != nil && fn.Callee(copied) == "append" && copied.Ellipsis.IsValid() &&
		fn.Allocates(copied.Args[0]) && fn.Same(copied.Args[1], grow.Lhs[0])
	return measures(cond.X, "len") && measures(cond.Y, "cap") && isCopy
}

func inGrowthGuard(fn *facts.Func, n ast.Node) bool {
	guard := facts.Enclosing[*ast.IfStmt](fn.Package, n)
	return guard != nil && isGrowthGuard(fn, guard)
}

// managesCapacity reports whether the package asks for the field's capacity.
func managesCapacity(fn *facts.Func, field *types.Var) bool {
	return !every(fn.Uses(field), func(use *ast.Ident) bool {
		return fn.Callee(fn.Parent(fieldPlace(fn, use))) != "cap" || inGrowthGuard(fn, use)
	})
}

// doubled returns nil if the new code cannot be spelt here.
func (a growingField) doubled(fn *facts.Func) *change {
	c, element := newChange(fn), sliceElement(fn, a.place)
	if element == nil || roughSize(element) == 0 || fn.HasGoto() {
		return nil
	}
	place, first := c.text(a.place), max(min(mostFirstElements, int(mostFirstBytes/roughSize(element))), 1)
	var grown string
	if fn.File.Allows("go1.21") && !fn.Hides("max") && !underliesImports(fn.Types.Path()) {
		grown = fmt.Sprintf("%s.Grow(%s, max(len(%[2]s), %d))", c.pkg("slices"), place, first)
	} else if typ, ok := spellType(fn, a.field.Type(), a.stmt.Pos()); ok && fn.PortableType(a.place) {
		grown = fmt.Sprintf("append(make(%s, 0, 2*len(%s)+%d), %[2]s...)", typ, place, first)
	} else {
		return nil
	}
	// A value that may panic goes first, so that a nil slice then stays nil.
	if !fn.Harmless(a.value) || facts.Any(a.value, func(e ast.Expr) bool { return fieldOf(fn, e) == a.field }) {
		if fn.TypedByContext(a.value) || fn.Effects(a.value).Races(fn.Effects(a.place)) && !a.wasReached(fn) {
			return nil
		}
		name := c.local(camel(singular(a.field.Name())), "next")
		c.before(a.stmt, name+" := "+c.text(a.value))
		c.replace(a.value, name)
	}
	c.before(a.stmt, fmt.Sprintf("if len(%[1]s) == cap(%[1]s) { // grow in fewer steps than append would\n%[1]s = %s\n}", place, grown))
	return c.titled("double %s when it is full, starting at %d", abridged(place), first)
}

// wasReached reports whether an earlier statement has gone through the pointer that holds the
// field, so that the place cannot panic.
func (a growingField) wasReached(fn *facts.Func) bool {
	sel := ast.Unparen(a.place).(*ast.SelectorExpr)
	base := fn.Local(sel.X)
	if !fn.Fixed(base) || len(fn.Info.Selections[sel].Index()) > 1 {
		return false
	}
	return slices.ContainsFunc(fn.Uses(base), func(use *ast.Ident) bool {
		selector, ok := fn.Parent(use).(*ast.SelectorExpr)
		stmt, isAssignment := fn.Statement(use).(*ast.AssignStmt)
		comesFirst := isAssignment && stmt.End() < a.stmt.Pos() && facts.Contains(fn.Parent(stmt), a.stmt)
		return ok && comesFirst && fieldOf(fn, selector) != nil && fn.RunsWithStatement(selector)
	})
}
