package rules

// string-builder builds a string in a strings.Builder:
//
//	s := ""           or var s string, or any first value
//	for … {
//		s += x        or s = s + x
//	}

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/rules/facts"
)

var stringBuilder = newRule("string-builder", "build the string in a strings.Builder", findGrowingStrings)

func findGrowingStrings(fn *facts.Func) (found []finding) {
	var grown []*types.Var
	costly := map[*types.Var][]ast.Node{}
	for assign := range facts.All[*ast.AssignStmt](fn.Body) {
		v, loop := fn.Local(assign.Lhs[0]), fn.Loop(assign)
		if v != nil && loop != nil && v.Pos() < facts.LoopBody(loop).Pos() && appendedStrings(fn, assign) != nil {
			grown, costly[v] = appendNew(grown, v), append(costly[v], assign)
		}
	}
	for _, v := range grown {
		if why := whyNotBuilder(fn, v); why != "" {
			found = append(found, finding{costly: costly[v], detail: v.Name(), refusal: why})
		} else {
			found = append(found, offer(v.Name(), costly[v], useBuilder(fn, v)))
		}
	}
	return found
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

func summands(fn *facts.Func, e ast.Expr) []ast.Expr {
	if sum, ok := e.(*ast.BinaryExpr); ok && sum.Op == token.ADD && !fn.IsConstant(e) {
		return append(summands(fn, sum.X), sum.Y)
	}
	return []ast.Expr{e}
}

func whyNotBuilder(fn *facts.Func, v *types.Var) string {
	def, _ := fn.Definition(v)
	reassigned := slices.ContainsFunc(fn.Uses(v), func(id *ast.Ident) bool {
		return fn.Access(id) == facts.Write && appendedStrings(fn, fn.Parent(id)) == nil
	})
	name := v.Name()
	switch {
	case !fn.File.Allows("go1.10"):
		return "it needs go 1.10 or later in go.mod"
	case v.Kind() != types.LocalVar:
		return name + " is a parameter or a named result"
	case !types.Identical(v.Type(), types.Typ[types.String]):
		return name + " has a named type"
	case !def.Alone:
		return name + " is not declared in a statement of its own"
	case fn.Captured(v):
		return "a closure uses " + name
	case fn.Accessed(v, facts.Address):
		return "the address of " + name + " is taken"
	case reassigned:
		return name + " is also assigned to"
	case def.Value != nil && facts.Any(def.Value, func(id *ast.Ident) bool { return id.Name == name }):
		return "the first value of " + name + " uses another " + name
	}
	return ""
}

func useBuilder(fn *facts.Func, v *types.Var) *change {
	c, name := newChange(fn), v.Name()
	var appends []*ast.AssignStmt
	for _, id := range fn.Uses(v) {
		switch parent := fn.Parent(id); {
		case fn.Access(id) == facts.Write:
			appends = append(appends, parent.(*ast.AssignStmt))
		case fn.Callee(parent) == "len":
			c.replace(parent, name+".Len()")
		default:
			c.replace(id, name+".String()")
		}
	}
	for _, assign := range appends {
		c.replace(assign, writeStrings(c, v, appendedStrings(fn, assign), fn.Listed(assign)))
	}
	def, _ := fn.Definition(v)
	code := "var " + name + " " + c.pkg("strings") + ".Builder"
	if first, constant := fn.String(def.Value); def.Value != nil && (!constant || first != "") {
		code += "\n" + writeStrings(c, v, summands(fn, def.Value), true)
	}
	c.replace(def.Stmt, code)
	return c.titled("build %s in a strings.Builder", name)
}

// writeStrings writes each operand on its own, unless an operand could tell.
func writeStrings(c *change, builder *types.Var, operands []ast.Expr, mayAddStatements bool) string {
	var texts []string
	separately := mayAddStatements
	for _, e := range operands {
		texts = append(texts, c.text(e))
		separately = separately && !c.fn.Mentions(e, builder) && c.fn.Settled(e)
	}
	write := builder.Name() + ".WriteString("
	return write + strings.Join(texts, choice(separately, ")\n"+write, " + ")) + ")"
}
