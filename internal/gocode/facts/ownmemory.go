package facts

// This file finds the memory that a call of a function allocates itself. A function that writes
// nothing else cannot hand such memory to anyone before it returns, so its caller sees no write.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// isOwnPlace reports whether a place is in a local variable, or in memory that its function has allocated.
func (p *Package) isOwnPlace(place ast.Expr) bool {
	for p.container(place) != nil {
		place = p.container(place)
	}
	switch place := place.(type) {
	case *ast.IndexExpr:
		return p.isOwnMemory(place.X)
	case *ast.StarExpr:
		return p.isOwnMemory(place.X)
	case *ast.SelectorExpr:
		return !passesEmbeddedReference(p.Info.Selections[place]) && p.isOwnMemory(place.X)
	}
	return p.Local(place) != nil
}

// isOwnMemory reports whether the slice, map or pointer e is nil or refers to memory that its
// function has allocated. What that memory refers to in turn may be anyone's.
func (p *Package) isOwnMemory(e ast.Expr) bool { return p.ownMemory(e, nil) }

// ownMemory takes the variables in assumed to hold own memory, so that x = append(x, …) does.
func (p *Package) ownMemory(e ast.Expr, assumed []*types.Var) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.AND && is[*ast.CompositeLit](ast.Unparen(e.X))
	case *ast.SliceExpr:
		if is[*types.Array](p.Underlying(e.X)) {
			return isLocalVariable(p.root(e.X))
		}
		return p.ownMemory(e.X, assumed)
	case *ast.CallExpr:
		if operand := p.Converted(e); operand != nil {
			copiesText := is[*types.Slice](p.Underlying(e)) && p.IsBasic(operand, types.IsString)
			return copiesText || p.IsNil(operand)
		}
		if isAppend(p.Callee(e)) {
			return p.ownMemory(e.Args[0], assumed)
		}
		return oneOf(p.Callee(e), "make", "new", "strings.Split", "strings.SplitN", "strings.Fields")
	case *ast.Ident:
		v := p.Local(e)
		return p.IsNil(e) || v != nil && (slices.Contains(assumed, v) || p.holdsOwnMemory(v, append(slices.Clip(assumed), v)))
	}
	return false
}

// isLocalVariable is [IsLocal] for a variable, which may be nil.
func isLocalVariable(v *types.Var) bool { return v != nil && IsLocal(v) }

// maxCopies bounds the chain of variables that is followed, since the search may branch at each.
const maxCopies = 4

func (p *Package) holdsOwnMemory(v *types.Var, assumed []*types.Var) bool {
	if len(assumed) > maxCopies || p.Captured(v) {
		return false
	}
	def, declared := p.Definition(v)
	spec, isSpec := p.parents[def.Name].(*ast.ValueSpec)
	startsAsZero := v.Kind() == types.ResultVar || isSpec && spec.Values == nil
	if !startsAsZero && (!declared || def.Value == nil || !p.ownMemory(def.Value, assumed)) {
		return false
	}
	return p.isOnlyGiven(v, func(value ast.Expr) bool { return p.ownMemory(value, assumed) })
}

// isOnlyGiven reports whether each value that v gets after its declaration is in plain view, and passes the test.
func (p *Package) isOnlyGiven(v *types.Var, test func(ast.Expr) bool) bool {
	return !slices.ContainsFunc(p.uses[v], func(use *ast.Ident) bool {
		if p.Access(use) == Read {
			return false
		}
		assign, ok := p.parents[use].(*ast.AssignStmt)
		if !ok || len(assign.Lhs) != len(assign.Rhs) || !slices.Contains(assign.Lhs, ast.Expr(use)) {
			return true
		}
		return !test(assign.Rhs[slices.Index(assign.Lhs, ast.Expr(use))])
	})
}

func isAppend(callee string) bool {
	return oneOf(callee, "append", "unicode/utf8.AppendRune") || strings.HasPrefix(callee, "strconv.Append")
}

// writesOwnMemory matches a call that writes through one operand, where that is the function's own memory.
func (p *Package) writesOwnMemory(n ast.Node) bool {
	callee := p.Callee(n)
	if callee == "" || p.IsPostponed(n) {
		return false
	}
	call := n.(*ast.CallExpr)
	switch {
	case isAppend(callee), oneOf(callee, "copy", "delete", "clear", "sort.Strings", "sort.Ints", "slices.Sort",
		"slices.Reverse", "unicode/utf8.EncodeRune"):
		return p.isOwnMemory(call.Args[0])
	case oneOf(callee, "fmt.Fprintf", "fmt.Fprint", "fmt.Fprintln"):
		return p.isOwnBuffer(call.Args[0]) && p.printsPlainly(call.Args[1:])
	}
	return isBufferMethod(callee) && p.isOwnBuffer(receiverOf(call))
}

func (p *Package) panicsOfOwnWrite(call *ast.CallExpr) Effect {
	switch callee := p.Callee(call); {
	case strings.HasSuffix(callee, ").Grow"):
		return when(!p.isLengthOfSomething(call.Args[0]), Panic)
	case callee == "delete", callee == "unicode/utf8.EncodeRune", strings.HasPrefix(callee, "strconv.Append"):
		return Panic
	}
	return 0
}

func isBufferMethod(callee string) bool {
	receiver, method, _ := strings.Cut(callee, ").")
	return oneOf(receiver, "(*strings.Builder", "(*bytes.Buffer") &&
		oneOf(method, "Write", "WriteString", "WriteByte", "WriteRune", "Grow", "Len", "Reset", "String", "Bytes")
}

// isOwnBuffer reports whether e is, or points to, a local strings.Builder or bytes.Buffer
// that starts empty and is only called and printed to.
func (p *Package) isOwnBuffer(e ast.Expr) bool {
	v := p.Local(withoutAddress(e))
	if v == nil || !oneOf(strings.TrimPrefix(v.Type().String(), "*"), "strings.Builder", "bytes.Buffer") {
		return false
	}
	return p.startsEmpty(v) && !slices.ContainsFunc(p.uses[v], func(use *ast.Ident) bool {
		user := p.Parent(use)
		if is[*ast.SelectorExpr](user) || is[*ast.UnaryExpr](user) {
			user = p.Parent(user)
		}
		return !isBufferMethod(p.Callee(user)) && !strings.HasPrefix(p.Callee(user), "fmt.Fprint")
	})
}

func (p *Package) startsEmpty(v *types.Var) bool {
	def, _ := p.Definition(v)
	if def.Value == nil {
		spec, ok := p.parents[def.Name].(*ast.ValueSpec)
		return ok && spec.Values == nil && !is[*types.Pointer](v.Type())
	}
	if made := p.Call(def.Value, "new"); made != nil {
		return p.Info.Types[made.Args[0]].IsType()
	}
	return is[*ast.CompositeLit](withoutAddress(def.Value)) // it has no field that can be set
}

func withoutAddress(e ast.Expr) ast.Expr {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
		return ast.Unparen(address.X)
	}
	return ast.Unparen(e)
}
