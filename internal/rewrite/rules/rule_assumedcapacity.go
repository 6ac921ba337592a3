package rules

// assumed-capacity makes the room that slice-capacity must refuse or cap, on one assumption:
//
//	var s []T
//	for … range items {
//		s = append(s, x)
//	}

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var assumedCapacity = newRule("assumed-capacity", "make the slice with room for its upper bound", findUncertainCapacities,
	mayLose("where the loop leaves the room unused"))

func findUncertainCapacities(fn *facts.Func) (found []finding) {
	for stmt := range facts.All[*ast.AssignStmt](fn.Body) {
		g, ok := asGrowingSlice(fn, stmt)
		if !ok {
			continue
		}
		name, uncapped := g.v.Name(), g
		uncapped.size.limit = 0
		switch {
		case g.size.limit > 0 && g.size.inMemory && !gathersFromText(fn, g) && uncapped.whyNot(fn) == "":
			c := uncapped.rewrite(fn).assuming("the loop appends to %s on most of its %s turns, whenever those are many", name, uncapped.size)
			found = append(found, offer(name, g.writes, c))
		case g.whyNoRoom(fn) == "" && g.whyNot(fn) != "" && !readsCapacity(fn, g):
			c := g.makeRoom(fn).assuming("no code relies on the spare capacity of %s, or on when an append moves it", name)
			found = append(found, offer(name, g.writes, c))
		}
	}
	return found
}

// gathersFromText reports whether the loop goes over characters and collects larger things,
// such as words. It will not append on most of its turns.
func gathersFromText(fn *facts.Func, g growingSlice) bool {
	isCharacter := func(t types.Type) bool {
		return types.Identical(t, types.Typ[types.Byte]) || types.Identical(t, types.Typ[types.Rune])
	}
	return slices.ContainsFunc(g.size.elementParts(fn), isCharacter) && !isCharacter(g.elementType(fn)) &&
		fn.Parent(g.writes[0]) != facts.LoopBody(g.loop)
}

func readsCapacity(fn *facts.Func, g growingSlice) bool {
	return slices.ContainsFunc(fn.Uses(g.v), func(use *ast.Ident) bool { return fn.Callee(fn.Parent(use)) == "cap" })
}
