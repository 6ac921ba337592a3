package rules

// first-growth has a Builder in a private field skip its smallest sizes:
//
//	                         growFirst(&w.out, len(s))
//	w.out.WriteString(s)     w.out.WriteString(s)

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/gocode/facts"
)

var firstGrowth = newRule("first-growth", "start a Builder in a field with room for a few writes", findFieldBuilders,
	winsAtAnySize())

// firstRoom is four times what a Builder starts with, which is as much as may go unused.
const firstRoom = 32

// maxFirstWrites is how many writes may get a line ahead of them before that clutters the code.
const maxFirstWrites = 6

const growFirstTemplate = `// $name goes before a write of n bytes. It spares an empty b the allocations of its smallest sizes.
func $name(b *$strings.Builder, n int) {
	if b.Cap() == 0 && 0 < n && n < %[1]d {
		b.Grow(%[1]d)
	}
}`

// A fieldBuilder is a field that holds a Builder or points to one, and the package's writes to it.
type fieldBuilder struct {
	fn     *facts.Func
	field  *types.Var
	writes []write // those that can take a line ahead of them
	shown  bool    // its capacity may be read
	grown  bool    // this rule has been at it
}

func findFieldBuilders(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		w, ok := writeOf(fn, call)
		if !ok || w.typ != builderType || fieldOf(fn, w.expr) == nil {
			continue
		}
		b := fieldBuilderOf(fn, fieldOf(fn, w.expr))
		switch {
		case b.grown || len(b.writes) == 0 || len(b.writes) > maxFirstWrites || b.writes[0].call != call:
		case b.shown:
			found = append(found, refuse(b.field.Name(), call, "other code may read the capacity of "+b.field.Name()))
		case !every(b.writes, func(w write) bool { return fn.IsBuiltWith(fn.Decl, w.call) }):
			found = append(found, refuse(b.field.Name(), call, "some builds have a write to "+b.field.Name()+" without this file"))
		default:
			found = append(found, b.finding(fn))
		}
	}
	return found
}

func fieldBuilderOf(fn *facts.Func, field *types.Var) *fieldBuilder {
	type question struct{ field *types.Var }
	return facts.Remember(fn.Package, question{field}, func() *fieldBuilder {
		b := &fieldBuilder{fn: fn, field: field}
		if name := types.Unalias(field.Type()).String(); name != builderType && name != "*"+builderType {
			return b
		}
		for _, use := range fn.Uses(field) {
			b.add(fieldPlace(fn, use))
		}
		readElsewhere := !fn.Internal(field) && fn.MentionedElsewhere("Cap") || fn.OtherBuildsMayMention(field.Name())
		b.shown = b.shown || field.Exported() || field.Embedded() || readElsewhere || !fn.SetOnlyByName(field)
		return b
	})
}

func (b *fieldBuilder) add(place ast.Expr) {
	fn := b.fn
	if value := valueGiven(fn, place); value != nil {
		b.shown = b.shown || !makesEmptyBuffer(fn, ast.Unparen(value))
		return
	}
	call := facts.Enclosing[*ast.CallExpr](fn.Package, place)
	if call == nil {
		b.shown = true
		return
	}
	if w, ok := writeOf(fn, call); ok && w.expr == place {
		if b.canPrepare(w) {
			b.writes = append(b.writes, w)
		}
		return
	}
	if decl := fn.Declaration(call); decl != nil && fn.Around(decl) != nil {
		b.grown = b.grown || isHelper(fn.Around(decl), fmt.Sprintf(growFirstTemplate, firstRoom))
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	b.shown = b.shown || !ok || method.X != place || !slices.Contains(opaqueUses(), method.Sel.Name)
}

// canPrepare reports whether the Builder and the length of a write can be had just before it, unnoticed.
func (b *fieldBuilder) canPrepare(w write) bool {
	fn := b.fn
	if w.method == "" || fn.Around(w.call) == nil || !isCheap(fn, w.expr) || !isCheap(fn, w.arg) || !fn.Harmless(w.arg) || fn.IsNil(w.arg) {
		return false
	}
	if makesText(fn, w.arg) {
		return false
	}
	_, isReturned := fn.Parent(w.call).(*ast.ReturnStmt)
	isAlone := w.statement(fn) != nil || isReturned && len(fn.Parent(w.call).(*ast.ReturnStmt).Results) == 1
	_, isLabelled := fn.Statement(w.call).(*ast.LabeledStmt)
	return isAlone && !isLabelled && !b.followsWrite(w)
}

// makesText reports whether e joins or converts strings, which taking its length would do a second time.
func makesText(fn *facts.Func, e ast.Expr) bool {
	return facts.Any(e, func(part ast.Expr) bool {
		_, isOperation := part.(*ast.BinaryExpr)
		if !isOperation && fn.Converted(part) == nil || fn.IsConstant(part) {
			return false
		}
		return !fn.IsBasic(part, types.IsNumeric|types.IsBoolean)
	})
}

// followsWrite reports whether the Builder probably has room by now, since the function has written or measured it.
func (b *fieldBuilder) followsWrite(w write) bool {
	fn := b.fn
	if branch := facts.Enclosing[*ast.IfStmt](fn.Package, w.call); branch != nil {
		if test, ok := branch.Cond.(*ast.BinaryExpr); ok && fn.Callee(test.X) == "(*strings.Builder).Len" && fn.Mentions(test.X, b.field) {
			return test.Op == token.GTR || test.Op == token.NEQ
		}
	}
	return slices.ContainsFunc(b.writes, func(earlier write) bool {
		block := fn.Parent(fn.Statement(earlier.call))
		return fn.Same(earlier.expr, w.expr) && facts.Contains(block, w.call)
	})
}

func (b *fieldBuilder) finding(fn *facts.Func) finding {
	c := newChange(fn)
	helper := c.helper(fmt.Sprintf(growFirstTemplate, firstRoom), "growFirst", "growEmptyBuilder")
	var costly []ast.Node
	for _, w := range b.writes {
		costly = append(costly, w.call)
		part := c.at(w.call)
		if part.fn.Mentioned(helper, fn.Types.Scope().Lookup(helper)) {
			continue
		}
		size := "1"
		if text, ok := fn.String(w.arg); ok && isLiteral(w.arg) {
			size = strconv.Itoa(len(text))
		} else if w.method == "Write" || w.method == "WriteString" {
			size = "len(" + part.text(w.arg) + ")"
		}
		part.before(w.call, fmt.Sprintf("%s(%s%s, %s)", helper, choice(isPointer(b.field.Type()), "", "&"), part.text(w.expr), size))
	}
	return offer(b.field.Name(), costly, c.titled("start %s with room for %d bytes", b.field.Name(), firstRoom))
}
