package rules

// This file decides whether objects can share an allocation, and whether they live as long as each other.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

func (g *ownerGroup) whyNot() string {
	fn := g.fn
	switch {
	case fn.HasGoto():
		return becauseGoto
	case !fn.RunsWithStatement(g.owner.made) || !g.keepsOrder():
		return becauseOrder
	case !g.spellsTypes():
		return "a type's name means something else where the objects would be declared"
	}
	return ""
}

// keepsOrder reports whether each member can be filled ahead of its statement, the parts first.
func (g *ownerGroup) keepsOrder() bool {
	return len(g.movableParts()) == len(g.parts) && g.canMove(g.owner, nil)
}

func (g *ownerGroup) movableParts() (parts []ownedPart) {
	var moved []ast.Node
	for _, p := range g.parts {
		if g.canMove(p.member, moved) {
			parts, moved = append(parts, p), append(moved, p.made)
		}
	}
	return parts
}

func (g *ownerGroup) canMove(m member, moved []ast.Node) bool {
	fn := g.fn
	if m.value == nil || m.made != g.owner.made && readsNothing(fn, m.value) {
		return true
	}
	return fn.Leads(m.made, moved...) && fn.Settled(m.made)
}

// readsNothing reports whether e gives the same result at any time, as a literal of constants does.
func readsNothing(fn *facts.Func, e ast.Expr) bool {
	return fn.Harmless(e) && !facts.Reaches(fn.Package, e, func(id *ast.Ident) bool {
		switch used := fn.Info.Uses[id].(type) {
		case *types.Var:
			return !used.IsField()
		case *types.Func:
			return used.Pkg() != fn.Types
		}
		return false
	})
}

func (g *ownerGroup) spellsTypes() bool {
	isSpelt := func(m member) bool {
		there, ok := memberOf(g.fn, m.made, g.start())
		_, isSpeltInPlace := memberOf(g.fn, m.made, m.made.Pos())
		return ok && isSpeltInPlace && there.typ == m.typ
	}
	return isSpelt(g.owner) && every(g.parts, func(p ownedPart) bool { return isSpelt(p.member) })
}

func watchesCollector(fn *facts.Func) bool {
	type question struct{}
	return facts.Remember(fn.Package, question{}, func() bool {
		names := []string{"SetFinalizer", "AddCleanup"}
		for id := range fn.Info.Uses {
			if slices.Contains(names, id.Name) {
				return true
			}
		}
		return hasImport(fn.Types, "weak") || slices.ContainsFunc(names, fn.MentionedElsewhere)
	})
}

func isKeptAtHome(fn *facts.Func, owner *types.Named) bool {
	type question struct{ owner *types.Named }
	return facts.Remember(fn.Package, question{owner}, func() bool { return fn.KeptAtHome(owner) })
}

func hasImport(pkg *types.Package, path string) bool {
	return slices.ContainsFunc(pkg.Imports(), func(imported *types.Package) bool { return imported.Path() == path })
}

// canHold reports whether a part can do without the alignment that the start of an allocation has.
func (g *ownerGroup) canHold(m member) bool {
	pkg := g.fn.Types
	held := g.fn.Underlying(m.made).(interface{ Elem() types.Type }).Elem()
	mayBeCast := m.slices && hasImport(pkg, "unsafe")
	return !mayBeCast && !holdsAtomicWord(held, pkg, hasImport(pkg, "sync/atomic"))
}

// holdsAtomicWord reports whether t has a 64-bit integer that may be given to package atomic,
// which needs more alignment than a 32-bit system gives a field.
func holdsAtomicWord(t types.Type, home *types.Package, mayBeAtomic bool) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil && named.Obj().Pkg() != home {
		switch named.Obj().Pkg().Path() {
		case "sync", "sync/atomic": // these align themselves
			return false
		case "time":
		default:
			mayBeAtomic = true
		}
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return mayBeAtomic && slices.Contains([]types.BasicKind{types.Int64, types.Uint64, types.Float64}, t.Kind())
	case *types.Array:
		return holdsAtomicWord(t.Elem(), home, mayBeAtomic)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool {
			return holdsAtomicWord(f.Type(), home, mayBeAtomic)
		})
	}
	return false
}

