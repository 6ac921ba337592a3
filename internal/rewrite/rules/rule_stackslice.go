package rules

// stack-slice starts a slice on the stack, if it never leaves its function:
//
//	s := make([]T, 0, n)              s := makeTs(0, n), which has a constant size while n is small
//	var s []T; …; s = append(s, x)    s := make([]T, 0, 16)
//	return fmt.Errorf("%v", s)        the failure gets a copy, so that s need not escape

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var stackSlice = newRule("stack-slice", "keep a short slice on the stack", findShortLivedSlices, winsAtAnySize()).shallow()

// stackRoom is the bytes that a slice gets on the stack. They take a few stores to clear,
// which is far less than an allocation.
const stackRoom = 256

// minStackElements leaves out elements so large that the room would seldom be enough.
const minStackElements = 4

// minStraightAppends is how many appends outside a loop outgrow the room that the compiler gives by itself.
const minStraightAppends = 3

const sizedTemplate = `// $name is make(%[1]s, n). It inlines, so a short slice can be on the caller's stack.
func $name(n int) %[1]s {
	if uint(n) <= %[2]d {
		return make(%[1]s, %[2]d)[:n:n]
	}
	return make(%[1]s, n)
}`

const roomyTemplate = `// $name is make(%[1]s, length, capacity). It inlines, so a short slice can be on the caller's stack.
func $name(length, capacity int) %[1]s {
	if 0 <= length && length <= capacity && capacity <= %[2]d {
		return make(%[1]s, %[2]d)[:length:capacity]
	}
	return make(%[1]s, length, capacity)
}`

const heapCopyTemplate = `// $name returns a copy of s, so that s itself need not escape.
func $name(s %[1]s) %[1]s {
	c := make(%[1]s, len(s))
	copy(c, s)
	return c
}`

// A localSlice is a variable of a slice type, and what is done with it.
type localSlice struct {
	fn      *facts.Func
	v       *types.Var
	def     facts.Definition
	spelt   string // its type, in words that mean the same at package level
	room    int    // in elements
	appends []ast.Node
	failing []*ast.Ident // the arguments that let it escape on the way to an error or a panic
	fate    facts.Fate   // of its other uses
}

func findShortLivedSlices(fn *facts.Func) (found []finding) {
	for name := range facts.All[*ast.Ident](fn.Body) {
		s, ok := localSliceOf(fn, name)
		if !ok {
			continue
		}
		if made := fn.Call(s.def.Value, "make"); made != nil {
			found = append(found, s.madeFindings(made)...)
		} else if s.growsFromNothing() {
			found = append(found, s.grownFinding())
		}
	}
	return found
}

func localSliceOf(fn *facts.Func, name *ast.Ident) (s localSlice, ok bool) {
	v, _ := fn.Info.Defs[name].(*types.Var)
	if v == nil || !isSlice(fn, name) {
		return s, false
	}
	s = localSlice{fn: fn, v: v}
	if s.def, ok = fn.Definition(v); !ok || !s.isFresh() || fn.Captured(v) || fn.Accessed(v, facts.Address) {
		return s, false
	}
	size := roughSize(sliceElement(fn, name))
	if size == 0 || size*minStackElements > stackRoom {
		return s, false
	}
	for s.room = minStackElements; float64(2*s.room)*size <= stackRoom; {
		s.room *= 2
	}
	for _, use := range fn.Uses(v) {
		s.add(use)
	}
	if s.fate.Outlives() {
		return s, false
	}
	s.spelt, ok = spellType(fn, v.Type(), fn.File.Syntax.Name.Pos())
	return s, ok && !fn.Hides("make") && s.isSpeltInPlace()
}

func (s *localSlice) isSpeltInPlace() bool {
	_, ok := spellType(s.fn, s.v.Type(), s.def.Stmt.Pos())
	return ok && s.fn.PortableType(s.def.Name)
}

// isFresh matches a declaration that makes a slice, or leaves it empty.
func (s *localSlice) isFresh() bool {
	if literal, ok := s.def.Value.(*ast.CompositeLit); ok {
		return len(literal.Elts) == 0
	}
	return s.def.Value == nil && s.def.Type != nil || s.fn.Call(s.def.Value, "make") != nil
}

func (s *localSlice) add(use *ast.Ident) {
	fn := s.fn
	if assign, ok := fn.Parent(use).(*ast.AssignStmt); ok && fn.Access(use) == facts.Write {
		if len(assign.Lhs) > 1 || !s.isUpdate(assign.Rhs[0]) {
			s.fate |= facts.Held // it may share its elements with another slice
		}
		return
	}
	outer, _ := fn.Parent(use).(ast.Expr)
	if outer != nil && fn.Var(fn.Target(outer)) == s.v && s.isUpdate(outer) && s.subjectOf(outer) == use {
		if fn.Callee(outer) == "append" {
			s.appends = append(s.appends, outer)
		}
		return
	}
	fate := fn.Fate(use)
	if loop, ok := fn.Parent(use).(*ast.RangeStmt); ok && loop.X == use && !s.isAssignedIn(loop) {
		fate &^= facts.Held
	}
	if fate.Escapes() && fate&facts.Probed == 0 && s.isLastWord(use) {
		s.failing = append(s.failing, use)
		return
	}
	s.fate |= fate
}

