package keep

// This file says what a call means to a benchmark.

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
)

// A callKind says how much a call matters. Each matters more than the one before.
type callKind int

const (
	idle   callKind = iota // it only computes, compares or reports
	effect                 // it may change something, and runs none of the user's code
	work                   // it may run the user's code
)

var (
	comparisonName  = lazy.Regexp(`^(Deep|Raw)?(Equal\w*|Compare|Diff)$`)
	constructorName = lazy.Regexp(`^(bench)?(?i:new|make|must|default|create|setup|load|open|with|start|gen|generate)($|[^a-z])`)
	expectedName    = lazy.Regexp(`^(want|wanted|exp|expect|expected|golden)($|[^a-z])`)
	checkerName     = lazy.Regexp(`^(bench)?(?i:assert|require|check|verify|expect|ensure|compare)($|[^a-z])`)
	questionName    = lazy.Regexp(`^((Is|Has)[A-Z]\w*|Len|Length|True|False)$`)
	accessorName    = lazy.Regexp(`^(Len|Size|Count|Less|Front|Back|Next|Prev|Name|Type|Kind|Error|(Is|Has|Get)([A-Z]\w*)?|\w*Value)$`)

	assertionPackage = lazy.Regexp(`/(assert|require|go-assert|is|qt|quicktest|gomega|must|should)(/v\d+)?$`)
	// idleFunction matches the full names of what is idle outside the user's module.
	idleFunction = lazy.Regexp(`^(` +
		`(strings|bytes|errors|math|math/bits|strconv|unicode|unicode/utf8|cmp|path|regexp)\.\w+|` +
		`path/filepath\.Join|os\.ReadFile|` +
		`(slices|maps)\.(Equal|Contains|Index|Clone|Compare|IsSorted)\w*|sort\.\w+Sorted|` +
		`reflect\.(DeepEqual|TypeOf|ValueOf)|fmt\.(Sprint\w*|Errorf)|encoding/hex\.(EncodeToString|Dump)|` +
		`\(.*\)\.(String|Error|Len|Bytes|Equal)|\(net/http\.Header\)\.Get|\(\*regexp\.Regexp\)\.\w+|` +
		`.*/(go-cmp/cmp|cmpopts|go-test/deep|go-spew/spew|kr/pretty|godebug/\w+)\.\w+` +
		`)$`)
	idleBuiltins = []string{"len", "cap", "make", "new", "append", "min", "max", "complex", "real", "imag"}
	reporting    = []string{"Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow", "Log", "Logf", "Helper", "Name", "Failed"}
)

// testingMethod returns the name of the method of package testing that a call calls, or "".
func (d *draft) testingMethod(call *ast.CallExpr) string {
	if call == nil {
		return ""
	}
	if fn, ok := d.named(call.Fun).(*types.Func); ok && packageOf(fn) == "testing" && fn.Signature().Recv() != nil {
		return fn.Name()
	}
	return ""
}

// kindOf judges a call itself, and not its arguments.
func (d *draft) kindOf(call *ast.CallExpr) callKind {
	if cmp.Or(d.local.Types[call.Fun], d.info.Types[call.Fun]).IsType() {
		return idle
	}
	if body := d.bodyOf(call.Fun); body != nil {
		if d.onlyInspects(call, body) {
			return idle
		}
		return d.kindOfBody(body)
	}
	switch fn := d.named(call.Fun).(type) {
	case *types.Builtin:
		if slices.Contains(idleBuiltins, fn.Name()) {
			return idle
		}
		return effect
	case *types.Func:
		if !d.isProduct(fn) || assertionPackage().MatchString(packageOf(fn)) && packageOf(fn) != strings.TrimSuffix(d.path, "_test") {
			return d.kindOfLibraryCall(fn, call)
		}
		if d.isComparison(call) {
			return idle
		}
	}
	return work
}

// onlyInspects reports whether a call is of a helper such as checkList, which looks a value
// over through its accessors.
func (d *draft) onlyInspects(call *ast.CallExpr, body *ast.BlockStmt) bool {
	if !checkerName().MatchString(calleeName(call)) || d.mayStore(body) {
		return false
	}
	return !d.reaches(body, func(inner *ast.CallExpr) bool {
		if helper := d.bodyOf(inner.Fun); helper != nil {
			return d.mayStore(helper)
		}
		isAccessor := accessorName().MatchString(calleeName(inner)) && !d.callsSubject(inner)
		return d.kindOf(inner) != idle && !isAccessor
	})
}

// bodyOf returns that of a function of the draft or of the test files, or nil.
func (d *draft) bodyOf(fun ast.Expr) *ast.BlockStmt {
	if body := d.function(fun); body != nil {
		return body
	}
	if obj := d.named(fun); obj != nil && d.isInTestFile(obj.Pos()) {
		return d.bodies[obj.Pos()]
	}
	return nil
}

