package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// A Region is some code, summed up by what it may write.
type Region struct {
	p       *Package
	places  []ast.Expr   // assigned
	elems   []types.Type // written by append and copy
	buffers []types.Type // the builders and buffers that are written to
	unknown bool         // anything shared may be written
	ignored []*types.Var
}

// Region sums up nodes.
func (p *Package) Region(nodes ...ast.Node) *Region {
	r := &Region{p: p}
	for _, n := range nodes {
		ast.Inspect(n, r.add)
	}
	return r
}

// Repeated sums up what a loop may do before it reaches a node inside it, which
// leaves out the other branches that return.
func (p *Package) Repeated(loop ast.Stmt, inside ast.Node) *Region {
	r := &Region{p: p}
	ast.Inspect(loop, func(n ast.Node) bool {
		isOtherWayOut := p.alwaysReturns(n) && !Contains(n, inside)
		return !isOtherWayOut && r.add(n)
	})
	return r
}

// OnWayOut reports whether n is in a branch of loop that returns.
func (p *Package) OnWayOut(n ast.Node, loop ast.Stmt) bool {
	for ; n != loop; n = p.parents[n] {
		if p.alwaysReturns(n) {
			return true
		}
	}
	return false
}

func (p *Package) alwaysReturns(n ast.Node) bool {
	block, ok := n.(*ast.BlockStmt)
	if !ok || !is[*ast.IfStmt](p.parents[n]) || len(block.List) == 0 {
		return false
	}
	return is[*ast.ReturnStmt](block.List[len(block.List)-1]) && !Has[*ast.BranchStmt](block)
}

func (r *Region) add(n ast.Node) bool {
	if buffer := r.p.writtenBuffer(n); buffer != nil {
		r.buffers, r.elems = append(r.buffers, buffer), append(r.elems, types.Typ[types.Byte])
		return true
	}
	effect := r.p.ownEffects(n, nil)
	r.unknown = r.unknown || effect&Unknown != 0
	switch n := n.(type) {
	case *ast.AssignStmt:
		r.addPlaces(n.Lhs...)
	case *ast.IncDecStmt:
		r.addPlaces(n.X)
	case *ast.RangeStmt:
		r.addPlaces(n.Key, n.Value)
	case *ast.ValueSpec:
		for _, name := range n.Names {
			r.addPlaces(name)
		}
	case *ast.UnaryExpr:
		if n.Op == token.AND && r.p.lent(n) {
			r.addPlaces(n.X)
		}
	case *ast.CallExpr:
		if effect&Stores != 0 {
			r.addElements(n.Args[0])
		}
	case *ast.CaseClause:
		if v, ok := r.p.Info.Implicits[n].(*types.Var); ok {
			for _, id := range r.p.uses[v] {
				r.addPlaces(id)
			}
		}
	}
	return !is[*ast.FuncLit](n)
}

// writtenBuffer returns strings.Builder or bytes.Buffer, if n writes to one. Such
// a call changes nothing but its receiver and some bytes.
func (p *Package) writtenBuffer(n ast.Node) types.Type {
	receiver, method, _ := strings.Cut(p.Callee(n), ").")
	isBuffer := receiver == "(*strings.Builder" || receiver == "(*bytes.Buffer"
	if !isBuffer || !slices.Contains([]string{"Write", "WriteString", "WriteByte", "WriteRune"}, method) {
		return nil
	}
	return typeutil.Callee(p.Info, n.(*ast.CallExpr)).(*types.Func).Signature().Recv().Type().(*types.Pointer).Elem()
}

// Until sums up what may run between the start of stmt and the evaluation of e,
// which is in stmt or in a later statement of its list. That includes the
// operands after e, since Go orders only calls.
func (p *Package) Until(e ast.Expr, stmt ast.Stmt) *Region {
	nodes := p.Before(e, stmt)
	for n := ast.Node(e); !is[ast.Stmt](n); n = p.parents[n] {
		for _, sibling := range children(p.parents[n]) {
			if is[ast.Expr](sibling) && sibling.Pos() >= n.End() {
				nodes = append(nodes, sibling)
			}
		}
	}
	return p.Region(nodes...)
}

func (r *Region) addPlaces(places ...ast.Expr) {
	for _, place := range places {
		if place != nil && !IsBlank(place) && r.p.Info.TypeOf(place) != nil {
			r.places = append(r.places, ast.Unparen(place))
		}
	}
}

