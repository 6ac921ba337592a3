package rules

// allocate-together makes one allocation of a new struct and the new parts that its fields point to:
//
//	&T{f: &U{…}}                  or new(U), or a constructor that only returns one of those
//	&T{s: make([]E, 0, 4)}        or []E{a, b}
//	x := &T{}; x.f = new(U)
//	u := &U{}; return &T{f: u}
//
// A pointer field becomes a value where every use allows it. Otherwise they become the fields
// of one variable, and the pointers stay, so no other code changes.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var allocateTogether = newRule("allocate-together", "allocate a struct and its parts at once", findOwners, winsAtAnySize())

// maxMemberSize is in bytes. Beyond it, clearing the memory costs more than asking for it.
const maxMemberSize = 1024

// A member is a new object that can be a field of the shared variable.
type member struct {
	made   ast.Expr // what allocates it
	typ    string   // the field's
	value  ast.Expr // a literal or a constructor's call that fills it, or nil
	slices bool     // it is the array behind a slice
	length string   // of such a slice, or "" for the whole array
}

// An ownedPart is a member that a field of the owner refers to.
type ownedPart struct {
	member
	field *types.Var
	place ast.Expr // the field's key or selector
	given ast.Expr // what the field is given: made, or a variable that holds it
}

// An ownerGroup is a new struct, and the parts that are made whenever it is.
type ownerGroup struct {
	fn    *facts.Func
	owner member
	parts []ownedPart // in source order
}

func findOwners(fn *facts.Func) (found []finding) {
	for e := range facts.All[ast.Expr](fn.Body) {
		if !makesObject(fn, e) {
			continue
		}
		g := ownerGroup{fn: fn, owner: member{made: e}}
		if g.findParts(); len(g.parts) == 0 || !fn.Fate(e).Outlives() {
			continue
		}
		if owner, ok := memberOf(fn, e, g.start()); ok {
			g.owner = owner
			found = append(found, g.findings()...)
		}
	}
	return found
}

// makesObject matches &T{…} and new(T).
func makesObject(fn *facts.Func, e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		_, isLiteral := e.X.(*ast.CompositeLit)
		return e.Op == token.AND && isLiteral
	case *ast.CallExpr:
		return fn.Callee(e) == "new" && fn.Info.Types[e.Args[0]].IsType()
	}
	return false
}

func (g *ownerGroup) findParts() {
	fn, made := g.fn, g.owner.made
	if address, ok := made.(*ast.UnaryExpr); ok {
		for _, element := range address.X.(*ast.CompositeLit).Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				key, _ := pair.Key.(*ast.Ident)
				if field, ok := fn.Info.Uses[key].(*types.Var); ok && field.IsField() {
					g.add(field, key, pair.Value)
				}
			}
		}
	}
	v := fn.Declared(fn.Target(made))
	if def, ok := fn.Definition(v); v != nil && ok && def.Alone && fn.Fixed(v) {
		g.findStores(v, def.Stmt)
	}
	slices.SortFunc(g.parts, func(a, b ownedPart) int { return int(a.made.Pos() - b.made.Pos()) })
}

// findStores looks for "v.f = part" in the statements that are sure to follow v's declaration.
func (g *ownerGroup) findStores(v *types.Var, declaration ast.Stmt) {
	fn := g.fn
	for stmt := fn.Next(declaration); stmt != nil && !facts.MayStopEarly(stmt); stmt = fn.Next(stmt) {
		store, ok := stmt.(*ast.AssignStmt)
		if !ok || store.Tok != token.ASSIGN || len(store.Lhs) != 1 {
			continue
		}
		place, _ := store.Lhs[0].(*ast.SelectorExpr)
		if place != nil && fn.Var(place.X) == v && len(fn.Info.Selections[place].Index()) == 1 {
			g.add(fieldOf(fn, place), place, store.Rhs[0])
		}
	}
}

func (g *ownerGroup) add(field *types.Var, place, given ast.Expr) {
	fn, made := g.fn, given
	if v := fn.Local(given); v != nil {
		def, ok := fn.Definition(v)
		if !ok || !def.Alone || def.Value == nil || !fn.Fixed(v) || !g.leadsUpToOwner(def.Stmt) {
			return
		}
		made = def.Value
	}
	isKnown := slices.ContainsFunc(g.parts, func(p ownedPart) bool { return p.made == made || p.field == field })
	at := min(fn.Statement(made).Pos(), fn.Statement(g.owner.made).Pos())
	m, ok := memberOf(fn, made, at)
	if ok && !isKnown && made != g.owner.made && g.canHold(m) {
		g.parts = append(g.parts, ownedPart{m, field, place, given})
	}
}

