package rules

// guard-format prints an interface without fmt where it holds a string, a number or a bool:
//
//	s = fmt.Sprint(v)      if text, ok := basicText(v); ok { s = text } else { s = fmt.Sprint(v) }
//
// It takes %v in Sprintf and Fprintf too. The call of fmt stays in its function, so the
// methods that it calls see the same stack.
//
// A wrapper of Sprintf gets a test for a format with nothing to fill in: see rule_guardformat_bare.go.

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var guardFormat = newRule("guard-format", "print strings and numbers in an interface without fmt", findPrintedInterfaces,
	mayLose("on long text that is quoted, in hexadecimal or written").except("for a string with no `%q` or `%x` of a string or a slice"))

// basicText takes the type of its parameter, and what it returns for a string.
const basicText = `// $name returns what fmt.Sprint(v) does, if v has one of the commonest basic types.
func $name(v %s) (text string, ok bool) {
	switch v := v.(type) {
	case string:
		return %s, true
	case int:
		return $strconv.Itoa(v), true
	case int64:
		return $strconv.FormatInt(v, 10), true
	case uint64:
		return $strconv.FormatUint(v, 10), true
	case float64:
		return $strconv.FormatFloat(v, 'g', -1, 64), true
	case bool:
		return $strconv.FormatBool(v), true
	}
	return "", false
}`

// mostInterfaces bounds the lines that a guard adds, and the work that is lost if its last test fails.
const mostInterfaces = 3

// A guardedPrint is a call of fmt with operands that are empty interfaces.
type guardedPrint struct {
	call   *ast.CallExpr
	write  *wholeWrite // nil for the Sprint family
	stmt   ast.Stmt
	pieces []piece
	values []int // the pieces that are interfaces
}

func findPrintedInterfaces(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if c := guardBareFormat(fn, call); c != nil {
			found = append(found, offer(fn.File.Text(call), []ast.Node{call}, c))
		}
		g, ok := guardedPrintOf(fn, call)
		if !ok || !g.takeApart(fn) || g.hasGuard(fn) {
			continue
		}
		if g.write != nil && !g.write.gains(fn, g.pieces) {
			continue
		}
		detail := fn.File.Text(call)
		if why := g.whyNot(fn); why != "" {
			found = append(found, refuse(detail, call, why))
			continue
		}
		c := g.change(fn).titled("skip fmt for strings and numbers in %s", abridged(detail))
		found = append(found, offer(detail, []ast.Node{call}, c))
	}
	return found
}

func guardedPrintOf(fn *facts.Func, call *ast.CallExpr) (g guardedPrint, ok bool) {
	if !strings.HasPrefix(fn.Callee(call), "fmt.") || wordsFailure(fn, call) || facts.Has[*ast.FuncLit](call) {
		return g, false
	}
	g = guardedPrint{call: call, stmt: fn.Statement(call)}
	if w, ok := wholeWriteOf(fn, call); ok {
		g.write = &w
		return g, true
	}
	return g, sprintCall(fn, call) != nil && !isWholeStatement(fn, call)
}

// takeApart reports whether the interfaces are all that keeps the call from doing without fmt.
func (g *guardedPrint) takeApart(fn *facts.Func) bool {
	directives, ok := directivesOf(fn, g.call)
	spacesByType := strings.HasSuffix(fn.Callee(g.call), "print")
	for i, d := range directives {
		p, why := d.exactPiece(fn)
		if d.verb == "v" && d.pad.width == "" && holdsAnyValue(fn, d.operand) && fn.PortableType(d.operand) {
			// Sprint drops the space beside an operand that turns out to be a string.
			hasSpace := slices.ContainsFunc(directives[max(i-1, 0):i+2], func(d directive) bool { return d.text == " " })
			p, why = piece{operand: d.operand, form: formString, held: "text"}, ""
			if spacesByType && hasSpace {
				return false
			}
		}
		g.pieces, ok = append(g.pieces, p), ok && why == ""
	}
	g.pieces = merged(g.pieces)
	for i, p := range g.pieces {
		if p.held != "" {
			g.values = append(g.values, i)
		}
	}
	return ok && len(g.values) > 0 && len(g.values) <= mostInterfaces
}

// hasGuard reports whether the call runs only after a test of the type of its first interface.
func (g guardedPrint) hasGuard(fn *facts.Func) bool {
	value := g.pieces[g.values[0]].operand
	_, returns := g.stmt.(*ast.ReturnStmt)
	if list, i := fn.Siblings(g.stmt); returns && i > 0 && testsForText(fn, list[i-1], value) {
		return true
	}
	for n := ast.Node(g.stmt); n != nil && n != fn.Body; n = fn.Parent(n) {
		if testsForText(fn, n, value) || switchesOnInt(fn, n, value) {
			return true
		}
	}
	return false
}

