package rules

// return-bytes has a private function return the bytes that it copies to a string, where
// callers only look at that string:
//
//	func (l *lexer) word() string { return string(l.in[i:j]) }
//	if w := l.word(); w == "if" || strings.HasPrefix(w, "#") { … }
//
// A caller that does more with the string converts it itself.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var returnBytes = newRule("return-bytes", "return the bytes, and convert only where a string is needed", findCopiedResults,
	winsAtAnySize())

// maxPatternOnStack is the size of the buffer that the compiler has for a conversion.
const maxPatternOnStack = 32

// A copier is a function whose result is a string that it makes from bytes.
type copier struct {
	fn          *facts.Func
	decl        *ast.FuncDecl
	conversions []ast.Expr
	empties     []ast.Expr

	looks   []ast.Expr // where callers look at the result: the call itself, or a variable that holds it
	keepers []ast.Node // the calls that need a string after all
	spans   []ast.Node // what may run while a caller holds the bytes
}

func findCopiedResults(fn *facts.Func) []finding {
	k, ok := copierOf(fn)
	if !ok {
		return nil
	}
	calls, why := allCallsOf(fn, k.decl)
	for _, call := range calls {
		k.sort(call)
	}
	switch {
	case len(k.looks) == 0:
		return nil
	case why != "":
		return []finding{refuse("", k.conversions[0], why)}
	case !every(k.keepers, func(call ast.Node) bool { return pureAfter(fn, call.(ast.Expr), fn.Statement(call)) }):
		return []finding{refuse("", k.conversions[0], becauseOrder)}
	}
	return []finding{offer("", nodesOf(k.conversions), k.rewrite())}
}

func copierOf(fn *facts.Func) (k *copier, ok bool) {
	decl, ok := fn.Decl.(*ast.FuncDecl)
	if !ok || decl.Name.IsExported() || decl.Type.Results.NumFields() != 1 || facts.Has[*ast.DeferStmt](fn.Body) {
		return nil, false
	}
	sig := fn.SignatureOf(decl)
	result, isGeneric := sig.Results().At(0), sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0
	if isGeneric || !types.Identical(result.Type(), types.Typ[types.String]) || len(fn.Uses(result)) > 0 {
		return nil, false
	}
	k = &copier{fn: fn, decl: decl}
	for ret := range facts.All[*ast.ReturnStmt](fn.Body) {
		if fn.Owner(ret) != decl || len(ret.Results) == 0 {
			continue
		}
		switch e := ast.Unparen(ret.Results[0]); {
		case isEmptyLiteral(fn, e):
			k.empties = append(k.empties, e)
		case fn.Converted(e) != nil && isPlainBytes(fn, fn.Converted(e)) && isGiven(fn, fn.Converted(e), 0):
			k.conversions = append(k.conversions, e)
		default:
			return nil, false
		}
	}
	return k, len(k.conversions) > 0
}

// isGiven reports whether the bytes are likely to have been there before the call. Bytes
// that the function makes would only be allocated in place of the string.
func isGiven(fn *facts.Func, e ast.Expr, depth int) bool {
	const maxDepth = 4 // variables that are followed
	switch e := ast.Unparen(e).(type) {
	case *ast.SliceExpr:
		return isSlice(fn, e.X) && isGiven(fn, e.X, depth)
	case *ast.Ident:
		def, isDefined := fn.Definition(fn.Var(e))
		return !isDefined || def.Value != nil && depth < maxDepth && isGiven(fn, def.Value, depth+1)
	case *ast.CallExpr:
		return strings.HasPrefix(fn.Callee(e), "bytes.Trim") && isGiven(fn, e.Args[0], depth)
	}
	return true
}

// sort files a call among those whose result is only looked at, or among those that keep it.
func (k *copier) sort(call *ast.CallExpr) {
	fn := k.fn
	if isWholeStatement(fn, call) {
		return
	}
	if onlyLooks(fn, call) {
		k.looks, k.spans = append(k.looks, call), append(k.spans, k.others(call)...)
		return
	}
	v := fn.Local(fn.Target(call))
	def, _ := fn.Definition(v)
	if def.Value == nil || def.Type != nil || !k.isCall(def.Value) || fn.Captured(v) || !every(fn.Uses(v), k.fitsBytes) {
		k.keepers = append(k.keepers, call)
		return
	}
	if ast.Unparen(def.Value) != call {
		return // the variable is dealt with at its declaration
	}
	for _, use := range fn.Uses(v) {
		if fn.Access(use) == facts.Read {
			k.looks = append(k.looks, use)
		}
	}
	if _, isLabelled := fn.Parent(def.Stmt).(*ast.LabeledStmt); isLabelled || fn.Listed(def.Stmt) {
		list, i := fn.Siblings(fn.Statement(def.Stmt))
		k.spans = append(k.spans, nodesOf(list[i:])...)
	} else {
		k.spans = append(k.spans, fn.Parent(def.Stmt))
	}
}

