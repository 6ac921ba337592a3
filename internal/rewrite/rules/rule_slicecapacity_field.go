package rules

// This file makes room in a field of a new struct, which a loop fills before anyone else sees it:
//
//	out := &result{}
//	for … range items {
//		out.rows = append(out.rows, x)
//	}

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// A filledField is the one append to a field of a new struct, on every turn of a loop.
type filledField struct {
	fieldAppend
	holder *types.Var
	loop   ast.Stmt
}

func findFilledField(fn *facts.Func, stmt *ast.AssignStmt) []finding {
	f, ok := asFilledField(fn, stmt)
	if !ok {
		return nil
	}
	size, ok := sizeOf(fn, f.loop, f.loop)
	typ, canSpell := spellType(fn, f.field.Type(), f.loop.Pos())
	if !ok || !canSpell || !fn.PortableType(f.place) || !f.reaches(fn, size) {
		return nil
	}
	room := hintFor(fn, size, f.holder, f.loop, stmt, true, sliceElement(fn, f.place))
	switch name := fn.File.Text(f.place); {
	case room.limit == 1:
		return []finding{refuse(name, stmt, becauseRoom)}
	case !f.capacityUnseen(fn):
		return []finding{refuse(name, stmt, becauseCapacity)}
	default:
		return []finding{offer(name, []ast.Node{stmt}, f.rewrite(fn, typ, room))}
	}
}

func asFilledField(fn *facts.Func, stmt *ast.AssignStmt) (f filledField, ok bool) {
	if f.fieldAppend, ok = asFieldAppend(fn, stmt); !ok {
		return f, false
	}
	sel := ast.Unparen(f.place).(*ast.SelectorExpr)
	f.holder, f.loop = fn.Local(sel.X), fn.Loop(stmt)
	if f.holder == nil || f.loop == nil || fillingLoop(fn, f.holder, stmt) != f.loop || len(fn.Info.Selections[sel].Index()) > 1 {
		return f, false
	}
	isKeptClose := func(use *ast.Ident) bool {
		other, _ := fn.Parent(use).(*ast.SelectorExpr)
		isOtherField := other != nil && fieldOf(fn, other) != nil && fieldOf(fn, other) != f.field
		isOurs := other != nil && facts.Contains(stmt, use) && !facts.Contains(f.value, use)
		return use.Pos() > f.loop.End() || isOtherField || isOurs
	}
	return f, f.startsNil(fn) && !fn.Captured(f.holder) && !fn.HasGoto() && every(fn.Uses(f.holder), isKeptClose)
}

// startsNil reports whether the holder is declared as a new struct that leaves the field out.
func (f filledField) startsNil(fn *facts.Func) bool {
	def, ok := fn.Definition(f.holder)
	if !ok || !def.Alone {
		return false
	}
	if def.Value == nil {
		return !isPointer(f.holder.Type().Underlying())
	}
	value := def.Value
	if address, ok := value.(*ast.UnaryExpr); ok && address.Op == token.AND {
		value = address.X
	}
	if made := fn.Call(value, "new"); made != nil {
		return fn.Info.Types[made.Args[0]].IsType()
	}
	literal, ok := value.(*ast.CompositeLit)
	return ok && every(literal.Elts, func(element ast.Expr) bool {
		pair, isKeyed := element.(*ast.KeyValueExpr)
		return isKeyed && pair.Key.(*ast.Ident).Name != f.field.Name()
	})
}

// reaches reports whether the loop, unless it returns or panics, appends as often as the size says.
func (f filledField) reaches(fn *facts.Func, size loopSize) bool {
	over, ranges := f.loop.(*ast.RangeStmt)
	boundHolds := ranges && isSlice(fn, over.X) || size.keptBy(fn, f.loop)
	everyTurn := fn.Parent(f.stmt) == facts.LoopBody(f.loop) && !facts.Has[*ast.BranchStmt](f.loop)
	return size.inMemory && size.stride == 0 && size.portable(fn) && boundHolds && everyTurn
}

// capacityUnseen reports whether the package appends to the field nowhere else, and never reaches past its length.
func (f filledField) capacityUnseen(fn *facts.Func) bool {
	return !slices.ContainsFunc(fn.Uses(f.field), func(use *ast.Ident) bool {
		place := fieldPlace(fn, use)
		if facts.Contains(f.stmt, use) || place == ast.Expr(use) || fn.Access(place) == facts.Write {
			return false
		}
		user := fn.Around(use)
		if user == nil {
			return true
		}
		_, unseen := newCapacityCheck(user).use(place)
		return !unseen
	})
}

func (f filledField) rewrite(fn *facts.Func, typ string, room hint) *change {
	c, place := newChange(fn), fn.File.Text(f.place)
	size, lines := room.expression(room.code), ""
	if !room.isExpression(fn) {
		size, lines = room.variable(c, f.field)
	}
	made := fmt.Sprintf("%s = make(%s, 0, %s)", place, typ, size)
	if room.varying != nil {
		made = fmt.Sprintf("if %s > 0 {\n%s\n}", room.code, made)
	}
	c.above(f.loop, lines+made)
	if room.limit > 0 {
		c.insert(c.endWithComment(f.loop), "\n"+place+" = "+c.clipped(place, "len("+place+")"))
	}
	return c.winsIf(room.exact).titled("give %s a capacity of %s", place, room)
}
