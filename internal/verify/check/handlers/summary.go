package handlers

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A summary is what a call of a function does, in those that it calls too.
type summary struct {
	effects      []effect
	acquires     bool // it may return holding a lock
	servesLocked bool // it calls some handler while it holds a lock
}

// An effect is a write that is made with no lock. Its target is a package-level
// variable, or a parameter that it is made through.
type effect struct {
	Write
	target *types.Var
}

// locks says what may be held at a point in a function.
type locks struct {
	write, read bool
	signalled   bool // a channel was used, perhaps as a lock
}

func (l locks) or(other locks) locks {
	return locks{l.write || other.write, l.read || other.read, l.signalled || other.signalled}
}

// A walker summarises a function by going through it in source order.
type walker struct {
	*program
	*summary
	variables
	fn       *function
	held     locks
	deferred bool // an Unlock is
	seen     map[effect]bool
}

// summarise gives a recursive call what is known of its function so far.
func (p *program) summarise(f *function) *summary {
	if f.summary == nil {
		f.summary = &summary{}
		w := &walker{program: p, summary: f.summary, variables: findVariables(f), fn: f, seen: map[effect]bool{}}
		w.walk(f.body)
		f.summary.acquires = w.held.write && !w.deferred
	}
	return f.summary
}

func (w *walker) walk(root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false // it counts where it is called
		case *ast.IfStmt, *ast.CaseClause, *ast.CommClause, *ast.ForStmt, *ast.RangeStmt:
			if n != root {
				w.branch(n)
				return false
			}
		case *ast.GoStmt:
			w.apart(n.Call, locks{signalled: w.held.signalled || w.held.write})
			return false
		case *ast.DeferStmt:
			w.deferCall(n.Call)
			return false
		case *ast.SendStmt:
			w.held.signalled = true
		case *ast.UnaryExpr:
			_, isTimer := n.X.(*ast.CallExpr) // or a context
			if n.Op == token.ARROW && !isTimer {
				w.held.signalled = true
			}
		case *ast.IncDecStmt:
			w.assign(n.X, Count)
		case *ast.AssignStmt:
			w.assignment(n)
			return false
		case *ast.CallExpr:
			w.call(n)
			return false
		}
		return true
	})
}

// branch walks code that may not run, so that what it unlocks stays held.
func (w *walker) branch(n ast.Node) {
	before := w.held
	w.walk(n)
	// An early return takes its locks with it.
	if s, ok := n.(*ast.IfStmt); ok && s.Else == nil && endsInReturn(s.Body) {
		w.held = before
		if s.Init != nil {
			w.walk(s.Init)
		}
		w.walk(s.Cond)
	}
	w.held = w.held.or(before)
}

func endsInReturn(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	_, ok := block.List[len(block.List)-1].(*ast.ReturnStmt)
	return ok
}

// apart walks a call that has no bearing on the locks of what follows it.
func (w *walker) apart(call *ast.CallExpr, held locks) {
	before := w.held
	w.held = held
	w.call(call)
	w.held = before
}

func (w *walker) deferCall(call *ast.CallExpr) {
	if inner, ok := call.Fun.(*ast.CallExpr); ok { // defer lock()()
		w.call(inner)
		w.deferred = true
		return
	}
	w.deferred = w.deferred || w.held.write
	w.apart(call, w.held)
}

func (w *walker) assignment(s *ast.AssignStmt) {
	for _, e := range slices.Concat(s.Rhs, s.Lhs) {
		w.walk(e)
	}
	for _, left := range s.Lhs {
		w.assign(left, w.kindOf(s, left))
	}
}

// kindOf returns the way in which a statement writes to one of its targets.
func (w *walker) kindOf(s *ast.AssignStmt, left ast.Expr) Kind {
	if call, ok := s.Rhs[0].(*ast.CallExpr); ok && w.builtin(call) == "append" {
		return Append
	}
	basic, ok := underlying(w.info, left).(*types.Basic)
	isInteger := ok && basic.Info()&types.IsInteger != 0
	addsOrSubtracts := s.Tok == token.ADD_ASSIGN || s.Tok == token.SUB_ASSIGN
	if isInteger && addsOrSubtracts {
		return Count
	}
	return Assign
}