// leadsUpToOwner reports whether the owner is made once after each run of stmt.
func (g *ownerGroup) leadsUpToOwner(stmt ast.Stmt) bool {
	home := g.fn.Statement(g.owner.made)
	for stmt != nil && stmt != home && !facts.MayStopEarly(stmt) {
		stmt = g.fn.Next(stmt)
	}
	return stmt == home
}

// start returns where the first of the members' statements starts.
func (g *ownerGroup) start() token.Pos { return g.firstStatement().Pos() }

func (g *ownerGroup) firstStatement() ast.Stmt {
	if first := g.parts[0].made; first.Pos() < g.owner.made.Pos() {
		return g.fn.Statement(first)
	}
	return g.fn.Statement(g.owner.made)
}

// memberOf matches a small allocation of a fixed size, whose type can be spelt at a position.
func memberOf(fn *facts.Func, made ast.Expr, at token.Pos) (m member, ok bool) {
	m = member{made: made}
	var held types.Type
	switch t := types.Unalias(fn.Info.TypeOf(made)).(type) {
	case *types.Pointer:
		held = t.Elem()
		m.value, ok = objectValue(fn, made)
	case *types.Slice:
		var capacity int64
		capacity, ok = m.matchSlice(fn)
		held = types.NewArray(t.Elem(), capacity)
	}
	if !ok || holdsTypeParameter(held) || !fn.PortableType(made) {
		return m, false
	}
	// Objects of no size may share an address, and take no allocation.
	if size := types.SizesFor("gc", "amd64").Sizeof(held); size <= 0 || size > maxMemberSize {
		return m, false
	}
	m.typ, ok = spellType(fn, held, at)
	return m, ok
}

// objectValue matches a new object, and returns what fills it, which is nil for the zero value.
func objectValue(fn *facts.Func, made ast.Expr) (value ast.Expr, ok bool) {
	switch made := made.(type) {
	case *ast.UnaryExpr:
		literal, ok := made.X.(*ast.CompositeLit)
		if ok && len(literal.Elts) > 0 {
			return literal, true
		}
		return nil, ok
	case *ast.CallExpr:
		if makesObject(fn, made) {
			return nil, true
		}
		return made, isPlainConstructor(fn, made)
	}
	return nil, false
}

// isPlainConstructor matches the call of a function that inlines, and only returns a new
// object. Nothing else has that object's address, so a copy can take its place.
func isPlainConstructor(fn *facts.Func, call *ast.CallExpr) bool {
	decl := fn.Declaration(call)
	if decl == nil || len(decl.Body.List) != 1 {
		return false
	}
	ret, ok := decl.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 1 || !makesObject(fn, ret.Results[0]) || decl.Type.Results.List[0].Names != nil {
		return false
	}
	object := fn.Underlying(call).(*types.Pointer).Elem()
	return !mustNotBeCopied(object) && inlineCost(fn, decl.Body, 0) <= inlineBudget
}

func (m *member) matchSlice(fn *facts.Func) (capacity int64, ok bool) {
	m.slices = true
	if literal, ok := m.made.(*ast.CompositeLit); ok {
		m.value = literal
		isKeyed := func(e ast.Expr) bool { _, ok := e.(*ast.KeyValueExpr); return ok }
		return int64(len(literal.Elts)), !slices.ContainsFunc(literal.Elts, isKeyed)
	}
	call := fn.Call(m.made, "make")
	if call == nil || !every(call.Args[1:], func(size ast.Expr) bool { return isNumeral(fn, size) }) {
		return 0, false
	}
	if len(call.Args) > 2 {
		m.length = fn.File.Text(call.Args[1])
	}
	capacity, ok = fn.Int(call.Args[len(call.Args)-1])
	return capacity, ok && capacity <= maxMemberSize
}

// isNumeral matches a constant that is the same in every build.
func isNumeral(fn *facts.Func, e ast.Expr) bool { return fn.IsConstant(e) && fn.Portable(e) }

