package rules

// guard-call puts a cheap test before a library call that is dear even when it has nothing to do:
//
//	errors.Is(err, io.EOF)        err != nil && errors.Is(err, io.EOF); also errors.As
//	unicode.Is(unicode.Mn, r)     r > unicode.MaxASCII && unicode.Is(unicode.Mn, r); also In and IsMark
//	t.Implements(stringerType)    t.NumMethod() > 0 && t.Implements(stringerType)
//
// Where the call gives more than a bool, a function with the test in it takes the call's
// place: see rule_guardcall_wrappers.go. Calls that start with such a test of their own, as
// unicode.IsLetter, strings.ToLower and utf8.DecodeRune do, are left alone.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"unicode"

	"github.com/whet/whet/internal/gocode/facts"
)

var guardCall = newRule("guard-call", "test for the common case before a library call", findGuardableCalls,
	winsAtAnySize())

// A callGuard returns the change that guards a call, or nil. One with no edits has a reason.
type callGuard func(fn *facts.Func, call *ast.CallExpr) (c *change, why string)

// callGuardFor is the table of the calls that the rule knows.
func callGuardFor(callee string) callGuard {
	switch callee {
	case "errors.Is":
		return guardErrorsIs
	case "errors.As":
		return guardErrorsAs
	case "unicode.Is", "unicode.In", "unicode.IsMark":
		return guardUnicodeTables
	case "(reflect.Type).Implements":
		return guardImplements
	}
	return wrapperFor(callee)
}

func findGuardableCalls(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		guard := callGuardFor(fn.Callee(call))
		if guard == nil || fn.Spreads(call) || isWholeStatement(fn, call) {
			continue
		}
		switch c, why := guard(fn, call); {
		case why != "":
			found = append(found, refuse(fn.File.Text(call), call, why))
		case c != nil:
			found = append(found, offer(fn.File.Text(call), []ast.Node{call}, c))
		}
	}
	return found
}

// canTest reports whether a guard could read the operand of a call, and none does yet.
func canTest(fn *facts.Func, call *ast.CallExpr, operand ast.Expr) bool {
	isComparison := func(e ast.Expr) bool {
		_, ok := e.(*ast.BinaryExpr)
		return ok
	}
	return isCheap(fn, operand) && !fn.IsConstant(operand) && fn.PortableType(operand) &&
		!isTestedBy(fn, call, operand, isComparison)
}

// takesUntestedError reports whether the first argument is an interface that no earlier test shows to hold an error.
func takesUntestedError(fn *facts.Func, call *ast.CallExpr) bool {
	err := call.Args[0]
	_, isParameter := types.Unalias(fn.Info.TypeOf(err)).(*types.TypeParam)
	if isParameter || !types.IsInterface(fn.Info.TypeOf(err)) || !canTest(fn, call, err) {
		return false
	}
	return !facts.Any(fn.Body, func(test *ast.BinaryExpr) bool {
		if test.Pos() > call.Pos() || !fn.IsNil(test.Y) || !fn.Same(test.X, err) {
			return false
		}
		return test.Op == token.EQL || facts.Contains(fn.Statement(test), call)
	})
}

func guardNilError(c *change, call *ast.CallExpr) *change {
	c.guardWith(c.text(call.Args[0])+" != nil", call)
	return c.titled("skip %s for a nil error", abridged(c.fn.File.Text(call)))
}

// guardErrorsIs needs a target that is not nil, since a nil error is a nil target.
func guardErrorsIs(fn *facts.Func, call *ast.CallExpr) (*change, string) {
	target, c := call.Args[1], newChange(fn)
	if !takesUntestedError(fn, call) || !isCheap(fn, target) || !fn.Harmless(target) || fn.IsNil(target) {
		return nil, ""
	}
	isConcrete := !types.IsInterface(fn.Info.TypeOf(target)) && fn.PortableType(target)
	if isConcrete || isStandardError(fn, target) {
		return guardNilError(c, call), ""
	}
	sentinel, ok := globalOf(fn, target)
	if !ok || fn.Call(sentinel.value, "errors.New", "fmt.Errorf") == nil {
		return guardNilError(c.assuming("%s is never nil", fn.File.Text(target)), call), ""
	}
	return guardNilError(c.relyOn(sentinel), call), sentinel.whyNotConstant(fn)
}

// isStandardError matches the sentinels of some packages, whose own code relies on their values.
func isStandardError(fn *facts.Func, e ast.Expr) bool {
	v, ok := importedName(fn, e).(*types.Var)
	packages := []string{"bufio", "context", "database/sql", "errors", "io", "io/fs", "net", "net/http", "os", "strconv"}
	return ok && slices.Contains(packages, v.Pkg().Path())
}

// importedName returns what e means if it is a name of another package, and otherwise nil.
func importedName(fn *facts.Func, e ast.Expr) types.Object {
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok && fn.Info.Selections[sel] == nil {
		return fn.Info.Uses[sel.Sel]
	}
	return nil
}

