package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Visible reports whether every name in n means the same at pos.
func (p *Package) Visible(n ast.Node, pos token.Pos) bool {
	return !Any(n, func(id *ast.Ident) bool {
		obj := p.Info.Uses[id]
		if obj == nil || obj.Parent() == nil || p.isSelected(id) {
			return false
		}
		return p.Lookup(id.Name, pos) != obj
	})
}

// isSelected reports whether id comes after a dot.
func (p *Package) isSelected(id *ast.Ident) bool {
	sel, ok := p.parents[id].(*ast.SelectorExpr)
	return ok && sel.Sel == id
}

// Lookup returns what name means at pos, or nil.
func (p *Package) Lookup(name string, pos token.Pos) types.Object {
	scope := p.Types.Scope().Innermost(pos)
	if scope == nil {
		scope = p.Types.Scope()
	}
	_, obj := scope.LookupParent(name, pos)
	return obj
}

// Before returns the code that may run between the start of stmt and n, which is
// in stmt or in a later statement of stmt's list. It does not allow for a goto, nor
// for n being in a function literal that runs later.
func (p *Package) Before(n ast.Node, stmt ast.Stmt) (nodes []ast.Node) {
	for list := p.parents[stmt]; n != list; n = p.parents[n] {
		parent := p.parents[n]
		if repeats(parent, n) || is[*ast.CaseClause](n) || is[*ast.CommClause](n) {
			nodes = append(nodes, parent)
			continue
		}
		for _, sibling := range children(parent) {
			if sibling.Pos() >= stmt.Pos() && sibling.End() <= n.Pos() {
				nodes = append(nodes, sibling)
			}
		}
	}
	return nodes
}

func children(parent ast.Node) (nodes []ast.Node) {
	ast.Inspect(parent, func(n ast.Node) bool {
		if n != nil && n != parent {
			nodes = append(nodes, n)
		}
		return n == parent
	})
	return nodes
}

// startsWith reports whether running parent runs child, exactly once.
func startsWith(parent, child ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.BinaryExpr:
		return child == parent.X || !IsLogical(parent.Op)
	case *ast.IfStmt:
		return child == parent.Init || child == parent.Cond
	case *ast.SwitchStmt:
		return child != parent.Body
	case *ast.TypeSwitchStmt:
		return child != parent.Body
	case *ast.ForStmt:
		return child == parent.Init
	case *ast.RangeStmt:
		return child == parent.X
	case *ast.SelectStmt, *ast.FuncLit:
		return false
	}
	return true
}

// repeats reports whether parent is a loop that may run child more than once.
func repeats(parent, child ast.Node) bool {
	return LoopBody(parent) != nil && !startsWith(parent, child)
}

// IsLogical reports whether op is && or ||, which evaluate their operands in order and may skip the second.
func IsLogical(op token.Token) bool { return op == token.LAND || op == token.LOR }

// alwaysRuns reports whether n runs exactly once when stmt does, panics aside.
func (p *Package) alwaysRuns(n ast.Node, stmt ast.Stmt) bool {
	if p.IsPostponed(n) {
		return false
	}
	for ; n != stmt; n = p.parents[n] {
		// The operand of len may not be evaluated at all.
		e, _ := n.(ast.Expr)
		if p.IsConstant(e) || !startsWith(p.parents[n], n) {
			return false
		}
	}
	return true
}

// Leads reports whether e can be evaluated just before its statement, and not
// in its place, with nobody able to tell. Earlier operands that are in moved
// will have been evaluated ahead of it.
func (p *Package) Leads(e ast.Expr, moved ...ast.Node) bool {
	stmt := p.Statement(e)
	earlier := p.Before(e, stmt)
	// The compiler treats math.Sqrt as an operator.
	if p.isOrdered(e) && p.Pure(e) && p.Callee(e) != "math.Sqrt" {
		earlier = p.withoutLoads(earlier)
	}
	return p.alwaysRuns(e, stmt) && p.Visible(e, stmt.Pos()) && p.mayOvertake(e, earlier, moved)
}

