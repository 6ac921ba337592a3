package rules

// fill-loop writes a repeated value in bulk:
//
//	b := make([]byte, n); for i := range b { b[i] = ' ' }; string(b)
//	for i := range s { s[i] = x }         or "i := 0; i < len(s); i++"
//	for range n { text += x }             or b = append(b, ' '), or builder.WriteString(x)
//	for i := len(text); i < width; i++ { text += x }

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/gocode/facts"
)

var fillLoop = newRule("fill-loop", "repeat the value in bulk", findFillLoops,
	mayLose("on many turns, as it copies the text once more").
		except("where it does not add to a `[]byte` or a buffer"))

const doublingFill = `if len(%[1]s) > 0 {
%[2]s[0] = %[3]s
for %[4]s := 1; %[4]s < len(%[1]s); %[4]s *= 2 {
copy(%[2]s[%[4]s:], %[2]s[:%[4]s])
}
}`

func findFillLoops(fn *facts.Func) (found []finding) {
	for _, loop := range plainLoops(fn) {
		if f, ok := asFill(fn, loop); ok {
			found = append(found, f.finding(fn))
		} else if r, ok := asRepetition(fn, loop); ok {
			found = append(found, r.finding(fn))
		}
	}
	return found
}

// A fill sets each element of a slice to one value.
type fill struct {
	elementLoop
	value ast.Expr
}

func asFill(fn *facts.Func, loop ast.Stmt) (fill, bool) {
	each, ok := asElementLoop(fn, loop)
	if made, isMade := walkOfMade(fn, loop); ok && isMade {
		each.walk = made
	}
	if !ok || !isSlice(fn, each.source) || each.element != nil {
		return fill{}, false
	}
	target, value := assignedElement(fn, each.body[0], each.index)
	if target == nil || !fn.Same(target, each.source) || !steadyIn(fn, value, loop) {
		return fill{}, false
	}
	f := fill{each, value}
	over, ranges := loop.(*ast.RangeStmt)
	return f, !ranges || over.X != each.source || !f.clears(fn) // the compiler does that one in bulk
}

func (f fill) clears(fn *facts.Func) bool {
	value := fn.Info.Types[f.value].Value
	if value == nil || !facts.MadeOf(sliceElement(fn, f.source), types.IsConstType) {
		return fn.IsNil(f.value)
	}
	return slices.Contains([]string{"0", `""`, "false"}, value.ExactString()) && fn.Portable(f.value)
}

func (f fill) finding(fn *facts.Func) finding {
	costly, changes := []ast.Node{f.loop}, []*change(nil)
	if def, length := f.madeJustBefore(fn); length != nil && !f.clears(fn) {
		costly = append(costly, def.Stmt)
		if conversions := f.onlyConverted(fn); conversions != nil {
			costly = append(costly, nodesOf(conversions)...)
			changes = append(changes, f.repeatString(fn, def, length, conversions))
		} else if c := f.repeatSlice(fn, def, length); c != nil {
			changes = append(changes, c)
		}
	}
	changes = append(changes, f.inPlace(fn))
	for _, c := range changes {
		c.winsIf(true)
	}
	return offer(fn.File.Text(f.source), costly, changes...)
}

// madeJustBefore matches "s := make([]T, n)" ahead of the loop, with an n that
// Repeat takes. For a negative one it would panic with another value.
func (f fill) madeJustBefore(fn *facts.Func) (def facts.Definition, length ast.Expr) {
	length = madeLength(fn, f.source, f.loop)
	def, _ = fn.Definition(fn.Local(f.source))
	if length == nil || def.Type != nil || fn.Next(def.Stmt) != f.loop || len(fn.Call(def.Value, "make").Args) != 2 ||
		!isPlainInt(fn, length) || !fn.NonNegative(length) {
		return def, nil
	}
	return def, length
}

