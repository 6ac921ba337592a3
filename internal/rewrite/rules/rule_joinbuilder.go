package rules

// join-builder builds the result of strings.Join without the slice:
//
//	parts := []string{a, b}          or var parts []string, or make([]string, 0, len(xs))
//	parts = append(parts, c)         anywhere: under conditions, in loops
//	strings.Join(parts, sep)
//
//	parts := make([]string, len(xs))
//	for i := range xs {
//		parts[i] = f(xs[i])
//	}
//
//	strings.Join([]string{a, b}, sep)    a + sep + b

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var joinBuilder = newRule("join-builder", "build the joined string without the slice", findJoins,
	mayLose("on a long result").except("for a `Join` of a literal"))

// A joinedList is a slice that is only filled, measured and joined.
type joinedList struct {
	v       *types.Var
	def     facts.Definition
	join    *ast.CallExpr
	adds    []addition  // the first is the declaration
	lengths []ast.Node  // calls of len
	room    *ast.IfStmt // gives the list a capacity; may be nil
}

// An addition is a statement that adds elements to the end of a list.
type addition struct {
	stmt     ast.Stmt
	elements []ast.Expr
}

func findJoins(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "strings.Join") == nil || isWholeStatement(fn, call) {
			continue
		}
		if literal, ok := ast.Unparen(call.Args[0]).(*ast.CompositeLit); ok {
			found = append(found, joinedLiteral(fn, call, literal)...)
			continue
		}
		list, ok := joinedListOf(fn, call)
		if !ok {
			continue
		}
		if why := list.collect(fn); why != "" {
			found = append(found, refuse(list.v.Name(), call, why))
		} else if list.mayHoldTwo(fn) {
			found = append(found, list.offer(fn))
		}
	}
	return found
}

func joinedLiteral(fn *facts.Func, join *ast.CallExpr, literal *ast.CompositeLit) []finding {
	if len(literal.Elts) < 2 || !isPlainList(literal) || every(literal.Elts, fn.IsConstant) {
		return nil
	}
	var pieces []piece
	for _, e := range literal.Elts {
		pieces = append(pieces, stringPiece(join.Args[1]), stringPiece(e))
	}
	pieces = merged(pieces[1:])
	detail := fn.File.Text(join)
	if !isFixedSeparator(fn, join.Args[1]) {
		return []finding{refuse(detail, join, becauseSeparator)}
	}
	if !canConcatenate(fn, join, pieces) {
		return []finding{refuse(detail, join, becauseOrder)}
	}
	c := newChange(fn).winsIf(true)
	c.concatenate(join, pieces)
	return []finding{offer(detail, []ast.Node{join}, c.titled("concatenate in place of %s", abridged(detail)))}
}

const becauseSeparator = "the separator is not a constant or a variable that keeps its value"

func isFixedSeparator(fn *facts.Func, e ast.Expr) bool {
	v := fn.Local(e)
	keepsItsValue := fn.Fixed(v) && fn.Private(v, e) && v.Kind() != types.ResultVar
	return fn.IsConstant(e) || keepsItsValue
}

// joinedListOf matches a variable that is declared as a new slice.
func joinedListOf(fn *facts.Func, join *ast.CallExpr) (*joinedList, bool) {
	v := fn.Local(join.Args[0])
	if v == nil {
		return nil, false
	}
	if _, unnamed := v.Type().(*types.Slice); !unnamed {
		return nil, false
	}
	def, _ := fn.Definition(v)
	list := &joinedList{v: v, def: def, join: join, adds: []addition{{stmt: def.Stmt}}}
	literal, isLiteral := ast.Unparen(def.Value).(*ast.CompositeLit)
	if isLiteral {
		list.adds[0].elements = literal.Elts
		return list, def.Alone && isPlainList(literal)
	}
	isNew := def.Value == nil || fn.Call(def.Value, "make") != nil
	return list, def.Alone && isNew
}

