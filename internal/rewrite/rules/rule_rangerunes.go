package rules

// range-runes ranges over a string without making a slice of its runes:
//
//	for _, r := range []rune(s)    for _, r := range s
//
// The slice may be held in a variable that has no other use.

import (
	"go/ast"

	"github.com/whet/whet/internal/gocode/facts"
)

var rangeRunes = newRule("range-runes", "range over the string itself", findRuneLoops,
	winsAtAnySize())

func findRuneLoops(fn *facts.Func) (found []finding) {
	for runes := range runeConversions(fn) {
		uses, declaration := standIns(fn, runes)
		loop, ok := fn.Parent(uses[0]).(*ast.RangeStmt)
		if !ok || len(uses) > 1 {
			continue
		}
		detail := fn.File.Text(runes)
		if loop.Key != nil && !facts.IsBlank(loop.Key) {
			found = append(found, refuse(detail, runes, "the loop uses the index, which would count bytes"))
			continue
		}
		c := newChange(fn)
		if declaration != nil {
			c.cutInto(declaration, fn.Statement(loop))
		}
		c.replace(loop.X, c.unwrapped(runes.Args[0]))
		c.titled("range over %s itself", abridged(fn.File.Text(runes.Args[0])))
		found = append(found, offer(detail, []ast.Node{runes}, c))
	}
	return found
}