// RunsWithStatement reports whether e is evaluated whenever its statement is, and
// not only after "&&", "||", "else" or "case".
func (p *Package) RunsWithStatement(e ast.Expr) bool { return p.alwaysRuns(e, p.Statement(e)) }

// withoutLoads leaves out the plain loads and arithmetic around the calls in
// operands. Go gives them no order, and the compiler does them after all calls.
func (p *Package) withoutLoads(nodes []ast.Node) (rest []ast.Node) {
	for _, root := range nodes {
		ast.Inspect(root, func(n ast.Node) bool {
			plain := n == nil || p.isLoadOrArithmetic(n)
			if !plain {
				rest = append(rest, n)
			}
			return plain
		})
	}
	return rest
}

func (p *Package) isLoadOrArithmetic(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ParenExpr, *ast.KeyValueExpr, *ast.StarExpr:
		return true
	case *ast.SelectorExpr:
		return p.field(n) != ""
	case *ast.IndexExpr:
		return is[*types.Slice](p.Underlying(n.X)) || is[*types.Array](p.Underlying(n.X))
	case *ast.BinaryExpr:
		return p.IsBasic(n, types.IsNumeric) && p.ownEffects(n, nil) == 0
	case *ast.CallExpr:
		return p.Info.Types[n.Fun].IsType() && p.IsBasic(n, types.IsNumeric)
	}
	return false
}

// mayOvertake reports whether e may run ahead of code that came before it.
func (p *Package) mayOvertake(e ast.Expr, earlier, moved []ast.Node) bool {
	var theirs Effect
	for _, root := range earlier {
		if stmt, ok := root.(ast.Stmt); ok && !p.onlyDeclares(stmt) {
			return false
		}
		theirs |= p.EffectsExcept(root, moved...)
	}
	mine := p.Effects(e)
	if mine&(Stores|Unknown) != 0 {
		region := p.Region(e)
		return theirs == 0 && !slices.ContainsFunc(earlier, func(n ast.Node) bool {
			operand, ok := n.(ast.Expr)
			return !ok || !region.Keeps(operand)
		})
	}
	return theirs&(Stores|Unknown) == 0 && !mine.Races(theirs)
}

// EffectsExcept returns what running root may do, leaving out some of its parts.
func (p *Package) EffectsExcept(root ast.Node, except ...ast.Node) (all Effect) {
	ast.Inspect(root, func(n ast.Node) bool {
		if slices.Contains(except, n) {
			return false
		}
		all |= p.ownEffects(n, nil)
		return !is[*ast.FuncLit](n)
	})
	return all
}

// onlyDeclares reports whether stmt assigns nothing but its own new variables.
func (p *Package) onlyDeclares(stmt ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok {
		return is[*ast.DeclStmt](stmt)
	}
	return !slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return !IsBlank(e) && p.Declared(e) == nil })
}

// Settled reports whether it makes no difference when, in the course of its
// statement, e is evaluated. Go orders only the calls of a statement, so this
// must hold before an operand moves into or out of a call.
func (p *Package) Settled(e ast.Expr) bool {
	if p.isOrdered(ast.Unparen(e)) {
		return true
	}
	var later []ast.Node
	for n := ast.Node(e); !is[ast.Stmt](n); n = p.parents[n] {
		if logic, ok := p.parents[n].(*ast.BinaryExpr); ok && IsLogical(logic.Op) {
			continue
		}
		for _, sibling := range children(p.parents[n]) {
			if !is[ast.Expr](sibling) || sibling.Pos() < n.End() || !p.Eager(sibling.(ast.Expr)) {
				continue
			}
			if !p.Pure(sibling) || p.Effects(e).Races(p.Effects(sibling)) {
				later = append(later, sibling)
			}
		}
	}
	if len(later) == 0 {
		return true
	}
	return p.Harmless(e) && p.Region(later...).Keeps(e)
}

