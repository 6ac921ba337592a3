package facts

// This file says when a pointer to a value may stand in for a copy of it.

import (
	"go/ast"
	"go/types"
	"slices"
)

// OnlyRead reports whether the local variable v is never changed, no closure uses it, and each
// address that is taken of it is only read through, within its statement.
func (p *Package) OnlyRead(v *types.Var) bool {
	return p.isConfined(v) && !p.Accessed(v, Write)
}

// isConfined reports whether only an assignment by name can change the local variable v.
func (p *Package) isConfined(v *types.Var) bool {
	return v != nil && IsLocal(v) && !p.Captured(v) && !slices.ContainsFunc(p.uses[v], func(id *ast.Ident) bool {
		return p.Access(id) == Address && p.AddressFate(id) != 0
	})
}

// Storage returns the variable whose own memory holds a place, or nil if the place is
// reached through a pointer, a slice or a map.
func (p *Package) Storage(place ast.Expr) *types.Var { return p.root(ast.Unparen(place)) }

// Undisturbed reports whether the memory that an addressable place names now keeps its value
// while some code runs. Unlike a [Region], it looks into the package's functions that write.
func (p *Package) Undisturbed(place ast.Expr, code ...ast.Node) bool {
	v := p.Storage(place)
	if v == nil || !IsLocal(v) {
		return p.LeavesAlone(p.Info.TypeOf(place), code...)
	}
	return p.isConfined(v) && !slices.ContainsFunc(p.uses[v], func(id *ast.Ident) bool {
		runs := slices.ContainsFunc(code, func(n ast.Node) bool { return Contains(n, id) })
		return runs && p.Access(id) == Write
	})
}

// LeavesAlone reports whether some code, with all that it calls, writes no part of any value
// of type t in shared memory.
func (p *Package) LeavesAlone(t types.Type, code ...ast.Node) bool {
	r, seen := &Region{p: p}, map[*ast.FuncDecl]bool{}
	for due := slices.Clone(code); len(due) > 0 && !r.unknown; due = due[1:] {
		ast.Inspect(due[0], func(n ast.Node) bool {
			call, _ := n.(*ast.CallExpr)
			if call == nil || p.Declaration(call) == nil {
				return r.add(n)
			}
			if decl := p.Declaration(call); !seen[decl] {
				seen[decl] = true
				due = append(due, decl.Body)
			}
			return true
		})
	}
	return r.KeepsElements(t)
}

// UpToRead returns the code that may run between the start of stmt and the last read that a
// mention of a variable leads to. The mention is in stmt or in a later statement of its list.
func (p *Package) UpToRead(mention *ast.Ident, stmt ast.Stmt) []ast.Node {
	nodes := p.Before(mention, stmt)
	if p.Access(mention) == Address {
		return append(nodes, Enclosing[ast.Stmt](p, mention))
	}
	for n := ast.Node(mention); !is[ast.Stmt](n); n = p.parents[n] {
		for _, sibling := range children(p.parents[n]) {
			if is[ast.Expr](sibling) && sibling.Pos() >= n.End() {
				nodes = append(nodes, sibling)
			}
		}
	}
	return nodes
}