// testsForText matches an if whose condition has the "ok" of "text, ok := f(value)".
func testsForText(fn *facts.Func, n ast.Node, value ast.Expr) bool {
	branch, ok := n.(*ast.IfStmt)
	return ok && facts.Any(branch.Cond, func(id *ast.Ident) bool {
		v := fn.Local(id)
		if v == nil || fn.Declarer(v) == nil {
			return false
		}
		assign, ok := fn.Parent(fn.Declarer(v)).(*ast.AssignStmt)
		if !ok || len(assign.Lhs) != 2 {
			return false
		}
		call, ok := assign.Rhs[0].(*ast.CallExpr)
		return ok && len(call.Args) == 1 && fn.Same(call.Args[0], value)
	})
}

// switchesOnInt matches a type switch on value that has a case for int, and so has most likely
// taken out the basic types.
func switchesOnInt(fn *facts.Func, n ast.Node, value ast.Expr) bool {
	typeSwitch, ok := n.(*ast.TypeSwitchStmt)
	if !ok || !facts.Any(typeSwitch.Assign, func(e ast.Expr) bool { return fn.File.Text(e) == fn.File.Text(value) }) {
		return false
	}
	return slices.ContainsFunc(typeSwitch.Body.List, func(clause ast.Stmt) bool {
		return slices.ContainsFunc(clause.(*ast.CaseClause).List, func(t ast.Expr) bool { return isPlainInt(fn, t) })
	})
}

func (g guardedPrint) whyNot(fn *facts.Func) string {
	var moved []ast.Node
	for _, i := range g.values {
		value := g.pieces[i].operand
		leads := fn.Leads(value, moved...) || g.repeatsStatement(fn) && len(moved) == 0 && g.leadsEarlyParts(fn, value)
		if !leads || !fn.Settled(value) {
			return becauseOrder
		}
		moved = append(moved, value)
	}
	switch {
	case fn.HasGoto():
		return becauseGoto
	case g.write != nil && (!g.repeatsStatement(fn) || !g.write.keepsOrder(fn, g.pieces)):
		return becauseOrder
	case g.write != nil:
		return ""
	case !g.repeatsStatement(fn) && !fn.Leads(g.call):
		return becauseOrder
	case g.isOneValue():
		return ""
	}
	return whyNotSum(fn, g.call, g.pieces)
}

// leadsEarlyParts is [facts.Package.Leads], but knows that a store comes last although it is written first.
func (g guardedPrint) leadsEarlyParts(fn *facts.Func, value ast.Expr) bool {
	commutes := func(earlier ast.Expr) bool {
		if fn.Pure(value) {
			return fn.Pure(earlier) && !fn.Effects(earlier).Races(fn.Effects(value))
		}
		return fn.Harmless(earlier) && fn.Region(value).Keeps(earlier)
	}
	return fn.RunsWithStatement(value) && every(fn.Before(value, g.stmt), func(n ast.Node) bool {
		earlier, ok := n.(ast.Expr)
		return ok && every(earlyParts(fn, earlier), commutes)
	})
}

// repeatsStatement reports whether each branch gets a copy of the call's statement. Otherwise
// the branches set a variable.
func (g guardedPrint) repeatsStatement(fn *facts.Func) bool {
	switch stmt := g.stmt.(type) {
	case *ast.ReturnStmt, *ast.ExprStmt:
	case *ast.AssignStmt:
		if stmt.Tok == token.DEFINE {
			return false
		}
	default:
		return false
	}
	printsMore := facts.Any(g.stmt, func(other *ast.CallExpr) bool { return other != g.call && sprintCall(fn, other) != nil })
	isOneLine := fn.File.Line(g.stmt.Pos()) == fn.File.Line(g.stmt.End())
	return isOneLine && !printsMore && !facts.Has[*ast.FuncLit](g.stmt)
}

func (g guardedPrint) change(fn *facts.Func) *change {
	c := newChange(fn).winsIf(g.write == nil && !needLongTemporary(fn, g.pieces, false))
	before := g.holdValues(c)
	tests, condition := g.tests(c)
	if len(tests) == 1 {
		condition = tests[0] + "; " + condition
	} else {
		before = append(before, tests...)
	}
	if !g.repeatsStatement(fn) {
		g.branchInto(c, before, condition)
		return c
	}
	slow := c.text(g.stmt)
	g.withoutFmt(c)
	c.branchOn(g.stmt, before, condition, slow)
	return c
}

