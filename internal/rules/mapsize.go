package rules

// map-size tells make how many entries a loop will put in a map:
//
//	m := map[K]V{}          or make(map[K]V)
//	for … range items {     or "i := 0; i < len(items); i++"
//		m[k] = v            or m[k]++, m[k] += v
//	}

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/whet/whet/internal/rules/facts"
)

var mapSize = newRule("map-size", "make the map with a size hint", findGrowingMaps)

// A few entries need no allocation, so a hint only harms a map that keeps a few
// of up to this many.
const smallMap = 32

func findGrowingMaps(fn *facts.Func) (found []finding) {
	seen := map[*types.Var]bool{}
	for entry := range facts.All[*ast.IndexExpr](fn.Body) {
		v := fn.Local(entry.X)
		loop := fillingLoop(fn, v, entry)
		table, isMap := fn.Underlying(entry.X).(*types.Map)
		if !isMap || loop == nil || seen[v] || fn.Access(entry) != facts.Write {
			continue
		}
		empty, ok := emptyAt(fn, v, loop)
		if !ok || empty.isNil || empty.room != nil || !fn.Visible(empty.typ, loop.Pos()) {
			continue
		}
		size, ok := sizeOf(fn, fn.Loop(entry), loop)
		if !ok {
			continue
		}
		if seen[v] = true; !size.inMemory {
			found = append(found, refuse(v.Name(), entry, "the bound is not the length of data in memory"))
			continue
		}
		if !size.affords(fn, table.Key(), table.Elem()) {
			found = append(found, refuse(v.Name(), entry, becauseRoom))
			continue
		}
		made := fmt.Sprintf("make(%s, %s)", fn.File.Text(empty.typ), size.code)
		always := newChange(fn).titled("give %s a size of %s", v.Name(), abridged(size.code))
		always.declareSized(empty, loop, made)
		changes := []*change{always}
		if size.varying != nil && fn.Parent(fn.Statement(entry)) != facts.LoopBody(loop) {
			large := newChange(fn).titled("%s, if that is over %d", always.title, smallMap)
			large.above(loop, fmt.Sprintf("if %s > %d {\n%s = %s\n}", size.code, smallMap, v.Name(), made))
			changes = append(changes, large)
		}
		found = append(found, offer(v.Name(), entriesSet(fn, v, loop), changes...))
	}
	return found
}

func entriesSet(fn *facts.Func, m *types.Var, loop ast.Stmt) (entries []ast.Node) {
	for entry := range facts.All[*ast.IndexExpr](loop) {
		if fn.Var(entry.X) == m && fn.Access(entry) == facts.Write {
			entries = append(entries, entry)
		}
	}
	return entries
}
