package rules

// This file matches loops that visit each element of a sequence.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// An elementLoop does one thing for each element of its source.
type elementLoop struct {
	walk
	loop ast.Stmt
}

// plainLoops returns the loops that have no label, which leaves nothing to jump to them.
func plainLoops(fn *facts.Func) (loops []ast.Stmt) {
	for stmt := range facts.All[ast.Stmt](fn.Body) {
		if body := facts.LoopBody(stmt); body != nil && len(body.List) > 0 && fn.Listed(stmt) && !fn.HasGoto() {
			loops = append(loops, stmt)
		}
	}
	return loops
}

// asElementLoop matches a loop of one statement over a source that is cheap to
// name again, and that it leaves in place.
func asElementLoop(fn *facts.Func, loop ast.Stmt) (elementLoop, bool) {
	w, ok := asWalk(fn, loop)
	if !ok {
		w, ok = walkOfMade(fn, loop)
	}
	ok = ok && len(w.body) == 1 && isCheap(fn, w.source)
	return elementLoop{w, loop}, ok && fn.Region(loop).Keeps(w.source)
}

// walkOfMade matches "for i := 0; i < n; i++ { s[i] = … }" after "s := make([]T, n)".
func walkOfMade(fn *facts.Func, loop ast.Stmt) (walk, bool) {
	counter, limit := fn.Counter(loop)
	body := facts.LoopBody(loop).List
	target, _ := assignedElement(fn, body[0], counter)
	length := madeLength(fn, target, loop)
	coversAll := length != nil && fn.Same(length, limit) && fn.Region(loop).Keeps(limit)
	return walk{source: target, index: counter, body: body}, coversAll
}

// madeLength returns the length that the slice variable s was made with, if both
// are still the same when loop starts.
func madeLength(fn *facts.Func, s ast.Expr, loop ast.Stmt) ast.Expr {
	v := fn.Local(s)
	def, _ := fn.Definition(v)
	made := fn.Call(def.Value, "make")
	if made == nil || len(made.Args) < 2 || !def.Alone || !isSlice(fn, s) {
		return nil
	}
	if fn.Owner(def.Stmt) != fn.Owner(loop) || !fn.Private(v, loop) {
		return nil
	}
	between := regionBetween(fn, def.Stmt, loop)
	if !between.Keeps(s) || !between.Keeps(made.Args[1]) || !isCheap(fn, made.Args[len(made.Args)-1]) {
		return nil
	}
	return made.Args[1]
}

// assignedElement matches "target[index] = value".
func assignedElement(fn *facts.Func, stmt ast.Stmt, index *types.Var) (target, value ast.Expr) {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 {
		return nil, nil
	}
	target = indexedBy(fn, assign.Lhs[0], index)
	if target == nil {
		return nil, nil
	}
	return target, assign.Rhs[0]
}

// indexedBy matches "x[index]", where x is cheap to name again, and returns x.
func indexedBy(fn *facts.Func, e ast.Expr, index *types.Var) ast.Expr {
	at, ok := ast.Unparen(e).(*ast.IndexExpr)
	if !ok || index == nil || fn.Var(at.Index) != index || !isCheap(fn, at.X) {
		return nil
	}
	return at.X
}

// steadyIn reports whether e can be evaluated once in place of every turn of
// loop, even if there would be none.
func steadyIn(fn *facts.Func, e ast.Expr, loop ast.Stmt) bool {
	return fn.Region(loop).Keeps(e) && fn.Visible(e, loop.Pos()) && fn.Speculable(e, loop)
}

// ownsItsArray reports whether nothing can tell how the slice in v grows: every
// array that it holds was made for it, and is not shared before the last append.
func ownsItsArray(fn *facts.Func, v *types.Var) bool {
	def, defined := fn.Definition(v)
	startsOwned := v.Kind() == types.ResultVar
	if defined {
		startsOwned = declaresZero(fn, def) || fn.Allocates(def.Value)
	}
	if !startsOwned {
		return false
	}
	return capacityUnseen(fn, v) && !slices.ContainsFunc(fn.Uses(v), func(id *ast.Ident) bool {
		if fn.Access(id) == facts.Read {
			return false
		}
		assign, ok := fn.Parent(id).(*ast.AssignStmt)
		if !ok || len(assign.Lhs) != 1 {
			return true
		}
		call, _ := ast.Unparen(assign.Rhs[0]).(*ast.CallExpr)
		appendsToItself := call != nil && fn.Callee(call) == "append" && fn.Var(call.Args[0]) == v
		return !fn.Allocates(assign.Rhs[0]) && !appendsToItself
	})
}

const becauseArrayShared = "the slice's array may be shared, and then the way that it grows would show"

// A walk is a loop that visits each element of a sequence in turn.
type walk struct {
	source         ast.Expr
	index, element *types.Var // either may be nil
	body           []ast.Stmt // after any "element := source[index]"
}

func asWalk(fn *facts.Func, loop ast.Stmt) (walk, bool) {
	var w walk
	counter, limit := fn.Counter(loop)
	over, ranges := loop.(*ast.RangeStmt)
	switch length := fn.Call(limit, "len"); {
	case length != nil:
		w = walk{source: length.Args[0], index: counter}
	case !ranges || over.Tok != token.DEFINE:
		return w, false
	case isSeq(fn, over.X):
		w = walk{source: over.X, element: fn.Declared(over.Key)}
	default:
		w = walk{source: over.X, index: fn.Declared(over.Key), element: fn.Declared(over.Value)}
	}
	w.body = facts.LoopBody(loop).List
	if len(w.body) == 0 {
		return w, false
	}
	if test, ok := w.body[0].(*ast.IfStmt); ok && test.Init != nil {
		named := w.namesElement(fn, test.Init)
		return w, named
	}
	if w.namesElement(fn, w.body[0]) {
		w.body = w.body[1:]
		return w, len(w.body) > 0 && !hasInit(w.body[0])
	}
	return w, true
}

func hasInit(stmt ast.Stmt) bool {
	test, ok := stmt.(*ast.IfStmt)
	return ok && test.Init != nil
}

// namesElement matches "element := source[index]", and notes the variable.
func (w *walk) namesElement(fn *facts.Func, stmt ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok || w.element != nil || len(assign.Lhs) != 1 || assign.Tok != token.DEFINE ||
		!w.isElement(fn, assign.Rhs[0]) {
		return false
	}
	w.element = fn.Declared(assign.Lhs[0])
	return true
}

func isSeq(fn *facts.Func, e ast.Expr) bool {
	_, ok := fn.Underlying(e).(*types.Signature)
	return ok
}

func (w walk) isElement(fn *facts.Func, e ast.Expr) bool {
	if at, ok := ast.Unparen(e).(*ast.IndexExpr); ok {
		isOfSource := fn.Local(at.X) != nil && fn.Local(at.X) == fn.Local(w.source)
		return isOfSource && w.index != nil && fn.Var(at.Index) == w.index
	}
	return w.element != nil && fn.Var(e) == w.element
}
