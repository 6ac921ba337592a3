package rules

// open-defer lets the compiler run a deferred call in line, and not through the runtime:
//
//	defer cleanUp()
//	… many returns …        return parseRest(…)

import (
	"go/ast"

	"github.com/whet/whet/internal/gocode/facts"
)

var openDefer = newRule("open-defer", "leave few enough returns for the compiler to open-code a defer", findSlowDefers,
	winsAtAnySize()).shallow()

// The compiler's limits for open-coded defers, from cmd/compile/internal/ssagen.
const (
	maxOpenDefers       = 8
	maxDefersTimesExits = 15
)

func findSlowDefers(fn *facts.Func) []finding {
	defers := ownedBy[*ast.DeferStmt](fn)
	if len(defers) == 0 || len(defers) > maxOpenDefers || !every(defers, func(d *ast.DeferStmt) bool { return fn.Loop(d) == nil }) {
		return nil
	}
	last := ast.Stmt(defers[len(defers)-1])
	for fn.Parent(last) != fn.Body {
		last = facts.Enclosing[ast.Stmt](fn.Package, last)
	}
	rest, ok := remainderAfter(fn, last)
	returns, left := ownedBy[*ast.ReturnStmt](fn), 1
	for _, ret := range returns {
		if ret.Pos() < last.End() {
			left++
		}
	}
	if !ok || len(defers)*len(returns) <= maxDefersTimesExits || len(defers)*left > maxDefersTimesExits {
		return nil
	}
	if why := rest.whyStays(); why != "" {
		return []finding{refuse("", defers[0], why)}
	}
	c := newChange(fn)
	rest.move(c, "rest", "is the rest of "+shortName(fn)+", whose defer is slow if it has many returns.")
	c.assumingFramesUnseen(fn, rest.statements()...)
	costly := append(nodesOf(defers), nodesOf(returns)...)
	return []finding{offer("", costly, c.titled("move the returns after the defer to a function of their own"))}
}

// ownedBy returns the nodes of a declared function that are not in a function literal.
func ownedBy[N ast.Node](fn *facts.Func) (nodes []N) {
	for n := range facts.All[N](fn.Body) {
		if fn.Owner(n) == fn.Decl {
			nodes = append(nodes, n)
		}
	}
	return nodes
}