// subjectOf returns the x of append(x, …) or of x[…:…], or nil.
func (s *localSlice) subjectOf(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.CallExpr:
		if s.fn.Callee(e) == "append" {
			return e.Args[0]
		}
	case *ast.SliceExpr:
		return e.X
	}
	return nil
}

// isUpdate matches the new values that do not depend on the capacity: append(s, …), s[i:], s[:0] and s[:len(s)-1].
func (s *localSlice) isUpdate(e ast.Expr) bool {
	fn := s.fn
	if subject := s.subjectOf(e); subject == nil || fn.Var(subject) != s.v {
		return false
	}
	cut, isCut := e.(*ast.SliceExpr)
	if !isCut || cut.High == nil {
		return true
	}
	less, ok := cut.High.(*ast.BinaryExpr)
	pops := ok && less.Op == token.SUB && fn.IsInt(less.Y, 1) && fn.Call(less.X, "len") != nil && fn.Var(measured(fn, less.X)) == s.v
	return !cut.Slice3 && (pops || fn.IsInt(cut.High, 0))
}

func (s *localSlice) isAssignedIn(n ast.Node) bool {
	return slices.ContainsFunc(s.fn.Uses(s.v), func(use *ast.Ident) bool {
		return facts.Contains(n, use) && s.fn.Access(use) == facts.Write
	})
}

// isLastWord reports whether use is an argument in a statement that fails, and its only mention there.
func (s *localSlice) isLastWord(use *ast.Ident) bool {
	stmt := s.fn.Statement(use)
	call, isArgument := s.fn.Parent(use).(*ast.CallExpr)
	return isArgument && s.fn.Callee(call) != "append" && s.fn.GivesUp(stmt) &&
		every(s.fn.Uses(s.v), func(other *ast.Ident) bool { return other == use || !facts.Contains(stmt, other) })
}

func (s *localSlice) madeFindings(made *ast.CallExpr) []finding {
	fn, c := s.fn, newChange(s.fn)
	size, isConstant := fn.Int(made.Args[len(made.Args)-1])
	fits := size > 0 && size <= int64(s.room)
	switch {
	case isConstant && (len(s.failing) == 0 || !fits), !every(made.Args[1:], func(e ast.Expr) bool { return isPlainInt(fn, e) }):
		return nil
	case !types.Identical(fn.Info.TypeOf(made), s.v.Type()) || !s.isEvaluatedAlone(made):
		return nil
	case len(s.failing) > 0 && s.fate&facts.Held != 0:
		return []finding{refuse(s.v.Name(), made, "a failure lets it escape, and other code may share its elements")}
	}
	word := typeWord(s.v.Type())
	for _, use := range s.failing {
		c.replace(use, c.helper(fmt.Sprintf(heapCopyTemplate, s.spelt), camel("copy", word), camel("copyOf", word))+"("+use.Name+")")
	}
	if !isConstant {
		template, names := sizedTemplate, []string{camel("make", word), camel("makeSized", word)}
		if len(made.Args) > 2 {
			template, names = roomyTemplate, []string{camel("make", word), camel("make", word, "withRoom")}
		}
		c.replaceSpan(made.Pos(), made.Args[1].Pos(), c.helper(fmt.Sprintf(template, s.spelt, s.room), names...)+"(")
	}
	return []finding{offer(s.v.Name(), []ast.Node{made}, c.titled("keep %s on the stack while it is short", s.v.Name()))}
}

// isEvaluatedAlone reports whether made has no other operand beside it, whose order a call could change.
func (s *localSlice) isEvaluatedAlone(made *ast.CallExpr) bool {
	switch parent := s.fn.Parent(made).(type) {
	case *ast.AssignStmt:
		return len(parent.Rhs) == 1
	case *ast.ValueSpec:
		return len(parent.Values) == 1
	}
	return false
}

func (s *localSlice) growsFromNothing() bool {
	repeats := slices.ContainsFunc(s.appends, func(n ast.Node) bool {
		loop := s.fn.Loop(n)
		return loop != nil && loop.Pos() > s.v.Pos() || n.(*ast.CallExpr).Ellipsis.IsValid()
	})
	return s.def.Alone && len(s.failing) == 0 && (repeats || len(s.appends) >= minStraightAppends)
}

func (s *localSlice) grownFinding() finding {
	if s.fate&(facts.Probed|facts.Held) != 0 {
		return refuse(s.v.Name(), s.def.Stmt, "its capacity, or whether it is nil, may show")
	}
	c := newChange(s.fn)
	c.replace(s.def.Stmt, fmt.Sprintf("%s := make(%s, 0, %d)", s.v.Name(), s.spelt, s.room))
	return offer(s.v.Name(), append([]ast.Node{s.def.Stmt}, s.appends...), c.titled("start %s on the stack", s.v.Name()))
}
