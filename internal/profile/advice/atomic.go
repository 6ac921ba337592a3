package advice

// A mutex that is only ever held for one step on one variable:
//
//	c.mu.Lock()
//	c.hits++
//	c.mu.Unlock() // or deferred

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// A section is the code from a Lock to its Unlock.
type section struct {
	all     []ast.Stmt // with the locking
	guarded ast.Expr   // the one variable
	step    ast.Stmt
	returns bool // the variable, after the step
}

func atomics(c code) (found []Opening) {
	for stmt := range facts.All[*ast.ExprStmt](c.Body) {
		s, ok := c.sectionFrom(stmt)
		if !ok || !c.isAlwaysAlone(c.variable(s.guarded)) {
			continue
		}
		var before []string
		var costly []ast.Node
		for _, stmt := range s.all {
			before, costly = append(before, c.quote(stmt)), append(costly, stmt)
		}
		if is[*ast.DeferStmt](s.all[1]) {
			costly = append(costly, c.Owner(stmt)) // its end is charged for the Unlock
		}
		v := c.variable(s.guarded)
		found = append(found, c.opening(Suggestion{
			Kind: Atomic, Title: "make " + v.Name() + " atomic, and drop the lock around it",
			Before: sketch(before...),
			After: sketch(v.Name()+" "+c.atomicType(v.Type())+" // in place of "+c.typeName(v.Type()), "…",
				c.atomicStep(s)),
			Caution: c.needing("go1.19", "Every use of "+v.Name()+" must change with it, "+
				"and it no longer changes together with anything else that the lock guards. "+
				"Many cores that write one atomic still contend."),
		}, costly...))
	}
	return found
}

// mutexOf returns the mutex on which a statement calls one of the methods.
func (c code) mutexOf(stmt ast.Stmt, methods ...string) ast.Expr {
	var call *ast.CallExpr
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		call, _ = stmt.X.(*ast.CallExpr)
	case *ast.DeferStmt:
		call = stmt.Call
	}
	for _, method := range methods {
		if call != nil && c.calls(call, "(*sync.Mutex)."+method, "(*sync.RWMutex)."+method) {
			return receiver(call)
		}
	}
	return nil
}

func (c code) sectionFrom(lock ast.Stmt) (s section, ok bool) {
	mutex := c.mutexOf(lock, "Lock", "RLock")
	list, at := c.Siblings(lock)
	if mutex == nil || list == nil {
		return s, false
	}
	end := slices.IndexFunc(list[at:], func(stmt ast.Stmt) bool {
		released := c.mutexOf(stmt, "Unlock", "RUnlock")
		return released != nil && c.Same(released, mutex)
	})
	var held []ast.Stmt
	switch {
	case end < 0:
	case !is[*ast.DeferStmt](list[at+end]):
		s.all, held = list[at:at+end+1], list[at+1:at+end]
	case end == 1 && c.Parent(lock) == facts.Body(c.Owner(lock)):
		s.all, held = list[at:], list[at+2:]
	}
	if len(held) == 0 || len(held) > 2 {
		return s, false
	}
	s.step, s.guarded, s.returns = held[0], c.guardedBy(held[0]), len(held) == 2
	if s.guarded == nil {
		return s, false
	}
	returnsSum := s.returns && adds(s.step) && c.isReturnOf(held[1], s.guarded)
	if s.returns && !returnsSum {
		return s, false
	}
	return s, c.atomicType(c.Info.TypeOf(s.guarded)) != ""
}

func adds(stmt ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok {
		return is[*ast.IncDecStmt](stmt)
	}
	return assign.Tok == token.ADD_ASSIGN || assign.Tok == token.SUB_ASSIGN
}

func (c code) isReturnOf(stmt ast.Stmt, e ast.Expr) bool {
	ret, ok := stmt.(*ast.ReturnStmt)
	return ok && len(ret.Results) == 1 && c.Same(ret.Results[0], e)
}

