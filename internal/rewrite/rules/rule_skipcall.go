package rules

// skip-call builds the arguments of a call only if the function will look at them:
//
//	p.tracef("at %s", key(a, b))    if p.tracing { p.tracef("at %s", key(a, b)) }
//
// The function starts with "if !p.tracing { return }", or is all under "if p.tracing".

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var skipCall = newRule("skip-call", "test first whether the call does anything", findSwitchedCalls, winsAtAnySize())

func findSwitchedCalls(fn *facts.Func) (found []finding) {
	for stmt := range facts.All[*ast.ExprStmt](fn.Body) {
		call, ok := stmt.X.(*ast.CallExpr)
		if !ok || !fn.Listed(stmt) || len(call.Args) == 0 || isOnFailure(fn, call) {
			continue
		}
		s, ok := substitutionFor(fn, call)
		if !ok {
			continue
		}
		test, acts := switchOf(s.decl)
		if test == nil || !fn.Pure(test) || fn.Costly(test) || keepsFirstError(fn, test, acts) || !hasCostlyArguments(fn, call, test) {
			continue
		}
		guard, ok := guardFor(s, test, acts)
		if !ok || isUnder(fn, stmt, guard) {
			continue
		}
		detail := abridged(fn.File.Text(call))
		if c := testFirst(s, test, guard); c != nil {
			found = append(found, offer(detail, []ast.Node{call}, c))
		} else {
			found = append(found, refuse(detail, call, "an argument may have an effect"))
		}
	}
	return found
}

// switchOf returns the condition that decides whether a function does anything, and
// the value of it for which it does.
func switchOf(decl *ast.FuncDecl) (test ast.Expr, acts bool) {
	if len(decl.Body.List) == 0 {
		return nil, false
	}
	first, ok := decl.Body.List[0].(*ast.IfStmt)
	if !ok || !isPlainIf(first) || len(first.Body.List) == 0 {
		return nil, false
	}
	if exit, ok := first.Body.List[0].(*ast.ReturnStmt); ok && exit.Results == nil {
		return first.Cond, false
	}
	if len(decl.Body.List) == 1 {
		return first.Cond, true
	}
	return nil, false
}

// keepsFirstError matches a function that acts unless there has been an error, and so nearly always.
func keepsFirstError(fn *facts.Func, test ast.Expr, acts bool) bool {
	binary, ok := ast.Unparen(test).(*ast.BinaryExpr)
	return ok && hasType(fn, binary.X, "error") && fn.IsNil(binary.Y) && acts == (binary.Op == token.EQL)
}

// hasCostlyArguments counts boxing for a printf too, unless the test is constant: the compiler then drops it.
func hasCostlyArguments(fn *facts.Func, call *ast.CallExpr, test ast.Expr) bool {
	sig := fn.Info.TypeOf(call.Fun).(*types.Signature)
	last := sig.Params().Len() - 1
	for i, arg := range call.Args {
		isListed := sig.Variadic() && i >= last && !call.Ellipsis.IsValid()
		given := fn.Info.TypeOf(arg)
		fitsInWord := types.IsInterface(given) || isPointer(given) || fn.IsNil(arg) || fn.IsBasic(arg, types.IsBoolean)
		isBoxed := isListed && types.IsInterface(sig.Params().At(last).Type().(*types.Slice).Elem()) &&
			!fitsInWord && !fn.IsConstant(test)
		if !fn.IsConstant(arg) && (isBoxed || fn.Costly(arg)) {
			return true
		}
	}
	return false
}

