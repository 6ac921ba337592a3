package code

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A Doubt is about something in an edit that no input on this machine is likely to show.
type Doubt struct {
	// What reads on from the function's name, and Next says what would settle it.
	What string `json:"what"`
	Next string `json:"next"`
}

// A suspect is a piece of code that raises a doubt if the change has brought it.
type suspect struct {
	Doubt
	node ast.Node
}

// Doubts returns those that the change to a function raises.
func (p *Pair) Doubts(d *Decl) (doubts []Doubt) {
	if p.Old.Package(d.Path).Err == nil && p.Edited(d.Key) {
		finders := []func(*Version, *Decl) []suspect{
			narrowings, narrowSums, hashesAsKeys, plainComparisons, typeNamesAsKeys, addressesAsKeys,
			callsUnderLocks, partialEvictions,
		}
		for _, find := range finders {
			for _, s := range p.newSuspects(d, find) {
				s.What = fmt.Sprintf("%s at line %d", s.What, d.Package.Fset.PositionFor(s.node.Pos(), false).Line)
				doubts = append(doubts, s.Doubt)
			}
		}
	}
	return slices.Compact(slices.Concat(doubts, p.weakenings(d), p.frozenSurroundings(d)))
}

// newSuspects returns a function's, unless the package's edited code had as many, or the very same.
// So code that is moved or renamed raises nothing.
func (p *Pair) newSuspects(d *Decl, find func(*Version, *Decl) []suspect) []suspect {
	found := find(p.New, d)
	if len(found) == 0 {
		return nil
	}
	var texts [2][]string
	for side, v := range p.Versions() {
		for _, other := range v.Package(d.Path).Decls {
			if !p.Edited(other.Key) {
				continue
			}
			for _, s := range find(v, other) {
				texts[side] = append(texts[side], other.Package.textOf(s.node))
			}
		}
	}
	if len(texts[1]) <= len(texts[0]) {
		return nil
	}
	return slices.DeleteFunc(found, func(s suspect) bool { return slices.Contains(texts[0], d.Package.textOf(s.node)) })
}

// sourcesOfLocal returns what a declaration assigns to a variable. For x op= y that is x op y, which
// has no type on record, and for one of several results it is the call.
func (d *Decl) sourcesOfLocal(v types.Object) (sources []ast.Expr) {
	take := func(name ast.Expr, i int, values []ast.Expr) ast.Expr {
		if id, ok := name.(*ast.Ident); !ok || len(values) == 0 || d.Package.TypesInfo.ObjectOf(id) != v {
			return nil
		}
		return values[min(i, len(values)-1)]
	}
	for n := range ast.Preorder(d.Node) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i, name := range n.Lhs {
				if value := take(name, i, n.Rhs); value != nil {
					sources = append(sources, spelledOut(n, name, value))
				}
			}
		case *ast.ValueSpec:
			for i, name := range n.Names {
				sources = append(sources, take(name, i, n.Values))
			}
		}
	}
	return slices.DeleteFunc(sources, func(e ast.Expr) bool { return e == nil })
}

// calleeKey names the function that a node calls, if it is a call.
func (d *Decl) calleeKey(n ast.Node) (key Key) {
	if call, ok := n.(*ast.CallExpr); ok {
		key, _ = KeyOf(typeutil.Callee(d.Package.TypesInfo, call))
	}
	return key
}

// converted returns the operand of a conversion, and nil for any other node.
func (d *Decl) converted(n ast.Node) ast.Expr {
	if call, ok := n.(*ast.CallExpr); ok && len(call.Args) == 1 && d.Package.TypesInfo.Types[call.Fun].IsType() {
		return ast.Unparen(call.Args[0])
	}
	return nil
}

// hasKind reports whether an expression's type is one of some basic ones, or is defined as one.
func (d *Decl) hasKind(e ast.Expr, kinds ...types.BasicKind) bool {
	t := d.Package.TypesInfo.TypeOf(e)
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && slices.Contains(kinds, basic.Kind())
}

func (d *Decl) isConstant(e ast.Expr) bool { return d.Package.TypesInfo.Types[e].Value != nil }
