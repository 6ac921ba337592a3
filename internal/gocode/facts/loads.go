package facts

// This file finds what pure code reads, so that a region can say whether it leaves that alone.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// loads is the shared memory that some pure code reads.
type loads struct {
	places   []ast.Expr
	elements []types.Type // of slices
	unseen   bool         // it may read anything
	unsteady bool         // its value may differ though nothing is written, as the order of a map does
}

// maxLoads keeps summaries small where they take in those of many other functions.
const maxLoads = 64

func (l *loads) any() bool { return len(l.places)+len(l.elements) > 0 || l.unseen || l.unsteady }

func (l *loads) addPlace(place ast.Expr) { l.add(loads{places: []ast.Expr{place}}) }

func (l *loads) add(more loads) {
	l.unseen, l.unsteady = l.unseen || more.unseen, l.unsteady || more.unsteady
	l.places, l.elements = append(l.places, more.places...), append(l.elements, more.elements...)
	if l.unseen || len(l.places)+len(l.elements) > maxLoads {
		l.places, l.elements, l.unseen = nil, nil, true
	}
}

// isWholePlace reports whether e is a place, and is not there only to have a field or an element picked from it.
func (p *Package) isWholePlace(e ast.Expr) bool {
	return p.isPlace(e) && ast.Unparen(p.wholePlace(e)) == e
}

// hiddenLoads returns what n itself reads that is not spelt as a place. What an operand
// refers to is left out if skip holds for it.
func (p *Package) hiddenLoads(n ast.Node, skip func(ast.Expr) bool) (l loads) {
	switch n := n.(type) {
	case *ast.RangeStmt:
		if is[*types.Map](p.Underlying(n.X)) {
			return loads{unseen: true, unsteady: true}
		}
		return p.loadsThrough(skip, n.X)
	case *ast.IndexExpr:
		return loads{unseen: p.ownEffects(n, nil)&Varies != 0 && !skip(n.X)}
	case *ast.SelectorExpr:
		return loads{unseen: p.ownEffects(n, nil)&Varies != 0 && !p.passesPointerOn(n)}
	case *ast.CallExpr:
		return p.loadsOfCall(n, skip)
	}
	return l
}

// passesPointerOn matches p.m where m takes the pointer p itself, so that nothing is loaded.
func (p *Package) passesPointerOn(e *ast.SelectorExpr) bool {
	sel := p.Info.Selections[e]
	method, ok := sel.Obj().(*types.Func)
	return ok && len(sel.Index()) == 1 && is[*types.Pointer](method.Signature().Recv().Type())
}

func (p *Package) loadsOfCall(call *ast.CallExpr, skip func(ast.Expr) bool) loads {
	if operand := p.Converted(call); operand != nil {
		if basic, ok := p.Underlying(operand).(*types.Basic); ok && basic.Kind() == types.UnsafePointer {
			return loads{unseen: true, unsteady: true} // it may be the address of something new
		}
		if is[*types.Slice](p.Underlying(call)) || !is[*types.Slice](p.Underlying(operand)) {
			return loads{unseen: isTypeParam(p.Info.TypeOf(operand))}
		}
		return p.loadsThrough(skip, operand)
	}
	if called := p.summaryOf(call, nil); called != nil {
		l := loads{unseen: called.isMethod && !is[*ast.SelectorExpr](ast.Unparen(call.Fun))}
		l.add(called.loads)
		return l
	}
	switch callee := p.Callee(call); {
	case oneOf(callee, "len", "cap"):
		// Another goroutine may change the length of a channel without a race.
		mayBeChannel := is[*types.Chan](p.Underlying(call.Args[0])) || isTypeParam(p.Info.TypeOf(call.Args[0]))
		varies := p.ownEffects(call, nil)&Varies != 0
		return loads{unseen: varies && !skip(call.Args[0]), unsteady: varies && mayBeChannel}
	case oneOf(callee, "make", "new", "panic", "reflect.ValueOf"), p.ownEffects(call, nil)&(Varies|Unknown) == 0:
		return loads{}
	case strings.HasPrefix(callee, "(reflect.Type)"): // a type never changes
		return loads{}
	case callee == "time.Parse": // it may read time.Local
		return loads{unseen: true}
	case callee == "append" && !call.Ellipsis.IsValid():
		return p.loadsThrough(skip, call.Args[0])
	case strings.HasPrefix(callee, "fmt."):
		return p.loadsOfPrinting(call, skip)
	case strings.HasPrefix(callee, "(") && !p.isOwnBuffer(receiverOf(call)):
		return loads{unseen: true, unsteady: callee == "(reflect.Value).Len"}
	}
	return p.loadsThrough(skip, call.Args...)
}

