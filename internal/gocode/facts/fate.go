package facts

// This file follows a reference to everything that may be done with it, much as the
// compiler's escape analysis does. It goes through local variables, closures, and the
// parameters and results of functions whose source can be read, and gives up at any other store.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// A Fate is a set of things that may happen to the memory behind a pointer, a slice, a map,
// a string or a closure. It is complete unless it has Lost or Returned.
type Fate uint8

// The fates.
const (
	Changed  Fate = 1 << iota // the memory is written
	Probed                    // the reference is compared, or its capacity matters
	Held                      // its own function goes on using it after the expression
	Returned                  // its own function returns it
	Kept                      // it is stored or boxed, which as a rule puts it on the heap
	Lost                      // it goes where it can't be followed
)

// Outlives reports whether the memory may be in use once its function has returned.
func (f Fate) Outlives() bool { return f&(Returned|Kept|Lost) != 0 }

// Escapes reports whether the compiler is likely to put the memory on the heap. It says
// what is worth trying, and nothing about safety.
func (f Fate) Escapes() bool { return f&(Returned|Kept) != 0 }

// Fate follows the reference that e yields, which is the first if there are several.
func (p *Package) Fate(e ast.Expr) Fate {
	f := p.newFollower(e)
	f.value(e)
	return f.fate
}

// FateShortOfFailure is Fate without the operands that let the reference escape in a
// statement that [Package.GivesUp]. It returns those too.
func (p *Package) FateShortOfFailure(e ast.Expr) (Fate, []ast.Expr) {
	f := p.newFollower(e)
	f.sparesFailures = true
	f.value(e)
	return f.fate, f.spared
}

// AddressFate follows the address that is taken of a variable where it is mentioned, if any is.
func (p *Package) AddressFate(mention *ast.Ident) Fate {
	f := p.newFollower(mention)
	f.address(p.wholePlace(mention))
	return f.fate
}

// Closure returns the outermost function literal that captures v by a mention, or nil.
func (p *Package) Closure(mention *ast.Ident, v *types.Var) (closure *ast.FuncLit) {
	for n := ast.Node(mention); p.Owner(n) != nil && !p.owns(n, v); {
		n = p.Owner(n)
		closure, _ = n.(*ast.FuncLit)
	}
	return closure
}

type follower struct {
	p       *Package
	fate    Fate
	start   ast.Node
	home    ast.Node // the outermost function around the start
	seen    map[any]bool
	calls   map[ast.Node][]*ast.CallExpr // by the function that they pass the reference to
	returns map[ast.Node]bool            // the functions that give it back

	sparesFailures bool
	spared         []ast.Expr
}

func (p *Package) newFollower(start ast.Node) *follower {
	home := start
	for p.Owner(home) != nil {
		home = p.Owner(home)
	}
	return &follower{
		p: p, start: start, home: home,
		seen: map[any]bool{}, calls: map[ast.Node][]*ast.CallExpr{}, returns: map[ast.Node]bool{},
	}
}

func (f *follower) first(x any) bool {
	seen := f.seen[x]
	f.seen[x] = true
	return !seen
}

// value follows an expression that yields the reference.
func (f *follower) value(e ast.Expr) {
	if !f.first(e) {
		return
	}
	if f.sparesFailures && f.escapesInFailure(e) {
		f.spared = append(f.spared, e)
		return
	}
	outer := f.p.Parenthesised(e)
	switch parent := f.p.Parent(e).(type) {
	case *ast.StarExpr:
		f.place(parent)
	case *ast.SelectorExpr:
		f.selection(parent)
	case *ast.IndexExpr:
		f.index(parent, outer)
	case *ast.SliceExpr:
		if parent.High != nil {
			f.fate |= Probed
		}
		f.value(parent)
	case *ast.BinaryExpr, *ast.CaseClause:
		f.fate |= Probed
	case *ast.SwitchStmt:
		f.fate |= Probed | Held
	case *ast.RangeStmt:
		f.hold(parent)
	case *ast.CallExpr:
		f.call(parent, outer.(ast.Expr))
	case *ast.AssignStmt:
		f.assignment(outer, parent.Lhs, parent.Rhs)
	case *ast.ValueSpec:
		var names []ast.Expr
		for _, name := range parent.Names {
			names = append(names, name)
		}
		f.assignment(outer, names, parent.Values)
	case *ast.ReturnStmt:
		f.result(f.p.Owner(parent))
	case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
	default:
		f.fate |= Kept | Lost
	}
}