// onlyConverted returns the uses of constant bytes after the loop, if each makes a string of them.
func (f fill) onlyConverted(fn *facts.Func) (conversions []*ast.CallExpr) {
	if !hasByteElements(fn, f.source) || !fn.IsConstant(f.value) || !fn.Portable(f.value) {
		return nil
	}
	for _, use := range fn.Uses(fn.Local(f.source)) {
		call, _ := fn.Parent(use).(*ast.CallExpr)
		switch {
		case facts.Contains(f.loop, use):
		case call == nil || fn.Converted(call) == nil || !hasType(fn, call, "string"):
			return nil
		default:
			conversions = append(conversions, call)
		}
	}
	return conversions
}

func (f fill) repeatString(fn *facts.Func, def facts.Definition, length ast.Expr, conversions []*ast.CallExpr) *change {
	c := newChange(fn)
	repeat := fmt.Sprintf("%s.Repeat(%s, %s)", c.pkg("strings"), constantText(fn, f.value, false), c.text(length))
	only := conversions[0]
	isUsedNext := len(conversions) == 1 && fn.Statement(only) == fn.Next(f.loop) && fn.Leads(only.Args[0])
	if isUsedNext && canWaitFor(fn, length, only) {
		c.cutInto(def.Stmt, fn.Statement(only))
		c.cutInto(f.loop, fn.Statement(only))
		c.replace(only, repeat)
	} else {
		c.replace(def.Value, repeat)
		c.cutInto(f.loop, def.Stmt)
		for _, conversion := range conversions {
			c.replace(conversion, def.Name.Name)
		}
	}
	return c.titled("build %s with strings.Repeat", def.Name.Name)
}

// canWaitFor reports whether e can be evaluated in place of use, and not just before its statement.
func canWaitFor(fn *facts.Func, e, use ast.Expr) bool {
	return fn.Harmless(e) && fn.Visible(e, use.Pos()) && fn.Until(use, fn.Statement(use)).Keeps(e)
}

// constantText returns a literal for the string of one constant byte or rune.
func constantText(fn *facts.Func, e ast.Expr, isRune bool) string {
	n, _ := constant.Int64Val(constant.ToInt(fn.Info.Types[e].Value))
	return strconv.Quote(choice(isRune, string(rune(n)), string([]byte{byte(n)})))
}

func (f fill) repeatSlice(fn *facts.Func, def facts.Definition, length ast.Expr) *change {
	library := "slices"
	if types.Identical(fn.Info.TypeOf(def.Value), types.NewSlice(types.Typ[types.Byte])) {
		library = "bytes"
	} else if !fn.File.Allows("go1.23") {
		return nil
	}
	if fn.Mentions(f.value, fn.Local(f.source)) {
		return nil
	}
	c := newChange(fn)
	typ := ast.Unparen(fn.Call(def.Value, "make").Args[0])
	unit := c.text(typ) + "{" + c.text(f.value) + "}"
	c.replace(def.Value, fmt.Sprintf("%s.Repeat(%s, %s)", c.pkg(library), unit, c.text(length)))
	c.cutInto(f.loop, def.Stmt)
	return c.titled("build %s with %s.Repeat", def.Name.Name, library)
}

func (f fill) inPlace(fn *facts.Func) *change {
	c := newChange(fn)
	slice := c.text(f.source)
	switch {
	case !f.clears(fn):
		c.replace(f.loop, fmt.Sprintf(doublingFill, slice, c.primary(f.source), c.text(f.value), c.local("filled")))
		return c.titled("fill %s by doubling, with copy", abridged(slice))
	case fn.File.Allows("go1.21"):
		c.replace(f.loop, "clear("+slice+")")
	default:
		header := fmt.Sprintf("for %s := range %s ", f.index.Name(), slice)
		c.replaceSpan(f.loop.Pos(), facts.LoopBody(f.loop).Lbrace, header)
	}
	return c.titled("clear %s in bulk", abridged(slice))
}
