package keep

// This file deals with subtests.

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/whet/whet/internal/gocode/facts"
)

func (d *draft) isRun(call *ast.CallExpr) bool { return d.testingMethod(call) == "Run" }

// subtestBody returns the function that t.Run is given, if the draft has it. It sees
// through a call of a helper that returns a literal.
func (d *draft) subtestBody(run *ast.CallExpr) *ast.BlockStmt {
	call, ok := run.Args[1].(*ast.CallExpr)
	if !ok {
		return d.function(run.Args[1])
	}
	if maker := d.function(call.Fun); maker != nil {
		if returns := own[*ast.ReturnStmt](maker); len(returns) == 1 && len(returns[0].Results) == 1 {
			return d.function(returns[0].Results[0])
		}
	}
	return nil
}

// wrapSubtests gives a literal to each t.Run whose function is not known, so that it can hold a loop.
func wrapSubtests(d *draft) (edits []edit) {
	for run := range facts.All[*ast.CallExpr](d.file) {
		if d.isRun(run) && d.subtestBody(run) == nil {
			fn := run.Args[1]
			edits = append(edits, replace(fn, "func("+d.b+" *testing.T) {\n"+d.textOf(fn)+"("+d.b+")\n}"))
		}
	}
	return edits
}

// nameCases makes subtests of the cases of a table that have names, where a test only
// loops over that table.
func nameCases(d *draft) (edits []edit) {
	body := d.root().Body
	if len(body.List) == 0 || d.reaches(body, d.isRun) {
		return nil
	}
	loop, ok := body.List[len(body.List)-1].(*ast.RangeStmt)
	if !ok || loop.Value == nil || d.workStart(body.List) != len(body.List)-1 {
		return nil
	}
	field := nameField(d.typeOf(loop.Value))
	if field == "" || len(own[*ast.DeferStmt](loop)) > 0 {
		return nil
	}
	for _, jump := range own[*ast.BranchStmt](loop.Body) {
		if d.enclosing(jump, isLoop) == loop && isJump(jump) {
			edits = append(edits, replace(jump, "return"))
		}
	}
	head := "{\n" + d.b + ".Run(" + d.textOf(loop.Value) + "." + field + ", func(" + d.b + " *testing.T) {"
	return append(edits, edit{loop.Body.Lbrace, loop.Body.Lbrace + 1, head}, edit{loop.Body.Rbrace, loop.Body.End(), "})\n}"})
}

func nameField(t types.Type) string {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			isName := slices.Contains([]string{"name", "desc", "description", "title"}, strings.ToLower(field.Name()))
			if isName && types.Identical(field.Type(), types.Typ[types.String]) {
				return field.Name()
			}
		}
	}
	return ""
}

// onlyCase drops the subtests beside one, such as "a/b", as far as their names are
// constants. It reports whether that leaves no other.
func (d *draft) onlyCase(subtest string) (_ *draft, isAlone bool) {
	var edits []edit
	for body := d.root().Body; subtest != "" && body != nil; {
		var more []edit
		more, body, subtest = d.narrow(body, subtest)
		edits = append(edits, more...)
	}
	narrowed := d.apply(func(*draft) []edit { return edits }).repeat(dropUnused, dropEmpty)
	if narrowed.err != nil {
		return d, false
	}
	return narrowed, subtest == ""
}

// narrow drops the subtests of a function that do not lead to one. It returns the function
// of the one that does and the rest of the name, or nil if it can't tell which that is.
func (d *draft) narrow(body *ast.BlockStmt, subtest string) (edits []edit, inner *ast.BlockStmt, rest string) {
	rest = subtest
	for _, run := range slices.DeleteFunc(own[*ast.CallExpr](body), func(c *ast.CallExpr) bool { return !d.isRun(c) }) {
		stmt, isStatement := d.parent[run].(*ast.ExprStmt)
		cases := d.casesOf(run)
		if cases == nil || !isStatement {
			return nil, nil, subtest
		}
		chosen := slices.IndexFunc(cases, func(c testCase) bool { return strings.HasPrefix(subtest+"/", c.name+"/") })
		if chosen < 0 || inner != nil {
			edits = append(edits, d.remove(stmt))
			continue
		}
		inner, rest = d.subtestBody(run), strings.TrimPrefix(subtest[len(cases[chosen].name):], "/")
		for _, other := range slices.Delete(cases, chosen, chosen+1) {
			edits = append(edits, d.remove(other.row))
		}
	}
	if inner == nil {
		return nil, nil, subtest
	}
	return edits, inner, rest
}

