package rules

// This file has the part of split-cut that says it all with one strings.Cut.

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

const (
	cutBeforeGo118 = `// $name slices s around the first sep, as strings.Cut does from Go 1.18.
func $name(s, sep string) (before, after string, found bool) {
	if i := $strings.Index(s, sep); i >= 0 {
		return s[:i], s[i+len(sep):], true
	}
	return s, "", false
}`
	textBefore = `// $name returns s up to the first sep, or all of it.
func $name(s, sep string) string {
	if i := $strings.Index(s, sep); i >= 0 {
		return s[:i]
	}
	return s
}`
)

// byCut returns nil if Cut cannot say the same.
func (s pickedSplit) byCut(fn *facts.Func) *change {
	isGiven := func(pick *ast.IndexExpr) bool { return s.cutGives(fn, pick) }
	if s.pkg != "strings" || !fn.NeverEmpty(s.Args[1]) || s.most == 1 || !every(s.picks, isGiven) {
		return nil
	}
	c := newChange(fn).winsIf(true).titled("cut %s at %s", abridged(fn.File.Text(s.Args[0])), abridged(fn.File.Text(s.Args[1])))
	if s.parts == nil {
		s.cutFirst(c)
	} else if !s.cutInTwo(c) {
		return nil
	}
	return c
}

// cutGives reports whether pick is sure to be one of the results of Cut.
func (s pickedSplit) cutGives(fn *facts.Func, pick *ast.IndexExpr) bool {
	if !fn.Portable(pick.Index) {
		return false
	}
	if !fn.IsInt(pick.Index, 1) {
		return fn.IsInt(pick.Index, 0)
	}
	least, most := fn.LengthRange(pick.X)
	atMostTwo := most == 2 || s.most == 2
	return least >= 2 && atMostTwo
}

func (s pickedSplit) cutCall(c *change) string {
	args := fmt.Sprintf("(%s, %s)", c.text(s.Args[0]), c.text(s.Args[1]))
	if c.fn.File.Allows("go1.18") {
		return c.pkg("strings") + ".Cut" + args
	}
	return c.helper(cutBeforeGo118, "cut", "cutString") + args
}

// cutFirst rewrites "Split(s, sep)[0]".
func (s pickedSplit) cutFirst(c *change) {
	pick := s.picks[0]
	assign, ok := c.fn.Parent(pick).(*ast.AssignStmt)
	if ok && len(assign.Lhs) == 1 && c.fn.Var(c.fn.Target(pick)) != nil && c.fn.File.Allows("go1.18") {
		c.replaceSpan(assign.Lhs[0].End(), assign.End(), fmt.Sprintf(", _, _ %s %s", assign.Tok, s.cutCall(c)))
		return
	}
	helper := c.helper(textBefore, "textBefore", "firstPart")
	c.replace(pick, fmt.Sprintf("%s(%s, %s)", helper, c.text(s.Args[0]), c.text(s.Args[1])))
}

// cutResults names the results of Cut as they come to be needed.
type cutResults struct {
	*change
	names [3]string
}

func (r *cutResults) name(i int) string {
	if r.names[i] == "" {
		r.names[i] = r.local([][]string{{"before", "head"}, {"after", "tail"}, {"found", "hasSep"}}[i]...)
	}
	return r.names[i]
}

// cutInTwo rewrites the variable and its uses, and reports whether it could.
func (s pickedSplit) cutInTwo(c *change) bool {
	results := &cutResults{change: c}
	for _, pick := range s.picks {
		i, _ := c.fn.Int(pick.Index)
		c.replace(pick, results.name(int(i)))
	}
	for _, length := range s.lengths {
		if test, ok := limitTestOf(c.fn, length); !ok || !s.rewriteTest(results, test) {
			return false
		}
	}
	var names []string
	for _, name := range results.names {
		names = append(names, choice(name == "", "_", name))
	}
	c.replace(c.fn.Declarer(s.parts), strings.Join(names, ", "))
	c.replace(c.fn.Parenthesised(s.CallExpr), s.cutCall(c))
	return true
}

// rewriteTest goes by how a test of the length comes out for one part, two and more.
func (s pickedSplit) rewriteTest(r *cutResults, test limitTest) bool {
	one, two, more := test.holdsFor(1), test.holdsFor(2), test.holdsFor(3)
	if s.most == 2 {
		more = two
	}
	isConstant := one == two && two == more
	countsPastThree := s.most != 2 && !test.sameFrom(3)
	if isConstant || countsPastThree || !givesPlainBool(r.fn, test.BinaryExpr) || !r.fn.Visible(s.Args[1], test.Pos()) {
		return false
	}
	var conditions []string
	if one != two {
		conditions = append(conditions, choice(two, "", "!")+r.name(2))
	}
	if two != more {
		hasThird := fmt.Sprintf("%s.Contains(%s, %s)", r.pkg("strings"), r.name(1), r.text(s.Args[1]))
		conditions = append(conditions, choice(more, "", "!")+hasThird)
	}
	switch {
	case len(conditions) == 1:
		r.replace(test.BinaryExpr, conditions[0])
	case two:
		r.replaceWithOperation(test.BinaryExpr, token.LAND, strings.Join(conditions, " && "))
	default:
		r.replaceWithOperation(test.BinaryExpr, token.LOR, strings.Join(conditions, " || "))
	}
	return true
}
