package rules

// This file decides whether the package can tell when the slice in a field moves to a larger array.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// growsUnseen reports whether the field alone refers to its array whenever it is appended
// to, and nothing reaches past its length.
func growsUnseen(fn *facts.Func, field *types.Var) bool {
	type question struct{ field *types.Var }
	return !field.Exported() && facts.Remember(fn.Package, question{field}, func() bool { return checkGrowth(fn, field) })
}

func checkGrowth(fn *facts.Func, field *types.Var) bool {
	g := &growthCheck{fn: fn, field: field, followed: map[*types.Var]bool{}}
	if fn.TestsMaySelect(field.Name()) || !every(fn.Uses(field), g.use) {
		return false
	}
	owner := fn.FieldOwner(field)
	if !fn.SetOnlyByName(field) || !fn.NeverCopied(owner) || fn.MayRun(g.appends, g.holding...) {
		return false
	}
	return !fn.MayRun(g.givesUpControl, g.holding...) || fn.Confined(owner)
}

type growthCheck struct {
	fn       *facts.Func
	field    *types.Var
	followed map[*types.Var]bool // variables that point to an element
	holding  []ast.Node          // code that runs while something else refers to the array
}

func (g *growthCheck) appends(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && len(call.Args) > 0 && g.fn.Callee(call) == "append" &&
		facts.Any(call.Args[0], func(e ast.Expr) bool { return fieldOf(g.fn, e) == g.field })
}

// givesUpControl reports whether n itself may run code out of view, or wait for another
// goroutine. Either could call into the package, and append.
func (g *growthCheck) givesUpControl(n ast.Node) bool {
	fn := g.fn
	switch n := n.(type) {
	case *ast.SendStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.RangeStmt:
		return !facts.Always(fn.Info.TypeOf(n.X), func(t types.Type) bool {
			_, isChannel := t.(*types.Chan)
			_, isFunction := t.(*types.Signature)
			return !isChannel && !isFunction
		})
	case *ast.CallExpr:
		isInView := fn.Info.Types[n.Fun].IsBuiltin() || fn.Declaration(n) != nil
		return !isInView && fn.EffectsExcept(n, nodesOf(n.Args)...)&facts.Unknown != 0
	}
	return false
}

func (g *growthCheck) use(name *ast.Ident) bool {
	place := fieldPlace(g.fn, name)
	if place == ast.Expr(name) || inGrowthGuard(g.fn, name) {
		return true
	}
	if access := g.fn.Access(place); access != facts.Read {
		return access == facts.Write && valueGiven(g.fn, place) != nil
	}
	return g.slice(place, place)
}

// slice checks what becomes of e, which is the slice at place or a part of it.
func (g *growthCheck) slice(e, place ast.Expr) bool {
	fn := g.fn
	switch parent := fn.Parent(e).(type) {
	case *ast.BinaryExpr:
		return true
	case *ast.IndexExpr:
		return g.element(parent)
	case *ast.RangeStmt:
		if parent.Value != nil {
			g.holding = append(g.holding, parent.Body)
		}
		return true
	case *ast.SliceExpr:
		return staysWithin(fn, parent) && g.slice(parent, place)
	case *ast.CallExpr:
		if fn.Callee(parent) == "append" && ast.Unparen(parent.Args[0]) == e {
			// Where the elements go is the same for every capacity only if they come after the whole slice.
			return e == place && g.slice(parent, place)
		}
		if fn.Callee(parent) == "copy" { // one operand may be fixed before the other's calls run
			g.holding = append(g.holding, parent)
		}
		isSpread := fn.Callee(parent) == "append" && parent.Ellipsis.IsValid()
		becomesString := fn.Converted(parent) != nil && fn.IsBasic(parent, types.IsString)
		onlyReads := fn.Call(parent, "len", "copy", "clear", "slices.Contains", "slices.Index", "strings.Join") != nil
		return (isSpread || becomesString || onlyReads) && !fn.IsPostponed(parent)
	case *ast.AssignStmt:
		return len(parent.Lhs) == 1 && fn.Same(parent.Lhs[0], place) && isCheap(fn, place) && unchangedBy(fn, baseOf(place), e)
	}
	return false
}

