package rules

// deep-equal compares without reflection:
//
//	reflect.DeepEqual(a, b)     of plain values, or of slices or maps of them

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

var deepEqual = newRule("deep-equal", "compare without reflection", findDeepEquals,
	mayLose("where a long slice or a map is compared with itself").except("with `==`"))

const (
	equalSlices = `// $name is like reflect.DeepEqual: a nil slice differs from an empty one.
func $name(a, b %s) bool {
	if len(a) != len(b) || (a == nil) != (b == nil) {
		return false
	}
	for i := range a {
		if a[i] != b[i] {
			return false
		}
	}
	return true
}`
	equalMaps = `// $name is like reflect.DeepEqual: a nil map differs from an empty one.
func $name(a, b %s) bool {
	if len(a) != len(b) || (a == nil) != (b == nil) {
		return false
	}
	for k, v := range a {
		if w, ok := b[k]; !ok || v != w {
			return false
		}
	}
	return true
}`
)

// An equality is a call of DeepEqual on two operands of one type.
type equality struct {
	call *ast.CallExpr
	a, b ast.Expr
}

func findDeepEquals(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "reflect.DeepEqual") == nil || isWholeStatement(fn, call) {
			continue
		}
		e := equality{call, call.Args[0], call.Args[1]}
		isConstant := fn.IsConstant(e.a) && fn.IsConstant(e.b)
		if isConstant || !types.Identical(fn.Info.TypeOf(e.a), fn.Info.TypeOf(e.b)) {
			continue
		}
		c, detail := newChange(fn), fn.File.Text(call)
		why := e.whyNot(fn)
		if why == "" {
			why = e.rewrite(c)
		}
		if why != "" {
			found = append(found, refuse(detail, call, why))
		} else {
			found = append(found, offer(detail, []ast.Node{call}, c))
		}
	}
	return found
}

func (e equality) whyNot(fn *facts.Func) string {
	plain := isPlainValue(fn.Info.TypeOf(e.a))
	switch {
	case !plain && !hasExactElements(fn, e.a):
		return "== may differ from DeepEqual on these values"
	case !fn.PortableType(e.a) || !fn.PortableType(e.b):
		return becauseBuilds
	case !fn.Settled(e.a), plain && !e.canLeaveCall(fn):
		return becauseOrder
	}
	return ""
}

// hasExactElements matches a slice or map whose elements == compares as DeepEqual does.
// DeepEqual finds a slice or map equal to itself without looking, even if it holds a NaN.
func hasExactElements(fn *facts.Func, e ast.Expr) bool {
	isExact := func(t types.Type) bool { return isPlainValue(t) && facts.EqualsItself(t) }
	switch t := fn.Underlying(e).(type) {
	case *types.Map:
		return isExact(t.Key()) && isExact(t.Elem())
	case *types.Slice:
		return isExact(t.Elem())
	}
	return false
}

// canLeaveCall reports whether the operands may be those of ==, which Go does not order as it does a call.
func (e equality) canLeaveCall(fn *facts.Func) bool {
	return fn.Settled(e.b) && !racesEarlier(fn, e.call, fn.Effects(e.a)|fn.Effects(e.b))
}

// rewrite refuses only if the new code cannot be spelt.
func (e equality) rewrite(c *change) (refusal string) {
	fn := c.fn
	switch {
	case isPlainValue(fn.Info.TypeOf(e.a)):
		equal, unequal := operation{token.EQL, "%s == %s"}, operation{token.NEQ, "%s != %s"}
		e.replace(c, equal, unequal, c.comparand(e.a), c.comparand(e.b))
		c.winsIf(true).titled("compare %s with ==", abridged(fn.File.Text(e.a)))
		return ""
	case isSlice(fn, e.a):
		return e.compareElements(c, choice(hasByteElements(fn, e.a), "bytes", "slices"), equalSlices)
	}
	return e.compareElements(c, "maps", equalMaps)
}

// An operation is a format for some operands, and its outermost operator.
type operation struct {
	op     token.Token
	format string
}

// replace puts the operation for equal in place of the call, or the one for
// unequal in place of its negation.
func (e equality) replace(c *change, equal, unequal operation, operands ...any) {
	if not, ok := c.fn.Parent(e.call).(*ast.UnaryExpr); ok {
		c.replaceWithOperation(not, unequal.op, fmt.Sprintf(unequal.format, operands...))
	} else {
		c.replaceWithOperation(e.call, equal.op, fmt.Sprintf(equal.format, operands...))
	}
}

// comparand returns the text of an argument that becomes an operand of ==.
func (c *change) comparand(arg ast.Expr) string {
	if operation, ok := arg.(*ast.BinaryExpr); ok && operation.Op.Precedence() <= token.EQL.Precedence() {
		return "(" + c.text(arg) + ")"
	}
	return c.unwrapped(arg)
}

// compareElements calls the library's Equal if it may, and the operands can be
// evaluated twice. Otherwise it adds a function.
func (e equality) compareElements(c *change, library, template string) (refusal string) {
	fn := c.fn
	c.winsIf(false) // DeepEqual sees at once that a slice or a map is itself
	a, b := c.text(e.a), c.text(e.b)
	repeatable := func(x ast.Expr) bool { return isCheap(fn, x) && fn.Converted(x) == nil }
	hasEqual := library == "bytes" || fn.File.Allows("go1.21")
	if hasEqual && repeatable(e.a) && repeatable(e.b) && !fn.Effects(e.a).Races(fn.Effects(e.b)) {
		equal := operation{token.LAND, "(%[1]s == nil) == (%[2]s == nil) && %[3]s.Equal(%[1]s, %[2]s)"}
		unequal := operation{token.LOR, "(%[1]s == nil) != (%[2]s == nil) || !%[3]s.Equal(%[1]s, %[2]s)"}
		e.replace(c, equal, unequal, a, b, c.pkg(library))
		c.titled("compare %s with %s.Equal", abridged(a), library)
		return ""
	}
	typ, ok := spellType(fn, fn.Underlying(e.a), fn.File.Syntax.Name.Pos())
	if !ok {
		return "the type of the operands cannot be written at package level"
	}
	wish := camel("equal", nameFrom(typ), choice(library == "maps", "entries", "slices"))
	name := c.helper(fmt.Sprintf(template, typ), wish, "equalElements")
	c.replace(e.call.Fun, name)
	c.titled("compare %s in a loop, with %s", abridged(a), name)
	return ""
}
