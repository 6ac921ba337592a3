package advice

// This file and the others named remedy* say what to do about a line that no rule fits.
// A remedy needs both a symptom and a shape of code in which it is known to help. It is
// better to say nothing than something that holds only for other code.

import (
	"go/ast"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

// Remedy returns what to do about a symptom of a line, in the code's own names, or "".
func (r *Reading) Remedy(line Line, s Symptom) string {
	c, ok := r.codeAt(line)
	switch {
	case !ok:
		return ""
	case s.Callee != "":
		return firstRemedy(c, line, func(call *ast.CallExpr) string { return c.forCall(call, s) })
	}
	switch s.Work {
	case Growing:
		return firstRemedy(c, line, func(call *ast.CallExpr) string { return c.forAppend(call, s) })
	case Allocating:
		return firstRemedy(c, line, func(e ast.Expr) string { return c.forAllocation(e, s) })
	case Copying:
		return firstRemedy(c, line, c.forRemoval)
	case Boxing:
		return firstRemedy(c, line, c.forReturnedReceiver)
	case Concatenating:
		return firstRemedy(c, line, c.forConcatenation)
	case MapGrowing:
		return firstRemedy(c, line, c.forMapGrowth)
	case MapWriting:
		return firstRemedy(c, line, c.forTable)
	case MapReading:
		return firstRemedy(c, line, c.forLookup)
	case Signalling:
		return firstRemedy(c, line, c.forChannel)
	}
	return ""
}

// firstRemedy asks about each node of a type that starts on a line.
func firstRemedy[N ast.Node](c code, line Line, remedy func(N) string) string {
	for _, n := range startingAt[N](c, line) {
		if found := remedy(n); found != "" {
			return found
		}
	}
	return ""
}

// loopOutlivedBy returns the innermost loop around n, if the local variable v is
// declared before it.
func (c code) loopOutlivedBy(v *types.Var, n ast.Node) ast.Stmt {
	if loop := c.Loop(n); loop != nil && v != nil && v.Pos() < loop.Pos() {
		return loop
	}
	return nil
}

// turnsFilling returns the number of turns, as code, of a loop that adds one item to the
// empty local v on each of them, by stmt. It is "" for any other loop.
func (c code) turnsFilling(v *types.Var, stmt ast.Node) string {
	loop := c.loopOutlivedBy(v, stmt)
	if loop == nil || c.Parent(stmt) != facts.LoopBody(loop) || facts.Has[*ast.BranchStmt](loop) {
		return ""
	}
	def, ok := c.Definition(v)
	if !ok || !c.startsEmpty(def) || c.Loop(def.Stmt) != c.Loop(loop) || c.writesOf(v, loop) > 1 {
		return ""
	}
	if _, limit := c.Counter(loop); limit != nil && c.Pure(limit) {
		return c.quote(limit)
	}
	ranging, ok := loop.(*ast.RangeStmt)
	if !ok || facts.Has[*ast.CallExpr](ranging.X) {
		return ""
	}
	switch c.Underlying(ranging.X).(type) {
	case *types.Slice, *types.Array, *types.Map:
		return "len(" + c.quote(ranging.X) + ")"
	}
	return ""
}

// writesOf counts the assignments to v up to the end of a loop.
func (c code) writesOf(v *types.Var, loop ast.Stmt) (n int) {
	for _, use := range c.Uses(v) {
		if use.Pos() < loop.End() && c.Access(use) != facts.Read {
			n++
		}
	}
	return n
}

// startsEmpty reports whether a slice, a map or a buffer is declared with no room.
func (c code) startsEmpty(def facts.Definition) bool {
	value := ast.Unparen(def.Value)
	if address, ok := value.(*ast.UnaryExpr); ok {
		value = address.X
	}
	switch value := value.(type) {
	case nil:
		return is[*ast.DeclStmt](def.Stmt)
	case *ast.CompositeLit:
		return len(value.Elts) == 0
	case *ast.CallExpr:
		return c.calls(value, "make", "new") && (len(value.Args) == 1 || c.IsInt(value.Args[len(value.Args)-1], 0))
	}
	return false
}

// isInvariant reports whether e depends on no local variable and calls nothing.
func (c code) isInvariant(e ast.Expr) bool {
	isLocal := func(id *ast.Ident) bool { return c.Local(id) != nil }
	isCall := func(call *ast.CallExpr) bool { return !c.Info.Types[call.Fun].IsType() }
	isAssigned := func(id *ast.Ident) bool {
		v := c.Var(id)
		return v != nil && !v.IsField() && c.Accessed(v, facts.Write)
	}
	return !facts.Any(e, isLocal) && !facts.Any(e, isCall) && !facts.Any(e, isAssigned)
}
