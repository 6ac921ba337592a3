package rules

// late-escape puts a variable on the heap only on the paths that let its address out.
// The compiler allocates such a variable where it is declared, whichever path is taken.
//
//	var buf T; if done { return }; use(&buf)     declare it below the return
//	if bad { return &Error{At: &tok.Pos} }       tok := tok, in the branch
//	if slow { go func() { n++ }() }              the same for a closure
//	var e *E; if errors.As(err, &e) { … }        both go inside if err != nil
//
// Each mention that lets the address out gets a tail: a statement around it, with the
// rest of that statement's list. The tail is the smallest after which the variable is
// dead, so a variable of its own can take over there and nobody can tell.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var lateEscape = newRule("late-escape", "allocate the variable only on the path that needs it", findEarlyEscapes,
	mayLose("if many turns of a loop copy one variable").except("where no loop repeats the copy")).shallow()

// maxCapturedByValue is the size in bytes up to which a closure copies a variable that never changes.
const maxCapturedByValue = 128

// maxCopies bounds the lines that one rewrite adds.
const maxCopies = 12

// maxRepeatedCopy is the size in bytes of a copy that is small beside the literal that points at it.
const maxRepeatedCopy = 64

// An escapee is a variable that the compiler is likely to move to the heap.
type escapee struct {
	fn    *facts.Func
	v     *types.Var
	name  *ast.Ident
	leaks []*ast.Ident // the mentions whose address is, or may be, still in use after them
	life  *facts.Lifetime
}

func findEarlyEscapes(fn *facts.Func) (found []finding) {
	for name := range facts.All[*ast.Ident](fn.Parent(fn.Body)) {
		x, ok := escapeeOf(fn, name)
		if !ok {
			continue
		}
		if site, ok := x.finding(); ok {
			found = append(found, site)
		}
	}
	return found
}

func escapeeOf(fn *facts.Func, name *ast.Ident) (x escapee, ok bool) {
	v, _ := fn.Info.Defs[name].(*types.Var)
	if v == nil || v.IsField() || v.Kind() == types.ResultVar || len(fn.Uses(v)) == 0 || roughSize(v.Type()) == 0 {
		return x, false
	}
	x = escapee{fn: fn, v: v, name: name}
	var all facts.Fate
	for _, use := range fn.Uses(v) {
		fate := fn.AddressFate(use)
		if closure := fn.Closure(use, v); closure != nil {
			fate |= facts.Held
			if !fn.Fixed(v) || roughSize(v.Type()) > maxCapturedByValue {
				fate |= fn.Fate(closure)
			}
		}
		if fate.Outlives() || fate&facts.Held != 0 {
			x.leaks = append(x.leaks, use)
		}
		all |= fate
	}
	// A declaration without a value costs nothing unless it allocates, so the profile settles the doubt.
	def, _ := fn.Definition(v)
	mayEscape := all.Escapes() || all.Outlives() && def.Type != nil && def.Value == nil && !usesOwnPointer(v.Type())
	if !mayEscape || x.outlastsItsTurn() || fn.HasGoto() {
		return x, false
	}
	x.life = fn.Lifetime(v)
	return x, true
}

// usesOwnPointer reports whether t is known to stay on the stack, although its methods keep its address.
func usesOwnPointer(t types.Type) bool { return t.String() == "strings.Builder" }

// outlastsItsTurn reports whether a loop declares the variable and uses it without a mention.
func (x escapee) outlastsItsTurn() bool {
	switch parent := x.fn.Parent(x.name).(type) {
	case *ast.RangeStmt:
		return !x.fn.File.Allows("go1.22")
	case *ast.AssignStmt:
		switch outer := x.fn.Parent(parent).(type) {
		case *ast.ForStmt:
			return true
		case *ast.CommClause:
			return outer.Comm == parent
		}
	}
	return false
}

func (x escapee) finding() (finding, bool) {
	detail, costly := x.v.Name(), x.costly()
	if def, _ := x.fn.Definition(x.v); def.Alone && def.Type != nil && def.Value == nil {
		starts, ok := x.tails(x.fn.Uses(x.v), x.life.EndsIn)
		if ok && len(starts) == 1 && x.canMove(def, starts[0]) {
			return offer(detail, costly, x.move(def, starts[0]).winsIf(true)), true
		}
		if c := x.moveBehindCondition(def); c != nil {
			return offer(detail, costly, c.winsIf(true)), true
		}
	}
	if roughSize(x.v.Type()) > maxObjectSize {
		return finding{}, false
	}
	starts, ok := x.tails(x.leaks, x.life.EndsIn)
	switch {
	case ok && slices.ContainsFunc(starts, x.isOnlyAssignedFrom):
		return finding{}, false
	case ok && mustNotBeCopied(x.v.Type()):
		return refuse(detail, x.name, "a value of its type must not be copied"), true
	case ok && !x.fn.PortableType(x.name):
		return refuse(detail, x.name, becauseBuilds), true
	case ok:
		return offer(detail, costly, x.copyAt(starts)), true
	}
	starts, ok = x.tails(x.leaks, func(facts.Tail) bool { return true })
	if !ok || mustNotBeCopied(x.v.Type()) {
		return finding{}, false
	}
	if !x.isOnlyPointedAt() || slices.ContainsFunc(starts, x.repeats) && roughSize(x.v.Type()) > maxRepeatedCopy {
		return refuse(detail, x.name, "the variable is used again after the branch that takes its address"), true
	}
	c := x.copyAt(starts).assuming("no code compares or writes through the pointers to %s that %s hands out", detail, x.fn.Name)
	return offer(detail, costly, c), true
}

