package keep

// This file drops what other passes have left with no use.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// declaredBy returns the variables that a statement declares for those after it.
func (d *draft) declaredBy(stmt ast.Stmt) []*types.Var {
	var names []*ast.Ident
	switch stmt := stmt.(type) {
	case *ast.AssignStmt:
		for _, target := range stmt.Lhs {
			if id, ok := target.(*ast.Ident); ok {
				names = append(names, id)
			}
		}
	case *ast.DeclStmt:
		for _, spec := range own[*ast.ValueSpec](stmt) {
			names = append(names, spec.Names...)
		}
	}
	var vars []*types.Var
	for _, name := range names {
		if v, ok := d.local.Defs[name].(*types.Var); ok && name.Name != "_" {
			vars = append(vars, v)
		}
	}
	return vars
}

// readVariables returns the variables that are read, other than to work out their own next value.
func (d *draft) readVariables() map[types.Object]bool {
	read := map[types.Object]bool{}
	for id := range facts.All[*ast.Ident](d.file) {
		obj := d.local.Uses[id]
		assign, isAssigning := d.enclosing(id, func(n ast.Node) bool { _, ok := n.(ast.Stmt); return ok }).(*ast.AssignStmt)
		if !isAssigning {
			read[obj] = true
			continue
		}
		isTarget := slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return d.holder(e) == id })
		target := d.holder(assign.Lhs[0])
		feedsItself := target != nil && len(assign.Lhs) == 1 && d.object(target) == obj && d.kindUnder(assign) == idle
		read[obj] = read[obj] || !isTarget && !feedsItself
	}
	return read
}

// holder returns the variable that an expression is, or is a field of by value, or else nil.
func (d *draft) holder(e ast.Expr) *ast.Ident {
	if field, ok := e.(*ast.SelectorExpr); ok {
		_, path, isIndirect := types.LookupFieldOrMethod(d.typeOf(field.X), true, d.object(field.Sel).Pkg(), field.Sel.Name)
		if len(path) > 0 && !isIndirect {
			return d.holder(field.X)
		}
	}
	id, _ := e.(*ast.Ident)
	return id
}

// dropUnused drops the local variables and constants that nothing reads, and the copies of
// helpers that nothing mentions.
func dropUnused(d *draft) (edits []edit) {
	read := d.readVariables()
	isUnused := func(e ast.Expr) bool {
		id := d.holder(e)
		if id == nil {
			return false
		}
		v, isVar := d.object(id).(*types.Var)
		_, isConstant := d.object(id).(*types.Const)
		return id.Name == "_" || (isConstant || isVar && v.Kind() == types.LocalVar) && !read[d.object(id)]
	}
	for n := range facts.All[ast.Node](d.file) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			edits = append(edits, d.dropUnusedTargets(n, isUnused)...)
		case *ast.ValueSpec:
			edits = append(edits, d.dropUnusedSpec(n, isUnused)...)
		case *ast.RangeStmt:
			edits = append(edits, dropUnusedRangeVariables(n, isUnused)...)
		case *ast.FuncDecl:
			// A method that kept its name may satisfy an interface.
			isCopy := n.Doc != nil && n.Name.Name != draftTest
			if isCopy && !d.isMentioned(n.Name) {
				edits = append(edits, d.remove(n))
			}
		}
	}
	return edits
}

func (d *draft) isMentioned(name *ast.Ident) bool {
	return facts.Any(d.file, func(id *ast.Ident) bool { return id != name && id.Name == name.Name })
}

func (d *draft) dropUnusedTargets(assign *ast.AssignStmt, isUnused func(ast.Expr) bool) (edits []edit) {
	if !slices.ContainsFunc(assign.Lhs, isUnused) {
		return nil
	}
	isUsed := func(e ast.Expr) bool { return !isUnused(e) }
	if !slices.ContainsFunc(assign.Lhs, isUsed) {
		isExpected := expectedName().MatchString(d.textOf(assign.Lhs[0]))
		r := d.residue(isExpected || !d.mayBeTimed(assign)).add(assign.Rhs...)
		if !r.isTangled && slices.Contains(listOf(d.parent[assign]), ast.Stmt(assign)) {
			return []edit{d.become(assign, r.lines)}
		}
	}
	declaresAny := false
	for _, target := range assign.Lhs {
		if id, ok := target.(*ast.Ident); ok && isUsed(id) {
			declaresAny = declaresAny || d.local.Defs[id] != nil
		} else if isUnused(target) && !facts.IsBlank(target) {
			edits = append(edits, replace(target, "_"))
		}
	}
	if assign.Tok != token.ASSIGN && !declaresAny {
		edits = append(edits, edit{assign.TokPos, assign.TokPos + token.Pos(len(assign.Tok.String())), "="})
	}
	return edits
}

// mayBeTimed is false for set-up.
func (d *draft) mayBeTimed(n ast.Node) bool {
	fn := d.enclosing(n, isFunction)
	return d.isIteration(fn) || !d.reaches(fn, func(call *ast.CallExpr) bool { return calleeName(call) == loopMarker })
}

func (d *draft) dropUnusedSpec(spec *ast.ValueSpec, isUnused func(ast.Expr) bool) (edits []edit) {
	decl := d.parent[spec].(*ast.GenDecl)
	stmt, isLocal := d.parent[decl].(*ast.DeclStmt)
	if !isLocal || decl.Tok == token.CONST && len(decl.Specs) > 1 { // iota counts those
		return nil
	}
	r := d.residue(true).add(spec.Values...)
	isUsed := func(id *ast.Ident) bool { return !isUnused(id) }
	switch isDead := !slices.ContainsFunc(spec.Names, isUsed) && !r.isTangled; {
	case isDead && len(decl.Specs) == 1:
		return []edit{d.become(stmt, r.lines)}
	case isDead && len(r.lines) == 0:
		return []edit{d.remove(spec)}
	}
	for _, name := range spec.Names {
		if isUnused(name) && name.Name != "_" {
			edits = append(edits, replace(name, "_"))
		}
	}
	return edits
}

