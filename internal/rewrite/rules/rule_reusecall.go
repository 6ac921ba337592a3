package rules

// reuse-call stops a costly pure function being called again with the same operands:
//
//	for … { x = r * math.Cos(phi) }               before the loop, if phi doesn't change in it
//	for … { x = r * math.Cos(p.Phi) }             on first use, if it can't be read any earlier
//	x, y = math.Cos(a)*u, math.Cos(a)*v           once, in a variable
//	for … { f(strings.ToLower(req.Query)) }       again only if req.Query has changed
//	for i := 0; i < width(s); i++ { … }           before the loop
//
// A function counts if its summary says that it is pure and costly, in whatever package it is.
// Only whole calls and whole definitions move. No arithmetic is regrouped, and no
// product is cut off from its sum, so floating-point results stay the same to the
// bit, with fused multiply-add too.
//
// The calls directly in one loop, or outside all loops, are one site.

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var reuseCall = newRule("reuse-call", "call it once and reuse the result", findRepeatedCalls,
	mayLose("where the operand keeps changing").
		except("where the loop need not remember its last operand"))

// resultWord returns a word for the result of a library function that neither panics
// nor reads memory, and is worth not calling twice, or "". Those of strings and regexp all map "" to "".
func resultWord(callee string) string {
	switch callee {
	case "math.Sin", "math.Cos", "math.Tan", "math.Asin", "math.Acos", "math.Atan", "math.Atan2",
		"math.Sinh", "math.Cosh", "math.Tanh", "math.Exp", "math.Exp2", "math.Log", "math.Log2", "math.Log10",
		"math.Log1p", "math.Pow", "math.Sqrt", "math.Cbrt", "math.Hypot", "math.Mod", "math.Erf", "math.Gamma":
		return strings.ToLower(strings.TrimPrefix(callee, "math."))
	case "strings.ToLower", "strings.ToUpper", "strings.ToTitle":
		return strings.ToLower(strings.TrimPrefix(callee, "strings.To"))
	case "strings.TrimSpace":
		return "trimmed"
	case "regexp.QuoteMeta":
		return "quoted"
	}
	return ""
}

func isListedCall(fn *facts.Func, call *ast.CallExpr) bool { return resultWord(fn.Callee(call)) != "" }

// isWorthReusing matches a costly pure call whose result can be shared, since nobody can change it.
func isWorthReusing(fn *facts.Func, call *ast.CallExpr) bool {
	if !isFunctionCall(fn, call) || fn.Spreads(call) || isWholeStatement(fn, call) {
		return false
	}
	if isListedCall(fn, call) {
		return true
	}
	if strings.HasSuffix(fn.Callee(call), ".Clone") {
		return false // each copy is there for a reason
	}
	if isGuardingSearch(fn, call) {
		return false
	}
	_, isTuple := fn.Info.TypeOf(call).(*types.Tuple)
	// A call of constants is left to hoist-call.
	return namesVariable(fn, call) && !isTuple && fn.Pure(call) && fn.Costly(call) && !isOnFailure(fn, call) &&
		roughSize(fn.Info.TypeOf(call)) <= maxReusedSize && isOnlyRead(fn, call)
}

// isGuardingSearch matches a search for constant text among the tests of && or ||. It is
// quick, and reads best beside the test that it guards.
func isGuardingSearch(fn *facts.Func, call *ast.CallExpr) bool {
	if isWorthAFlag(fn, call) || !fn.IsConstant(textOf(fn, call.Args[len(call.Args)-1])) {
		return false
	}
	for n := fn.Parent(call); n != fn.Statement(call); n = fn.Parent(n) {
		if test, ok := n.(*ast.BinaryExpr); ok && facts.IsLogical(test.Op) {
			return true
		}
	}
	return false
}

func isOnlyRead(fn *facts.Func, call *ast.CallExpr) bool {
	field, ok := fn.Parent(call).(*ast.SelectorExpr)
	if ok && fn.Callee(call) == "(reflect.Type).Field" && field.Sel.Name == "Type" {
		return true
	}
	return isShareableResult(fn, call)
}

// maxReusedSize is the bytes of a result that is still cheap to copy.
const maxReusedSize = 128

func findRepeatedCalls(fn *facts.Func) (found []finding) {
	var loops []ast.Stmt // nil stands for the code outside loops
	calls := map[ast.Stmt][]*ast.CallExpr{}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if isWorthReusing(fn, call) {
			if loop := fn.Loop(call); loop == nil || !isFirstUse(fn, call, loop) {
				loops, calls[loop] = appendNew(loops, loop), append(calls[loop], call)
			}
		}
	}
	if len(loops) == 0 || fn.HasGoto() {
		return nil
	}
	for _, loop := range loops {
		r := &reuse{change: newChange(fn).winsIf(true), calls: calls[loop]}
		if loop != nil {
			r.hoist(loop)
			r.memoise(loop)
			r.computeOnFirstUse(loop)
			r.keepFirstResults(loop)
		}
		r.hoistLimits()
		r.share()
		if len(r.saved) > 0 {
			slices.SortFunc(r.saved, func(a, b ast.Node) int { return int(a.Pos() - b.Pos()) })
			costly := slices.DeleteFunc(slices.Clone(r.saved), func(call ast.Node) bool { return slices.Contains(r.stillMade, call) })
			found = append(found, offer(fn.File.Text(r.saved[0]), costly, r.titled("reuse %s", r.summary())))
		}
	}
	return found
}