// guardedBy returns the shared variable that a statement loads, stores or adds to.
func (c code) guardedBy(step ast.Stmt) (place ast.Expr) {
	isShared := func(e ast.Expr) bool {
		isPrivate := c.Local(e) != nil && !c.Captured(c.Local(e))
		return c.variable(e) != nil && !isPrivate
	}
	switch step := step.(type) {
	case *ast.IncDecStmt:
		place = step.X
	case *ast.ReturnStmt:
		if len(step.Results) == 1 {
			place = step.Results[0]
		}
	case *ast.AssignStmt:
		place = step.Lhs[0]
		stores := step.Tok == token.ASSIGN || step.Tok == token.DEFINE
		switch {
		case len(step.Lhs) > 1, !adds(step) && !stores:
			return nil
		case !isShared(place) && !adds(step):
			place = step.Rhs[0]
		case facts.Any(step.Rhs[0], isShared):
			return nil
		}
	}
	if !isShared(place) {
		return nil
	}
	return place
}

// isAlwaysAlone reports whether no lock is held over v and something else.
func (c code) isAlwaysAlone(v *types.Var) bool {
	return !slices.ContainsFunc(c.Uses(v), func(use *ast.Ident) bool {
		if pair, ok := c.Parent(use).(*ast.KeyValueExpr); ok && pair.Key == use {
			return false
		}
		if local := facts.IsLocal(v); local && c.Owner(use) == c.Owner(c.Declarer(v)) {
			return false // before the goroutines start, or after they end
		}
		list, at := c.Siblings(c.Statement(use))
		return list == nil || !slices.ContainsFunc(list[:at], func(stmt ast.Stmt) bool {
			s, ok := c.sectionFrom(stmt)
			return ok && slices.Contains(s.all, list[at]) && c.variable(s.guarded) == v
		})
	})
}

// atomicType returns "" for a type that package atomic has no counterpart of.
func (c code) atomicType(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return "atomic.Pointer[" + c.typeName(t.Elem()) + "]"
	case *types.Basic:
		switch t.Kind() {
		case types.Bool, types.Int32, types.Int64, types.Uint32, types.Uint64:
			return "atomic." + capitalised(types.Typ[t.Kind()].Name())
		case types.Int, types.Uint:
			return "atomic." + capitalised(t.Name()) + "64"
		}
	}
	return ""
}

func (c code) atomicStep(s section) string {
	name, typ := c.quote(s.guarded), c.Info.TypeOf(s.guarded)
	held := strings.ToLower(strings.TrimPrefix(c.atomicType(typ), "atomic."))
	converted := func(to, text string, constant bool) string {
		if constant || c.typeName(typ) == held || !is[*types.Basic](typ.Underlying()) {
			return text
		}
		return to + "(" + text + ")"
	}
	operand, op := "1", token.ILLEGAL
	switch step := s.step.(type) {
	case *ast.IncDecStmt:
		op = step.Tok
	case *ast.AssignStmt:
		if step.Lhs[0] == s.guarded {
			operand, op = converted(held, c.quote(step.Rhs[0]), c.IsConstant(step.Rhs[0])), step.Tok
		}
	}
	switch op {
	case token.ILLEGAL:
		return c.inContext(s.guarded, converted(c.typeName(typ), name+".Load()", false))
	case token.ASSIGN:
		return name + ".Store(" + operand + ")"
	case token.DEC, token.SUB_ASSIGN:
		operand = negated(operand, held)
	}
	if s.returns {
		return "return " + converted(c.typeName(typ), name+".Add("+operand+")", false)
	}
	return name + ".Add(" + operand + ")"
}

// negated returns what to add to an atomic of a type so as to subtract.
func negated(operand, typ string) string {
	switch {
	case strings.HasPrefix(typ, "uint"):
		return "^" + typ + "(" + operand + " - 1)"
	case strings.ContainsAny(operand, " +-"):
		return "-(" + operand + ")"
	}
	return "-" + operand
}
