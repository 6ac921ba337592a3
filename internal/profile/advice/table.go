package advice

// A costly pure function of an integer that has few values:
//
//	math.Pow(float64(b)/255, 2.2)             // b is a byte
//	for i := range 32 { math.Sin(angle(i)) }
//	func crc(b byte) uint32 { for … }

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

const (
	largestTable = 1 << 16 // entries; a larger one would not stay in the CPU's cache
	otherCalls   = "; so too the calls near it"
)

func lookupTables(c code) (found []Opening) {
	if o, ok := c.tabulateFunction(); ok {
		return []Opening{o}
	}
	var keys []ast.Expr // of each opening
	for call := range facts.All[*ast.CallExpr](c.Body) {
		if !c.isCostlyMath(call) {
			continue
		}
		key, ok := c.onlyInput(call, nil)
		if !ok || key == nil || c.fillsTable(call) {
			continue
		}
		if i := slices.IndexFunc(keys, func(k ast.Expr) bool { return c.Same(k, key) }); i >= 0 {
			found[i].add(c.lines(call))
			found[i].Title = strings.TrimSuffix(found[i].Title, otherCalls) + otherCalls
			continue
		}
		name := strings.ToLower(strings.TrimPrefix(c.callee(call), "math."))
		s := c.tableFor(name, c.quote(call), c.expanded(call, key), c.Info.TypeOf(call), c.domain(key))
		s.Before, s.After = c.inContext(call, c.quote(call)), s.After+c.inContext(call, name+"Table["+c.quote(key)+"]")
		keys, found = append(keys, key), append(found, c.opening(s, call))
	}
	return found
}

func (c code) isCostlyMath(call *ast.CallExpr) bool {
	name, ok := strings.CutPrefix(c.callee(call), "math.")
	const costly = "Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Exp Exp2 Log Log2 Log10 Pow Cbrt Gamma Erf"
	return ok && slices.Contains(strings.Fields(costly), name)
}

// fillsTable reports whether a call's statement stores an element for each value of a counter.
func (c code) fillsTable(call *ast.CallExpr) bool {
	assign, ok := c.Statement(call).(*ast.AssignStmt)
	if !ok || c.Loop(call) == nil || c.Loop(c.Loop(call)) != nil {
		return false
	}
	element, ok := assign.Lhs[0].(*ast.IndexExpr)
	return ok && assign.Tok == token.ASSIGN && c.Local(element.X) == nil && !c.declaredIn(element.X, c.Decl)
}

// tabulateFunction matches a function whose whole result could be looked up.
func (c code) tabulateFunction() (Opening, bool) {
	decl, ok := c.Decl.(*ast.FuncDecl)
	if !ok || decl.Recv != nil || decl.Type.TypeParams != nil {
		return Opening{}, false
	}
	sig := c.Info.Defs[decl.Name].(*types.Func).Signature()
	returnsBasic := sig.Results().Len() == 1 && is[*types.Basic](sig.Results().At(0).Type().Underlying())
	if sig.Params().Len() != 1 || !returnsBasic {
		return Opening{}, false
	}
	param := sig.Params().At(0)
	size := valuesOf(param.Type())
	costly := facts.Has[*ast.ForStmt](c.Body) || facts.Has[*ast.RangeStmt](c.Body) || facts.Any(c.Body, c.isCostlyMath)
	if size == 0 || !costly || !c.dependsOnlyOnArguments(decl) {
		return Opening{}, false
	}
	name := decl.Name.Name
	entry := name + "(" + c.typeName(param.Type()) + "(i))"
	s := c.tableFor(uncapitalised(name), name, entry, sig.Results().At(0).Type(), size)
	s.Before, s.After = name+"("+param.Name()+")", s.After+uncapitalised(name)+"Table["+param.Name()+"]"
	return c.opening(s, decl), true
}

func (c code) dependsOnlyOnArguments(decl *ast.FuncDecl) bool {
	return c.Pure(decl.Body) && !facts.Any(decl.Body, func(e ast.Expr) bool {
		call, ok := e.(*ast.CallExpr)
		isOuterVariable := c.Var(e) != nil && c.Local(e) == nil
		varies := ok && c.Effects(call)&facts.Varies != 0
		return isOuterVariable || varies
	})
}