func (r *Region) addElements(slice ast.Expr) {
	if t, ok := r.p.Underlying(slice).(*types.Slice); ok {
		r.elems = append(r.elems, t.Elem())
	} else {
		r.unknown = true
	}
}

// Storing adds writes to the elements of slice to the region, and returns it.
func (r *Region) Storing(slice ast.Expr) *Region {
	r.addElements(slice)
	return r
}

// StoringBytes adds writes to the elements of any slice of bytes to the region.
func (r *Region) StoringBytes() { r.elems = append(r.elems, types.Typ[types.Byte]) }

// Ignore makes the region overlook the declaration of v, which is moving out of it.
func (r *Region) Ignore(v *types.Var) { r.ignored = append(r.ignored, v) }

// Keeps reports whether e has the same value before, during and after the region.
func (r *Region) Keeps(e ast.Expr) bool {
	return r.p.Effects(e)&(Varies|Stores|Unknown) == 0 && !Any(e, func(load ast.Expr) bool {
		return r.p.isPlace(load) && ast.Unparen(r.p.wholePlace(load)) == load && r.mayChange(load)
	})
}

// KeepsElements reports whether the region leaves alone every part of every slice element of type t.
func (r *Region) KeepsElements(t types.Type) bool {
	return !r.unknown && !r.p.usesUnsafe() &&
		!slices.ContainsFunc(r.buffers, func(buffer types.Type) bool { return holds(t, buffer, "") }) &&
		!slices.ContainsFunc(r.elems, func(elem types.Type) bool { return elementsOverlap(elem, t) }) &&
		!slices.ContainsFunc(r.places, func(store ast.Expr) bool { return r.p.mayHitElement(store, t) })
}

// mayHitElement reports whether a store may change a slice element of type t.
func (p *Package) mayHitElement(store ast.Expr, t types.Type) bool {
	stored := p.Info.TypeOf(store)
	if p.Private(p.root(store), store) {
		return false
	}
	switch store := store.(type) {
	case *ast.Ident:
		return holds(stored, t, "")
	case *ast.IndexExpr:
		return !is[*types.Map](p.Underlying(store.X)) && elementsOverlap(stored, t)
	}
	return holds(stored, t, "") || holds(t, stored, p.field(store))
}

// elementsOverlap reports whether elements of two slices or arrays may share memory.
func elementsOverlap(stored, t types.Type) bool {
	mayBeInside := holdsArray(t) && holds(t, stored, "")
	return mayBeInside || holds(stored, t, "")
}

func holdsArray(t types.Type) bool {
	if t, ok := t.Underlying().(*types.Struct); ok {
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return holdsArray(f.Type()) })
	}
	return isAggregate(t)
}

// KeepsEntries reports whether the region, which is in scope, leaves the entries of the map m alone.
func (r *Region) KeepsEntries(m ast.Expr, scope ast.Stmt) bool {
	p := r.p
	if r.unknown && !p.Unshared(p.Local(m), scope) {
		return false
	}
	return !slices.ContainsFunc(r.places, func(store ast.Expr) bool {
		entry, ok := store.(*ast.IndexExpr)
		if !ok || p.Apart(entry.X, m, scope) {
			return false
		}
		mayBeAnyMap := p.inGeneric(m) && !is[*types.Slice](p.Underlying(entry.X))
		return mayBeAnyMap || types.IdenticalIgnoreTags(p.Underlying(entry.X), p.Underlying(m))
	})
}

// inGeneric reports whether types that differ at n may be the same at run time.
func (p *Package) inGeneric(n ast.Node) bool {
	decl := Enclosing[*ast.FuncDecl](p, n)
	switch {
	case decl == nil:
		return false
	case decl.Recv != nil && Has[*ast.IndexExpr](decl.Recv), decl.Recv != nil && Has[*ast.IndexListExpr](decl.Recv):
		return true
	}
	return decl.Type.TypeParams != nil
}

func (r *Region) mayChange(load ast.Expr) bool {
	p, root := r.p, r.p.root(load)
	if slices.Contains(r.ignored, root) {
		return false
	}
	private := p.Private(root, load)
	if !private && r.callsMayChange(load) {
		return true
	}
	return slices.ContainsFunc(r.places, func(store ast.Expr) bool {
		other := p.root(store)
		switch {
		case root != nil && other != nil:
			return root == other && !p.disjointFields(load, store)
		case private || p.Private(other, store):
			return false
		}
		return p.mayAlias(load, store)
	})
}