type reuse struct {
	*change
	calls     []*ast.CallExpr
	saved     []ast.Node // the calls that are dealt with
	stillMade []ast.Node // those of them that cost what they did, where their repeats may be on a rare path
	values    []string   // one of each, for the title
}

// summary quotes the calls if they are short, and otherwise names their functions.
func (r *reuse) summary() string {
	if all := strings.Join(r.values, ", "); abridged(all) == all {
		return all
	}
	var callees []string
	for _, call := range r.saved {
		callees = appendNew(callees, cmp.Or(r.fn.Callee(call), calledName(r.fn, call.(*ast.CallExpr))))
	}
	return choice(len(r.values) == 1, "the result of ", "the results of ") + strings.Join(callees, ", ")
}

// open reports whether call is clear of those that are dealt with.
func (r *reuse) open(call *ast.CallExpr) bool {
	return !r.isDropped(call) && !slices.ContainsFunc(r.saved, func(done ast.Node) bool {
		return facts.Contains(done, call) || facts.Contains(call, done)
	})
}

func (r *reuse) note(call *ast.CallExpr) {
	r.saved, r.values = append(r.saved, call), appendNew(r.values, r.fn.File.Text(call))
}

func (r *reuse) nameFor(call *ast.CallExpr) string {
	if !isListedCall(r.fn, call) {
		return r.local(namesAfterCallee(r.fn, call)...)
	}
	word, of := resultWord(r.fn.Callee(call)), subject(r.fn, call.Args[0])
	var owner string
	if sel, ok := call.Args[0].(*ast.SelectorExpr); ok {
		owner = subject(r.fn, sel.X)
	}
	return r.local(camel(word, of), camel(word, owner, of), camel(word, "of", of), camel(word, "value"))
}

// namesAfterCallee lists names for the result of any function, the best first.
func namesAfterCallee(fn *facts.Func, call *ast.CallExpr) []string {
	word, of := calledName(fn, call), ""
	for _, verb := range []string{"get", "Get"} {
		if noun := strings.TrimPrefix(word, verb); token.IsExported(noun) {
			word = noun
		}
	}
	if len(call.Args) > 0 {
		of = subject(fn, call.Args[0])
	} else if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		of = subject(fn, method.X)
	}
	if strings.HasPrefix(fn.Callee(call), "fmt.") || word == "Itoa" || word == "Join" {
		word = "text"
	}
	if word == "Split" || word == "Fields" {
		word = "parts"
	}
	if target := fn.Target(call); target != nil && fn.Loop(call) != nil && telling(subject(fn, target)) != "" {
		return []string{camel("cached", subject(fn, target))}
	}
	return []string{camel(telling(of), word), camel(word), camel(of, word), camel(word, "result"), cmp.Or(camel(word), "result")}
}

// share gives each call that is repeated in straight-line code a variable.
func (r *reuse) share() {
	var moved []ast.Node
	for i, first := range r.calls {
		stmt := r.fn.Statement(first)
		if !r.open(first) {
			continue
		}
		repeats := slices.DeleteFunc(slices.Clone(r.calls[i+1:]), func(call *ast.CallExpr) bool {
			return !r.open(call) || !r.repeats(call, first, stmt)
		})
		if len(repeats) == 0 {
			continue
		}
		name := r.holder(first, repeats)
		if name == "" && !r.canLift(first, moved) {
			continue
		}
		if name == "" {
			name, moved = r.nameFor(first), append(moved, first)
			r.before(stmt, name+" := "+r.text(first))
			r.replace(first, name)
		}
		r.note(first)
		if !isListedCall(r.fn, first) {
			r.stillMade = append(r.stillMade, first)
		}
		for _, call := range repeats {
			r.note(call)
			r.replace(call, name)
		}
	}
}

// repeats reports whether call is sure to give what first gave in stmt.
func (r *reuse) repeats(call, first *ast.CallExpr, stmt ast.Stmt) bool {
	fn := r.fn
	return fn.Same(call, first) && facts.Contains(fn.Parent(stmt), call) && fn.Owner(call) == fn.Owner(first) &&
		fn.Between(stmt, call).KeepsInputs(first)
}

// holder returns the variable that has the result of first already, or "".
func (r *reuse) holder(first *ast.CallExpr, repeats []*ast.CallExpr) string {
	v := r.fn.Declared(r.fn.Target(first))
	hidden := func(call *ast.CallExpr) bool { return r.fn.Lookup(v.Name(), call.Pos()) != v }
	if !r.fn.Fixed(v) || !types.Identical(v.Type(), r.fn.Info.TypeOf(first)) || slices.ContainsFunc(repeats, hidden) {
		return ""
	}
	return v.Name()
}

// canLift reports whether call can be made just before its statement.
func (r *reuse) canLift(call *ast.CallExpr, moved []ast.Node) bool {
	stmt := r.fn.Statement(call)
	isFreeToMove := isListedCall(r.fn, call) && r.fn.Speculable(call, stmt) && r.fn.Visible(call, stmt.Pos())
	return isFreeToMove || r.fn.Leads(call, moved...)
}