func (d *draft) kindOfLibraryCall(fn *types.Func, call *ast.CallExpr) callKind {
	// These call the methods of what they are given.
	isGivenProduct := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		name := namedType(d.typeOf(arg))
		return name != nil && d.isProduct(name)
	})
	isPrinting := packageOf(fn) == "fmt" && len(call.Args) > 0 && types.ExprString(call.Args[0]) == "io.Discard"
	recv := fn.Signature().Recv()
	switch {
	case fn.Name() == loopMarker, slices.Contains(reporting, d.testingMethod(call)), d.isAssertion(call):
		return idle
	case packageOf(fn) == "fmt" && isGivenProduct && slices.ContainsFunc(call.Args, d.formatsItself):
		return work
	case isPrinting, d.isComparison(call), idleFunction().MatchString(fn.Origin().FullName()):
		return idle
	case packageOf(fn) == "testing":
		return effect
	case isGivenProduct, recv != nil && types.IsInterface(recv.Type()), d.isRequest(call):
		return work
	}
	return effect
}

var httpCall = lazy.Regexp(`^(net/http|\(\*net/http\.Client\))\.(Do|Get|Head|Post|PostForm)$|\.ServeHTTP$`)

// isRequest reports whether a call is made of an HTTP handler, directly or through a server.
func (d *draft) isRequest(call *ast.CallExpr) bool {
	fn, ok := d.named(call.Fun).(*types.Func)
	return ok && httpCall().MatchString(fn.FullName())
}

func isHandler(t types.Type) bool { return hasMethod(t, "ServeHTTP") }

var clockCall = lazy.Regexp(`^(time\.(Now|Since|Until|After|AfterFunc|Tick|NewTimer|NewTicker)|context\.With(Timeout|Deadline)\w*)$`)

// readsClock reports whether running some code reads the clock or sets a deadline, other
// than for a random seed. A helper that calls t.Cleanup can't be repeated, and is left to the probe.
func (d *draft) readsClock(n ast.Node, callers ...ast.Node) (reads bool) {
	ast.Inspect(n, func(inner ast.Node) bool {
		call, isCall := inner.(*ast.CallExpr)
		if !isCall {
			_, isLiteral := inner.(*ast.FuncLit)
			return !isLiteral
		}
		fn, isFunc := d.named(call.Fun).(*types.Func)
		if body := d.bodyOf(call.Fun); body != nil && !slices.Contains(callers, ast.Node(body)) && !d.reaches(body, d.isCleanup) {
			reads = reads || d.readsClock(body, append(callers, body)...)
		}
		reads = reads || isFunc && clockCall().MatchString(fn.FullName())
		return !isFunc || !strings.HasPrefix(packageOf(fn), "math/rand")
	})
	return reads
}

func (d *draft) formatsItself(e ast.Expr) bool {
	return slices.ContainsFunc([]string{"String", "GoString", "Format"}, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(d.typeOf(e), false, nil, name)
		return method != nil && d.isProduct(method)
	})
}

// isAssertion reports whether a call is into a library of assertions, such as testify.
func (d *draft) isAssertion(call *ast.CallExpr) bool {
	return assertionPackage().MatchString(packageOf(d.named(call.Fun)))
}

// isComparison guesses whether a call only compares a result. One of the user's own does if
// it is a method or is given an expected value, in a test that has other work.
func (d *draft) isComparison(call *ast.CallExpr) bool {
	name := calleeName(call)
	if !comparisonName().MatchString(name) || d.isSubject(name) {
		return false
	}
	fn, ok := d.named(call.Fun).(*types.Func)
	if !ok || !d.isProduct(fn) {
		return true
	}
	isGivenExpected := facts.Any(call, func(id *ast.Ident) bool { return expectedName().MatchString(id.Name) })
	return !d.onlyCompares && (fn.Signature().Recv() != nil || isGivenExpected)
}

// callsProduct reports whether a call is of the user's code, whatever its kind.
func (d *draft) callsProduct(call *ast.CallExpr) bool {
	fn, ok := d.named(call.Fun).(*types.Func)
	return ok && d.isProduct(fn) && !d.isAssertion(call)
}

// isSuiteRun reports whether a call is testify's suite.Run.
func (d *draft) isSuiteRun(call *ast.CallExpr) bool {
	return calleeName(call) == "Run" && strings.HasSuffix(packageOf(d.named(call.Fun)), "/testify/suite")
}

// isConstructor guesses whether a call only makes a value for the work to use.
func (d *draft) isConstructor(call *ast.CallExpr) bool {
	obj := d.named(call.Fun)
	v, isVariable := obj.(*types.Var)
	isOfTests := d.bodyOf(call.Fun) != nil || isVariable && v.IsField() && !d.isProduct(v)
	results, isTuple := d.typeOf(call).(*types.Tuple)
	givesValue := !isTuple || results.Len() > 0
	isFixture := isOfTests && len(call.Args) == 0 && givesValue
	return isFixture || d.hasConstructorName(call)
}

func (d *draft) hasConstructorName(call *ast.CallExpr) bool {
	name := calleeName(call)
	return constructorName().MatchString(name) && !d.isSubject(name)
}

func calleeName(call *ast.CallExpr) string {
	if id := lastName(call.Fun); id != nil {
		return id.Name
	}
	return ""
}