func (f *follower) escapesInFailure(e ast.Expr) bool {
	_, isCut := f.p.Parent(e).(*ast.SliceExpr) // what is cut from it is followed in its turn
	return !isCut && e != f.start && f.p.GivesUp(f.p.Statement(e)) && f.p.Fate(e).Escapes()
}

func (f *follower) index(e *ast.IndexExpr, operand ast.Node) {
	switch {
	case e.X == operand:
		f.place(e)
	case f.p.Access(e) == Read:
		f.fate |= Probed
	default: // a map keeps its keys
		f.fate |= Kept | Lost
	}
}

func (f *follower) hold(by ast.Node) {
	if Contains(f.home, by) {
		f.fate |= Held
	}
}

// place follows an expression that names a part of the memory.
func (f *follower) place(e ast.Expr) {
	if whole := f.p.wholePlace(e); !f.address(whole) && f.p.Access(whole) != Read {
		f.fate |= Changed
	}
}

// address follows the address of a place, and reports whether it is taken.
func (f *follower) address(place ast.Expr) bool {
	switch parent := f.p.parents[place].(type) {
	case *ast.UnaryExpr:
		if parent.Op == token.AND {
			f.value(parent)
			return true
		}
	case *ast.SliceExpr:
		if parent.X == place && f.p.mayBeArray(place) {
			f.value(parent)
			return true
		}
	case *ast.IndexExpr:
		if parent.X == place && f.p.mayBeArray(place) {
			f.place(parent)
			return true
		}
	case *ast.SelectorExpr:
		if f.p.takesAddress(parent) {
			f.method(parent)
			return true
		}
	}
	return false
}

func (f *follower) selection(e *ast.SelectorExpr) {
	sel := f.p.Info.Selections[e]
	switch {
	case sel.Kind() == types.FieldVal:
		f.place(e)
	case f.p.takesAddress(e): // of the variable that holds the reference
		f.fate |= Lost
	case is[*types.Pointer](f.p.Underlying(e.X)) && !hasPointerReceiver(sel): // the method gets a copy
	default:
		f.method(e)
	}
}

func hasPointerReceiver(method *types.Selection) bool {
	return is[*types.Pointer](method.Obj().(*types.Func).Signature().Recv().Type().Underlying())
}

// method follows the reference into the receiver of a method.
func (f *follower) method(e *ast.SelectorExpr) {
	if passesEmbeddedReference(f.p.Info.Selections[e]) {
		return
	}
	call, ok := f.p.Parent(e).(*ast.CallExpr)
	if !ok || ast.Unparen(call.Fun) != e {
		f.fate |= Kept | Lost
		return
	}
	f.postpone(call)
	switch decl := f.p.Declaration(call); {
	case decl != nil:
		f.enter(call, decl, f.p.Info.Defs[decl.Name].(*types.Func).Signature().Recv())
	case strings.HasPrefix(f.p.Callee(call), "(*bytes.Buffer)."):
		f.fate |= Changed
	case !f.imported(call, (*types.Signature).Recv):
		f.fate |= Lost
	}
}

// imported follows the reference into a parameter of another package's function, and reports
// false if its source cannot be read.
func (f *follower) imported(call *ast.CallExpr, param func(*types.Signature) *types.Var) bool {
	callee := typeutil.StaticCallee(f.p.Info, call)
	if callee == nil || f.p.Callee(call) == "" || callee.Pkg() == nil {
		return false
	}
	home, decl := f.p.imported.declaration(callee)
	if decl == nil {
		return false
	}
	inner := home.newFollower(decl)
	inner.variable(param(home.Info.Defs[decl.Name].(*types.Func).Signature()))
	f.fate |= inner.fate &^ (Held | Returned)
	switch {
	case inner.fate&Returned == 0:
	case inner.returnsBoxed(decl):
		f.fate |= Kept | Lost
	default:
		f.value(call)
	}
	return true
}

func (f *follower) postpone(call *ast.CallExpr) {
	switch stmt := f.p.Parent(call).(type) {
	case *ast.GoStmt:
		f.fate |= Kept
	case *ast.DeferStmt:
		f.hold(stmt)
	}
}

