package facts

// This file carries what the range analysis knows through a function's statements.

import (
	"go/ast"
	"go/token"
	"go/types"
	"math/big"
	"slices"
)

// deepestLoop is how far down loops are followed until they settle. The work
// grows by a factor with each level.
const deepestLoop = 4

// A flow is one walk through a function, to find what is known at a target.
type flow struct {
	ranges
	target ast.Node
	found  known
	jumps  map[jump]known
	depth  int
}

// A jump is a break from a statement or a continue of it.
type jump struct {
	kind token.Token
	stmt ast.Node
}

// knownAt returns what holds whenever target is about to run.
func (r ranges) knownAt(target ast.Node) known {
	owner := r.p.Owner(target)
	if owner == nil || hasGoto(owner) {
		return known{}
	}
	f := &flow{ranges: r, target: target, jumps: map[jump]known{}}
	// A literal's terms from outside never change, so what held when it was made still does.
	f.statement(Body(owner), r.knownAt(owner))
	for n := target; is[ast.Expr](n); n = r.p.parents[n] {
		if logic, ok := r.p.parents[n].(*ast.BinaryExpr); ok && !startsWith(logic, n) {
			f.found = r.assume(logic.X, logic.Op == token.LAND, f.found)
		}
	}
	if f.found.unreachable {
		return known{}
	}
	return f.found
}

// reach is called for outer nodes before inner ones, and for a loop's settled turn last.
func (f *flow) reach(n ast.Node, k known) {
	if n != nil && Contains(n, f.target) {
		f.found = k
	}
}

// statement returns what is known when stmt, which may be nil, ends normally.
func (f *flow) statement(stmt ast.Stmt, k known) known {
	f.reach(stmt, k)
	switch stmt := stmt.(type) {
	case *ast.BlockStmt:
		return f.list(stmt.List, k)
	case *ast.LabeledStmt:
		return f.statement(stmt.Stmt, k)
	case *ast.AssignStmt:
		return f.assignment(stmt, f.survive(stmt, k))
	case *ast.IncDecStmt:
		return f.step(stmt, k)
	case *ast.DeclStmt:
		return f.declaration(stmt, k)
	case *ast.IfStmt:
		yes, no := f.branch(stmt.Cond, f.statement(stmt.Init, k))
		return f.statement(stmt.Body, yes).join(f.statement(stmt.Else, no))
	case *ast.ForStmt:
		return f.forLoop(stmt, f.statement(stmt.Init, k))
	case *ast.RangeStmt:
		return f.rangeLoop(stmt, k)
	case *ast.SwitchStmt:
		k = f.statement(stmt.Init, k)
		f.reach(stmt.Tag, k)
		return f.cases(stmt, stmt.Body, stmt.Tag == nil, k)
	case *ast.TypeSwitchStmt:
		return f.cases(stmt, stmt.Body, false, f.statement(stmt.Assign, f.statement(stmt.Init, k)))
	case *ast.SelectStmt:
		return f.selection(stmt, k)
	case *ast.BranchStmt:
		return f.leave(stmt, k)
	case *ast.ReturnStmt:
		return known{unreachable: true}
	case *ast.ExprStmt:
		if f.p.Call(stmt.X, "panic") != nil {
			return known{unreachable: true}
		}
	}
	return k
}

func (f *flow) list(stmts []ast.Stmt, k known) known {
	for _, stmt := range stmts {
		k = f.statement(stmt, k)
	}
	return k
}

func (f *flow) branch(cond ast.Expr, k known) (yes, no known) {
	if cond == nil {
		return k, known{unreachable: true}
	}
	f.reach(cond, k)
	return f.assume(cond, true, k), f.assume(cond, false, k)
}

func (f *flow) assignment(stmt *ast.AssignStmt, k known) known {
	if stmt.Tok == token.ASSIGN || stmt.Tok == token.DEFINE {
		return f.assign(stmt.Lhs, stmt.Rhs, k)
	}
	op := stmt.Tok - token.ADD_ASSIGN + token.ADD // package token lists both in one order
	return f.set(stmt.Lhs[0], f.operation(stmt.Lhs[0], op, stmt.Rhs[0], k), k)
}

// assign gives places zero if there are no values.
func (f *flow) assign(places, values []ast.Expr, before known) known {
	after := before
	for i, place := range places {
		value := f.whole(place)
		if len(values) == len(places) {
			value = f.eval(values[i], before)
		} else if len(values) == 0 {
			value = between(0, 0)
		}
		after = f.set(place, value, after)
		if len(values) == len(places) {
			after = f.setLength(place, values[i], after)
		}
	}
	return after
}

func (f *flow) step(stmt *ast.IncDecStmt, k known) known {
	by := int64(1)
	if stmt.Tok == token.DEC {
		by = -1
	}
	old := f.eval(stmt.X, k)
	return f.set(stmt.X, interval{plus(old.low, by), plus(old.high, by)}, k)
}

