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

var deepEqual = newRule("deep-equal", "compare without reflection", findDeepEquals)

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
		if !types.Identical(fn.Info.TypeOf(e.a), fn.Info.TypeOf(e.b)) || fn.IsConstant(e.a) && fn.IsConstant(e.b) {
			continue
		}
		c, detail := newChange(fn), fn.File.Text(call)
		if why := e.rewrite(c); why != "" {
			found = append(found, refuse(detail, call, why))
		} else {
			found = append(found, offer(detail, []ast.Node{call}, c))
		}
	}
	return found
}

func (e equality) rewrite(c *change) (refusal string) {
	fn := c.fn
	// DeepEqual finds a slice or map equal to itself without looking, even if it holds a NaN.
	isExact := func(t types.Type) bool { return isPlainValue(t) && facts.EqualsItself(t) }
	table, _ := fn.Underlying(e.a).(*types.Map)
	switch plain := isPlainValue(fn.Info.TypeOf(e.a)); {
	case !plain && (table == nil || !isExact(table.Key()) || !isExact(table.Elem())) && (!isSlice(fn, e.a) || !isExact(sliceElement(fn, e.a))):
		return "== may differ from DeepEqual on these values"
	case !fn.PortableType(e.a) || !fn.PortableType(e.b):
		return becauseBuilds
	case !fn.Settled(e.a) || plain && (!fn.Settled(e.b) || racesEarlier(fn, e.call, fn.Effects(e.a)|fn.Effects(e.b))):
		return becauseOrder
	case plain:
		e.replace(c, token.EQL, "%s == %s", token.NEQ, "%s != %s", c.comparand(e.a), c.comparand(e.b))
		c.titled("compare %s with ==", abridged(fn.File.Text(e.a)))
		return ""
	case table != nil:
		return e.compareElements(c, "maps", equalMaps)
	}
	return e.compareElements(c, choice(hasByteElements(fn, e.a), "bytes", "slices"), equalSlices)
}

// replace puts the operation for equal in place of the call, or the one for
// unequal in place of its negation.
func (e equality) replace(c *change, equalOp token.Token, equal string, unequalOp token.Token, unequal string, operands ...any) {
	if not, ok := c.fn.Parent(e.call).(*ast.UnaryExpr); ok {
		c.replaceWithOperation(not, unequalOp, fmt.Sprintf(unequal, operands...))
	} else {
		c.replaceWithOperation(e.call, equalOp, fmt.Sprintf(equal, operands...))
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
	a, b := c.text(e.a), c.text(e.b)
	repeatable := func(x ast.Expr) bool { return isCheap(fn, x) && fn.Converted(x) == nil }
	if (library == "bytes" || fn.File.Allows("go1.21")) && repeatable(e.a) && repeatable(e.b) && !fn.Effects(e.a).Races(fn.Effects(e.b)) {
		e.replace(c, token.LAND, "(%[1]s == nil) == (%[2]s == nil) && %[3]s.Equal(%[1]s, %[2]s)",
			token.LOR, "(%[1]s == nil) != (%[2]s == nil) || !%[3]s.Equal(%[1]s, %[2]s)", a, b, c.pkg(library))
		c.titled("compare %s with %s.Equal", abridged(a), library)
		return ""
	}
	typ, ok := spellType(fn, fn.Underlying(e.a), fn.File.Syntax.Name.Pos())
	if !ok {
		return "the type of the operands cannot be written at package level"
	}
	name := c.helper(fmt.Sprintf(template, typ), camel("equal", nameFrom(typ), choice(library == "maps", "entries", "slices")), "equalElements")
	c.replace(e.call.Fun, name)
	c.titled("compare %s in a loop, with %s", abridged(a), name)
	return ""
}