// livesWithOwner reports whether neither a part nor its owner can keep the other's references alive for nothing.
func (g *ownerGroup) livesWithOwner(p ownedPart) bool {
	fn := g.fn
	if p.field.Exported() || p.field.Embedded() || fn.OtherBuildsMayMention(p.field.Name()) {
		return false
	}
	held := fn.Underlying(p.made).(interface{ Elem() types.Type }).Elem()
	life := partLife{fn: fn, part: p, refers: !facts.MadeOf(held, types.IsNumeric|types.IsBoolean)}
	if v := fn.Local(p.given); v != nil {
		if fn.Captured(v) || !every(fn.Uses(v), func(use *ast.Ident) bool { return use == p.given || life.borrows(use) }) {
			return false
		}
	}
	if !every(fn.Uses(p.field), life.allows) {
		return false
	}
	type question struct{ field *types.Var }
	return facts.Remember(fn.Package, question{p.field}, func() bool {
		return fn.SetOnlyByName(p.field) && !isTakenWhole(fn, fn.FieldOwner(p.field))
	})
}

// A partLife judges the uses of a part's field.
type partLife struct {
	fn     *facts.Func
	part   ownedPart
	refers bool // the part holds references, which would stay alive once the field has let go of it
	depth  int  // in calls that a Builder or a lock is followed through
}

// maxLendings ends the search in a recursive function, which package facts then follows.
const maxLendings = 2

func (l partLife) allows(name *ast.Ident) bool {
	fn := l.fn
	place := fieldPlace(fn, name)
	switch {
	case place == ast.Expr(name) || place == l.part.place:
		return true
	case fn.Access(place) == facts.Write:
		value := valueGiven(fn, place)
		appended := fn.Call(value, "append")
		return !l.refers || appended != nil && fn.Same(appended.Args[0], place)
	case fn.Access(place) == facts.Address:
		return false
	}
	return l.returnsToField(place) || l.borrows(place)
}

// returnsToField matches the x.s in "x.s = append(x.s, …)" and in "x.s = x.s[i:j]".
func (l partLife) returnsToField(place ast.Expr) bool {
	fn := l.fn
	outer, _ := fn.Parent(place).(ast.Expr)
	_, isCut := outer.(*ast.SliceExpr)
	if outer == nil || !isCut && fn.Callee(outer) != "append" {
		return false
	}
	target := fn.Target(outer)
	return target != nil && fn.Same(target, place)
}

// borrows reports whether the reference that e yields is done with when its function returns.
func (l partLife) borrows(e ast.Expr) bool {
	fn := l.fn
	if call := facts.Enclosing[*ast.CallExpr](fn.Package, e); call != nil {
		w, isWrite := writeOf(fn, call)
		method, _ := call.Fun.(*ast.SelectorExpr)
		keepsNoReceiver := slices.ContainsFunc([]string{"(*" + builderType + ").", "(*sync.Mutex).", "(*sync.RWMutex)."},
			func(prefix string) bool { return strings.HasPrefix(fn.Callee(call), prefix) })
		if isWrite && w.expr == e && w.inMemory() || keepsNoReceiver && method != nil && method.X == e {
			return true
		}
	}
	if param := fn.Parameter(e); param != nil && isPointer(param.Type()) && l.depth < maxLendings {
		l.depth++
		isLent := !fn.IsPostponed(fn.Parent(e)) && !fn.Captured(param) && fn.Fixed(param)
		if isLent && every(fn.Uses(param), func(use *ast.Ident) bool { return l.borrows(use) }) {
			return true
		}
	}
	fate := fn.Fate(e)
	// After a slice has grown, its first array still has the elements that were since replaced.
	leavesStaleElements := l.part.slices && l.refers && fate&facts.Changed != 0
	return !fate.Outlives() && !leavesStaleElements
}

// isTakenWhole reports whether the package copies or replaces a whole value of a struct type through a pointer.
func isTakenWhole(fn *facts.Func, t *types.Named) bool {
	for e, tv := range fn.Info.Types {
		if _, isLoad := e.(*ast.StarExpr); isLoad && tv.IsValue() && types.Identical(tv.Type, t) {
			return true
		}
	}
	return false
}