func dropUnusedRangeVariables(loop *ast.RangeStmt, isUnused func(ast.Expr) bool) []edit {
	if loop.Key == nil {
		return nil
	}
	needsKey, needsValue := !isUnused(loop.Key), loop.Value != nil && !isUnused(loop.Value)
	switch {
	case !needsKey && !needsValue:
		return []edit{{loop.Key.Pos(), loop.Range, ""}}
	case !needsKey && !facts.IsBlank(loop.Key):
		return []edit{replace(loop.Key, "_")}
	case !needsValue && loop.Value != nil:
		return []edit{{loop.Key.End(), loop.Value.End(), ""}}
	}
	return nil
}

// dropEmpty drops the statements that have nothing left to do, and needless braces.
func dropEmpty(d *draft) (edits []edit) {
	for _, stmt := range d.statements() {
		if lines, ok := d.simplified(stmt); ok {
			edits = append(edits, d.become(stmt, lines))
		}
	}
	for stmt := range facts.All[*ast.IfStmt](d.file) {
		if d.isEmptyElse(stmt.Else) {
			edits = append(edits, edit{stmt.Body.End(), stmt.End(), ""})
		}
	}
	return edits
}

func (d *draft) isEmptyElse(stmt ast.Stmt) bool {
	switch stmt := stmt.(type) {
	case *ast.BlockStmt:
		return len(stmt.List) == 0
	case *ast.IfStmt:
		isIdle := len(stmt.Body.List) == 0 || d.alwaysFails(stmt.Body) && !d.isErrorCheck(stmt.Cond)
		return isIdle && stmt.Else == nil && d.kindUnder(stmt.Cond) == idle && (stmt.Init == nil || d.kindUnder(stmt.Init) == idle)
	}
	return false
}

// simplified returns what is left of a statement, if that is less than it.
func (d *draft) simplified(stmt ast.Stmt) (lines []string, ok bool) {
	r := d.residue(true)
	switch stmt := stmt.(type) {
	case *ast.BlockStmt:
		if len(stmt.List) == 0 {
			return nil, true
		}
		hasNames := slices.ContainsFunc(stmt.List, func(s ast.Stmt) bool { return len(d.declaredBy(s)) > 0 })
		isAlone := len(listOf(d.parent[stmt])) == 1 && isLoop(d.parent[d.parent[stmt]])
		return []string{d.inside(stmt)}, !hasNames || isAlone
	case *ast.IfStmt:
		if len(stmt.Body.List) == 0 && stmt.Else == nil {
			return d.afterInit(stmt.Init, r.add(stmt.Cond).lines), !r.isTangled
		}
		if otherwise, ok := stmt.Else.(*ast.BlockStmt); ok && len(stmt.Body.List) == 0 {
			return []string{d.span(stmt.Pos(), stmt.Cond.Pos()) + d.negation(stmt.Cond) + " " + d.textOf(otherwise)}, true
		}
	case *ast.RangeStmt:
		if len(stmt.Body.List) == 0 && !d.isDrained(stmt.X) && stmt.Tok != token.ASSIGN {
			return r.add(stmt.X).lines, !r.isTangled
		}
	case *ast.ForStmt:
		init, isCounted := stmt.Init.(*ast.AssignStmt)
		return nil, isCounted && init.Tok == token.DEFINE && len(stmt.Body.List) == 0 && d.kindUnder(stmt) == idle
	case *ast.SwitchStmt:
		isBusy := func(clause ast.Stmt) bool { return len(listOf(clause)) > 0 && !d.alwaysFails(clause) }
		asksOfError := facts.Any(stmt.Body, func(e *ast.BinaryExpr) bool { return d.isErrorCheck(e) })
		if !slices.ContainsFunc(stmt.Body.List, isBusy) && !asksOfError && d.kindUnder(stmt.Body) == idle {
			return d.afterInit(stmt.Init, r.add(stmt.Tag).lines), !r.isTangled
		}
	}
	return nil, isJump(stmt) && d.isLastBefore(stmt)
}

func (d *draft) negation(cond ast.Expr) string {
	comparison, isBinary := cond.(*ast.BinaryExpr)
	switch {
	case !isBinary:
		return strings.TrimPrefix("!"+d.textOf(cond), "!!")
	case comparison.Op == token.EQL:
		return d.textOf(comparison.X) + " != " + d.textOf(comparison.Y)
	case comparison.Op == token.NEQ:
		return d.textOf(comparison.X) + " == " + d.textOf(comparison.Y)
	}
	return "!(" + d.textOf(cond) + ")"
}

// isLastBefore reports whether control goes where a return or a continue sends it in any case.
func (d *draft) isLastBefore(jump ast.Stmt) bool {
	_, isReturn := jump.(*ast.ReturnStmt)
	for n := ast.Node(jump); ; n = d.parent[n] {
		switch parent := d.parent[n].(type) {
		case *ast.BlockStmt:
			if parent.List[len(parent.List)-1] != n {
				return false
			}
		case *ast.IfStmt:
		case *ast.FuncLit:
			return isReturn && parent.Type.Results == nil
		case *ast.FuncDecl:
			return isReturn && parent.Type.Results == nil
		default:
			return !isReturn && isLoop(parent)
		}
	}
}
