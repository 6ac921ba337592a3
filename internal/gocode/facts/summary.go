package facts

// This file sums up what a call does, as its caller sees it.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A summary says what a call of one function does. If the effect has Unknown, the rest means nothing.
type summary struct {
	effect   Effect
	loads    loads
	costly   bool
	counts   bool // it may loop as often as a number says, however small its operands are
	isMethod bool
}

// summaryOf returns the summary of the function that call is sure to call, or nil if its source is not at hand.
func (p *Package) summaryOf(call *ast.CallExpr, callers []*ast.FuncDecl) *summary {
	if decl := p.Declaration(call); decl != nil {
		return p.summary(decl, callers)
	}
	callee := typeutil.StaticCallee(p.Info, call)
	if callee == nil || callee.Pkg() == nil || callee.Pkg() == p.Types {
		return nil
	}
	home, decl := p.imported.declaration(callee)
	if decl == nil {
		return nil
	}
	// Its places and types are those of another type check, and cannot be compared with ours.
	foreign := *home.summary(decl, nil)
	foreign.loads = loads{unseen: foreign.loads.any(), unsteady: foreign.loads.unsteady}
	return &foreign
}

func (p *Package) summary(decl *ast.FuncDecl, callers []*ast.FuncDecl) *summary {
	if known, ok := p.summaries.Load(decl); ok {
		return known.(*summary)
	}
	rough := &summary{effect: Unknown | Varies | Panic, isMethod: decl.Recv != nil}
	if slices.Contains(callers, decl) {
		return rough
	}
	if p.changesNothingOutside(decl, append(slices.Clip(callers), decl)) {
		// Nothing that runs below here recurs, so the finer questions need not pass the callers on.
		rough = p.summariseReader(decl)
	}
	p.summaries.Store(decl, rough)
	return rough
}

// evaluated calls visit on each node under root that runs when root does, and stops once it returns false.
func (p *Package) evaluated(root ast.Node, visit func(ast.Node) bool) (finished bool) {
	finished = true
	ast.Inspect(root, func(n ast.Node) bool {
		if n == nil || !finished || p.isStatic(n) {
			return false
		}
		finished = visit(n)
		return !is[*ast.FuncLit](n)
	})
	return finished
}

// changesNothingOutside reports whether a function writes only to memory that it allocates itself.
func (p *Package) changesNothingOutside(decl *ast.FuncDecl, callers []*ast.FuncDecl) bool {
	hidesCall := func(call *ast.CallExpr) bool { return p.IsConstant(call) && Any(call, p.callsFunction) }
	return p.evaluated(decl.Body, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && p.isPlace(e) && p.Access(e) == Write && !p.isOwnPlace(e) {
			return false
		}
		return p.ownEffects(n, callers)&(Stores|Unknown) == 0 || p.writesOwnMemory(n)
	}) && !Any(decl.Body, hidesCall)
}

func (p *Package) callsFunction(call *ast.CallExpr) bool {
	return !p.Info.Types[call.Fun].IsType() && !p.Info.Types[call.Fun].IsBuiltin()
}

// summariseReader sums up a function that changes nothing outside itself.
func (p *Package) summariseReader(decl *ast.FuncDecl) *summary {
	s := &summary{isMethod: decl.Recv != nil}
	p.evaluated(decl.Body, func(n ast.Node) bool {
		if s.effect&Panic == 0 || p.ownEffects(n, nil)&NilPanic != 0 {
			s.effect |= p.panicsInBody(n)
		}
		s.costly = s.costly || p.isCostly(n)
		s.counts = s.counts || p.counts(n)
		if e, ok := n.(ast.Expr); ok && p.isWholePlace(e) && !p.isOwnPlace(e) {
			s.loads.addPlace(e)
		}
		s.loads.add(p.hiddenLoads(n, p.isOwnMemory))
		return true
	})
	// Two results that are equal but not the same can be told apart only through a reference. Any
	// may be new, since a sliced local, a pointer receiver and a variadic call allocate unseen.
	results := p.Info.Defs[decl.Name].(*types.Func).Signature().Results()
	s.effect |= when(s.loads.any() || !holdsNoReference(results), Varies)
	return s
}

// counts reports whether n itself is a loop whose turns no length or constant bounds, or a call that may run one.
func (p *Package) counts(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		_, _, limit := p.CounterFrom(n.(ast.Stmt))
		return limit != nil && !p.IsConstant(limit) && p.Call(limit, "len") == nil
	case *ast.CallExpr:
		called := p.summaryOf(n, nil)
		return called != nil && called.counts
	}
	return false
}

// panicsInBody returns the ways in which n itself may panic, or not finish, where it stands.
func (p *Package) panicsInBody(n ast.Node) Effect {
	switch n := n.(type) {
	case *ast.ForStmt:
		_, _, limit := p.CounterFrom(n)
		return when(limit == nil || !p.Region(n.Body).Keeps(limit), Panic)
	case *ast.BranchStmt:
		return when(n.Tok == token.GOTO, Panic)
	case *ast.CallExpr:
		if p.writesOwnMemory(n) {
			return p.panicsOfOwnWrite(n)
		}
	case *ast.SelectorExpr:
		if p.isOwnBuffer(n.X) {
			return 0
		}
	}
	return when(p.panicsAt(n), p.ownEffects(n, nil)&(Panic|NilPanic))
}

// MayPanic reports whether the pure e may panic, or not finish, where it stands. Unlike
// [Package.Harmless] it goes by the code around e, so it says nothing of a copy elsewhere.
func (p *Package) MayPanic(e ast.Expr) bool {
	return !p.evaluated(e, func(n ast.Node) bool { return !p.panicsAt(n) })
}

