package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// A part is a statement, a condition or a value of a case: the unit in which an edit is matched.
type part struct {
	node ast.Node
	// text is the same for two parts that do the same in the same place.
	text string
	// checked is the function whose error the part tests or passes on, if that is all that it does.
	checked types.Object
}

// changedParts returns the parts of an edited declaration that the other version has nowhere in
// the edited code of the package. It leaves out the plain checks of errors that do not matter.
func (p *Pair) changedParts(v *Version, d *Decl) map[ast.Node]bool {
	other := p.other(v)
	elsewhere := map[string]bool{}
	if pkg := other.Package(d.Path); pkg.Err == nil {
		for _, twin := range pkg.Decls {
			if p.Edited(twin.Key) {
				for _, lost := range unmatched(twin, v.Decl(twin.Key)) {
					elsewhere[lost.text] = true
				}
			}
		}
	}
	changed := map[ast.Node]bool{}
	for _, part := range unmatched(d, other.Decl(d.Key)) {
		isExcused := part.checked != nil && (v == p.New || !p.dropsCheck(d, part.checked))
		changed[part.node] = !elsewhere[part.text] && !isExcused
	}
	return changed
}

func (p *Pair) other(v *Version) *Version {
	if v == p.Old {
		return p.New
	}
	return p.Old
}

// dropsCheck reports whether an error that an old declaration passed on may now go unnoticed: the
// new one ignores it, or no longer asks the user's function that gave it, nor any in its place.
func (p *Pair) dropsCheck(old *Decl, callee types.Object) bool {
	key, _ := KeyOf(callee)
	now := p.New.Decl(old.Key)
	isWrite := strings.HasPrefix(callee.Name(), "Write") || strings.HasPrefix(callee.Name(), "Fprint")
	switch {
	case now == nil || isWrite && !p.New.IsOwn(key.Path): // a writer that can fail is tried
		return false
	case now.Mentions(key) || slices.Contains(now.summary().invoked, callee.Name()):
		return true
	}
	hasNewCheck := slices.ContainsFunc(unmatched(now, old), func(added part) bool { return added.checked != nil })
	return p.New.IsOwn(key.Path) && !hasNewCheck
}

// unmatched returns the parts of a declaration that are left once each of its twin's has taken one.
func unmatched(d, twin *Decl) []part {
	counts := map[string]int{}
	for _, part := range twin.parts() {
		counts[part.text]++
	}
	return slices.DeleteFunc(slices.Clone(d.parts()), func(part part) bool {
		counts[part.text]--
		return counts[part.text] >= 0
	})
}

// parts returns those of a declaration, which may be nil.
//
// A statement's text includes the simple statement before it, or else the condition or case that
// guards it. So "return nil" under a new condition is new, and so are two assignments that swap places.
func (d *Decl) parts() []part {
	if d == nil {
		return nil
	}
	if d.cachedParts != nil {
		return d.cachedParts
	}
	pkg, checks := d.Package, d.errorChecks()
	add := func(n ast.Node, text string) {
		if callee := checks[n]; callee != nil {
			text = "check of " + callee.Name()
		}
		d.cachedParts = append(d.cachedParts, part{n, text, checks[n]})
	}
	ast.PreorderStack(d.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		list := statementsIn(n)
		for i, stmt := range list {
			if i == 0 || branches(list[i-1]) {
				add(stmt, pkg.guardOf(n, stack[len(stack)-1])+" guards "+pkg.outline(stmt, false))
			} else {
				add(stmt, pkg.outline(list[i-1], false)+" precedes "+pkg.outline(stmt, false))
			}
		}
		return true
	})
	for _, c := range d.conditions() {
		add(c.expr, "test of "+pkg.outlineEitherWay(c.expr))
	}
	for _, c := range d.caseValues() {
		add(c.value, pkg.outline(c.tag, true)+" is "+pkg.outline(c.value, true))
	}
	return d.cachedParts
}

// guardOf spells what decides whether a block or clause runs.
func (p *Package) guardOf(block, parent ast.Node) string {
	if _, isBlock := block.(*ast.BlockStmt); !isBlock {
		if clause, ok := block.(*ast.CommClause); ok {
			return p.outline(&ast.CommClause{Comm: clause.Comm}, false)
		}
		return p.outline(block, false)
	}
	switch parent := parent.(type) {
	case *ast.IfStmt:
		if block == parent.Else {
			return "not " + p.outline(parent.Cond, false)
		}
		return p.outline(parent.Cond, false)
	case *ast.ForStmt, *ast.RangeStmt:
		return p.outline(parent, false)
	}
	return ""
}

// outlineEitherWay is the same for a comparison and its opposite. To mix those up shows on any input.
func (p *Package) outlineEitherWay(e ast.Expr) string {
	opposites := map[token.Token]token.Token{token.NEQ: token.EQL, token.GEQ: token.LSS, token.LEQ: token.GTR}
	if test, ok := e.(*ast.BinaryExpr); ok && opposites[test.Op] != token.ILLEGAL {
		e = &ast.BinaryExpr{X: test.X, Op: opposites[test.Op], Y: test.Y}
	}
	return p.outline(e, false)
}

// A condition is a truth value that is not made of others with &&, || or !.
type condition struct {
	expr ast.Expr
	// implied holds the value that it must have for the body of its if statement to run, if any.
	implied map[bool]bool
}

