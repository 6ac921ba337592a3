package rules

// string-builder builds a string in a strings.Builder:
//
//	s := ""           or var s string, or any first value
//	for … {
//		s += x        or s = s + x
//	}
//
// If the variable itself can't become the Builder, one stands in for it while the loop runs.
// If the result may be one operand, which + does not copy, a function keeps it so.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var stringBuilder = newRule("string-builder", "build the string in a strings.Builder", findGrowingStrings,
	winsAtAnySize())

// A growingString is a variable and the outermost loops that append to it.
type growingString struct {
	v       *types.Var
	loops   []ast.Stmt
	appends []ast.Node // in those loops
}

func findGrowingStrings(fn *facts.Func) (found []finding) {
	for _, g := range growingStrings(fn) {
		name := g.v.Name()
		switch why := g.whyNot(fn); {
		case why != "":
			found = append(found, finding{costly: g.appends, detail: name, refusal: why})
		case g.mayStayUncopied(fn):
			found = append(found, offer(name, g.appends, g.extend(fn)))
		case g.canBecomeBuilder(fn):
			found = append(found, offer(name, g.appends, g.becomeBuilder(fn)))
		default:
			found = append(found, offer(name, g.appends, g.standIn(fn)))
		}
	}
	return found
}

func growingStrings(fn *facts.Func) (all []*growingString) {
	byVariable := map[*types.Var]*growingString{}
	for assign := range facts.All[*ast.AssignStmt](fn.Body) {
		v := fn.Local(assign.Lhs[0])
		outer := fillingLoop(fn, v, assign)
		if outer == nil || appendedStrings(fn, assign) == nil {
			continue
		}
		if byVariable[v] == nil {
			byVariable[v] = &growingString{v: v}
			all = append(all, byVariable[v])
		}
		g := byVariable[v]
		g.loops, g.appends = appendNew(g.loops, outer), append(g.appends, assign)
	}
	return all
}