func (w *walker) assign(left ast.Expr, kind Kind) {
	if index, ok := ast.Unparen(left).(*ast.IndexExpr); ok && isMap(w.info, index.X) {
		kind = Map
	}
	w.record(w.target(left, false), w.writeAt(left, kind, ""))
}

func (w *walker) writeAt(n ast.Node, kind Kind, method string) Write {
	return Write{Position: w.fn.pkg.Fset.Position(n.Pos()), Kind: kind, Method: method}
}

func (w *walker) record(target *types.Var, write Write) {
	write.ReadLocked = write.ReadLocked || w.held.read
	if e := (effect{write, target}); target != nil && !w.held.write && !w.held.signalled && !w.seen[e] {
		w.effects, w.seen[e] = append(w.effects, e), true
	}
}

func (w *walker) builtin(call *ast.CallExpr) string {
	if b, ok := typeutil.Callee(w.info, call).(*types.Builtin); ok {
		return b.Name()
	}
	return ""
}

func (w *walker) call(call *ast.CallExpr) {
	for _, e := range append([]ast.Expr{call.Fun}, call.Args...) {
		w.walk(e)
	}
	switch name := w.builtin(call); {
	case name == "delete", name == "clear" && isMap(w.info, call.Args[0]):
		w.record(w.target(call.Args[0], true), w.writeAt(call, Map, ""))
	case name == "clear", name == "copy":
		w.record(w.target(call.Args[0], true), w.writeAt(call, Assign, ""))
	}
	named, _ := typeutil.Callee(w.info, call).(*types.Func)
	if callee := w.functionAt(w.fn.pkg, w.definition(call.Fun)); callee != nil {
		w.callOwn(call, callee)
	} else if signature, ok := underlying(w.info, call.Fun).(*types.Signature); ok && takesRequest(signature) {
		serves := named == nil || named.Name() == "ServeHTTP"
		if serves && w.held.write {
			w.servesLocked = true
		}
	} else if named != nil {
		w.callLibrary(call, named)
	}
	if named != nil {
		w.lockBy(named.Name())
	}
}

func (w *walker) lockBy(name string) {
	switch {
	case excludesOthers(name):
		w.held.write = true
	case name == "Unlock":
		w.held.write = false
	case name == "RLock", name == "RUnlock":
		w.held.read = name == "RLock"
	}
}

func (w *walker) callOwn(call *ast.CallExpr, callee *function) {
	called := w.summarise(callee)
	for _, e := range called.effects {
		if isGlobal(e.target) {
			w.record(e.target, e.Write)
		} else if arg := w.argumentFor(call, callee.signature, e.target); arg != nil {
			w.record(w.target(arg, true), e.Write)
		}
	}
	w.held.write = w.held.write || called.acquires
}

// argumentFor returns what a call passes as a receiver or parameter, or nil.
func (w *walker) argumentFor(call *ast.CallExpr, signature *types.Signature, param *types.Var) ast.Expr {
	receiver := w.receiverOf(call)
	lacksReceiver := signature.Recv() != nil && receiver == nil // as in T.Method(x), whose arguments are shifted
	if param == signature.Recv() || lacksReceiver {
		return receiver
	}
	for i, arg := range call.Args[:min(len(call.Args), signature.Params().Len())] {
		isVariadic := signature.Variadic() && i == signature.Params().Len()-1
		if signature.Params().At(i) == param && !isVariadic {
			return arg
		}
	}
	return nil
}

func (w *walker) receiverOf(call *ast.CallExpr) ast.Expr {
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if s := w.info.Selections[selector]; s != nil && s.Kind() == types.MethodVal {
			return selector.X
		}
	}
	return nil
}

func (w *walker) callLibrary(call *ast.CallExpr, callee *types.Func) {
	changed, method := w.receiverOf(call), callee.Name()
	if i, asWriter := changedArgument(callee.FullName()); i >= 0 && i < len(call.Args) {
		changed, method = call.Args[i], "Write"
		if !asWriter {
			w.record(w.target(changed, true), w.writeAt(call, Assign, ""))
			return
		}
	}
	if changed == nil {
		return
	}
	name := typeName(w.info.TypeOf(changed))
	mayLockItself := isRandom(name) && w.ownRandom
	if changesReceiver(name, method) && !mayLockItself {
		w.record(w.target(changed, true), w.writeAt(call, Call, name+"."+method))
	}
}