// tableFor leaves the use of the table for the caller to add.
func (c code) tableFor(name, what, entry string, element types.Type, size int64) Suggestion {
	return Suggestion{
		Kind: LookupTable, Title: fmt.Sprintf("look up %s in a table, as it has only %d inputs", what, size),
		After: sketch(
			fmt.Sprintf("var %sTable = func() (table [%d]%s) {", name, size, c.typeName(element)),
			"\tfor i := range table {",
			"\t\ttable[i] = "+entry,
			"\t}",
			"\treturn table",
			"}()",
			"…", ""),
		Caution: "The table is filled at start-up, and competes for the CPU's cache, " +
			"which a benchmark has to itself. An index outside it panics.",
	}
}

// onlyInput returns the one integer of few values that e is computed from. key is
// the one found so far, and stays nil for a constant.
func (c code) onlyInput(e, key ast.Expr) (_ ast.Expr, ok bool) {
	e = ast.Unparen(e)
	if c.IsConstant(e) {
		return key, true
	}
	if c.domain(e) > 0 {
		return e, key == nil || c.Same(e, key)
	}
	var operands []ast.Expr
	switch e := e.(type) {
	case *ast.Ident:
		if value := c.Resolve(e); value != e {
			operands = []ast.Expr{value}
		}
	case *ast.BinaryExpr:
		operands = []ast.Expr{e.X, e.Y}
	case *ast.UnaryExpr:
		operands = []ast.Expr{e.X}
	case *ast.CallExpr:
		decl := c.Declaration(e)
		isPureHelper := decl != nil && decl.Recv == nil && c.dependsOnlyOnArguments(decl)
		if c.Info.Types[e.Fun].IsType() || strings.HasPrefix(c.callee(e), "math.") || isPureHelper {
			operands = e.Args
		}
	}
	for _, operand := range operands {
		key, ok = c.onlyInput(operand, key)
		if !ok {
			break
		}
	}
	return key, ok
}

// domain returns how many values an integer can have, from zero up, or 0 if many.
func (c code) domain(e ast.Expr) (size int64) {
	if !c.IsBasic(e, types.IsInteger) {
		return 0
	}
	if binary, ok := e.(*ast.BinaryExpr); ok && isOperation(e, token.REM, token.AND) {
		size, ok = c.Int(binary.Y)
		if ok && binary.Op == token.AND {
			size++
		}
	}
	for loop := c.Loop(e); loop != nil; loop = c.Loop(loop) {
		if counter, limit := c.Counter(loop); counter != nil && counter == c.Var(e) {
			size, _ = c.Int(limit)
		}
	}
	if size <= 0 || size > largestTable {
		return valuesOf(c.Info.TypeOf(e))
	}
	return size
}

func valuesOf(t types.Type) int64 {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return map[types.BasicKind]int64{types.Uint8: 1 << 8, types.Uint16: 1 << 16}[basic.Kind()]
	}
	return 0
}

// isConverted reports whether e is the operand of a conversion.
func (c code) isConverted(e ast.Expr) bool {
	call, ok := c.Parent(e).(*ast.CallExpr)
	return ok && c.Info.Types[call.Fun].IsType()
}

// expanded returns e in terms of a table's index i, which stands for the key.
func (c code) expanded(e, key ast.Expr) string {
	return c.substituted(e, func(part ast.Expr) string {
		switch id, _ := part.(*ast.Ident); {
		case c.Same(part, key) && !is[*ast.ParenExpr](part):
			if name := c.typeName(c.Info.TypeOf(key)); name != "int" && !c.isConverted(part) {
				return name + "(i)"
			}
			return "i"
		case id == nil || c.Resolve(id) == id:
			return ""
		case is[*ast.BinaryExpr](c.Resolve(id)) && !is[*ast.CallExpr](c.Parent(id)):
			return "(" + c.expanded(c.Resolve(id), key) + ")"
		}
		return c.expanded(c.Resolve(part), key)
	})
}