// isOrdered reports whether e is a call or a receive, which Go evaluates from left to right.
func (p *Package) isOrdered(e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok {
		return p.Callee(call) != "len" && !p.Info.Types[call.Fun].IsType()
	}
	receive, ok := e.(*ast.UnaryExpr)
	return ok && receive.Op == token.ARROW
}

// SafeBefore reports whether evaluating e, which is in loop, just before the
// loop adds no panic and moves none.
func (p *Package) SafeBefore(e ast.Expr, loop ast.Stmt) bool {
	return p.Speculable(e, loop) || p.runsFirst(e, loop)
}

// Speculable reports whether a pure e can be evaluated before stmt even when the
// old code would not have reached it. A read of shared memory can't: another
// goroutine may be writing there just then. Nor can a call that counts up to a
// number, which a test on the way may have been there to keep small.
func (p *Package) Speculable(e ast.Expr, stmt ast.Stmt) bool {
	return !Any(e, func(x ast.Expr) bool {
		mayRace := p.isPlace(x) && p.isShared(x)
		return mayRace || p.mayPanicAt(x, stmt) || p.counts(x)
	})
}

// isShared reports whether another goroutine may write to a place.
func (p *Package) isShared(place ast.Expr) bool {
	v := p.root(place)
	isFixedGlobal := v != nil && !IsLocal(v) && p.Internal(v) && p.Fixed(v)
	return !p.Private(v, place) && !isFixedGlobal
}

// runsFirst reports whether loop is sure to reach e before it does anything else.
func (p *Package) runsFirst(e ast.Expr, loop ast.Stmt) bool {
	stmt, body := p.Statement(e), LoopBody(loop)
	if p.parents[stmt] != body || !p.alwaysRuns(e, stmt) || !p.runsOnce(loop) {
		return false
	}
	earlier := p.Before(e, body.List[0])
	if loop, ok := loop.(*ast.RangeStmt); ok {
		earlier = append(earlier, loop.X)
	}
	return p.mayOvertake(e, earlier, nil)
}

// runsOnce reports whether the body of loop runs at least once.
func (p *Package) runsOnce(loop ast.Stmt) bool {
	if _, limit := p.Counter(loop); limit != nil {
		n, ok := p.Int(limit)
		return ok && n > 0 && p.Portable(limit)
	}
	over, ok := loop.(*ast.RangeStmt)
	if !ok || over.Tok == token.ASSIGN {
		return false
	}
	if split := p.Call(p.Resolve(over.X), "strings.Split", "strings.SplitSeq"); split != nil {
		return p.NeverEmpty(split.Args[1])
	}
	array, ok := p.Underlying(over.X).(*types.Array)
	return ok && array.Len() > 0
}

// Counter matches a loop that counts from zero up to a limit, by "i < limit" or
// "range limit", and whose body leaves the counter alone. The counter may be nil.
func (p *Package) Counter(loop ast.Stmt) (counter *types.Var, limit ast.Expr) {
	counter, start, limit := p.CounterFrom(loop)
	if start != nil && !p.IsInt(start, 0) {
		return nil, nil
	}
	return counter, limit
}