func (f *follower) call(call *ast.CallExpr, operand ast.Expr) {
	f.postpone(call)
	switch callee := typeutil.Callee(f.p.Info, call); {
	case call.Fun == operand:
	case is[*types.Tuple](f.p.Info.TypeOf(operand)):
		f.fate |= Lost
	case f.p.Info.Types[call.Fun].IsType():
		f.conversion(call)
	case is[*types.Builtin](callee):
		f.builtin(callee.Name(), call, operand)
	case f.p.Declaration(call) != nil:
		f.argument(call, slices.Index(call.Args, operand))
	case f.p.Callee(call) != "":
		f.library(callee.(*types.Func), call, operand)
	default:
		f.fate |= Kept | Lost
	}
}

// argument follows the reference into a function of this package.
func (f *follower) argument(call *ast.CallExpr, i int) {
	decl := f.p.Declaration(call)
	sig := f.p.Info.Defs[decl.Name].(*types.Func).Signature()
	method, isSelected := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	switch last := sig.Params().Len() - 1; {
	case isSelected && f.p.Info.Types[method.X].IsType(): // the receiver is among the arguments
		f.fate |= Lost
	case !sig.Variadic() || i < last || call.Ellipsis.IsValid():
		f.enter(call, decl, sig.Params().At(i))
	case types.IsInterface(sig.Params().At(last).Type().(*types.Slice).Elem()):
		f.fate |= Kept | Lost
	default:
		f.fate |= Lost
	}
}

func (f *follower) conversion(call *ast.CallExpr) {
	toText, fromText := f.p.IsBasic(call, types.IsString), f.p.IsBasic(call.Args[0], types.IsString)
	switch to := f.p.Underlying(call); {
	case types.IsInterface(f.p.Info.TypeOf(call)):
		f.fate |= Kept | Lost
	case toText != fromText, is[*types.Array](to): // a copy
	case isReference(to):
		f.value(call)
	default:
		f.fate |= Lost
	}
}

func (f *follower) builtin(name string, call *ast.CallExpr, operand ast.Expr) {
	isFirst := call.Args[0] == operand
	switch {
	case name == "len":
	case name == "cap":
		f.fate |= Probed
	case name == "append" && isFirst:
		f.fate |= Changed | Probed
		f.value(call)
	case isFirst && (name == "copy" || name == "clear" || name == "delete"):
		f.fate |= Changed
	case name == "copy", name == "append" && call.Ellipsis.IsValid():
	default:
		f.fate |= Kept | Lost
	}
}

// library follows the reference into another package. It knows the standard
// functions that work on a slice, or call a function, and are done with it on return.
func (f *follower) library(callee *types.Func, call *ast.CallExpr, operand ast.Expr) {
	params, i := callee.Signature().Params(), slices.Index(call.Args, operand)
	param := params.At(min(i, params.Len()-1)).Type()
	receiver := callee.Signature().Recv()
	isDynamic := receiver != nil && types.IsInterface(receiver.Type())
	isListed := callee.Signature().Variadic() && i >= params.Len()-1 && !call.Ellipsis.IsValid()
	if list, ok := param.(*types.Slice); ok && isListed {
		param = list.Elem()
	}
	if isBoxed := types.IsInterface(param) && !is[*types.TypeParam](param); isDynamic || isBoxed {
		f.fate |= Kept | Lost
		return
	}
	if !isListed && f.imported(call, func(sig *types.Signature) *types.Var { return sig.Params().At(i) }) {
		return
	}
	isText := types.Identical(param, types.Typ[types.String])
	isSubject := isText || is[*types.Slice](param) || is[*types.Signature](param) || param.String() == "S"
	if isListed || !isSubject || !borrowsOnly(callee) {
		f.fate |= Lost
		return
	}
	if !isReader(callee) && !isText {
		f.fate |= Changed
	}
	for result := range callee.Signature().Results().Variables() {
		switch t := result.Type(); {
		case isText && t.String() == "string" && callee.Name() != "Clone":
			f.value(call)
		case MadeOf(t, types.IsConstType), t.String() == "error", t.String() == "E":
		case t.String() == "S", t.String() == "[]byte":
			f.fate |= Probed
			f.value(call)
		default:
			f.fate |= Lost
		}
	}
}