func baseOf(place ast.Expr) ast.Expr { return ast.Unparen(place).(*ast.SelectorExpr).X }

// staysWithin reports whether a slice expression cannot reach spare capacity. Its end may be
// in a variable, as in "last := len(s) - 1; s = s[:last]".
func staysWithin(fn *facts.Func, e *ast.SliceExpr) bool {
	if e.High == nil || fn.IsInt(e.High, 0) && !e.Slice3 || fn.WithinLength(e) {
		return true
	}
	end := fn.Local(e.High)
	if end == nil {
		return false
	}
	def, ok := fn.Definition(end)
	if !ok || !def.Alone || fn.Parent(def.Stmt) != fn.Parent(fn.Statement(e)) {
		return false
	}
	resolved := *e
	resolved.High = fn.Resolve(e.High)
	return fn.WithinLength(&resolved) && regionBetween(fn, def.Stmt, e).Keeps(e.X)
}

// element checks a use of an element, or of a part of one.
func (g *growthCheck) element(e ast.Expr) bool {
	switch g.fn.Access(e) {
	case facts.Address:
		return g.addressed(e)
	case facts.Write: // its place may be fixed before the statement's calls run
		for call := range facts.All[*ast.CallExpr](g.fn.Statement(e)) {
			g.holding = append(g.holding, call)
		}
	}
	return true
}

// addressed checks the taking of the address of e, or of a field in it.
func (g *growthCheck) addressed(e ast.Expr) bool {
	switch parent := g.fn.Parent(e).(type) {
	case *ast.UnaryExpr:
		return parent.Op == token.AND && g.pointer(parent)
	case *ast.SelectorExpr:
		if fieldOf(g.fn, parent) != nil {
			return g.addressed(parent)
		}
		return g.receiver(e)
	}
	return false
}

// pointer checks what becomes of a pointer into the array.
func (g *growthCheck) pointer(e ast.Expr) bool {
	fn := g.fn
	switch parent := fn.Parent(e).(type) {
	case *ast.BinaryExpr:
		return fn.IsNil(parent.X) || fn.IsNil(parent.Y)
	case *ast.StarExpr:
		return g.element(parent)
	case *ast.SelectorExpr:
		if fieldOf(fn, parent) == nil {
			return g.receiver(e)
		}
		return g.element(parent)
	case *ast.CallExpr:
		g.holding = append(g.holding, parent)
		return !fn.IsPostponed(parent) && g.variable(fn.Parameter(e))
	}
	v := fn.Declared(fn.Target(e))
	def, ok := fn.Definition(v)
	if v == nil || !ok || !fn.Listed(def.Stmt) || !g.variable(v) {
		return false
	}
	list, i := fn.Siblings(def.Stmt)
	for len(list) > i && !fn.Mentions(list[len(list)-1], v) {
		list = list[:len(list)-1]
	}
	g.holding = append(g.holding, nodesOf(list[i:])...)
	return true
}

func (g *growthCheck) receiver(e ast.Expr) bool {
	call := methodOn(g.fn, e)
	if call == nil || g.fn.Declaration(call) == nil || g.fn.IsPostponed(call) {
		return false
	}
	g.holding = append(g.holding, call)
	receiver := g.fn.Info.Defs[g.fn.Declaration(call).Name].(*types.Func).Signature().Recv()
	return !isPointer(receiver.Type()) || g.variable(receiver)
}

func (g *growthCheck) variable(v *types.Var) bool {
	if v == nil || g.followed[v] {
		return v != nil
	}
	g.followed[v] = true
	isPlain := facts.IsLocal(v) && isPointer(v.Type()) && !g.fn.Captured(v)
	return isPlain && !slices.ContainsFunc(g.fn.Uses(v), func(use *ast.Ident) bool {
		owner := g.fn.Around(use)
		return owner == nil || owner.HasGoto() || !g.pointer(use)
	})
}
