package rules

// This file has what the rules about growing slices and maps share.

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

// selfAppend matches "s = append(s, value)".
func selfAppend(fn *facts.Func, stmt ast.Node) (assign *ast.AssignStmt, value ast.Expr) {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 {
		return nil, nil
	}
	call := fn.Call(assign.Rhs[0], "append")
	if v := fn.Local(assign.Lhs[0]); call == nil || len(call.Args) != 2 || v == nil || v != fn.Var(call.Args[0]) {
		return nil, nil
	}
	return assign, call.Args[1]
}

// An emptyVariable is a variable that holds an empty slice or map when a loop starts.
type emptyVariable struct {
	v     *types.Var
	stmt  ast.Stmt // nil for a named result
	typ   ast.Expr
	isNil bool
	room  ast.Expr // the capacity or size that it was made with, or nil
}

// emptyBefore matches a variable that is declared empty, on its own, in the block
// of loop, and not mentioned until then.
func emptyBefore(fn *facts.Func, v *types.Var, loop ast.Stmt) (emptyVariable, bool) {
	empty, ok := emptyAt(fn, v, loop)
	return empty, ok && empty.standsBy(fn, loop)
}

// standsBy reports whether the variable is declared on its own in the block of loop.
func (e emptyVariable) standsBy(fn *facts.Func, loop ast.Stmt) bool {
	block := fn.Parent(fn.Statement(loop))
	if e.stmt == nil {
		return block == facts.Body(fn.Owner(loop))
	}
	def, _ := fn.Definition(e.v)
	return def.Alone && fn.Parent(e.stmt) == block
}

// emptyAt matches a variable that is declared empty and not mentioned before the
// body of loop. That must be the outermost loop that the variable is outside of.
func emptyAt(fn *facts.Func, v *types.Var, loop ast.Stmt) (emptyVariable, bool) {
	if v == nil || fn.Declarer(v) == nil || fn.Captured(v) || fn.HasGoto() {
		return emptyVariable{}, false
	}
	if fn.Uses(v)[0].Pos() < facts.LoopBody(loop).Pos() {
		return emptyVariable{}, false
	}
	if field, ok := fn.Parent(fn.Declarer(v)).(*ast.Field); ok {
		return emptyVariable{v: v, typ: field.Type, isNil: true}, v.Kind() == types.ResultVar
	}
	def, ok := fn.Definition(v)
	if !ok || !fn.Listed(def.Stmt) {
		return emptyVariable{}, false
	}
	return declaredEmpty(fn, v, def)
}

// declaredEmpty matches a declaration with no value, nil, an empty literal or a make of no elements.
func declaredEmpty(fn *facts.Func, v *types.Var, def facts.Definition) (emptyVariable, bool) {
	if def.Value == nil && !declaresZero(fn, def) {
		return emptyVariable{}, false
	}
	empty := emptyVariable{v: v, stmt: def.Stmt, typ: def.Type, isNil: def.Value == nil || fn.IsNil(def.Value)}
	if empty.isNil {
		return empty, true
	}
	if !types.Identical(v.Type(), fn.Info.TypeOf(def.Value)) {
		return empty, false
	}
	if literal, ok := def.Value.(*ast.CompositeLit); ok {
		empty.typ = literal.Type
		return empty, len(literal.Elts) == 0
	}
	made := fn.Call(def.Value, "make")
	if made == nil {
		return empty, false
	}
	empty.typ = made.Args[0]
	if last := made.Args[len(made.Args)-1]; last != empty.typ && !fn.IsInt(last, 0) {
		empty.room = last
	}
	_, isMap := fn.Underlying(made).(*types.Map)
	return empty, isMap || len(made.Args) == 1 || fn.IsInt(made.Args[1], 0)
}

func declaresZero(fn *facts.Func, def facts.Definition) bool {
	spec, ok := fn.Parent(def.Name).(*ast.ValueSpec)
	return ok && len(spec.Values) == 0
}

// canMoveTo reports whether the variable can be declared or filled at stmt, in
// the same block and before the variable's first use.
func (e emptyVariable) canMoveTo(fn *facts.Func, stmt ast.Stmt) bool {
	if e.stmt == nil {
		// A caller that recovers from a panic sees what a named result holds.
		return fn.Mentions(stmt, e.v) || fn.Mentions(fn.Next(stmt), e.v)
	}
	return e.stmt.Pos() < stmt.Pos() || !fn.Mentioned(e.v.Name(), e.v)
}

// fillingLoop returns the outermost loop around n that v is declared outside of, or nil.
func fillingLoop(fn *facts.Func, v *types.Var, n ast.Node) (outer ast.Stmt) {
	for loop := fn.Loop(n); v != nil && loop != nil && loop.Pos() > v.Pos(); loop = fn.Loop(loop) {
		outer = loop
	}
	return outer
}

// declareSized redeclares an empty variable with room made, next to its loop, or
// assigns it there if its declaration cannot move. The lines go first.
func (c *change) declareSized(e emptyVariable, loop ast.Stmt, lines, value string) {
	if e.stmt == nil || !e.standsBy(c.fn, loop) {
		c.above(loop, lines+e.v.Name()+" = "+value)
		return
	}
	code := e.v.Name() + " := " + value
	if c.fn.Next(e.stmt) == c.fn.Statement(loop) {
		c.replace(e.stmt, lines+code)
		return
	}
	comment := c.fn.File.Span(c.startWithComment(e.stmt), e.stmt.Pos())
	c.above(loop, lines+comment+code+c.fn.File.Span(e.stmt.End(), c.endWithComment(e.stmt)))
	c.removeDeclaration(e.stmt)
}

// writesIn returns the statements and expressions of loop that assign to v.
func writesIn(fn *facts.Func, v *types.Var, loop ast.Stmt) (writes []ast.Node) {
	for _, id := range fn.Uses(v) {
		if facts.Contains(loop, id) && fn.Access(id) == facts.Write {
			writes = append(writes, fn.Parent(id))
		}
	}
	return writes
}
