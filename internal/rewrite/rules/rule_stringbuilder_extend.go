package rules

// This file has the part of string-builder for a string that the old code may
// never copy: a sum with an empty string is its other operand, however long.

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

const extendString = `// $name returns s + t, and keeps it in b so that the next call need not copy it again.
func $name(b *$strings.Builder, s, t string) string {
	if s == "" {
		b.Reset()
		return t
	}
	if t == "" {
		return s
	}
	if b.Len() == 0 {
		b.WriteString(s)
	}
	b.WriteString(t)
	return b.String()
}`

// mayStayUncopied reports whether the variable may end up as a borrowed string,
// which a Builder would copy on every call.
func (g growingString) mayStayUncopied(fn *facts.Func) bool {
	neverEmpty := false
	if !g.startsZero(fn) {
		def, _ := fn.Definition(g.v)
		if def.Value == nil || isBorrowed(fn, def.Value) {
			return true
		}
		neverEmpty = !mayBeEmpty(fn, def.Value)
	}
	borrows := false
	for _, id := range fn.Uses(g.v) {
		write := fn.Parent(id)
		switch terms := appendedStrings(fn, write); {
		case fn.Access(id) != facts.Write:
		case isReset(fn, write):
			neverEmpty = false
		case terms == nil:
			return true
		case sumIsBorrowed(fn, terms) && !g.isNextToText(fn, write.(ast.Stmt)):
			borrows = true
		}
	}
	return borrows && !neverEmpty
}

// isNextToText reports whether the statement just after stmt, or just before,
// appends text that is never empty.
func (g growingString) isNextToText(fn *facts.Func, stmt ast.Stmt) bool {
	list, i := fn.Siblings(stmt)
	return list != nil && slices.ContainsFunc(list[max(i-1, 0):min(i+2, len(list))], func(other ast.Stmt) bool {
		terms := appendedStrings(fn, other)
		return other != stmt && terms != nil && fn.Var(other.(*ast.AssignStmt).Lhs[0]) == g.v && addsText(fn, terms)
	})
}

// extend keeps the variable a string, and gives each loop a Builder to hold its bytes.
func (g growingString) extend(fn *facts.Func) *change {
	c, name := newChange(fn), g.v.Name()
	helper := c.helper(extendString, "extend", "extendString")
	for _, loop := range g.loops {
		builder := c.local("b", "sb", camel(name, "builder"))
		c.above(loop, "var "+builder+" "+c.pkg("strings")+".Builder")
		for _, assign := range g.appends {
			if !facts.Contains(loop, assign) {
				continue
			}
			var terms []string
			for _, e := range appendedStrings(fn, assign) {
				terms = append(terms, c.text(e))
			}
			sum := strings.Join(terms, " + ")
			c.replace(assign, fmt.Sprintf("%[1]s = %[2]s(&%[3]s, %[1]s, %[4]s)", name, helper, builder, sum))
		}
	}
	return c.titled("build %s in a strings.Builder, from its second part on", name)
}