// collect sorts the uses of the list, or says why the list is needed.
func (l *joinedList) collect(fn *facts.Func) string {
	name := l.v.Name()
	for _, id := range fn.Uses(l.v) {
		if !l.note(fn, id) {
			return name + " is used for more than the Join"
		}
	}
	switch {
	case fn.Captured(l.v):
		return "a closure uses " + name
	case fn.HasGoto():
		return becauseGoto
	case !l.knowsSeparator(fn):
		return becauseSeparator
	case !l.fillsInOrder(fn):
		return "the elements of " + name + " may not each be set once, in order"
	case !l.sizeCanGo(fn):
		return "the size of " + name + " may panic, or is all that a variable is used for"
	}
	return cmp.Or(l.whyNotInTurn(fn), l.whyNotCopied(fn))
}

// note files one use of the list, and reports whether it is of a known kind.
func (l *joinedList) note(fn *facts.Func, id *ast.Ident) bool {
	if add, ok := l.additionAt(fn, id); ok {
		l.adds = append(l.adds, add)
		return true
	}
	guard := facts.Enclosing[*ast.IfStmt](fn.Package, id)
	if guard != nil && l.room == nil && l.onlyMakesRoom(fn, guard) {
		l.room = guard
	}
	switch parent := fn.Parent(id); {
	case guard != nil && guard == l.room:
		return true
	case fn.Callee(parent) == "len":
		l.lengths = append(l.lengths, parent)
		return true
	case fn.Callee(parent) == "append":
		return fn.Parent(parent) == l.adds[len(l.adds)-1].stmt
	default:
		return parent == l.join
	}
}

// whyNotCopied checks that the new code copies no long string that the old left
// alone. Join returns a lone element as it is, and may not be reached at all.
func (l *joinedList) whyNotCopied(fn *facts.Func) string {
	borrows, addsAlone := false, false
	var sure []ast.Expr // the elements that every list has
	for _, add := range l.adds {
		borrowed := slices.ContainsFunc(add.elements, func(e ast.Expr) bool { return isBorrowed(fn, e) })
		borrows = borrows || borrowed
		if borrowed && len(add.elements) == 1 {
			addsAlone = true
		}
		if fn.Parent(add.stmt) == fn.Parent(l.def.Stmt) && add.stmt.End() < l.join.Pos() {
			sure = append(sure, add.elements...)
		}
	}
	startsWithCopy := len(sure) == 1 && !isBorrowed(fn, sure[0])
	neverAlone := !addsAlone || len(sure) > 1 || startsWithCopy
	switch {
	case !borrows && !isBorrowed(fn, l.separator()):
		return ""
	case !l.isAlwaysJoined(fn):
		return "the elements and separators would be copied even where the Join is not reached; " +
			"that is safe only if they are short"
	case !neverAlone && mayBeKept(fn, l.join):
		return "a lone element would be copied, which Join does not do; that is safe only if the elements are short"
	}
	return ""
}

// isAlwaysJoined reports whether the Join runs once the list is declared.
func (l *joinedList) isAlwaysJoined(fn *facts.Func) bool {
	if fn.Parent(fn.Statement(l.join)) != fn.Parent(l.def.Stmt) || !fn.RunsWithStatement(l.join) {
		return false
	}
	return !slices.ContainsFunc(fn.Before(l.join, l.def.Stmt), func(n ast.Node) bool { return mayLeave(fn, n) })
}