// kindOfBody judges a call of one of the tests' own functions.
func (d *draft) kindOfBody(body *ast.BlockStmt) callKind {
	if kind, ok := d.kinds[body]; ok {
		return kind
	}
	d.kinds[body] = effect // for a call of itself
	kind := d.kindUnder(body)
	if d.mayStore(body) {
		kind = max(kind, effect)
	}
	d.kinds[body] = kind
	return kind
}

// kindUnder returns the kind of the call that matters most in some code.
func (d *draft) kindUnder(n ast.Node) (kind callKind) {
	for call := range facts.All[*ast.CallExpr](n) {
		kind = max(kind, d.kindOf(call))
	}
	return kind
}

// mayStore reports whether a function may change more than its own variables, other than by a call.
func (d *draft) mayStore(body *ast.BlockStmt) bool {
	isShared := func(target ast.Expr) bool {
		id, ok := target.(*ast.Ident)
		if !ok {
			return true
		}
		v, ok := d.object(id).(*types.Var)
		return ok && !declares(body, v) && v.Kind() != types.ParamVar && v.Kind() != types.ResultVar
	}
	return facts.Any(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			return slices.ContainsFunc(n.Lhs, isShared)
		case *ast.IncDecStmt:
			return isShared(n.X)
		case *ast.UnaryExpr:
			return n.Op == token.ARROW
		case *ast.RangeStmt:
			return d.isDrained(n.X)
		case *ast.SendStmt, *ast.GoStmt:
			return true
		}
		return false
	})
}

// isDrained reports whether ranging over an expression runs code or takes values out of it.
func (d *draft) isDrained(e ast.Expr) bool {
	switch d.typeOf(e).Underlying().(type) {
	case *types.Chan, *types.Signature:
		return true
	}
	return false
}

// reaches reports whether a call passes a test, in some code or in the tests' functions that it mentions.
func (d *draft) reaches(n ast.Node, test func(*ast.CallExpr) bool) bool {
	queue := []ast.Node{n}
	for i := 0; i < len(queue); i++ {
		if facts.Any(queue[i], test) {
			return true
		}
		for id := range facts.All[*ast.Ident](queue[i]) {
			if _, isFunc := d.typeOf(id).(*types.Signature); !isFunc {
				continue
			}
			if body := d.bodyOf(id); body != nil && !slices.Contains(queue, ast.Node(body)) {
				queue = append(queue, body)
			}
		}
	}
	return false
}

func (d *draft) callsSubject(call *ast.CallExpr) bool {
	fn := d.named(call.Fun)
	return fn != nil && d.isProduct(fn) && d.isSubject(fn.Name()) && d.kindOf(call) == work
}

// A residue is what must still run of some expressions whose values are no longer wanted.
type residue struct {
	*draft
	dropsConstructors bool
	lines             []string
	// isTangled says that some of it runs only on a condition, and so can't be taken out.
	isTangled bool
}

func (r *residue) add(exprs ...ast.Expr) *residue {
	for _, e := range exprs {
		if e != nil {
			ast.Inspect(e, r.visit)
		}
	}
	return r
}

// addFalse adds a condition that was false, and so had all its alternatives evaluated.
func (r *residue) addFalse(cond ast.Expr) *residue {
	if either, ok := ast.Unparen(cond).(*ast.BinaryExpr); ok && either.Op == token.LOR {
		return r.addFalse(either.X).addFalse(either.Y)
	}
	return r.add(cond)
}

func (r *residue) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncLit:
		return false
	case *ast.BinaryExpr:
		r.isTangled = r.isTangled || facts.IsLogical(n.Op) && r.kindUnder(n.Y) != idle
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			r.lines = append(r.lines, r.textOf(n))
			return false
		}
	case *ast.CallExpr:
		if r.matters(n) {
			r.lines = append(r.lines, r.textOf(n))
			return false
		}
		r.isTangled = r.isTangled || slices.ContainsFunc(n.Args, r.isBusyFunction)
	}
	return true
}

func (r *residue) matters(call *ast.CallExpr) bool {
	isOtherWork := func(other *ast.CallExpr) bool { return r.isWork(other) && !r.isQuestion(other) }
	isSlight := r.dropsConstructors && (r.hasConstructorName(call) || r.isQuestion(call))
	// In a test that calls nothing else, those are the work.
	return r.kindOf(call) != idle && (!isSlight || !facts.Any(r.file, isOtherWork))
}

// isQuestion reports whether a call, such as got.IsEmpty(), only asks about a result.
func (d *draft) isQuestion(call *ast.CallExpr) bool {
	name := calleeName(call)
	return len(call.Args) == 0 && questionName().MatchString(name) && !d.isSubject(name)
}

// isBusyFunction reports whether an argument is a function that does something if it is called.
func (d *draft) isBusyFunction(arg ast.Expr) bool {
	if _, isFunc := d.typeOf(arg).Underlying().(*types.Signature); !isFunc {
		return false
	}
	if body := d.bodyOf(arg); body != nil {
		return d.kindOfBody(body) != idle
	}
	return d.named(arg) == nil || d.isProduct(d.named(arg))
}

func (d *draft) residue(dropsConstructors bool) *residue {
	return &residue{draft: d, dropsConstructors: dropsConstructors}
}
