package facts

// This file answers questions about the paths through a function.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/cfg"
	"golang.org/x/tools/go/types/typeutil"
)

// A Tail is a listed statement and the rest of its list.
type Tail struct{ From, To token.Pos }

// Pos is where the first statement starts.
func (t Tail) Pos() token.Pos { return t.From }

// End is where the last statement ends.
func (t Tail) End() token.Pos { return t.To }

// TailFrom returns the tail that starts with a listed statement.
func (p *Package) TailFrom(stmt ast.Stmt) Tail {
	list, _ := p.Siblings(stmt)
	return Tail{stmt.Pos(), list[len(list)-1].End()}
}

// A Lifetime is the paths through a function on which one of its variables exists.
type Lifetime struct {
	fn    *Func
	v     *types.Var
	graph *cfg.CFG
}

// Lifetime returns that of a local variable that an identifier declares. It sees neither
// what closures do, nor the uses that a return or a three-clause loop makes without a mention.
func (f *Func) Lifetime(v *types.Var) *Lifetime {
	mayReturn := func(call *ast.CallExpr) bool { return !f.NeverReturns(call) }
	return &Lifetime{f, v, cfg.New(Body(f.Owner(f.defs[v])), mayReturn)}
}

// NeverReturns reports whether call is of panic, or of a function of this package that
// does nothing else but lead up to one.
func (p *Package) NeverReturns(call *ast.CallExpr) bool {
	decl := p.Declaration(call)
	if decl == nil || len(decl.Body.List) == 0 {
		return p.Callee(call) == "panic"
	}
	last, ok := decl.Body.List[len(decl.Body.List)-1].(*ast.ExprStmt)
	return ok && p.Callee(last.X) == "panic" && !Has[*ast.ReturnStmt](decl.Body) && !Has[*ast.DeferStmt](decl.Body)
}

// A point is a place between the nodes of a block.
type point struct {
	block *cfg.Block
	index int
}

// A step says how a search goes on from a node.
type step int

const (
	goOn step = iota
	turnBack
	arrive
)

// search reports whether a path from one of the points arrives. A path goes no further
// than the end of the variable's life, and arrives there if atEnd says so.
func (l *Lifetime) search(due []point, visit func(point) step, atEnd bool) bool {
	seen := map[point]bool{}
	for ; len(due) > 0; due = due[1:] {
		at := due[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		next, ends := l.after(at)
		if ends && atEnd {
			return true
		}
		if ends {
			continue
		}
		switch visit(at) {
		case arrive:
			return true
		case goOn:
			due = append(due, next...)
		case turnBack:
		}
	}
	return false
}

// after returns the points that follow one, or that the variable's life ends there.
func (l *Lifetime) after(at point) (next []point, ends bool) {
	if at.index < len(at.block.Nodes) {
		if Contains(at.block.Nodes[at.index], l.fn.defs[l.v]) {
			return nil, true
		}
		return []point{{at.block, at.index + 1}}, false
	}
	if at.block.Kind == cfg.KindRangeLoop && at.block.Stmt == l.fn.parents[l.fn.defs[l.v]] {
		return nil, true
	}
	for _, block := range at.block.Succs {
		next = append(next, point{block, 0})
	}
	return next, len(next) == 0
}

// following returns the points just after the nodes that lie in n.
func (l *Lifetime) following(n ast.Node) (points []point) {
	for _, block := range l.graph.Blocks {
		for i, node := range block.Nodes {
			if Contains(n, node) || Contains(node, n) {
				points = append(points, point{block, i + 1})
			}
		}
	}
	return points
}

// EndsIn reports whether the variable is never mentioned again once a tail has been left,
// not even by the tail in a later turn of a loop. The function must have no goto, and the
// tail must not hold the declaration.
func (l *Lifetime) EndsIn(tail Tail) bool {
	// A search stays in the tail until it meets a node outside it, or a loop around it.
	var outside []point
	l.search(l.following(tail), func(at point) step {
		if at.leaves(tail) {
			outside = append(outside, at)
			return turnBack
		}
		return goOn
	}, false)
	return !l.search(outside, func(at point) step {
		if n := at.node(); n != nil && l.fn.Mentions(n, l.v) {
			return arrive
		}
		return goOn
	}, false)
}

// node returns the one that comes next, or nil at the end of the block.
func (at point) node() ast.Node {
	if at.index < len(at.block.Nodes) {
		return at.block.Nodes[at.index]
	}
	return nil
}

func (at point) leaves(tail Tail) bool {
	if at.index == 0 && LoopBody(at.block.Stmt) != nil && !Contains(tail, at.block.Stmt) {
		return true
	}
	return at.node() != nil && !Contains(tail, at.node())
}

// MayAvoid reports whether the variable can live and die outside all the tails, other than
// on the way to a panic or to returning an error. It guesses at what is worth rewriting.
func (l *Lifetime) MayAvoid(tails []Tail) bool {
	return l.search(l.births(), func(at point) step {
		n := at.node()
		if n != nil && (l.fn.Fails(n) || slices.ContainsFunc(tails, func(t Tail) bool { return Contains(t, n) })) {
			return turnBack
		}
		return goOn
	}, true)
}

// births returns where the variable starts to exist.
func (l *Lifetime) births() []point {
	name := l.fn.defs[l.v]
	for _, block := range l.graph.Blocks {
		if block.Kind == cfg.KindRangeBody && block.Stmt == l.fn.parents[name] {
			return []point{{block, 0}}
		}
	}
	if points := l.following(name); len(points) > 0 {
		return points
	}
	return []point{{l.graph.Blocks[0], 0}} // a parameter
}

// Fails reports whether n panics, or is the return of an error from a branch.
func (p *Package) Fails(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ExprStmt:
		call, ok := n.X.(*ast.CallExpr)
		return ok && p.NeverReturns(call)
	case *ast.ReturnStmt:
		if len(n.Results) == 0 || p.parents[n] == Body(p.Owner(n)) {
			return false
		}
		last := p.Info.TypeOf(n.Results[len(n.Results)-1])
		return !is[*types.Tuple](last) && p.HasMethod(last, "Error")
	}
	return false
}

// GivesUp is [Package.Fails] without the likes of "return w.send(b)", which as a rule
// succeed. Only code that gives up is rare enough to be made dearer.
func (p *Package) GivesUp(n ast.Node) bool {
	ret, isReturn := n.(*ast.ReturnStmt)
	if !isReturn || !p.Fails(n) {
		return p.Fails(n)
	}
	call, isCall := ast.Unparen(ret.Results[len(ret.Results)-1]).(*ast.CallExpr)
	return !isCall || p.makesError(call) || p.onlyMakesErrors(p.Declaration(call))
}

// makesError guesses from its type, or from the name that it calls, that e is a new error.
func (p *Package) makesError(e ast.Expr) bool {
	if t := p.Info.TypeOf(e); !types.IsInterface(t) {
		return !is[*types.Tuple](t) && p.HasMethod(t, "Error")
	}
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	callee, ok := typeutil.Callee(p.Info, call).(*types.Func)
	if !ok || callee.Pkg() == nil {
		return false
	}
	return callee.Pkg().Name() == "errors" || strings.HasPrefix(callee.Name(), "err") || strings.Contains(callee.Name(), "Err")
}

func (p *Package) onlyMakesErrors(decl *ast.FuncDecl) bool {
	return decl != nil && !Any(decl.Body, func(ret *ast.ReturnStmt) bool {
		return len(ret.Results) != 1 || !p.makesError(ret.Results[0])
	})
}