// onlyMakesRoom matches what slice-capacity writes for a list that is still empty:
// "s = make([]string, 0, n)" under "if s == nil", or under "if n > 0" ahead of the loop.
func (l *joinedList) onlyMakesRoom(fn *facts.Func, guard *ast.IfStmt) bool {
	test, compares := guard.Cond.(*ast.BinaryExpr)
	if !compares || guard.Init != nil || guard.Else != nil || len(guard.Body.List) != 1 || !fn.Listed(guard) {
		return false
	}
	assign, ok := guard.Body.List[0].(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 || fn.Var(assign.Lhs[0]) != l.v {
		return false
	}
	made := fn.Call(assign.Rhs[0], "make")
	if made == nil || len(made.Args) != 3 || !fn.IsInt(made.Args[1], 0) || !canDropSize(fn, made.Args[2], guard) {
		return false
	}
	stillEmpty := len(l.adds) == 1 && len(l.adds[0].elements) == 0 && fn.Parent(guard) == fn.Parent(l.def.Stmt)
	testsNil := test.Op == token.EQL && fn.Var(test.X) == l.v && fn.IsNil(test.Y)
	testsSize := stillEmpty && fn.Same(test.X, made.Args[2]) && fn.IsInt(test.Y, 0)
	return testsNil || testsSize
}

func (l *joinedList) mayHoldTwo(fn *facts.Func) bool {
	elements := 0
	for _, add := range l.adds {
		elements += len(add.elements)
		if elements > 1 || fillingLoop(fn, l.v, add.stmt) != nil {
			return true
		}
	}
	return false
}

func (l *joinedList) separator() ast.Expr { return l.join.Args[1] }

// knowsSeparator reports whether each addition can use the separator that the Join will.
func (l *joinedList) knowsSeparator(fn *facts.Func) bool {
	return isFixedSeparator(fn, l.separator()) && every(l.adds, func(a addition) bool {
		return fn.Visible(l.separator(), a.stmt.Pos())
	})
}

// additionAt matches the left side of "s = append(s, a, b)" and of "s[i] = a".
func (l *joinedList) additionAt(fn *facts.Func, id *ast.Ident) (addition, bool) {
	assign, ok := fn.Statement(id).(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 {
		return addition{}, false
	}
	if index, ok := assign.Lhs[0].(*ast.IndexExpr); ok && index.X == id {
		return addition{assign, assign.Rhs}, true
	}
	call := fn.Call(assign.Rhs[0], "append")
	if assign.Lhs[0] != id || call == nil || len(call.Args) < 2 || fn.Var(call.Args[0]) != l.v {
		return addition{}, false
	}
	return addition{assign, call.Args[1:]}, true
}

// index returns the index that an addition sets, or nil.
func (a addition) index() ast.Expr {
	if assign, ok := a.stmt.(*ast.AssignStmt); ok {
		if element, ok := assign.Lhs[0].(*ast.IndexExpr); ok {
			return element.Index
		}
	}
	return nil
}

// fillsInOrder reports whether the list grows only by append, or is made with the
// length of the next loop, which sets an element on each turn.
func (l *joinedList) fillsInOrder(fn *facts.Func) bool {
	made := fn.Call(l.def.Value, "make")
	if made == nil || fn.IsInt(made.Args[1], 0) {
		return !slices.ContainsFunc(l.adds, func(a addition) bool { return a.index() != nil })
	}
	loop := fn.Next(l.def.Stmt)
	counter, over := turnCounter(fn, loop)
	length := fn.Call(made.Args[1], "len")
	if over == nil || length == nil || len(made.Args) != 2 || !fn.Same(length.Args[0], over) {
		return false
	}
	return l.addsEveryTurn(fn, loop) && fn.Var(l.adds[1].index()) == counter && !facts.Has[*ast.BranchStmt](loop) &&
		l.lengths == nil && l.join.Pos() > loop.End()
}

// turnCounter matches a loop whose counter is 0 on the first turn and one more on
// each. It also returns the slice that has an element for each turn, if it is sure.
func turnCounter(fn *facts.Func, loop ast.Stmt) (counter *types.Var, over ast.Expr) {
	if counter, limit := fn.Counter(loop); counter != nil {
		_, once := loop.(*ast.RangeStmt)
		boundHolds := once || fn.Region(loop).Keeps(limit)
		if length := fn.Call(limit, "len"); length != nil && boundHolds {
			return counter, length.Args[0]
		}
		return counter, nil
	}
	if r, ok := loop.(*ast.RangeStmt); ok && fn.Fixed(fn.Declared(r.Key)) && fn.PortableType(r.X) {
		switch fn.Underlying(r.X).(type) {
		case *types.Slice, *types.Array:
			return fn.Declared(r.Key), r.X
		}
	}
	return nil, nil
}

// addsEveryTurn reports whether the only addition is made on each turn of loop,
// and the loop runs once for the list.
func (l *joinedList) addsEveryTurn(fn *facts.Func, loop ast.Stmt) bool {
	if len(l.adds) != 2 || facts.LoopBody(loop) == nil {
		return false
	}
	add := l.adds[1].stmt
	skips := func(b *ast.BranchStmt) bool { return b.Tok == token.CONTINUE && b.Pos() < add.Pos() }
	return fn.Parent(add) == facts.LoopBody(loop) && fillingLoop(fn, l.v, add) == loop && !facts.Any(loop, skips)
}

// sizeCanGo reports whether the sizes given to make can be dropped unnoticed.
func (l *joinedList) sizeCanGo(fn *facts.Func) bool {
	made := fn.Call(l.def.Value, "make")
	return made == nil || every(made.Args[1:], func(size ast.Expr) bool { return canDropSize(fn, size, l.def.Stmt) })
}

// canDropSize reports whether nobody could tell if stmt, which gives size to make, went.
func canDropSize(fn *facts.Func, size ast.Expr, stmt ast.Stmt) bool {
	// A loop that follows at once would meet the same panic.
	_, over := turnCounter(fn, fn.Next(stmt))
	if r, ok := fn.Next(stmt).(*ast.RangeStmt); ok {
		over = r.X
	}
	if length := fn.Call(size, "len"); length != nil && over != nil && fn.Same(length.Args[0], over) {
		return isCheap(fn, size)
	}
	return isSumOfLengths(fn, size) && fn.Pure(size) && !fn.MayPanicAfter(size) && !holdsLastUse(fn, stmt, size)
}

// isSumOfLengths matches lengths and constants under +, * and min.
func isSumOfLengths(fn *facts.Func, e ast.Expr) bool {
	if n, ok := fn.Int(e); ok {
		return n >= 0
	}
	if least := fn.Call(e, "min"); least != nil {
		return every(least.Args, func(arg ast.Expr) bool { return isSumOfLengths(fn, arg) })
	}
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && slices.Contains([]token.Token{token.ADD, token.MUL}, sum.Op) {
		return isSumOfLengths(fn, sum.X) && isSumOfLengths(fn, sum.Y)
	}
	return fn.Call(e, "len") != nil
}

// holdsLastUse reports whether a local variable or an import in e would be unused without stmt.
func holdsLastUse(fn *facts.Func, stmt ast.Stmt, e ast.Expr) bool {
	return facts.Any(e, func(id *ast.Ident) bool {
		_, isImport := fn.Info.Uses[id].(*types.PkgName)
		v := fn.Local(id)
		isVariable := v != nil && v.Kind() == types.LocalVar
		mustBeUsed := isImport || isVariable
		return mustBeUsed && !slices.ContainsFunc(fn.Uses(fn.Info.Uses[id]), func(use *ast.Ident) bool {
			return !facts.Contains(stmt, use) && fn.Access(use) != facts.Write
		})
	})
}

func (l *joinedList) whyNotInTurn(fn *facts.Func) string {
	for _, add := range l.adds {
		if slices.ContainsFunc(add.elements, func(e ast.Expr) bool { return fn.Mentions(e, l.v) }) {
			return "an element of " + l.v.Name() + " depends on those before it"
		}
		if _, why := stringsInTurn(fn, add.elements); why != "" {
			return why
		}
	}
	return ""
}

func (l *joinedList) offer(fn *facts.Func) finding {
	costly := []ast.Node{l.join}
	for _, add := range l.adds {
		costly = append(costly, add.stmt)
	}
	found := offer(l.v.Name(), costly, l.rewrite(fn, true))
	if fn.File.Allows("go1.10") {
		found.changes = append(found.changes, l.rewrite(fn, false))
	}
	return found
}