// borrowsOnly reports whether a library function keeps its arguments nowhere but in its results.
func borrowsOnly(callee *types.Func) bool {
	for param := range callee.Signature().Params().Variables() {
		if types.IsInterface(param.Type()) && !is[*types.TypeParam](param.Type()) {
			return false // it may hand them to that
		}
	}
	if receiver := callee.Signature().Recv(); receiver != nil {
		return slices.Contains([]string{
			"*bytes.Buffer", "*strings.Builder", "*encoding/base64.Encoding",
			"encoding/binary.bigEndian", "encoding/binary.littleEndian",
		}, receiver.Type().String())
	}
	return slices.Contains([]string{
		"bytes", "encoding/binary", "encoding/hex", "slices", "sort", "strconv", "strings", "unicode/utf8",
	}, callee.Pkg().Path())
}

// isReader reports whether a function that only borrows is known not to write to its arguments.
func isReader(callee *types.Func) bool {
	return slices.ContainsFunc([]string{
		"BinarySearch", "Compare", "Contains", "Count", "Cut", "DecodeLastRune", "DecodeRune", "EncodeToString",
		"Equal", "Has", "Index", "Join", "LastIndex", "RuneCount", "Search", "Trim", "Uint", "Valid", "Write",
	}, func(prefix string) bool { return strings.HasPrefix(callee.Name(), prefix) })
}

func (f *follower) enter(call *ast.CallExpr, callee *ast.FuncDecl, param *types.Var) {
	f.calls[callee] = append(f.calls[callee], call)
	f.variable(param)
	if f.returns[callee] {
		f.value(call)
	}
}

// result follows the reference out of a function, to the calls that passed it in.
func (f *follower) result(fn ast.Node) {
	decl, isDeclared := fn.(*ast.FuncDecl)
	switch {
	case fn != f.home && (!isDeclared || f.returnsBoxed(decl)):
		f.fate |= Kept | Lost
	default:
		if fn == f.home {
			f.fate |= Returned
		}
		f.returns[fn] = true
		for _, call := range f.calls[fn] {
			f.value(call)
		}
	}
}

// returnsBoxed reports whether the only result of a function is an interface. One of several
// results is judged by the variable that receives it.
func (f *follower) returnsBoxed(decl *ast.FuncDecl) bool {
	results := f.p.Info.Defs[decl.Name].(*types.Func).Signature().Results()
	return results.Len() == 1 && types.IsInterface(results.At(0).Type())
}

func (f *follower) assignment(value ast.Node, targets, values []ast.Expr) {
	i := slices.IndexFunc(values, func(e ast.Expr) bool { return e == value })
	if i < 0 {
		return
	}
	if len(targets) == len(values) || value == f.start {
		targets = targets[i : i+1]
	}
	for _, target := range targets {
		switch {
		case IsBlank(target), f.cannotHold(f.p.Info.TypeOf(target)):
		case f.p.Local(target) != nil:
			f.hold(target)
			if f.outlastsTurn(f.p.Local(target)) {
				f.fate |= Kept
			}
			f.variable(f.p.Local(target))
		default:
			f.fate |= Kept | Lost
		}
	}
}

// outlastsTurn reports whether v is declared outside a loop that makes the memory anew in
// each turn. The stack has room for only one turn's.
func (f *follower) outlastsTurn(v *types.Var) bool {
	origin := f.start
	if id, ok := origin.(*ast.Ident); ok && f.p.defs[f.p.Info.Uses[id]] != nil {
		origin = f.p.defs[f.p.Info.Uses[id]]
	}
	loop := f.p.Loop(origin)
	return loop != nil && Contains(f.home, f.p.defs[v]) && !Contains(LoopBody(loop), f.p.defs[v])
}

// cannotHold reports whether a variable of type t is too plain to hold the reference. Only a string can be in a string.
func (f *follower) cannotHold(t types.Type) bool {
	start, isValue := f.start.(ast.Expr)
	if !isValue || f.p.IsBasic(start, types.IsString) {
		return MadeOf(t, types.IsNumeric|types.IsBoolean)
	}
	return MadeOf(t, types.IsConstType)
}

func isReference(underlying types.Type) bool {
	switch t := underlying.(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Signature:
		return true
	case *types.Basic:
		return t.Info()&types.IsString != 0
	}
	return false
}

func (f *follower) variable(v *types.Var) {
	if !f.first(v) {
		return
	}
	if !isReference(v.Type().Underlying()) {
		f.fate |= Kept | Lost
		return
	}
	if v.Kind() == types.ResultVar {
		f.result(f.p.Owner(f.p.defs[v]))
	}
	for _, use := range f.p.uses[v] {
		if closure := f.p.Closure(use, v); closure != nil {
			f.value(closure)
		}
		f.value(use)
	}
}