// costly returns where the allocation is charged. For a parameter that is the function's first line.
func (x escapee) costly() []ast.Node {
	if decl, ok := x.fn.Owner(x.name).(*ast.FuncDecl); ok && x.name.Pos() < decl.Body.Pos() {
		return []ast.Node{x.name, decl.Name}
	}
	return []ast.Node{x.name}
}

// tails returns the first statements of the smallest fitting tails that hold the mentions. It
// reports false if there are none such, or no likely path avoids them.
func (x escapee) tails(mentions []*ast.Ident, fits func(facts.Tail) bool) (starts []ast.Stmt, ok bool) {
	var tails []facts.Tail
	for _, mention := range mentions {
		if slices.ContainsFunc(tails, func(t facts.Tail) bool { return facts.Contains(t, mention) }) {
			continue
		}
		start := x.tailAround(mention, fits)
		if start == nil {
			return nil, false
		}
		tail := x.fn.TailFrom(start)
		starts = append(slices.DeleteFunc(starts, func(s ast.Stmt) bool { return facts.Contains(tail, s) }), start)
		tails = append(tails, tail)
	}
	return starts, len(starts) <= maxCopies && x.life.MayAvoid(tails)
}

func (x escapee) tailAround(mention *ast.Ident, fits func(facts.Tail) bool) ast.Stmt {
	from := ast.Node(mention)
	if closure := x.fn.Closure(mention, x.v); closure != nil {
		from = closure
	}
	for stmt := x.fn.Statement(from); stmt != nil && stmt.Pos() > x.name.Pos(); stmt = x.fn.Statement(x.fn.Parent(stmt)) {
		if fits(x.fn.TailFrom(stmt)) {
			return stmt
		}
	}
	return nil
}

// isOnlyPointedAt reports whether the variable is never assigned, and its address goes only into literals.
func (x escapee) isOnlyPointedAt() bool {
	return every(x.fn.Uses(x.v), func(use *ast.Ident) bool {
		if x.fn.Access(use) == facts.Read {
			return x.fn.Closure(use, x.v) == nil
		}
		place := ast.Node(use)
		for isFieldSelection(x.fn, x.fn.Parent(place)) {
			place = x.fn.Parent(place)
		}
		address, isTaken := x.fn.Parent(place).(*ast.UnaryExpr)
		_, inLiteral := x.fn.Parent(address).(*ast.KeyValueExpr)
		return isTaken && inLiteral && x.fn.Access(use) == facts.Address && x.fn.Closure(use, x.v) == nil
	})
}

func isFieldSelection(fn *facts.Func, n ast.Node) bool {
	e, ok := n.(*ast.SelectorExpr)
	return ok && fn.Info.Selections[e].Kind() == types.FieldVal
}

// repeats reports whether a copy at start could be made in each turn of a loop, where one variable served them all.
func (x escapee) repeats(start ast.Stmt) bool {
	loop := x.fn.Loop(start)
	return loop != nil && !facts.Contains(loop, x.name) && !x.life.EndsIn(x.fn.TailFrom(start))
}

// isOnlyAssignedFrom reports whether a copy at start would be unused, which does not compile.
func (x escapee) isOnlyAssignedFrom(start ast.Stmt) bool {
	return every(x.fn.Uses(x.v), func(use *ast.Ident) bool {
		_, isAssigned := x.fn.Parent(use).(*ast.AssignStmt)
		return !facts.Contains(x.fn.TailFrom(start), use) || isAssigned && x.fn.Access(use) == facts.Write
	})
}

// scopeOf returns the scope that a declaration just before a listed statement would be in.
func (x escapee) scopeOf(stmt ast.Stmt) *types.Scope {
	return x.fn.Types.Scope().Innermost(stmt.Pos() - 1) // an if or a for has a scope of its own
}

// canMove reports whether the declaration would mean the same just before stmt, and hide nothing there.
func (x escapee) canMove(def facts.Definition, stmt ast.Stmt) bool {
	rival := x.scopeOf(stmt).Lookup(x.v.Name())
	return (rival == nil || rival == x.v) && x.fn.Visible(def.Type, stmt.Pos())
}

func (x escapee) move(def facts.Definition, before ast.Stmt) *change {
	c := newChange(x.fn)
	declaration := x.fn.File.Span(c.startWithComment(def.Stmt), c.endWithComment(def.Stmt))
	c.above(before, declaration)
	c.removeDeclaration(def.Stmt)
	return c.titled("declare %s where it is needed", x.v.Name())
}

func (x escapee) copyAt(starts []ast.Stmt) *change {
	c, old, renamed := newChange(x.fn), x.v.Name(), ""
	for i, start := range starts {
		name := old
		if x.scopeOf(start).Lookup(old) != nil {
			if renamed == "" {
				renamed = c.local(camel("heap", old))
			}
			name = renamed
			for _, use := range x.fn.Uses(x.v) {
				if facts.Contains(x.fn.TailFrom(start), use) {
					c.replace(use, name)
				}
			}
		}
		c.winsIf(!x.repeats(start))
		c.above(start, name+" := "+old+choice(i == 0, " // only this copy goes on the heap", ""))
	}
	return c.titled("copy %s on the %s its address out", old, choice(len(starts) == 1, "path that lets", "paths that let"))
}