// CounterFrom is [Package.Counter] for a loop that may start anywhere. A range has a nil start.
func (p *Package) CounterFrom(loop ast.Stmt) (counter *types.Var, start, limit ast.Expr) {
	switch loop := loop.(type) {
	case *ast.RangeStmt:
		keepsKey := loop.Key == nil || IsBlank(loop.Key) || p.Fixed(p.Declared(loop.Key))
		if p.IsBasic(loop.X, types.IsInteger) && keepsKey {
			return p.Declared(loop.Key), nil, loop.X
		}
	case *ast.ForStmt:
		init, _ := loop.Init.(*ast.AssignStmt)
		cond, _ := loop.Cond.(*ast.BinaryExpr)
		post, _ := loop.Post.(*ast.IncDecStmt)
		if init == nil || cond == nil || post == nil {
			return nil, nil, nil
		}
		if len(init.Lhs) != 1 || cond.Op != token.LSS || post.Tok != token.INC {
			return nil, nil, nil
		}
		i := p.Declared(init.Lhs[0])
		changed := slices.ContainsFunc(p.uses[i], func(id *ast.Ident) bool {
			return id != post.X && p.Access(id) != Read
		})
		if i != nil && !changed && p.Var(cond.X) == i && p.Var(post.X) == i && p.IsBasic(cond.X, types.IsInteger) {
			return i, init.Rhs[0], cond.Y
		}
	}
	return nil, nil, nil
}

// mayPanicAt reports whether n itself may panic if it is evaluated before stmt.
func (p *Package) mayPanicAt(n ast.Node, stmt ast.Stmt) bool {
	if p.ownEffects(n, nil)&(Panic|NilPanic) == 0 {
		return false
	}
	switch n := n.(type) {
	case *ast.SelectorExpr:
		return passesEmbeddedReference(p.Info.Selections[n]) || !p.notNil(n.X, stmt)
	case *ast.IndexExpr:
		// A loop takes its bound from the type of a pointer to an array, even if that is nil.
		return is[*types.Pointer](p.Underlying(n.X)) || !p.inBounds(n, stmt)
	}
	return true
}

// notNil reports whether pointer is a fixed variable that was given an address,
// or that has been dereferenced on every way to stmt.
func (p *Package) notNil(pointer ast.Expr, stmt ast.Stmt) bool {
	v := p.Local(pointer)
	if !p.Fixed(v) || !p.Private(v, stmt) {
		return false
	}
	if address, ok := p.Resolve(pointer).(*ast.UnaryExpr); ok && address.Op == token.AND {
		return true
	}
	return !hasGoto(p.Owner(stmt)) && slices.ContainsFunc(p.uses[v], func(id *ast.Ident) bool {
		sel, ok := p.Parent(id).(*ast.SelectorExpr)
		earlier := p.Statement(id)
		return ok && p.field(sel) != "" && earlier.End() <= stmt.Pos() && Contains(p.parents[earlier], stmt) &&
			p.alwaysRuns(sel, earlier) && !is[*ast.RangeStmt](earlier)
	})
}

// inBounds reports whether the index of e belongs to a loop around stmt that
// runs over what e indexes.
func (p *Package) inBounds(e *ast.IndexExpr, stmt ast.Stmt) bool {
	index := p.Local(e.Index)
	for loop := p.Loop(stmt); loop != nil && index != nil; loop = p.Loop(loop) {
		var over ast.Expr
		if counter, limit := p.Counter(loop); counter == index {
			n, constant := p.Int(limit)
			if array, ok := p.Underlying(e.X).(*types.Array); ok && constant {
				return n <= array.Len()
			}
			if length := p.Call(limit, "len"); length != nil {
				over = length.Args[0]
			}
		} else if r, ok := loop.(*ast.RangeStmt); ok && p.Declared(r.Key) == index && p.Fixed(index) {
			over = r.X
		}
		if over != nil {
			keepsLength := is[*types.Array](p.Underlying(over)) || p.Repeated(loop, stmt).Keeps(over)
			return p.Same(over, e.X) && keepsLength
		}
	}
	return false
}

// MayStopEarly reports whether loop has a return, break, continue or goto of any kind.
func MayStopEarly(loop ast.Stmt) bool {
	found := false
	ast.Inspect(loop, func(n ast.Node) bool {
		found = found || is[*ast.ReturnStmt](n) || is[*ast.BranchStmt](n)
		return !is[*ast.FuncLit](n)
	})
	return found
}