// guardErrorsAs needs a valid target, since older releases panic at any other even for a nil error.
func guardErrorsAs(fn *facts.Func, call *ast.CallExpr) (*change, string) {
	address, ok := call.Args[1].(*ast.UnaryExpr)
	if !ok || address.Op != token.AND || fn.Var(address.X) == nil || !takesUntestedError(fn, call) {
		return nil, ""
	}
	t := fn.Info.TypeOf(address.X)
	_, isParameter := types.Unalias(t).(*types.TypeParam)
	isValid := types.IsInterface(t) && !isParameter || types.AssignableTo(t, types.Universe.Lookup("error").Type())
	if !isValid {
		return nil, ""
	}
	return guardNilError(newChange(fn), call), ""
}

func guardUnicodeTables(fn *facts.Func, call *ast.CallExpr) (*change, string) {
	r, tables := call.Args[0], call.Args[1:]
	if fn.Callee(call) == "unicode.Is" {
		r, tables = call.Args[1], call.Args[:1]
	}
	if !canTest(fn, call, r) || fn.TypedByContext(r) || !every(tables, func(e ast.Expr) bool { return hasNoASCII(fn, e) }) {
		return nil, ""
	}
	c := newChange(fn)
	c.guardWith(c.text(r)+" > "+c.pkg("unicode")+".MaxASCII", call)
	return c.titled("skip %s for ASCII", abridged(fn.File.Text(call))), ""
}

// hasNoASCII matches such a category or script of package unicode.
func hasNoASCII(fn *facts.Func, e ast.Expr) bool {
	name := importedName(fn, e)
	if name == nil || name.Pkg().Path() != "unicode" {
		return false
	}
	table := unicode.Categories[name.Name()]
	if table == nil {
		table = unicode.Scripts[name.Name()]
	}
	return table != nil && (len(table.R16) == 0 || table.R16[0].Lo > unicode.MaxASCII)
}

// guardImplements needs an interface with an exported method, since NumMethod counts no others.
func guardImplements(fn *facts.Func, call *ast.CallExpr) (*change, string) {
	t, c := ast.Unparen(call.Fun).(*ast.SelectorExpr).X, newChange(fn)
	operand := t
	if ofValue := fn.Call(t, "(reflect.Value).Type"); ofValue != nil {
		operand = ast.Unparen(ofValue.Fun).(*ast.SelectorExpr).X
	}
	wanted, why := call.Args[0], ""
	if g, ok := globalOf(fn, wanted); ok {
		wanted, why = g.value, g.whyNotConstant(fn)
		c.relyOn(g)
	}
	if !canTest(fn, call, operand) || !needsExportedMethod(fn, wanted) {
		return nil, ""
	}
	if fn.Call(fn.Resolve(t), "reflect.TypeOf", "(reflect.Value).Type", "reflect.PointerTo", "reflect.PtrTo") == nil {
		if c.assumes != "" {
			return nil, "" // a candidate states one assumption
		}
		c.assuming("%s comes from package reflect, and is not a type of yours that embeds reflect.Type", fn.File.Text(t))
	}
	c.guardWith(c.text(t)+".NumMethod() > 0", call)
	return c.titled("skip %s for a type with no methods", abridged(fn.File.Text(call))), why
}

// needsExportedMethod matches reflect.TypeFor[I]() and reflect.TypeOf((*I)(nil)).Elem() for such an interface.
func needsExportedMethod(fn *facts.Func, e ast.Expr) bool {
	var spelt ast.Expr
	call, _ := ast.Unparen(e).(*ast.CallExpr)
	if call == nil {
		return false
	}
	if instance, ok := call.Fun.(*ast.IndexExpr); ok {
		if function, ok := importedName(fn, instance.X).(*types.Func); ok && function.FullName() == "reflect.TypeFor" {
			spelt = instance.Index
		}
	} else if fn.Callee(call) == "(reflect.Type).Elem" {
		spelt = nilPointerElement(fn, fn.Call(ast.Unparen(call.Fun).(*ast.SelectorExpr).X, "reflect.TypeOf"))
	}
	if spelt == nil || !fn.PortableType(spelt) {
		return false
	}
	_, isParameter := types.Unalias(fn.Info.TypeOf(spelt)).(*types.TypeParam)
	methods, ok := fn.Info.TypeOf(spelt).Underlying().(*types.Interface)
	return ok && !isParameter && slices.ContainsFunc(slices.Collect(methods.Methods()), (*types.Func).Exported)
}

// nilPointerElement returns T if the argument of a call is (*T)(nil), and otherwise nil. The call may be nil.
func nilPointerElement(fn *facts.Func, call *ast.CallExpr) ast.Expr {
	if call == nil || fn.Converted(call.Args[0]) == nil || !fn.IsNil(fn.Converted(call.Args[0])) {
		return nil
	}
	if pointer, ok := ast.Unparen(ast.Unparen(call.Args[0]).(*ast.CallExpr).Fun).(*ast.StarExpr); ok {
		return pointer.X
	}
	return nil
}