// A testCase is a subtest whose name is a constant.
type testCase struct {
	name string   // as go test prints it
	row  ast.Expr // in a table; nil for a t.Run of its own
}

// casesOf returns the subtests that one t.Run starts, or nil if only running it would tell.
func (d *draft) casesOf(run *ast.CallExpr) (cases []testCase) {
	if name, ok := d.constantName(run.Args[0]); ok {
		return []testCase{{name: name}}
	}
	loop, ok := d.enclosing(run, isLoop).(*ast.RangeStmt)
	if !ok {
		return nil
	}
	table, ok := loop.X.(*ast.CompositeLit)
	if id, isName := loop.X.(*ast.Ident); isName && len(d.uses(d.object(id))) == 1 {
		table, ok = d.valueOf(d.object(id)).(*ast.CompositeLit)
	}
	if !ok {
		return nil
	}
	for _, row := range table.Elts {
		name, ok := d.constantName(d.inRow(run.Args[0], loop, row))
		if !ok {
			return nil
		}
		cases = append(cases, testCase{name, row})
	}
	return cases
}

// inRow returns the part of a table's row that an expression in the loop over it stands for, or nil.
func (d *draft) inRow(e ast.Expr, loop *ast.RangeStmt, row ast.Expr) ast.Expr {
	var key ast.Expr
	if pair, ok := row.(*ast.KeyValueExpr); ok {
		key, row = pair.Key, pair.Value
	}
	switch e := e.(type) {
	case *ast.Ident:
		// The variable may be a copy, as in "tc := tc".
		if original := d.valueOf(d.object(e)); original != nil {
			e, _ = original.(*ast.Ident)
		}
		if e != nil && loop.Key != nil && d.object(e) == d.named(loop.Key) {
			return key
		}
		if e != nil && loop.Value != nil && d.object(e) == d.named(loop.Value) {
			return row
		}
	case *ast.SelectorExpr:
		if literal, ok := d.inRow(e.X, loop, row).(*ast.CompositeLit); ok {
			return d.fieldIn(literal, e.Sel.Name)
		}
	}
	return nil
}

func (d *draft) fieldIn(literal *ast.CompositeLit, name string) ast.Expr {
	fields, isStruct := d.typeOf(literal).Underlying().(*types.Struct)
	for i, element := range literal.Elts {
		pair, isKeyed := element.(*ast.KeyValueExpr)
		if isKeyed && d.textOf(pair.Key) == name {
			return pair.Value
		}
		if !isKeyed && isStruct && fields.Field(i).Name() == name {
			return element
		}
	}
	return nil
}

// constantName spells a constant string as package testing does in a name.
func (d *draft) constantName(e ast.Expr) (name string, ok bool) {
	value := d.local.Types[e].Value
	if value == nil || value.Kind() != constant.String {
		return "", false
	}
	for _, r := range constant.StringVal(value) {
		switch {
		case unicode.IsSpace(r):
			name += "_"
		case strconv.IsPrint(r):
			name += string(r)
		default:
			name += strings.Trim(strconv.QuoteRune(r), "'")
		}
	}
	return name, true
}

// flatten calls the subtests' functions in place of t.Run, so that one loop can hold them all.
func flatten(d *draft) (edits []edit) {
	for _, stmt := range d.statements() {
		run := callIn(stmt)
		if !d.isRun(run) {
			continue
		}
		literal, ok := run.Args[1].(*ast.FuncLit)
		switch {
		case !ok:
			edits = append(edits, replace(stmt, d.textOf(run.Args[1])+"("+d.b+")"))
		case len(own[*ast.ReturnStmt](literal.Body))+len(own[*ast.DeferStmt](literal.Body)) > 0:
			edits = append(edits, replace(stmt, "func() "+d.textOf(literal.Body)+"()"))
		default:
			edits = append(edits, replace(stmt, d.textOf(literal.Body)))
		}
	}
	return edits
}
