package rules

// hoist-literal builds a constant table once, at package level:
//
//	names := map[int]string{1: "one"}     or a slice or an array, and only read
//	map[int]string{1: "one"}[n]

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var hoistLiteral = newRule("hoist-literal", "build the table once, in a package-level variable", findConstantTables,
	winsAtAnySize())

// minListLength and minListBytes leave out the slices and arrays that take a few stores to build.
const (
	minListLength = 4
	minListBytes  = 32
)

func findConstantTables(fn *facts.Func) (found []finding) {
	if fn.Name == "init" {
		return nil
	}
	for table := range facts.All[*ast.CompositeLit](fn.Body) {
		if !isTable(fn, table) || !isConstantLiteral(fn, table) || !isConsulted(fn, table) {
			continue
		}
		detail := abridged(fn.File.Text(table))
		_, startup := fn.Placement()
		switch {
		case !isTableOnlyRead(fn, table):
			found = append(found, refuse(detail, table, "the table may be changed, or kept by other code"))
		case startup == facts.Reordered, startup == facts.Hidden && facts.Has[*ast.Ellipsis](table.Type):
			found = append(found, refuse(detail, table, becauseStartup))
		default:
			found = append(found, offer(detail, []ast.Node{table}, hoistTable(fn, table)))
		}
	}
	return found
}

func isTable(fn *facts.Func, literal *ast.CompositeLit) bool {
	switch fn.Underlying(literal).(type) {
	case *types.Map:
		return literal.Type != nil && len(literal.Elts) > 0
	case *types.Slice, *types.Array:
		size := float64(len(literal.Elts)) * roughSize(elementType(fn, literal))
		return literal.Type != nil && len(literal.Elts) >= minListLength && size >= minListBytes
	}
	return false
}

// isConsulted leaves out a literal that is plainly built to be handed on.
func isConsulted(fn *facts.Func, table *ast.CompositeLit) bool {
	switch fn.Parent(table).(type) {
	case *ast.IndexExpr, *ast.RangeStmt:
		return true
	case *ast.CallExpr:
		return !isPlainValue(fn.Info.TypeOf(table)) && isTableOnlyRead(fn, table)
	}
	// An array that is changed would have to be copied each time anyway.
	v := fn.Declared(fn.Target(table))
	if v == nil {
		return false
	}
	return fn.Fixed(v) || !isPlainValue(v.Type())
}

func isTableOnlyRead(fn *facts.Func, table *ast.CompositeLit) bool {
	check := newReadCheck(fn)
	check.noClosures = true
	return check.value(table)
}

func hoistTable(fn *facts.Func, table *ast.CompositeLit) *change {
	c := newChange(fn)
	v := fn.Declared(fn.Target(table))
	home, startup := fn.Placement()
	if startup == facts.Hidden {
		name := c.choose(func(name string) bool { return freeForAccessor(fn, name) }, tableNames(fn, v))
		c.declare(c.lazyAccessor(name, "is built", "table", c.text(table.Type), c.text(table)))
		c.replace(table, name+"()")
		return c.titled("build %s once, as %s", abridged(fn.File.Text(table.Type)), name)
	}
	def, _ := fn.Definition(v)
	moves := def.Alone && def.Type == nil && fn.Fixed(v)
	isFree := func(name string) bool {
		keepsName := moves && name == v.Name() && fn.CanPromote(v)
		return keepsName || fn.FreeInPackage(name)
	}
	name := c.choose(isFree, tableNames(fn, v))
	code := "var " + name + " = " + c.text(table)
	if moves {
		above := fn.File.Span(c.startWithComment(def.Stmt), def.Stmt.Pos())
		c.at(home).declare(above + code + fn.File.Span(def.Stmt.End(), c.endWithComment(def.Stmt)))
		c.removeDeclaration(def.Stmt)
		c.rename(v, name)
	} else {
		c.at(home).declare(code)
		c.replace(table, name)
	}
	return c.titled("build %s once, as %s", abridged(fn.File.Text(table.Type)), name)
}

// tableNames lists names for a table that v, which may be nil, holds. The best comes first.
func tableNames(fn *facts.Func, v *types.Var) []string {
	var own string
	if v != nil {
		own = telling(strings.Trim(v.Name(), "_"))
	}
	return []string{camel(own), camel(shortName(fn), own), camel(shortName(fn), "table")}
}
