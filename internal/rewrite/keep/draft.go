package keep

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// The names that a draft has until it is finished.
const (
	draftTest  = "TestWhetDraft"
	loopMarker = "whetLoop" // the condition of a loop that is to be timed
)

// standIns declare what a draft calls and does not have: the marker, and package probe's entry.
const standIns = "; func " + loopMarker + "() bool; func WhetWatch(...interface{}) func() bool"

// A plan is what all drafts of one benchmark share.
type plan struct {
	*source
	b string // the name of every *testing.T parameter
	// isSubject says whether a function is, by its name, what the workload is about.
	isSubject func(name string) bool
	// onlyCompares says that the test has no work but the user's own Equal, Compare or Diff.
	onlyCompares bool
	// renamer and renamed are the function and the type that give t the test's name.
	renamer, renamed string
}

// A draft is a version of the new file, type-checked as a part of its package. It never
// changes: a pass reads one and gives edits, which make the next.
type draft struct {
	*plan
	text   string
	file   *ast.File
	local  *types.Info
	kinds  map[*ast.BlockStmt]callKind
	parent map[ast.Node]ast.Node
	// err is its first mistake, other than a name that is not used. Passes leave a draft
	// that has one as it is.
	err error
}

func (p *plan) newDraft(text string) *draft {
	d := &draft{plan: p, text: text, local: newInfo(), kinds: map[*ast.BlockStmt]callKind{}, parent: map[ast.Node]ast.Node{}}
	const mode = parser.ParseComments | parser.SkipObjectResolution
	if d.file, d.err = parser.ParseFile(p.fset, "draft_test.go", text, mode); d.err != nil {
		return d
	}
	ast.PreorderStack(d.file, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			d.parent[n] = stack[len(stack)-1]
		}
		return true
	})
	marker, _ := parser.ParseFile(p.fset, "", "package "+p.name+standIns, mode) // it is well formed
	config := p.config
	config.Error = func(err error) {
		e, _ := err.(types.Error) //nolint:errorlint // the checker wraps nothing
		isOurs := d.file.FileStart <= e.Pos && e.Pos <= d.file.FileEnd
		isUnused := strings.Contains(e.Msg, "not used") && e.Soft
		// A standard package that nothing else imports was not loaded. The compiler will check its uses.
		isUnloaded := strings.HasPrefix(e.Msg, "could not import")
		if isOurs && !isUnused && !isUnloaded && d.err == nil {
			d.err = fmt.Errorf("it would not compile: %s", e.Msg)
		}
	}
	_, _ = config.Check(p.path, p.fset, slices.Concat(p.outlines, []*ast.File{marker, d.file}), d.local) // see Error
	return d
}

// An edit replaces some text.
type edit struct {
	pos, end token.Pos
	text     string
}

func replace(n ast.Node, text string) edit { return edit{n.Pos(), n.End(), text} }

// splice applies edits to some text that begins at start. Of two that overlap, it makes
// only the one that begins first.
func splice(text string, start token.Pos, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.pos, b.pos) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if from := int(e.pos - start); from >= done {
			out.WriteString(text[done:from] + e.text)
			done = int(e.end - start)
		}
	}
	return out.String() + text[done:]
}

// A pass says how to improve a draft.
type pass func(*draft) []edit

// apply makes each pass once.
func (d *draft) apply(passes ...pass) *draft {
	for _, p := range passes {
		if d.err != nil {
			break
		}
		if edits := p(d); len(edits) > 0 {
			d = d.newDraft(formatted(splice(d.text, d.file.FileStart, edits)))
		}
	}
	return d
}

// repeat makes the passes until they change nothing. Each must only ever simplify.
func (d *draft) repeat(passes ...pass) *draft {
	for {
		next := d.apply(passes...)
		if next.text == d.text {
			return next
		}
		d = next
	}
}

// try makes a pass if what it gives compiles.
func (d *draft) try(p pass) *draft {
	if next := d.apply(p); next.err == nil {
		return next
	}
	return d
}

func formatted(text string) string {
	if out, err := format.Source([]byte(text)); err == nil {
		return string(out)
	}
	return text
}

func (d *draft) span(pos, end token.Pos) string {
	return d.text[pos-d.file.FileStart : end-d.file.FileStart]
}

func (d *draft) textOf(n ast.Node) string { return d.span(n.Pos(), n.End()) }

// inside returns the text between a block's braces.
func (d *draft) inside(block *ast.BlockStmt) string {
	return strings.TrimSpace(d.span(block.Lbrace+1, block.Rbrace))
}

// extent returns the span of a node with the comments just above it and after it, and the
// end of its line.
func (d *draft) extent(n ast.Node) (pos, end token.Pos) {
	pos, end = n.Pos(), n.End()
	startsLine := func(p token.Pos) bool {
		return strings.HasSuffix(strings.TrimRight(d.span(d.file.FileStart, p), " \t"), "\n")
	}
	for _, c := range d.file.Comments {
		if c.End() <= pos && startsLine(c.Pos()) && strings.Trim(d.span(c.End(), pos), " \t") == "\n" {
			pos = c.Pos()
		}
		if c.Pos() >= end && strings.Trim(d.span(end, c.Pos()), " \t,") == "" {
			end = c.End()
		}
	}
	rest := d.span(end, d.file.FileEnd)
	after := strings.TrimLeft(rest, " \t,;")
	if startsLine(pos) {
		after = strings.TrimPrefix(after, "\n")
	}
	return pos, end + token.Pos(len(rest)-len(after))
}

