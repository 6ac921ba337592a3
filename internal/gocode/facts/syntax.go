package facts

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// All yields the nodes of type N under root, outer ones first.
func All[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		for n := range ast.Preorder(root) {
			if n, ok := n.(N); ok && !yield(n) {
				return
			}
		}
	}
}

// Any reports whether some node of type N under root passes the test.
func Any[N ast.Node](root ast.Node, test func(N) bool) bool {
	for n := range All[N](root) {
		if test(n) {
			return true
		}
	}
	return false
}

// Has reports whether there is a node of type N under root.
func Has[N ast.Node](root ast.Node) bool { return Any(root, func(N) bool { return true }) }

// Enclosing returns the nearest ancestor of n that has type N, or nil.
func Enclosing[N ast.Node](p *Package, n ast.Node) (ancestor N) {
	for n = p.parents[n]; n != nil; n = p.parents[n] {
		if found, ok := n.(N); ok {
			return found
		}
	}
	return ancestor
}

// Contains reports whether inner is outer or lies in it.
func Contains(outer, inner ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// Body returns the body of a function declaration or literal, or nil.
func Body(fn ast.Node) *ast.BlockStmt {
	switch fn := fn.(type) {
	case *ast.FuncDecl:
		return fn.Body
	case *ast.FuncLit:
		return fn.Body
	}
	return nil
}

// LoopBody returns the body of a for or range statement, or nil.
func LoopBody(loop ast.Node) *ast.BlockStmt {
	switch loop := loop.(type) {
	case *ast.ForStmt:
		return loop.Body
	case *ast.RangeStmt:
		return loop.Body
	}
	return nil
}

// IsBlank reports whether e is the blank identifier.
func IsBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}

// Parent returns the node that holds n, looking through parentheses.
func (p *Package) Parent(n ast.Node) ast.Node { return p.parents[p.Parenthesised(n)] }

// Parenthesised returns n with any parentheses around it.
func (p *Package) Parenthesised(n ast.Node) ast.Node {
	for {
		paren, ok := p.parents[n].(*ast.ParenExpr)
		if !ok {
			return n
		}
		n = paren
	}
}

// Owner returns the innermost function declaration or literal around n, or nil.
func (p *Package) Owner(n ast.Node) ast.Node {
	for n = p.parents[n]; n != nil && Body(n) == nil; {
		n = p.parents[n]
	}
	return n
}

// Loop returns the innermost loop of n's own function whose body holds n, or nil.
func (p *Package) Loop(n ast.Node) ast.Stmt {
	for parent := p.parents[n]; parent != nil && Body(parent) == nil; n, parent = parent, p.parents[parent] {
		if LoopBody(parent) == n {
			return parent.(ast.Stmt)
		}
	}
	return nil
}

// Siblings returns the list of statements that n is in, and n's place in it.
// The list is nil if n is something else, such as the init statement of an if.
func (p *Package) Siblings(n ast.Node) (list []ast.Stmt, index int) {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return nil, -1
	}
	switch parent := p.parents[n].(type) {
	case *ast.BlockStmt:
		list = parent.List
	case *ast.CaseClause:
		list = parent.Body
	case *ast.CommClause:
		list = parent.Body
	}
	index = slices.IndexFunc(list, func(s ast.Stmt) bool { return s == n })
	if index < 0 {
		return nil, -1
	}
	return list, index
}

// Listed reports whether n is in a list of statements.
func (p *Package) Listed(n ast.Node) bool {
	list, _ := p.Siblings(n)
	return list != nil
}

// Statement returns the innermost listed statement that is n or holds it, with
// its labels. New statements can go before it.
func (p *Package) Statement(n ast.Node) ast.Stmt {
	for n != nil && !p.Listed(n) {
		n = p.parents[n]
	}
	stmt, _ := n.(ast.Stmt)
	return stmt
}

// Next returns the statement after stmt in its list, or nil.
func (p *Package) Next(stmt ast.Stmt) ast.Stmt {
	if list, i := p.Siblings(stmt); i+1 < len(list) {
		return list[i+1]
	}
	return nil
}

// HasGoto reports whether the function has a goto, which may jump over a new
// declaration or make a loop that the syntax doesn't show.
func (f *Func) HasGoto() bool { return hasGoto(f.Body) }

func hasGoto(n ast.Node) bool {
	return Any(n, func(b *ast.BranchStmt) bool { return b.Tok == token.GOTO })
}

// IsPostponed reports whether call is that of a defer or go statement.
func (p *Package) IsPostponed(call ast.Node) bool {
	return is[*ast.DeferStmt](p.Parent(call)) || is[*ast.GoStmt](p.Parent(call))
}

