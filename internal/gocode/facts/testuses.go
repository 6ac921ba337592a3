package facts

// This file says, by names alone, what the package's own tests may do with the values of a type.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// testsMayShare reports whether a test can get a value that leads to t, and may start a goroutine.
func (p *Package) testsMayShare(t *types.Named) bool {
	return p.oneTestMay(newTypeSearch(t, true, true).finds, func(n ast.Node) bool {
		sel, ok := n.(*ast.SelectorExpr)
		return is[*ast.GoStmt](n) || ok && slices.Contains([]string{"Parallel", "RunParallel", "Go", "AfterFunc"}, sel.Sel.Name)
	})
}

// testsMayCopy reports whether a test can get a value of type t, or a pointer to one that it may load.
func (p *Package) testsMayCopy(t *types.Named) bool {
	holds := newTypeSearch(t, false, false).finds
	var givesValue func(types.Type) bool
	givesValue = func(from types.Type) bool {
		if from = types.Unalias(from); is[*types.Named](from) || is[*types.Pointer](from) {
			return holds(from)
		}
		return slices.ContainsFunc(partsOf(from, true), givesValue)
	}
	return len(p.namesElsewhere(givesValue)) > 0 || p.oneTestMay(newTypeSearch(t, true, true).finds, p.mayBeLoad)
}

// mayBeLoad matches a star, in a file without types, unless it is plainly part of a type.
func (p *Package) mayBeLoad(n ast.Node) bool {
	star, ok := n.(*ast.StarExpr)
	if !ok {
		return false
	}
	switch operand := star.X.(type) {
	case *ast.Ident:
		_, obj := p.Types.Scope().LookupParent(operand.Name, token.NoPos)
		return !is[*types.TypeName](obj)
	case *ast.SelectorExpr: // as in *testing.T
		return !operand.Sel.IsExported()
	}
	return true
}

// oneTestMay reports whether one declaration of the tests, with those that it refers to, both
// names something of a type that is sought and has a node that does the deed.
func (p *Package) oneTestMay(isSought func(types.Type) bool, does func(ast.Node) bool) bool {
	sought := p.namesElsewhere(isSought)
	if len(sought) == 0 {
		return false
	}
	doers := p.neighbours().reaching(does)
	for name := range p.neighbours().reaching(func(n ast.Node) bool { return isAmong(n, sought) }) {
		if doers[name] {
			return true
		}
	}
	return false
}

// namesElsewhere returns the top-level names, fields and methods of a sought type that the tests spell.
func (p *Package) namesElsewhere(isSought func(types.Type) bool) map[string]bool {
	names := map[string]bool{}
	for obj := range p.defs {
		isMember := obj.Parent() == nil
		isSpelt := isMember && p.TestsMaySelect(obj.Name()) || obj.Parent() == p.Types.Scope() && p.MentionedElsewhere(obj.Name())
		if isSpelt && obj.Type() != nil && isSought(obj.Type()) {
			names[obj.Name()] = true
		}
	}
	return names
}

// reaching returns the declared names whose code has a node that passes the test, or refers to such a name.
func (n *neighbours) reaching(test func(ast.Node) bool) map[string]bool {
	found := map[string]bool{}
	reaches := func(body ast.Node) bool {
		return Any(body, func(node ast.Node) bool { return test(node) || isAmong(node, found) })
	}
	for before := -1; before != len(found); {
		before = len(found)
		for name, bodies := range n.bodies {
			if !found[name] && name != "_" && slices.ContainsFunc(bodies, reaches) {
				found[name] = true
			}
		}
	}
	return found
}

func isAmong(n ast.Node, names map[string]bool) bool {
	id, ok := n.(*ast.Ident)
	return ok && names[id.Name]
}