func (p *Package) panicsAt(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		if p.Call(n, "make") != nil {
			return slices.ContainsFunc(n.Args[1:], func(size ast.Expr) bool { return !p.isLengthOfSomething(size) }) ||
				len(n.Args) == 3 && !p.IsInt(n.Args[1], 0)
		}
	case *ast.SliceExpr:
		if p.slicesWithinLength(n) {
			return false
		}
	case *ast.IndexExpr:
		if p.isAtLeast(n.X, n.Index, 1) {
			return false
		}
		if table, ok := p.Underlying(n.X).(*types.Map); ok && comparesSafely(table.Key()) {
			return p.Access(n) == Write && !p.Allocates(p.Resolve(n.X))
		}
	}
	if p.ownEffects(n, nil)&(Panic|NilPanic) == 0 {
		return false
	}
	stmt := p.Statement(n)
	return stmt == nil || p.mayPanicAt(n, stmt)
}

// slicesWithinLength matches x[:4], x[4:] and x[2:4] where x is known to be that long.
func (p *Package) slicesWithinLength(e *ast.SliceExpr) bool {
	within := func(bound ast.Expr) bool { return bound == nil || p.isAtLeast(e.X, bound, 0) }
	return !e.Slice3 && (e.Low != nil || e.High != nil) && within(e.Low) && within(e.High)
}

// isAtLeast reports whether the string or slice x is at least spare longer than a constant.
func (p *Package) isAtLeast(x, length ast.Expr, spare int64) bool {
	n, constant := p.Int(length)
	owner := p.Owner(x)
	hasLength := p.IsBasic(x, types.IsString) || is[*types.Slice](p.Underlying(x))
	// A function literal may call the function that is being summed up.
	if !constant || !hasLength || !p.Portable(length) || owner == nil || Has[*ast.FuncLit](Body(owner)) {
		return false
	}
	if split := p.Call(p.Resolve(x), "strings.Split"); split != nil && n+spare <= 1 {
		return p.NeverEmpty(split.Args[1])
	}
	least, _ := p.LengthRange(x)
	return least >= n+spare
}

// maxSpare bounds the constants in a size, so that the sum cannot overflow.
const maxSpare = 1 << 16

// isLengthOfSomething matches a size that is too large only if memory has run out: a
// length, a small constant, or the sum of the two.
func (p *Package) isLengthOfSomething(size ast.Expr) bool {
	if n, ok := p.Int(size); ok {
		return 0 <= n && n <= maxSpare && p.Portable(size)
	}
	if sum, ok := ast.Unparen(size).(*ast.BinaryExpr); ok {
		return sum.Op == token.ADD && p.IsConstant(sum.Y) && p.isLengthOfSomething(sum.X) && p.isLengthOfSomething(sum.Y)
	}
	length := p.Call(size, "len")
	if length == nil {
		return false
	}
	// A slice of empty structs may have any length.
	slice, ok := p.Underlying(length.Args[0]).(*types.Slice)
	return !ok || !isAggregate(slice.Elem())
}

// Costly guesses whether the pure code n does enough work to be worth saving: it loops,
// allocates or looks in a map. It says nothing about safety.
func (p *Package) Costly(n ast.Node) bool {
	return !p.evaluated(n, func(n ast.Node) bool { return !p.isCostly(n) })
}

func (p *Package) isCostly(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	case *ast.BinaryExpr:
		return n.Op == token.ADD && p.IsBasic(n, types.IsString)
	case *ast.IndexExpr:
		return is[*types.Map](p.Underlying(n.X))
	case *ast.CompositeLit:
		return is[*types.Map](p.Underlying(n))
	case *ast.CallExpr:
		if operand := p.Converted(n); operand != nil {
			return p.IsBasic(n, types.IsString) != p.IsBasic(operand, types.IsString) && !types.IsInterface(p.Info.TypeOf(n))
		}
		if called := p.summaryOf(n, nil); called != nil {
			return called.costly
		}
		return isCostlyInLibrary(p.Callee(n))
	}
	return false
}

func isCostlyInLibrary(callee string) bool {
	if hasPrefix(callee, "strings.", "bytes.") {
		return !slices.ContainsFunc([]string{"strings.", "bytes."}, func(pkg string) bool {
			return oneOf(callee, pkg+"HasPrefix", pkg+"HasSuffix", pkg+"TrimPrefix", pkg+"TrimSuffix", pkg+"CutPrefix",
				pkg+"CutSuffix", pkg+"Equal", pkg+"Compare", pkg+"NewReader")
		})
	}
	return oneOf(callee, "make", "append", "errors.New", "slices.Contains", "slices.Index", "slices.Clone", "maps.Clone",
		"(reflect.Type).Field", "(reflect.Type).FieldByName", "(reflect.Value).FieldByName", "(reflect.Value).MapIndex",
		"(reflect.Value).Interface", "(time.Duration).String", "time.ParseDuration", "unicode/utf8.RuneCountInString",
		"unicode/utf8.RuneCount", "unicode/utf8.ValidString", "unicode/utf8.Valid") ||
		hasPrefix(callee, "fmt.", "strconv.", "regexp.", "(*regexp.", "(*strings.Replacer)", "(reflect.StructTag)", "path.",
			"path/filepath.", "html.", "net/", "encoding/hex.", "crypto/", "(*strings.Builder).Write", "(*bytes.Buffer).Write")
}