// branchOn runs a statement, as edited, only under a condition, and otherwise the slow code.
func (c *change) branchOn(stmt ast.Stmt, before []string, condition, slow string) {
	layout, replaced := "if %s {\n%s\n} else {\n%s\n}", ast.Node(stmt)
	if _, returns := stmt.(*ast.ReturnStmt); returns {
		layout = "if %s {\n%s\n}\n%s"
	} else if len(before) == 0 && isWholeElse(c.fn, stmt) {
		replaced = c.fn.Parent(stmt)
	}
	c.replace(replaced, strings.Join(append(before, fmt.Sprintf(layout, condition, c.text(stmt), slow)), "\n"))
}

// isWholeElse reports whether an else branch has nothing but stmt, not even a comment.
func isWholeElse(fn *facts.Func, stmt ast.Stmt) bool {
	branch, ok := fn.Parent(fn.Parent(stmt)).(*ast.IfStmt)
	return ok && branch.Else == fn.Parent(stmt) && strings.Trim(fn.File.Text(branch.Else), "{} \t\r\n") == fn.File.Text(stmt)
}

// holdValues returns statements that put the interfaces in variables, unless each is cheap to evaluate twice.
func (g guardedPrint) holdValues(c *change) (lines []string) {
	if every(g.values, func(i int) bool { return isCheap(c.fn, g.pieces[i].operand) }) {
		return nil
	}
	for _, i := range g.values {
		value := g.pieces[i].operand
		name := c.local("value", "operand")
		lines = append(lines, name+" := "+c.text(value))
		c.replace(value, name)
	}
	return lines
}

// tests returns a statement for each interface, and the condition that all of them gave text.
func (g guardedPrint) tests(c *change) (statements []string, condition string) {
	helper := g.helper(c)
	var oks []string
	for _, i := range g.values {
		p := &g.pieces[i]
		word := cmp.Or(subject(c.fn, p.operand), "value")
		text, ok := []string{camel(word, "text")}, []string{camel(word, "OK")}
		if len(g.values) == 1 {
			text, ok = append([]string{"text"}, text...), append([]string{"ok", "isBasic"}, ok...)
		}
		p.held, oks = c.local(text...), append(oks, c.local(ok...))
		statements = append(statements, fmt.Sprintf("%s, %s := %s(%s)", p.held, oks[len(oks)-1], helper, c.unwrapped(p.operand)))
	}
	return statements, strings.Join(oks, " && ")
}

// helper returns the function that gives an interface's text. Where that text is the whole
// result and has to be a copy, the function copies a string, so that no number is copied.
func (g guardedPrint) helper(c *change) string {
	if g.isOneValue() && needsClone(c.fn, g.call, g.pieces) {
		return c.helper(fmt.Sprintf(basicText, emptyInterface(c.fn), c.cloned("v")), "sprintBasic", "copyOfBasic")
	}
	return c.helper(fmt.Sprintf(basicText, emptyInterface(c.fn), "v"), "basicText", "textOfBasic")
}

func (g guardedPrint) isOneValue() bool { return g.write == nil && len(g.pieces) == 1 }

func (g guardedPrint) withoutFmt(c *change) {
	switch {
	case g.write != nil:
		c.writeWhole(*g.write, g.pieces)
	case g.isOneValue():
		c.replace(g.call, g.pieces[0].held)
	default:
		c.concatenate(g.call, g.pieces)
	}
}

// branchInto sets a variable ahead of the statement. One that only declares a variable for the call goes.
func (g guardedPrint) branchInto(c *change, before []string, condition string) {
	fn := c.fn
	v, def := keeperOf(fn, g.call)
	takesOver := v != nil && def.Alone && def.Stmt == g.stmt && types.Identical(v.Type(), types.Typ[types.String]) &&
		!facts.Any(g.call, func(id *ast.Ident) bool { return id.Name == v.Name() })
	var name string
	if takesOver {
		name = v.Name()
	} else {
		name = c.local("formatted", "printed")
	}
	slow := c.text(g.call)
	g.withoutFmt(c)
	branches := fmt.Sprintf("var %s string\nif %s {\n%[1]s = %[3]s\n} else {\n%[1]s = %[4]s\n}", name, condition, c.text(g.call), slow)
	code := strings.Join(append(before, branches), "\n")
	if takesOver {
		c.replace(g.stmt, code)
	} else {
		c.replace(g.call, name)
		c.before(g.stmt, code)
	}
}
