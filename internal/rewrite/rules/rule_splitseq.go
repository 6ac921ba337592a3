package rules

// split-seq ranges over the parts of a string without making a slice of them:
//
//	for _, part := range strings.Split(s, sep)    also SplitAfter, Fields and package bytes
//	parts := strings.Split(s, sep); for _, part := range parts
//
// The body of a loop over an iterator is a function that the iterator calls. Where
// those two frames could be seen, the loop cuts the parts off itself.

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var splitSeq = newRule("split-seq", "range over the parts without making a slice", findSplitLoops,
	mayLose("on long fields").except("for `Split` and `SplitAfter`"))

func findSplitLoops(fn *facts.Func) (found []finding) {
	for loop := range facts.All[*ast.RangeStmt](fn.Body) {
		split := fn.Call(rangedOnce(fn, loop), "strings.Split", "strings.SplitAfter", "strings.Fields",
			"bytes.Split", "bytes.SplitAfter", "bytes.Fields")
		if split == nil {
			continue
		}
		switch why := whyNotSeq(fn, loop, split); {
		case why != "":
			found = append(found, refuse(fn.File.Text(split), split, why))
		case fn.SeesFrames(loop.Body):
			found = append(found, withoutIterator(fn, loop, split))
		default:
			found = append(found, withIterator(fn, loop, split))
		}
	}
	return found
}

func withIterator(fn *facts.Func, loop *ast.RangeStmt, split *ast.CallExpr) finding {
	c := newChange(fn)
	name := ast.Unparen(split.Fun).(*ast.SelectorExpr).Sel
	c.replace(name, name.Name+"Seq")
	c.winsIf(name.Name != "Fields") // FieldsSeq lacks the shortcut for ASCII text
	if loop.Value != nil {
		c.replaceSpan(loop.Key.Pos(), loop.Value.Pos(), "")
	}
	return offer(fn.File.Text(split), []ast.Node{split}, c.titled("range over %sSeq", fn.Callee(split)))
}

// withoutIterator rewrites a loop over strings.Split with strings.Cut, if it can.
func withoutIterator(fn *facts.Func, loop *ast.RangeStmt, split *ast.CallExpr) finding {
	detail, part := fn.File.Text(split), fn.Declared(loop.Value)
	refusal := refuse(detail, split, "an iterator adds frames to the stack; "+
		"that is safe only if nothing in the loop looks at its callers, as log and runtime.Caller do")
	if fn.Callee(split) != "strings.Split" || part == nil || len(loop.Body.List) == 0 {
		return refusal
	}
	if redeclaredIn(fn, loop.Body, part.Name()) {
		return refusal
	}
	text, separator := cutOperands(fn, loop, split.Args[0], split.Args[1])
	c := newChange(fn)
	if text == nil || !c.takeOverSource(loop, split) {
		return refusal
	}
	rest, more := c.local("rest", "remaining", "unread"), c.local("more", "found")
	const (
		header = "%[1]s, %[2]s := %[3]s, true; %[2]s;"
		cut    = "var %[1]s string\n%[1]s, %[2]s, %[3]s = %[4]s.Cut(%[2]s, %[5]s)"
	)
	c.replaceSpan(loop.Key.Pos(), loop.X.End(), fmt.Sprintf(header, rest, more, c.text(text)))
	c.above(loop.Body.List[0], fmt.Sprintf(cut, part.Name(), rest, more, c.pkg("strings"), separator))
	c.winsIf(true).titled("cut the parts off %s one by one, with no slice", abridged(fn.File.Text(text)))
	return offer(detail, []ast.Node{split}, c)
}

func whyNotSeq(fn *facts.Func, loop *ast.RangeStmt, split *ast.CallExpr) string {
	switch {
	case loop.Key != nil && !facts.IsBlank(loop.Key):
		return "the loop uses the index"
	case !fn.File.Allows("go1.24"):
		return "it needs go 1.24 or later in go.mod"
	case facts.Any(loop.Body, func(call *ast.CallExpr) bool { return fn.Callee(call) == "recover" }):
		return "the loop calls recover"
	case strings.HasPrefix(fn.Callee(split), "bytes.") && !keepsBytes(fn, loop, split):
		return "the bytes may be written while the loop runs"
	case strings.HasPrefix(fn.Callee(split), "bytes.Split") && mayKeepParts(fn, loop):
		return "the parts are kept, and the last would lose its spare capacity"
	}
	return ""
}

func mayKeepParts(fn *facts.Func, loop *ast.RangeStmt) bool {
	if loop.Value == nil || facts.IsBlank(loop.Value) {
		return false
	}
	part := fn.Declared(loop.Value)
	return part == nil || !onlyLookedAt(fn, part)
}

func keepsBytes(fn *facts.Func, loop *ast.RangeStmt, split *ast.CallExpr) bool {
	between := fn.Before(loop.Body, fn.Statement(split))
	return fn.Region(between...).KeepsElements(types.Typ[types.Byte])
}