func (p *Package) loadsOfPrinting(call *ast.CallExpr, skip func(ast.Expr) bool) loads {
	operands := call.Args
	if strings.HasPrefix(p.Callee(call), "fmt.F") {
		operands = operands[1:]
	}
	l := p.loadsThrough(skip, operands...)
	if !strings.HasSuffix(p.Callee(call), "f") || len(operands) == 0 {
		return l
	}
	// A slice may be printed as its address.
	format, constant := p.String(operands[0])
	hasSlice := slices.ContainsFunc(operands, func(e ast.Expr) bool { return !holdsNoReference(p.Info.TypeOf(e)) })
	l.unsteady = hasSlice && (!constant || strings.Contains(format, "p"))
	return l
}

// loadsThrough returns the memory that the operands refer to.
func (p *Package) loadsThrough(skip func(ast.Expr) bool, operands ...ast.Expr) (l loads) {
	for _, operand := range operands {
		slice, isSlice := p.Underlying(operand).(*types.Slice)
		switch {
		case holdsNoReference(p.Info.TypeOf(operand)), p.IsNil(operand):
		case isSlice && skip(operand) && holdsNoReference(slice.Elem()):
		case isSlice && holdsNoReference(slice.Elem()):
			l.add(loads{elements: []types.Type{slice.Elem()}})
		default:
			l.unseen = true
		}
	}
	return l
}

// loadsUnder returns what the pure e reads beside the places that it spells.
func (p *Package) loadsUnder(e ast.Expr) (l loads) {
	p.evaluated(e, func(n ast.Node) bool {
		l.add(p.hiddenLoads(n, p.Allocates))
		return true
	})
	return l
}

// SelfContained reports whether e is pure, and its value follows from the places that it spells.
// It may be newly allocated each time.
func (p *Package) SelfContained(e ast.Expr) bool {
	if !p.Pure(e) {
		return false
	}
	l := p.loadsUnder(e)
	return !l.any()
}

// KeepsInputs reports whether e is pure, and gives equal values before, during and after the
// region. Unlike [Region.Keeps] it follows e into the functions that it calls, and allows a
// value that is newly allocated each time.
func (r *Region) KeepsInputs(e ast.Expr) bool {
	if !r.p.Pure(e) || Any(e, func(load ast.Expr) bool { return r.p.isWholePlace(load) && r.mayChange(load) }) {
		return false
	}
	l := r.p.loadsUnder(e)
	if l.unsteady || l.unseen && r.writesShared() {
		return false
	}
	return !slices.ContainsFunc(l.places, r.mayChange) &&
		!slices.ContainsFunc(l.elements, func(t types.Type) bool { return r.writesShared() && !r.KeepsElements(t) })
}

// writesShared reports whether the region may write to anything but private variables.
func (r *Region) writesShared() bool {
	return r.unknown || len(r.elems)+len(r.buffers) > 0 ||
		slices.ContainsFunc(r.places, func(store ast.Expr) bool { return !r.p.Private(r.p.root(store), store) })
}

// Between sums up what may run from the start of stmt until n, which is in stmt or in a later
// statement of its list. It is [Package.Before] without the branches that do not lead to n.
func (p *Package) Between(stmt ast.Stmt, n ast.Node) *Region {
	r := &Region{p: p}
	for _, root := range p.Before(n, stmt) {
		ast.Inspect(root, func(inner ast.Node) bool { return inner != nil && !p.isElsewhere(inner, n, stmt) && r.add(inner) })
	}
	return r
}

// isElsewhere reports whether code, which comes after the start of stmt, cannot run on the way from there to n.
func (p *Package) isElsewhere(code, n ast.Node, stmt ast.Stmt) bool {
	if p.alwaysReturns(code) {
		return !Contains(code, n)
	}
	for outer := code; outer != nil && outer.Pos() >= stmt.Pos(); outer = p.parents[outer] {
		if outer != code && LoopBody(outer) != nil {
			return false
		}
	}
	switch parent := p.parents[code].(type) {
	case *ast.IfStmt:
		return code == parent.Body && parent.Else != nil && Contains(parent.Else, n)
	case *ast.CaseClause:
		clauses := p.parents[parent]
		fallsThrough := func(b *ast.BranchStmt) bool { return b.Tok == token.FALLTHROUGH }
		isOthers := !Contains(parent, n) || code.Pos() >= n.End() || code == n
		return is[ast.Stmt](code) && Contains(clauses, n) && isOthers && !Any(clauses, fallsThrough)
	}
	return false
}