func (g *ownerGroup) findings() []finding {
	fn, name := g.fn, typeWord(g.fn.Info.TypeOf(g.owner.made))
	if watchesCollector(fn) {
		return []finding{refuse(name, g.owner.made, "the package uses finalizers or weak pointers, which go by allocations")}
	}
	costly := g.costly()
	var changes []*change
	if c := g.holdByValue(name); c != nil {
		changes = append(changes, c)
	}
	if movable := g.movableParts(); len(movable) > 0 {
		g.parts = movable
	}
	switch why := g.whyNot(); {
	case why != "" && changes == nil:
		return []finding{refuse(name, g.owner.made, why)}
	case why == "" && !g.mayBeOnStack():
		changes = append(changes, g.shareVariable(name)...)
	}
	if changes == nil {
		return nil
	}
	return []finding{offer(name, costly, changes...)}
}

func (g *ownerGroup) costly() []ast.Node {
	costly := []ast.Node{g.owner.made}
	for _, p := range g.parts {
		costly = append(costly, p.made)
		if call, ok := p.value.(*ast.CallExpr); ok {
			costly = append(costly, g.fn.Declaration(call).Body.List[0])
		}
	}
	return costly
}

// mayBeOnStack reports whether the function inlines into a caller that may allocate none of
// the members. A variable that points into itself would escape there.
func (g *ownerGroup) mayBeOnStack() bool {
	fn := g.fn
	decl, ok := fn.Decl.(*ast.FuncDecl)
	if !ok || inlineCost(fn, fn.Body, 0) > inlineBudget || fn.Fate(g.owner.made)&facts.Kept != 0 {
		return false
	}
	calls, _ := allCallsOf(fn, decl)
	return slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return !fn.Fate(call).Escapes() })
}

// shareVariable returns a change for the parts that live with the owner, and one with an assumption for them all.
func (g *ownerGroup) shareVariable(ownerType string) (changes []*change) {
	safe := ownerGroup{fn: g.fn, owner: g.owner}
	for _, p := range g.parts {
		if g.livesWithOwner(p) {
			safe.parts = append(safe.parts, p)
		}
	}
	if len(safe.parts) > 0 && safe.whyNot() == "" {
		c := safe.rewrite(ownerType)
		// Go never runs the finalizer of an object that points into itself.
		if !isKeptAtHome(g.fn, g.fn.FieldOwner(safe.parts[0].field)) {
			c.assuming("no other package sets a finalizer on the %s", ownerType)
		}
		changes = append(changes, c)
	}
	if len(safe.parts) < len(g.parts) {
		changes = append(changes, g.rewrite(ownerType).assuming(
			"each %s and its %s are needed for about as long as each other, and have no finalizers", ownerType, g.partNames()))
	}
	return changes
}

func (g *ownerGroup) partNames() string {
	var names []string
	for _, p := range g.parts {
		names = append(names, p.field.Name())
	}
	last := len(names) - 1
	return choice(last > 0, strings.Join(names[:last], ", ")+" and ", "") + names[last]
}

func (g *ownerGroup) rewrite(ownerType string) *change {
	c := newChange(g.fn)
	block := c.local(choice(len(g.parts) == 1, "both", "all"), "together")
	ownerName := unexported(ownerType)
	for token.IsKeyword(ownerName) || slices.ContainsFunc(g.parts, func(p ownedPart) bool { return p.field.Name() == ownerName }) {
		ownerName = camel("the", ownerName)
	}
	// The owner comes first, and so keeps the alignment of an allocation.
	fields := ownerName + " " + g.owner.typ + "\n"
	for _, p := range g.parts {
		fields += p.field.Name() + " " + p.typ + "\n"
	}
	c.before(g.firstStatement(), fmt.Sprintf("var %s struct { // one allocation\n%s}", block, fields))
	for _, p := range g.parts {
		p.moveTo(c, block+"."+p.field.Name())
	}
	g.owner.moveTo(c, block+"."+ownerName)
	return c.titled("allocate the %s and its %s at once", ownerType, g.partNames())
}

// moveTo fills a place ahead of the member's statement, and refers to that in place of the allocation.
func (m member) moveTo(c *change, place string) {
	switch value := m.value.(type) {
	case *ast.CallExpr:
		c.before(m.made, place+" = *"+c.text(value))
	case *ast.CompositeLit:
		if m.slices {
			c.replace(value.Type, m.typ)
		}
		c.before(m.made, place+" = "+c.text(value))
	}
	switch _, isSelected := c.fn.Parent(m.made).(*ast.SelectorExpr); {
	case m.slices:
		c.replace(m.made, place+"[:"+m.length+"]")
	case isSelected && c.fn.Parenthesised(m.made) == m.made:
		c.replace(m.made, "(&"+place+")")
	default:
		c.replace(m.made, "&"+place)
	}
}