// Callee names what e calls, if e is a call of a builtin or into another
// package: "len", "strings.Split", "(*regexp.Regexp).Match". Dot imports and
// method expressions are left out, so arguments are where a rule expects them.
func (p *Package) Callee(e ast.Node) string {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return ""
	}
	switch callee := typeutil.Callee(p.Info, call).(type) {
	case *types.Builtin:
		return callee.Name()
	case *types.Func:
		sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
		if ok && callee.Pkg() != p.Types && !p.Info.Types[sel.X].IsType() {
			return callee.FullName()
		}
	}
	return ""
}

// Call returns e if it calls one of the named functions with one expression for
// each argument, and otherwise nil.
func (p *Package) Call(e ast.Expr, names ...string) *ast.CallExpr {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || !slices.Contains(names, p.Callee(call)) || p.Spreads(call) {
		return nil
	}
	return call
}

// Spreads reports whether one argument of call stands for several.
func (p *Package) Spreads(call *ast.CallExpr) bool {
	if len(call.Args) == 1 {
		if _, ok := p.Info.TypeOf(call.Args[0]).(*types.Tuple); ok {
			return true
		}
	}
	return call.Ellipsis.IsValid()
}

// Declaration returns the function of this package that call is sure to call, or
// nil. One that other builds declare in their own way does not count.
func (p *Package) Declaration(call *ast.CallExpr) *ast.FuncDecl {
	callee := typeutil.StaticCallee(p.Info, call)
	if callee == nil {
		return nil
	}
	decl, ok := p.parents[p.defs[callee.Origin()]].(*ast.FuncDecl)
	if ok && decl.Body != nil && !p.neighbours().redeclares(decl) {
		return decl
	}
	return nil
}

// Parameter returns the parameter that receives arg, if arg is passed on its own
// to a function of this package, and otherwise nil.
func (p *Package) Parameter(arg ast.Node) *types.Var {
	arg = p.Parenthesised(arg)
	call, ok := p.parents[arg].(*ast.CallExpr)
	if !ok || p.Spreads(call) {
		return nil
	}
	decl := p.Declaration(call)
	i := slices.IndexFunc(call.Args, func(e ast.Expr) bool { return e == arg })
	if decl == nil || i < 0 {
		return nil
	}
	sig := p.Info.Defs[decl.Name].(*types.Func).Signature()
	if sig.Variadic() || sig.Params().Len() != len(call.Args) {
		return nil
	}
	return sig.Params().At(i)
}

// IsConstant reports whether e is a constant expression.
func (p *Package) IsConstant(e ast.Expr) bool { return p.Info.Types[e].Value != nil }

// IsNil reports whether e is the predeclared nil.
func (p *Package) IsNil(e ast.Expr) bool { return p.Info.Types[e].IsNil() }

// Int returns the value of an integer constant.
func (p *Package) Int(e ast.Expr) (int64, bool) {
	if value := p.Info.Types[e].Value; value != nil {
		return constant.Int64Val(constant.ToInt(value))
	}
	return 0, false
}

// IsInt reports whether e is the constant n, in every build.
func (p *Package) IsInt(e ast.Expr, n int64) bool {
	value, ok := p.Int(e)
	return ok && value == n && p.Portable(e)
}

// String returns the value of a string constant.
func (p *Package) String(e ast.Expr) (string, bool) {
	if value := p.Info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value), true
	}
	return "", false
}

// Underlying returns the underlying type of e. For a type parameter whose
// constraint has a single term, such as ~[]E, it is that of the term.
func (p *Package) Underlying(e ast.Expr) types.Type {
	t := p.Info.TypeOf(e)
	if t == nil {
		return types.Typ[types.Invalid]
	}
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		if constraint := t.Underlying().(*types.Interface); constraint.NumEmbeddeds() == 1 {
			t = constraint.EmbeddedType(0)
		}
		if union, ok := t.(*types.Union); ok && union.Len() == 1 {
			t = union.Term(0).Type()
		}
	}
	return t.Underlying()
}

// IsBasic reports whether e has a basic underlying type with any of the properties.
func (p *Package) IsBasic(e ast.Expr, properties types.BasicInfo) bool {
	basic, ok := p.Underlying(e).(*types.Basic)
	return ok && basic.Info()&properties != 0
}

// Same reports whether a and b are spelt alike and name the same things.
func (p *Package) Same(a, b ast.Expr) bool {
	a, b = ast.Unparen(a), ast.Unparen(b)
	// ExprString leaves out the contents of composite and function literals.
	if Any(a, isLiteral) || types.ExprString(a) != types.ExprString(b) {
		return false
	}
	return slices.EqualFunc(slices.Collect(All[*ast.Ident](a)), slices.Collect(All[*ast.Ident](b)),
		func(x, y *ast.Ident) bool { return p.Info.ObjectOf(x) == p.Info.ObjectOf(y) })
}

func isLiteral(n ast.Node) bool { return is[*ast.CompositeLit](n) || is[*ast.FuncLit](n) }

func is[T any](x any) bool {
	_, ok := x.(T)
	return ok
}
