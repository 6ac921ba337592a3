package rules

// map-size tells make how many entries a loop will put in a map:
//
//	m := map[K]V{}          or make(map[K]V)
//	for … range items {     or "i := 0; i < len(items); i++"
//		m[k] = v            or m[k]++, m[k] += v
//	}
//
//	x.m = make(map[K]V)     a variable, a field, or a field in a literal
//	maps.Copy(x.m, other)   or a loop that sets each key of other

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var mapSize = newRule("map-size", "make the map with a size hint", findGrowingMaps,
	mayLose("where the loop leaves the room unused").except("where the size is exact"))

const (
	// A few entries need no allocation, so a hint only harms a map that keeps a few
	// of up to this many.
	smallMap = 32
	// A hint of up to this many makes no room: they fit in the first group of slots.
	oneGroup = 8

	// A map never shrinks, and maps.Clone copies its empty slots too.
	shrinkMap = `
if %[3]s > %[4]d && %[5]d*len(%[1]s) < %[3]s {
// Let go of the unused room.
%[6]s := make(%[2]s, len(%[1]s))
for %[7]s, %[8]s := range %[1]s {
%[6]s[%[7]s] = %[8]s
}
%[1]s = %[6]s
}`
)

// A growingMap is an empty map and the loop that fills it.
type growingMap struct {
	emptyVariable
	loop ast.Stmt
	hint hint
}

func findGrowingMaps(fn *facts.Func) (found []finding) {
	seen := map[*types.Var]bool{}
	for entry := range facts.All[*ast.IndexExpr](fn.Body) {
		if seen[fn.Local(entry.X)] {
			continue
		}
		g, ok := asGrowingMap(fn, entry)
		if !ok {
			continue
		}
		seen[g.v] = true
		if why := g.whyNot(fn); why != "" {
			found = append(found, refuse(g.v.Name(), entry, why))
		} else {
			found = append(found, offer(g.v.Name(), entriesSet(fn, g.v, g.loop), g.changes(fn, entry)...))
		}
	}
	return append(found, findCopiedMaps(fn)...)
}

// asGrowingMap matches an entry that a loop of known size sets in a map that starts empty.
func asGrowingMap(fn *facts.Func, entry *ast.IndexExpr) (growingMap, bool) {
	v := fn.Local(entry.X)
	loop := fillingLoop(fn, v, entry)
	table, isMap := fn.Underlying(entry.X).(*types.Map)
	if !isMap || loop == nil || fn.Access(entry) != facts.Write {
		return growingMap{}, false
	}
	empty, ok := emptyAt(fn, v, loop)
	if !ok || empty.isNil || empty.room != nil || !fn.Visible(empty.typ, loop.Pos()) {
		return growingMap{}, false
	}
	size, ok := sizeOf(fn, fn.Loop(entry), loop)
	if !ok {
		return growingMap{}, false
	}
	g := growingMap{emptyVariable: empty, loop: loop}
	g.hint = hintFor(fn, size, v, loop, fn.Statement(entry), g.addsKey(fn, entry), table.Key(), table.Elem())
	// Failures are rare, so a hint would only make room that stays empty.
	notesFailures := table.Elem() == types.Universe.Lookup("error").Type() && fn.Parent(fn.Statement(entry)) != facts.LoopBody(loop)
	return g, !notesFailures
}

// changes has a second candidate if some turns may set no entry, so that the map may stay small.
func (g growingMap) changes(fn *facts.Func, entry *ast.IndexExpr) []*change {
	changes := []*change{g.rewrite(fn, false)}
	if g.hint.varying != nil && fn.Parent(fn.Statement(entry)) != facts.LoopBody(g.loop) {
		changes = append(changes, g.rewrite(fn, true))
	}
	return changes
}

// addsKey reports whether entry's key is new on every turn, and stays.
func (g growingMap) addsKey(fn *facts.Func, entry *ast.IndexExpr) bool {
	key, _ := fn.Counter(g.loop)
	if over, ok := g.loop.(*ast.RangeStmt); ok && fn.Fixed(fn.Declared(over.Key)) {
		key = fn.Declared(over.Key)
	}
	_, assigns := fn.Statement(entry).(*ast.AssignStmt)
	onlyIndexed := !slices.ContainsFunc(fn.Uses(g.v), func(id *ast.Ident) bool {
		_, indexed := fn.Parent(id).(*ast.IndexExpr)
		return facts.Contains(g.loop, id) && !indexed && lengthTaken(fn, id) == nil
	})
	return key != nil && fn.Var(entry.Index) == key && fn.Loop(entry) == g.loop && assigns && onlyIndexed
}

// showingRoom returns the mentions that may keep the map, or take time for each empty slot.
func (g growingMap) showingRoom(fn *facts.Func) []*ast.Ident {
	return slices.DeleteFunc(slices.Clone(fn.Uses(g.v)), func(id *ast.Ident) bool {
		_, indexed := fn.Parent(id).(*ast.IndexExpr)
		return indexed || slices.Contains([]string{"len", "delete"}, fn.Callee(fn.Parent(id)))
	})
}

func (g growingMap) mustShrink(fn *facts.Func) bool {
	return !g.hint.exact && len(g.showingRoom(fn)) > 0
}

func (g growingMap) whyNot(fn *facts.Func) string {
	inLoop := func(id *ast.Ident) bool { return facts.Contains(g.loop, id) }
	missesShrinking := slices.ContainsFunc(g.showingRoom(fn), inLoop) || jumpsOut(fn, g.loop)
	switch {
	case !g.hint.inMemory:
		return "the bound is not the length of data in memory"
	case g.hint.limit > 0 && g.hint.limit <= oneGroup:
		return "the loop may leave the room unused, and even a few entries are large"
	case g.mustShrink(fn) && missesShrinking:
		return "the map may be kept with its room unused; a hint is safe only if most turns add a key"
	}
	return ""
}

// rewrite gives the hint always, or only where it is over smallMap.
func (g growingMap) rewrite(fn *facts.Func, onlyLarge bool) *change {
	c, name, typ := newChange(fn), g.v.Name(), fn.File.Text(g.typ)
	room, lines := g.hint.expression(g.hint.code), ""
	if g.mustShrink(fn) || !g.hint.isExpression(fn) {
		room, lines = g.hint.variable(c, g.v)
	}
	made, unhinted := fmt.Sprintf("make(%s, %s)", typ, room), oneGroup
	c.winsIf(g.hint.exact).titled("give %s a size of %s", name, g.hint)
	if onlyLarge {
		unhinted = smallMap
		c.above(g.loop, lines+fmt.Sprintf("if %s > %d {\n%s = %s\n}", room, smallMap, name, made))
		c.titled("%s, if that is over %d", c.title, smallMap)
	} else {
		c.declareSized(g.emptyVariable, g.loop, lines, made)
	}
	if g.mustShrink(fn) {
		fitted, key, value := c.local("fitted"), c.local("k", "key"), c.local("v", "value")
		code := fmt.Sprintf(shrinkMap, name, typ, room, unhinted, sparseRatio, fitted, key, value)
		c.insert(c.endWithComment(g.loop), code)
	}
	return c
}

func entriesSet(fn *facts.Func, m *types.Var, loop ast.Stmt) (entries []ast.Node) {
	for entry := range facts.All[*ast.IndexExpr](loop) {
		if fn.Var(entry.X) == m && fn.Access(entry) == facts.Write {
			entries = append(entries, entry)
		}
	}
	return entries
}