// appendedStrings returns the operands that n adds to a string variable, or nil.
func appendedStrings(fn *facts.Func, n ast.Node) []ast.Expr {
	assign, ok := n.(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 || !fn.IsBasic(assign.Lhs[0], types.IsString) {
		return nil
	}
	operands := summands(fn, assign.Rhs[0])
	switch {
	case assign.Tok == token.ADD_ASSIGN:
		return operands
	case assign.Tok == token.ASSIGN && len(operands) > 1 && fn.Same(operands[0], assign.Lhs[0]):
		return operands[1:]
	}
	return nil
}

// isReset matches an assignment of "".
func isReset(fn *facts.Func, n ast.Node) bool {
	assign, ok := n.(*ast.AssignStmt)
	return ok && assign.Tok == token.ASSIGN && len(assign.Lhs) == 1 && isEmptyLiteral(fn, assign.Rhs[0])
}

// reassignedIn reports whether n does more to the variable than read it, append to it and empty it.
func (g growingString) reassignedIn(fn *facts.Func, n ast.Node) bool {
	return slices.ContainsFunc(fn.Uses(g.v), func(id *ast.Ident) bool {
		isWrite := facts.Contains(n, id) && fn.Access(id) == facts.Write
		return isWrite && appendedStrings(fn, fn.Parent(id)) == nil && !isReset(fn, fn.Parent(id))
	})
}

func (g growingString) whyNot(fn *facts.Func) string {
	name := g.v.Name()
	switch {
	case !fn.File.Allows("go1.10"):
		return "it needs go 1.10 or later in go.mod"
	case fn.Captured(g.v):
		return "a closure uses " + name
	case fn.Accessed(g.v, facts.Address):
		return "the address of " + name + " is taken"
	case !fn.PortableType(fn.Uses(g.v)[0]):
		return becauseType(name)
	case g.canBecomeBuilder(fn) && !g.mayStayUncopied(fn):
		return ""
	case !types.Identical(g.v.Type(), types.Typ[types.String]):
		return name + " has a named type"
	case fn.HasGoto():
		return becauseGoto
	}
	for _, loop := range g.loops {
		if why := g.whyNoStandIn(fn, loop); why != "" {
			return why
		}
	}
	return ""
}

func (g growingString) whyNoStandIn(fn *facts.Func, loop ast.Stmt) string {
	name := g.v.Name()
	endless, _ := loop.(*ast.ForStmt)
	isBare := func(r *ast.ReturnStmt) bool { return r.Results == nil }
	showsResults := facts.Has[*ast.DeferStmt](fn.Body) || facts.Any(loop, isBare)
	endsItsBlock := endless != nil && endless.Cond == nil && fn.Next(fn.Statement(loop)) == nil
	switch {
	case g.reassignedIn(fn, loop):
		return name + " is also assigned to in the loop"
	case g.mayStayUncopied(fn): // the variable is then always up to date
	case g.v.Kind() == types.ResultVar && showsResults:
		return name + " is a named result that may be returned while the loop runs"
	case endsItsBlock || jumpsOut(fn, loop):
		return "the loop doesn't end at its last line"
	}
	return ""
}

func (g growingString) canBecomeBuilder(fn *facts.Func) bool {
	def, _ := fn.Definition(g.v)
	isOwnString := g.v.Kind() == types.LocalVar && def.Alone && types.Identical(g.v.Type(), types.Typ[types.String])
	hasItsName := func(id *ast.Ident) bool { return id.Name == g.v.Name() }
	wouldShadow := def.Value != nil && facts.Any(def.Value, hasItsName)
	return isOwnString && !g.reassignedIn(fn, fn.Body) && !wouldShadow
}

func (g growingString) becomeBuilder(fn *facts.Func) *change {
	c, name := newChange(fn), g.v.Name()
	g.redirect(c, fn.Body, name)
	def, _ := fn.Definition(g.v)
	lines := []string{"var " + name + " " + c.pkg("strings") + ".Builder"}
	if def.Value != nil && !isEmptyLiteral(fn, def.Value) {
		lines = append(lines, g.writes(c, name, summands(fn, def.Value), true))
	}
	c.replace(def.Stmt, strings.Join(lines, "\n"))
	return c.titled("build %s in a strings.Builder", name)
}

func (g growingString) standIn(fn *facts.Func) *change {
	c, name := newChange(fn), g.v.Name()
	for _, loop := range g.loops {
		builder := c.local("b", "sb", camel(name, "builder"))
		g.redirect(c, loop, builder)
		code := "var " + builder + " " + c.pkg("strings") + ".Builder"
		c.above(loop, code+choice(g.emptyAt(fn, loop), "", "\n"+builder+".WriteString("+name+")"))
		c.insert(c.endWithComment(loop), "\n"+name+" = "+builder+".String()")
	}
	return c.titled("build %s in a strings.Builder while the loop runs", name)
}

// emptyAt reports whether the variable is sure to be "" when an outermost loop
// starts, and has a later use that keeps the compiler content.
func (g growingString) emptyAt(fn *facts.Func, loop ast.Stmt) bool {
	def, _ := fn.Definition(g.v)
	startsEmpty := g.startsZero(fn) || isEmptyLiteral(fn, def.Value)
	usedLater := g.v.Kind() == types.ResultVar || slices.ContainsFunc(fn.Uses(g.v), func(id *ast.Ident) bool {
		return id.Pos() > loop.End() && fn.Access(id) == facts.Read
	})
	return startsEmpty && fn.Uses(g.v)[0].Pos() > loop.Pos() && usedLater
}

// startsZero reports whether the variable is given no first value.
func (g growingString) startsZero(fn *facts.Func) bool {
	if def, declared := fn.Definition(g.v); declared {
		return declaresZero(fn, def)
	}
	return g.v.Kind() == types.ResultVar
}

// redirect makes the mentions of the variable in n go to a Builder.
func (g growingString) redirect(c *change, n ast.Node, builder string) {
	fn := c.fn
	var assigns []ast.Node
	for _, id := range fn.Uses(g.v) {
		switch parent := fn.Parent(id); {
		case !facts.Contains(n, id):
		case fn.Access(id) == facts.Write:
			assigns = append(assigns, parent)
		case fn.Callee(parent) == "len":
			c.replace(parent, builder+".Len()")
		case emptinessTest(fn, parent) != "":
			c.replace(parent, builder+".Len()"+emptinessTest(fn, parent))
		default:
			c.replace(id, builder+".String()")
		}
	}
	for _, assign := range assigns {
		if isReset(fn, assign) {
			c.replace(assign, builder+".Reset()")
		} else {
			c.replace(assign, g.writes(c, builder, appendedStrings(fn, assign), fn.Listed(assign)))
		}
	}
}

// emptinessTest returns the test of a length that matches a comparison with "", or "".
func emptinessTest(fn *facts.Func, n ast.Node) string {
	if test, ok := n.(*ast.BinaryExpr); ok && isEmptyLiteral(fn, test.Y) {
		return map[token.Token]string{token.EQL: " == 0", token.NEQ: " > 0"}[test.Op]
	}
	return ""
}

// writes writes each piece on its own, unless an operand could tell.
func (g growingString) writes(c *change, builder string, operands []ast.Expr, mayAddStatements bool) string {
	pieces, why := stringsInTurn(c.fn, operands)
	mentions := slices.ContainsFunc(operands, func(e ast.Expr) bool { return c.fn.Mentions(e, g.v) })
	fits := len(pieces) == 1 || mayAddStatements
	if why == "" && !mentions && len(pieces) > 0 && fits {
		return strings.Join(c.writes(builder, pieces, false), "\n")
	}
	var texts []string
	for _, e := range operands {
		texts = append(texts, c.text(e))
	}
	return builder + ".WriteString(" + strings.Join(texts, " + ") + ")"
}