// remove deletes a statement, a declaration or an element of a list, with its comments.
func (d *draft) remove(n ast.Node) edit {
	pos, end := d.extent(n)
	return edit{pos, end, ""}
}

// become replaces a statement by any number of others.
func (d *draft) become(stmt ast.Stmt, others []string) edit {
	if len(others) == 0 {
		return d.remove(stmt)
	}
	return replace(stmt, strings.Join(others, "\n"))
}

// object and typeOf also answer for the package's other files.
func (d *draft) object(id *ast.Ident) types.Object {
	return cmp.Or(d.local.ObjectOf(id), d.info.ObjectOf(id))
}

func (d *draft) typeOf(e ast.Expr) types.Type {
	return cmp.Or[types.Type](d.local.TypeOf(e), d.info.TypeOf(e), types.Typ[types.Invalid])
}

// named returns what an identifier or a selector names, or nil.
func (d *draft) named(e ast.Expr) types.Object {
	if id := lastName(e); id != nil {
		return d.object(id)
	}
	return nil
}

// lastName returns f of f, x.f and f[T], or else nil.
func lastName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return lastName(e.X)
	case *ast.IndexListExpr:
		return lastName(e.X)
	}
	return nil
}

// variables returns those that a node declares or mentions, in order, without fields.
func (d *draft) variables(n ast.Node) (vars []*types.Var) {
	for id := range facts.All[*ast.Ident](n) {
		if v, ok := d.object(id).(*types.Var); ok && !v.IsField() && id.Name != "_" && !slices.Contains(vars, v) {
			vars = append(vars, v)
		}
	}
	return vars
}

func (d *draft) uses(obj types.Object) (ids []*ast.Ident) {
	for id := range facts.All[*ast.Ident](d.file) {
		if d.local.Uses[id] == obj {
			ids = append(ids, id)
		}
	}
	return ids
}

func declares(n ast.Node, obj types.Object) bool { return n.Pos() <= obj.Pos() && obj.Pos() < n.End() }

// listOf returns the statements directly in a block or a clause.
func listOf(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// statements returns all that are in a list, outer ones first.
func (d *draft) statements() (all []ast.Stmt) {
	for stmt := range facts.All[ast.Stmt](d.file) {
		if slices.Contains(listOf(d.parent[stmt]), stmt) {
			all = append(all, stmt)
		}
	}
	return all
}

// enclosing returns the nearest ancestor of n that passes a test, or nil.
func (d *draft) enclosing(n ast.Node, test func(ast.Node) bool) ast.Node {
	for n = d.parent[n]; n != nil && !test(n); {
		n = d.parent[n]
	}
	return n
}

func isFunction(n ast.Node) bool { return facts.Body(n) != nil }

func isLoop(n ast.Node) bool { return facts.LoopBody(n) != nil }

// own returns the nodes of type N under root that are in no function literal below it.
func own[N ast.Node](root ast.Node) (nodes []N) {
	ast.Inspect(root, func(n ast.Node) bool {
		if node, ok := n.(N); ok {
			nodes = append(nodes, node)
		}
		_, isLiteral := n.(*ast.FuncLit)
		return !isLiteral
	})
	return nodes
}

// callIn returns the call that a statement consists of, or nil.
func callIn(stmt ast.Stmt) *ast.CallExpr {
	if expr, ok := stmt.(*ast.ExprStmt); ok {
		call, _ := expr.X.(*ast.CallExpr)
		return call
	}
	return nil
}

// root returns the function that is to be the benchmark.
func (d *draft) root() *ast.FuncDecl {
	for fn := range facts.All[*ast.FuncDecl](d.file) {
		if fn.Name.Name == draftTest {
			return fn
		}
	}
	return nil
}

// valueOf returns the expression that a local variable is declared with, or nil.
func (d *draft) valueOf(obj types.Object) ast.Expr {
	for id, defined := range d.local.Defs {
		if defined != obj || obj == nil {
			continue
		}
		switch decl := d.parent[id].(type) {
		case *ast.AssignStmt:
			if len(decl.Lhs) == len(decl.Rhs) {
				return decl.Rhs[slices.Index(decl.Lhs, ast.Expr(id))]
			}
		case *ast.ValueSpec:
			if len(decl.Names) == len(decl.Values) {
				return decl.Values[slices.Index(decl.Names, id)]
			}
		}
	}
	return nil
}

func (d *draft) hasInitialValue(v *types.Var) bool {
	return !facts.Any(d.file, func(spec *ast.ValueSpec) bool { return declares(spec, v) && len(spec.Values) == 0 })
}

// function returns the body of what an expression names or is, if that is in the draft.
func (d *draft) function(e ast.Expr) *ast.BlockStmt {
	obj := d.named(e)
	if literal, ok := cmp.Or(d.valueOf(obj), ast.Unparen(e)).(*ast.FuncLit); ok {
		return literal.Body
	}
	for _, decl := range d.file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && obj != nil && fn.Name.Pos() == obj.Pos() {
			return fn.Body
		}
	}
	return nil
}
