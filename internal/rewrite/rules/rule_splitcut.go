package rules

// split-cut picks parts of a string without allocating a slice of them all:
//
//	strings.Split(s, sep)[0]
//	parts := strings.SplitN(s, sep, 2), used only as len(parts) and parts[i]
//	parts := strings.Split(s, sep), likewise; also package bytes
//
// It uses Cut where that can say the same, and otherwise a slice on the stack.

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var splitCut = newRule("split-cut", "cut out the parts that are used, with no new slice", findPickedSplits,
	mayLose("on text with many parts").except("where it need not count the parts"))

const (
	usualParts = 8  // the room for a split whose every part may be used
	mostParts  = 32 // the most room to take on the stack

	splitInto = `// $name is $pkg.SplitN(s, sep, len(parts)), but fills in parts.
func $name(parts []$text, s, sep $text) []$text {
	if len(sep) == 0 {
		return $$pkg.SplitN(s, sep, len(parts))
	}
	n := 0
	for ; n < len(parts)-1; n++ {
		i := $$pkg.Index(s, sep)
		if i < 0 {
			break
		}
		parts[n], s = s[:i$clip], s[i+len(sep):]
	}
	parts[n] = s
	return parts[:n+1]
}`
	splitIfRoom = `// $name is $pkg.Split, but fills in parts if they have room.
func $name(parts []$text, s, sep $text) []$text {
	n := $$pkg.Count(s, sep) + 1
	if n > len(parts) {
		return $$pkg.Split(s, sep)
	}
	return $into(parts[:n], s, sep)
}`
)

// A pickedSplit is a split whose result is only measured and indexed.
type pickedSplit struct {
	*ast.CallExpr
	pkg     string // "strings" or "bytes"
	most    int64  // the limit of SplitN, or 0 for none
	parts   *types.Var
	lengths []*ast.CallExpr
	picks   []*ast.IndexExpr
}

func findPickedSplits(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if split, ok := asPickedSplit(fn, call); ok {
			changes := []*change{split.onStack(fn)}
			if cut := split.byCut(fn); cut != nil {
				changes = slices.Insert(changes, 0, cut)
			}
			found = append(found, offer(fn.File.Text(call), []ast.Node{call}, changes...))
		}
	}
	return found
}

func asPickedSplit(fn *facts.Func, call *ast.CallExpr) (split pickedSplit, ok bool) {
	if fn.Call(call, "strings.Split", "strings.SplitN", "bytes.Split", "bytes.SplitN") == nil {
		return split, false
	}
	split.CallExpr = call
	split.pkg, _, _ = strings.Cut(fn.Callee(call), ".")
	if len(call.Args) == 3 {
		limit, ok := fn.Int(call.Args[2])
		if !ok || limit == 0 || limit > mostParts || !fn.Portable(call.Args[2]) {
			return split, false
		}
		split.most = max(limit, 0)
	}
	split.parts, _ = keeperOf(fn, call)
	if split.parts == nil {
		return split, split.note(fn, call) && len(split.picks) > 0
	}
	unknown := slices.ContainsFunc(fn.Uses(split.parts), func(use *ast.Ident) bool { return !split.note(fn, use) })
	return split, !unknown && len(split.picks) > 0
}

// note files one use of the parts, and reports whether it is of a known kind.
func (s *pickedSplit) note(fn *facts.Func, use ast.Expr) bool {
	length, pick := lengthTaken(fn, use), elementRead(fn, use)
	if length != nil {
		s.lengths = append(s.lengths, length)
	} else if pick != nil {
		s.picks = append(s.picks, pick)
	}
	return length != nil || pick != nil
}

// enough returns a limit for SplitN that no use can tell from the real one, or 0.
// An index that is out of range panics with the same length, which is under the limit.
func (s pickedSplit) enough(fn *facts.Func) int64 {
	var highest int64
	for _, pick := range s.picks {
		i, ok := fn.Int(pick.Index)
		if !ok || !fn.Portable(pick.Index) || i >= mostParts {
			return s.most
		}
		highest = max(highest, i+1)
	}
	for _, length := range s.lengths {
		limit, ok := highestComparedWith(fn, length)
		if !ok || limit >= mostParts {
			return s.most
		}
		highest = max(highest, limit)
	}
	if s.most > 0 {
		return min(s.most, highest+1)
	}
	return highest + 1
}

// highestComparedWith returns the largest constant that a comparison or a switch tests length
// against. It reports false if the length is used for anything else.
func highestComparedWith(fn *facts.Func, length ast.Expr) (highest int64, ok bool) {
	choose, ok := fn.Parent(length).(*ast.SwitchStmt)
	if !ok {
		test, ok := limitTestOf(fn, length)
		return test.limit, ok
	}
	for _, clause := range choose.Body.List {
		for _, value := range clause.(*ast.CaseClause).List {
			n, ok := fn.Int(value)
			if !ok || !fn.Portable(value) {
				return 0, false
			}
			highest = max(highest, n)
		}
	}
	return highest, true
}

func (s pickedSplit) onStack(fn *facts.Func) *change {
	c := newChange(fn)
	text, word := choice(s.pkg == "bytes", "[]byte", "string"), choice(s.pkg == "bytes", "splitBytes", "split")
	fill := strings.NewReplacer("$pkg", s.pkg, "$text", text, "$clip", choice(s.pkg == "bytes", ":i", ""))
	helper, room := c.helper(fill.Replace(splitInto), word+"Into", word+"NInto"), s.enough(fn)
	c.winsIf(room > 0)
	if room == 0 {
		template := strings.Replace(fill.Replace(splitIfRoom), "$into", helper, 1)
		helper, room = c.helper(template, word+"IfRoom"), usualParts
	}
	parts := fmt.Sprintf("make([]%s, %d)", text, room)
	c.replace(s.CallExpr, fmt.Sprintf("%s(%s, %s, %s)", helper, parts, c.text(s.Args[0]), c.text(s.Args[1])))
	return c.titled("split %s into a slice on the stack", abridged(fn.File.Text(s.Args[0])))
}