// conditions returns the declaration's comparisons, and whatever else it branches on.
func (d *Decl) conditions() (all []condition) {
	info, seen := d.Package.TypesInfo, map[ast.Expr]bool{}
	var split func(e ast.Expr, implied map[bool]bool)
	split = func(e ast.Expr, implied map[bool]bool) {
		if e = ast.Unparen(e); e == nil || seen[e] || info.Types[e].Value != nil {
			return
		}
		seen[e] = true
		if not, ok := e.(*ast.UnaryExpr); ok && not.Op == token.NOT {
			split(not.X, map[bool]bool{true: implied[false], false: implied[true]})
		} else if both, ok := e.(*ast.BinaryExpr); ok && (both.Op == token.LAND || both.Op == token.LOR) {
			needed := both.Op == token.LAND
			split(both.X, map[bool]bool{needed: implied[needed]})
			split(both.Y, map[bool]bool{needed: implied[needed]})
		} else if isPlainBool(info.TypeOf(e)) {
			all = append(all, condition{e, implied})
		}
	}
	for n := range ast.Preorder(d.Node) {
		switch n := n.(type) {
		case *ast.IfStmt:
			split(n.Cond, map[bool]bool{true: len(n.Body.List) > 0})
		case *ast.ForStmt:
			split(n.Cond, nil)
		case *ast.SwitchStmt:
			for _, clause := range clausesOf(n) {
				for _, test := range clause.List {
					if n.Tag == nil {
						split(test, map[bool]bool{true: len(clause.List) == 1 && len(clause.Body) > 0})
					}
				}
			}
		case *ast.BinaryExpr:
			if isPlainBool(info.TypeOf(n)) {
				split(n, nil)
			}
		}
	}
	return all
}

func isPlainBool(t types.Type) bool {
	basic, ok := t.(*types.Basic)
	return ok && basic.Info()&types.IsBoolean != 0
}

func clausesOf(s *ast.SwitchStmt) (clauses []*ast.CaseClause) {
	for _, stmt := range s.Body.List {
		clauses = append(clauses, stmt.(*ast.CaseClause))
	}
	return clauses
}

// A caseValue is one that no statement shows to have come up: it shares its case with others, or
// the case has no body.
type caseValue struct {
	tag, value ast.Expr
	clause     *ast.CaseClause
}

// caseValues returns those that are constant, where the tag can be evaluated once more.
func (d *Decl) caseValues() (all []caseValue) {
	for n := range ast.Preorder(d.Node) {
		s, ok := n.(*ast.SwitchStmt)
		if !ok || s.Tag == nil || !d.isRepeatable(s.Tag) || fallsThrough(s) {
			continue
		}
		for _, clause := range clausesOf(s) {
			for _, value := range clause.List {
				isShown := len(clause.List) == 1 && len(clause.Body) > 0
				if !isShown && d.Package.TypesInfo.Types[value].Value != nil && d.isRepeatable(value) {
					all = append(all, caseValue{s.Tag, value, clause})
				}
			}
		}
	}
	return all
}

func fallsThrough(s *ast.SwitchStmt) bool {
	for n := range ast.Preorder(s.Body) {
		if branch, ok := n.(*ast.BranchStmt); ok && branch.Tok == token.FALLTHROUGH {
			return true
		}
	}
	return false
}

// isRepeatable reports whether an expression has no effect, and can be copied onto one line.
func (d *Decl) isRepeatable(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if name, _ := n.Fun.(*ast.Ident); !d.Package.TypesInfo.Types[n.Fun].IsType() && name.String() != "len" {
				return false
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return false
			}
		}
	}
	return !strings.Contains(d.Package.textOf(e), "\n")
}

func (p *Package) textOf(n ast.Node) string {
	file := p.Fset.File(n.Pos())
	source := p.sources[file.Name()]
	return string(source[min(file.Offset(n.Pos()), len(source)):min(file.Offset(n.End()), len(source))])
}

// errorChecks finds each "if err != nil { return ..., err }" that follows a call. It maps the
// condition and the return statement to what was called.
func (d *Decl) errorChecks() map[ast.Node]types.Object {
	checks := map[ast.Node]types.Object{}
	for n := range ast.Preorder(d.Node) {
		var previous ast.Stmt
		for _, stmt := range statementsIn(n) {
			if check, ok := stmt.(*ast.IfStmt); ok && d.passesErrorOn(check) {
				if check.Init != nil {
					previous = check.Init
				}
				checks[check.Cond], checks[check.Body.List[0]] = d.calleeOf(previous), d.calleeOf(previous)
			}
			previous = stmt
		}
	}
	return checks
}

func (d *Decl) passesErrorOn(check *ast.IfStmt) bool {
	info := d.Package.TypesInfo
	test, ok := check.Cond.(*ast.BinaryExpr)
	if !ok || test.Op != token.NEQ || !info.Types[test.Y].IsNil() || len(check.Body.List) != 1 {
		return false
	}
	name, isName := test.X.(*ast.Ident)
	result, returns := check.Body.List[0].(*ast.ReturnStmt)
	if !isName || !returns || info.TypeOf(name) != types.Universe.Lookup("error").Type() {
		return false
	}
	for n := range ast.Preorder(result) {
		if used, ok := n.(*ast.Ident); ok && info.Uses[used] == info.Uses[name] {
			return true
		}
	}
	return len(result.Results) == 0
}

// calleeOf returns what an assignment calls, or nil.
func (d *Decl) calleeOf(stmt ast.Stmt) types.Object {
	if assign, ok := stmt.(*ast.AssignStmt); ok && len(assign.Rhs) == 1 {
		if call, ok := assign.Rhs[0].(*ast.CallExpr); ok {
			return typeutil.Callee(d.Package.TypesInfo, call)
		}
	}
	return nil
}