// callsMayChange reports whether a call in the region may write to a place in shared memory.
func (r *Region) callsMayChange(load ast.Expr) bool {
	written := slices.Concat(r.elems, r.buffers)
	return r.unknown || slices.ContainsFunc(written, func(t types.Type) bool { return r.p.overwrites(t, load) })
}

// isPlace reports whether e reads a variable, a field, an element or a pointer's target.
func (p *Package) isPlace(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		return p.Var(e) != nil && p.Info.Uses[e] != nil
	case *ast.SelectorExpr:
		return p.field(e) != "" || p.Var(e.Sel) != nil
	case *ast.IndexExpr:
		indexed := p.Underlying(e.X)
		return p.Info.Types[e].IsValue() && !is[*types.Basic](indexed) && !is[*types.Signature](indexed)
	case *ast.StarExpr:
		return p.Info.Types[e].IsValue()
	}
	return false
}

// root returns the variable whose own storage holds a place, or nil if the place
// may be reached through a pointer, a slice or a map.
func (p *Package) root(place ast.Expr) *types.Var {
	for p.container(place) != nil {
		place = p.container(place)
	}
	return p.Var(place)
}

// field returns the name of the field that e selects, or "".
func (p *Package) field(e ast.Expr) string {
	if e, ok := e.(*ast.SelectorExpr); ok {
		if sel := p.Info.Selections[e]; sel != nil && sel.Kind() == types.FieldVal {
			return e.Sel.Name
		}
	}
	return ""
}

// disjointFields reports whether two places in one variable go through different fields.
func (p *Package) disjointFields(a, b ast.Expr) bool {
	x, y := p.fieldPath(a), p.fieldPath(b)
	n := min(len(x), len(y))
	return !slices.Equal(x[:n], y[:n])
}

func (p *Package) fieldPath(place ast.Expr) []int {
	if p.container(place) == nil {
		return nil
	}
	path := p.fieldPath(p.container(place))
	if sel, ok := place.(*ast.SelectorExpr); ok && p.field(sel) != "" {
		return append(path, p.Info.Selections[sel].Index()...)
	}
	return path
}

// mayAlias reports whether two places in shared memory may overlap, going by
// their types and field names.
func (p *Package) mayAlias(load, store ast.Expr) bool {
	loaded, stored := p.Info.TypeOf(load), p.Info.TypeOf(store)
	if p.usesUnsafe() {
		return true
	}
	// Of two values of one type, neither is a part of the other.
	if !haveOneLayout(loaded, stored) && p.overwrites(stored, load) {
		return true
	}
	throughPointer := is[*ast.StarExpr](load) || is[*ast.StarExpr](store)
	mayBeOnePlace := throughPointer || p.field(load) == p.field(store)
	return mayBeOnePlace && mayHaveOneLayout(loaded, stored)
}

// overwrites reports whether storing a whole value of type t may change load.
func (p *Package) overwrites(t types.Type, load ast.Expr) bool {
	loaded := p.Info.TypeOf(load)
	storesPart := isAggregate(loaded) && holds(loaded, t, "")
	return p.usesUnsafe() || holds(t, loaded, p.field(load)) || storesPart
}

func isAggregate(t types.Type) bool {
	return is[*types.Struct](t.Underlying()) || is[*types.Array](t.Underlying()) || isTypeParam(t)
}

// holds reports whether a value of type outer may be or contain one of type
// inner. If field is not empty, the inner value must be a field of that name.
func holds(outer, inner types.Type, field string) bool {
	if isTypeParam(outer) || isTypeParam(inner) {
		return true
	}
	if field == "" && mayHaveOneLayout(outer, inner) {
		return true
	}
	switch outer := outer.Underlying().(type) {
	case *types.Array:
		// A slice of outer converts to a pointer to a shorter array.
		part, ok := inner.Underlying().(*types.Array)
		isPart := ok && field == "" && mayHaveOneLayout(outer.Elem(), part.Elem())
		return isPart || holds(outer.Elem(), inner, field)
	case *types.Struct:
		for f := range outer.Fields() {
			if f.Name() == field || holds(f.Type(), inner, field) {
				return true
			}
		}
	}
	return false
}

func (p *Package) usesUnsafe() bool { return slices.Contains(p.Types.Imports(), types.Unsafe) }