// guardFor returns the condition under which the call acts, as the caller would write it.
func guardFor(s substitution, test ast.Expr, acts bool) (string, bool) {
	test = ast.Unparen(test)
	if not, ok := test.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		code, ok := guardFor(s, not.X, !acts)
		return choice(!acts && strings.Contains(code, "||"), "("+code+")", code), ok
	}
	binary, isBinary := test.(*ast.BinaryExpr)
	if isBinary && !acts && facts.IsLogical(binary.Op) {
		x, okX := guardFor(s, binary.X, false)
		y, okY := guardFor(s, binary.Y, false)
		return choice(binary.Op == token.LOR, x+" && "+y, "("+x+" || "+y+")"), okX && okY
	}
	code, ok := s.spell(test)
	if acts || !ok {
		return code, ok
	}
	return negated(code, isBinary && s.fn.IsBasic(binary.X, types.IsInteger))
}

// negated returns the opposite of a condition. Only for integers is one order taken for the opposite of another.
func negated(condition string, ofIntegers bool) (string, bool) {
	parsed, err := parser.ParseExpr(condition)
	if err != nil {
		return "", false
	}
	test, isBinary := parsed.(*ast.BinaryExpr)
	if !isBinary {
		return "!" + condition, true
	}
	opposites := map[token.Token]string{
		token.EQL: "!=", token.NEQ: "==", token.LSS: ">=", token.LEQ: ">", token.GTR: "<=", token.GEQ: "<",
	}
	if !isEquality(test.Op) && !ofIntegers || opposites[test.Op] == "" {
		return "!(" + condition + ")", true
	}
	at := int(test.OpPos - parsed.Pos())
	return condition[:at] + opposites[test.Op] + condition[at+len(test.Op.String()):], true
}

// isUnder reports whether an if statement around stmt has the guard in its condition already.
func isUnder(fn *facts.Func, stmt ast.Stmt, guard string) bool {
	bare := func(code string) string {
		return strings.Join(strings.Fields(strings.NewReplacer("(", "", ")", "").Replace(code)), "")
	}
	for outer := facts.Enclosing[*ast.IfStmt](fn.Package, stmt); outer != nil; outer = facts.Enclosing[*ast.IfStmt](fn.Package, outer) {
		if strings.Contains(bare(fn.File.Text(outer.Cond)), bare(guard)) {
			return true
		}
	}
	return false
}

// testFirst returns nil if the arguments must be evaluated in any case.
func testFirst(s substitution, test ast.Expr, guard string) *change {
	fn, call := s.fn, s.call
	operands := slices.Clone(call.Args)
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		operands = append(operands, method.X)
	}
	c := newChange(fn).titled("call %s only if %s", abridged(fn.File.Text(call.Fun)), abridged(guard))
	switch {
	case every(operands, func(e ast.Expr) bool { return fn.Pure(e) }):
		followed := operandsFollowedBy(s, test)
		c.assumingNoPanic(slices.DeleteFunc(operands, func(e ast.Expr) bool { return panicsOnlyIfNil(fn, e, followed) })...)
	case every(operands, func(e ast.Expr) bool { return onlyDescribes(fn, e) }):
		c.assuming("putting the arguments of %s into words has no effect, and never panics", calledName(fn, call))
	default:
		return nil
	}
	stmt := fn.Parent(call)
	c.insert(stmt.Pos(), "if "+guard+" {\n")
	c.insert(c.endWithComment(stmt), "\n}")
	return c
}

// operandsFollowedBy returns the operands of the call for which the test panics if they are nil.
func operandsFollowedBy(s substitution, test ast.Expr) (operands []ast.Expr) {
	for _, param := range followedPointers(s.fn, test) {
		if given := s.operands[s.fn.Local(param)]; given != nil {
			operands = append(operands, given)
		}
	}
	return operands
}

// onlyDescribes reports whether e is pure but for calls of fmt.Sprint, String and the like.
func onlyDescribes(fn *facts.Func, e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || fn.Pure(e) {
		return fn.Pure(e)
	}
	if strings.HasPrefix(fn.Callee(call), "fmt.Sprint") {
		return every(call.Args, func(arg ast.Expr) bool { return onlyDescribes(fn, arg) })
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	return ok && len(call.Args) == 0 && (method.Sel.Name == "String" || method.Sel.Name == "Error") && onlyDescribes(fn, method.X)
}