// others returns what may run between a call and the look at its result.
func (k *copier) others(call *ast.CallExpr) (nodes []ast.Node) {
	stmt := facts.Enclosing[ast.Stmt](k.fn.Package, call)
	for later := range facts.All[ast.Expr](stmt) {
		if later.Pos() >= call.End() && facts.Enclosing[ast.Stmt](k.fn.Package, later) == stmt {
			nodes = append(nodes, later)
		}
	}
	if cases, ok := stmt.(*ast.SwitchStmt); ok {
		for _, clause := range cases.Body.List {
			nodes = append(nodes, nodesOf(clause.(*ast.CaseClause).List)...)
		}
	}
	return nodes
}

func (k *copier) isCall(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok && k.fn.Declaration(call) == k.decl
}

// fitsBytes reports whether a use of a variable only looks at it, or gives it the result of another call.
func (k *copier) fitsBytes(use *ast.Ident) bool {
	if k.fn.Access(use) == facts.Read {
		return onlyLooks(k.fn, use)
	}
	assign, ok := k.fn.Parent(use).(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != len(assign.Rhs) {
		return false
	}
	i := slices.Index(assign.Lhs, ast.Expr(use))
	return i >= 0 && k.isCall(assign.Rhs[i])
}

// onlyLooks reports whether the code around the string e could read bytes in its place, without a copy.
func onlyLooks(fn *facts.Func, e ast.Expr) bool {
	switch parent := fn.Parent(e).(type) {
	case *ast.BinaryExpr:
		return parent.Op.Precedence() == token.EQL.Precedence()
	case *ast.SwitchStmt:
		return true
	case *ast.IndexExpr:
		return fn.Access(parent) == facts.Read
	case *ast.CallExpr:
		return fn.Callee(parent) == "len" || searchOf(fn, e) != nil
	}
	return false
}

// searchOf returns the call that searches the string e for another, if package bytes has the same function.
func searchOf(fn *facts.Func, e ast.Expr) *ast.CallExpr {
	outer, _ := fn.Parent(e).(ast.Expr)
	call := fn.Call(outer, "strings.HasPrefix", "strings.HasSuffix", "strings.EqualFold")
	// These end in assembly, for which the compiler copies the pattern. Only a short one fits on the stack.
	if scan := fn.Call(outer, "strings.Contains", "strings.Index", "strings.LastIndex"); scan != nil {
		if pattern, isConstant := fn.String(scan.Args[1]); isConstant && len(pattern) <= maxPatternOnStack {
			call = scan
		}
	}
	if call == nil || ast.Unparen(call.Args[0]) != e || fn.IsPostponed(call) || !fn.Pure(call.Args[1]) {
		return nil
	}
	return call
}

func (k *copier) rewrite() *change {
	fn, c := k.fn, newChange(k.fn)
	c.replace(k.decl.Type.Results.List[0].Type, "[]byte")
	// Inner expressions come first, since an edit takes over those inside it.
	edited := slices.Concat(nodesOf(k.looks), k.keepers)
	slices.SortFunc(edited, func(a, b ast.Node) int { return int(k.reach(a) - k.reach(b)) })
	for _, n := range edited {
		c.at(n).readBytes(n.(ast.Expr), slices.Contains(k.keepers, n))
	}
	for _, e := range k.empties {
		c.replace(e, "nil")
	}
	for _, e := range k.conversions {
		c.replace(e, c.text(fn.Converted(e)))
	}
	if slices.ContainsFunc(k.spans, fn.MayWriteBytes) {
		c.assuming("the bytes that %s returns do not change while its callers look at them", fn.Name)
	}
	return c.titled("return bytes from %s, and make no string", k.decl.Name.Name)
}

// reach returns where the edit for a look or a call ends.
func (k *copier) reach(n ast.Node) token.Pos {
	if search := searchOf(k.fn, n.(ast.Expr)); search != nil {
		return search.End()
	}
	return n.End()
}

// readBytes adapts the code around e, which was a string and is now bytes.
func (c *change) readBytes(e ast.Expr, isKept bool) {
	index, isIndexed := c.fn.Parent(e).(*ast.IndexExpr)
	switch search := searchOf(c.fn, e); {
	case !isKept && search != nil:
		c.replace(search.Args[1], "[]byte("+c.text(search.Args[1])+")")
		c.replace(search.Fun, c.pkg("bytes")+strings.TrimPrefix(c.fn.Callee(search), "strings"))
	case !isKept && (c.fn.Callee(c.fn.Parent(e)) == "len" || isIndexed && ast.Unparen(index.X) == e):
	default:
		c.replace(e, "string("+c.text(e)+")")
	}
}