func (f *flow) declaration(stmt *ast.DeclStmt, k known) known {
	for _, spec := range stmt.Decl.(*ast.GenDecl).Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok {
			f.reach(spec, k)
			var places []ast.Expr
			for _, name := range spec.Names {
				places = append(places, name)
			}
			k = f.assign(places, spec.Values, k)
		}
	}
	return k
}

func (f *flow) forLoop(loop *ast.ForStmt, k known) (done known) {
	broken := f.settle(loop, k, func(head known) known {
		var inside known
		inside, done = f.branch(loop.Cond, head)
		return f.statement(loop.Post, f.turn(loop, inside))
	})
	return done.join(broken)
}

func (f *flow) rangeLoop(loop *ast.RangeStmt, k known) (done known) {
	broken := f.settle(loop, k, func(head known) known {
		done = head
		f.reach(loop.Key, known{})
		f.reach(loop.Value, known{})
		if loop.Key != nil {
			head = f.set(loop.Key, f.keys(loop, k), head)
		}
		if loop.Value != nil {
			head = f.set(loop.Value, f.whole(loop.Value), head)
		}
		return f.turn(loop, head)
	})
	return done.join(broken)
}

func (f *flow) keys(loop *ast.RangeStmt, k known) interval {
	switch f.p.Underlying(loop.X).(type) {
	case *types.Slice, *types.Array, *types.Basic:
		count := f.length(loop.X)
		if f.p.IsBasic(loop.X, types.IsInteger) {
			count = f.eval(loop.X, k)
		}
		return interval{new(big.Int), plus(count.high, -1)}
	}
	return f.whole(loop.Key)
}

// turn runs the body of a loop once.
func (f *flow) turn(loop ast.Stmt, k known) known {
	return f.statement(LoopBody(loop), k).join(f.land(token.CONTINUE, loop))
}

// settle repeats a turn until what is known at its start holds for every turn.
// It returns what is known after a break.
func (f *flow) settle(loop ast.Stmt, head known, turn func(known) known) known {
	f.depth++
	defer func() { f.depth-- }()
	if f.depth > deepestLoop {
		head = head.forget(f.writtenIn(loop))
	} else if f.shallow {
		head = head.forget(f.writtenIn(LoopBody(loop)))
	}
	for settled := false; !settled; {
		head, settled = f.widen(head, turn(head))
	}
	return f.land(token.BREAK, loop)
}

func (f *flow) writtenIn(n ast.Node) func(*types.Var) bool {
	return func(v *types.Var) bool {
		return slices.ContainsFunc(f.p.uses[v], func(id *ast.Ident) bool {
			return Contains(n, id) && f.p.Access(id) != Read
		})
	}
}

// cases runs the clauses of a switch, whose cases may be conditions.
func (f *flow) cases(stmt ast.Stmt, body *ast.BlockStmt, conditions bool, rest known) known {
	entries := make([]known, len(body.List))
	for i, clause := range body.List {
		entries[i].unreachable = true
		for _, e := range clause.(*ast.CaseClause).List {
			matched := rest
			f.reach(e, rest)
			if conditions {
				matched, rest = f.branch(e, rest)
			}
			entries[i] = entries[i].join(matched)
		}
	}
	end := known{unreachable: true}
	for i, clause := range body.List {
		clause := clause.(*ast.CaseClause)
		if clause.List == nil {
			entries[i], rest = rest, known{unreachable: true}
		}
		end = end.join(f.list(clause.Body, entries[i].join(f.land(token.FALLTHROUGH, stmt))))
	}
	return end.join(rest).join(f.land(token.BREAK, stmt))
}

func (f *flow) selection(stmt *ast.SelectStmt, k known) known {
	end := known{unreachable: true}
	for _, clause := range stmt.Body.List {
		clause := clause.(*ast.CommClause)
		end = end.join(f.list(clause.Body, f.statement(clause.Comm, k)))
	}
	return end.join(f.land(token.BREAK, stmt))
}

func (f *flow) leave(branch *ast.BranchStmt, k known) known {
	to := jump{branch.Tok, f.destination(branch)}
	f.jumps[to] = k.join(f.land(to.kind, to.stmt))
	return known{unreachable: true}
}

// land takes what is known on the jumps of one kind that have been made to stmt.
func (f *flow) land(kind token.Token, stmt ast.Node) known {
	k, ok := f.jumps[jump{kind, stmt}]
	delete(f.jumps, jump{kind, stmt})
	k.unreachable = k.unreachable || !ok
	return k
}

func (f *flow) destination(branch *ast.BranchStmt) ast.Node {
	for n := f.p.parents[branch]; ; n = f.p.parents[n] {
		if branch.Label != nil {
			if labeled, ok := n.(*ast.LabeledStmt); ok && labeled.Label.Name == branch.Label.Name {
				return labeled.Stmt
			}
			continue
		}
		chooses := is[*ast.SwitchStmt](n) || is[*ast.TypeSwitchStmt](n) || is[*ast.SelectStmt](n)
		isLeft := chooses && branch.Tok != token.CONTINUE
		if LoopBody(n) != nil || isLeft {
			return n
		}
	}
}
