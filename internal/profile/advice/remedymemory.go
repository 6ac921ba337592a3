package advice

// Remedies for what a line allocates: slices and maps that grow, variables that escape,
// tables that are built again and again, and concatenation.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
)

// longSlice is the mean length after growing from which a few long slices are growing,
// and not many short ones, for which no capacity is known to be right.
const longSlice = 64

func (c code) forAppend(call *ast.CallExpr, s Symptom) string {
	target := c.Target(call)
	slice, ok := c.Underlying(call).(*types.Slice)
	if !ok || !c.calls(call, "append") || target == nil || len(call.Args) != 2 {
		return ""
	}
	name, v := c.quote(target), c.Local(target)
	if !c.Same(target, call.Args[0]) {
		prepends := is[*ast.CompositeLit](call.Args[0]) && c.Same(target, call.Args[1])
		return onlyIf(prepends && c.loopOutlivedBy(v, call) != nil,
			"add to the end of "+name+", and reverse it once after the loop")
	}
	if turns := c.turnsFilling(v, c.Parent(call)); turns != "" && !call.Ellipsis.IsValid() && !c.addsOnlyFirstElements(call, s) {
		def, _ := c.Definition(v)
		return "make " + name + " with a capacity of " + turns +
			onlyIf(def.Value == nil, "; leave it nil when that is 0, if callers can tell")
	}
	length := s.AllocSize / float64(max(sizeOf(slice.Elem()), 1))
	isField := c.variable(target) != nil && c.variable(target).IsField()
	if length >= longSlice && sizeOf(slice.Elem()) > 1 && isField && !c.isResliced(c.variable(target)) {
		return name + " gets long and is copied each time that it grows: " +
			"reserve room where it is made, if the size of the input gives an estimate"
	}
	return ""
}

// forRemoval is for s = append(s[:i], s[j:]...) in a loop, which takes quadratic time.
func (c code) forRemoval(call *ast.CallExpr) string {
	target := c.Target(call)
	if !c.calls(call, "append") || !call.Ellipsis.IsValid() || target == nil || c.loopOutlivedBy(c.Local(target), call) == nil {
		return ""
	}
	head, isCut := call.Args[0].(*ast.SliceExpr)
	tail, isAlsoCut := call.Args[1].(*ast.SliceExpr)
	removes := isCut && isAlsoCut && c.Same(head.X, target) && c.Same(tail.X, target) && tail.High == nil
	return onlyIf(removes, "each removal moves all the rest of "+c.quote(target)+
		": copy the elements that stay forward in one pass, and cut it once after the loop")
}

// isResliced reports whether any code cuts a slice, as it would a queue or a stack.
func (c code) isResliced(v *types.Var) bool {
	return slices.ContainsFunc(c.Uses(v), func(use *ast.Ident) bool {
		return is[*ast.SliceExpr](c.Parent(c.withOwner(use)))
	})
}

// withOwner returns x.f for the f in it, and any other name as it is.
func (c code) withOwner(name *ast.Ident) ast.Expr {
	if sel, ok := c.Parent(name).(*ast.SelectorExpr); ok && sel.Sel == name {
		return sel
	}
	return name
}

func (c code) forMapGrowth(e ast.Expr) string {
	index, ok := e.(*ast.IndexExpr)
	if !ok {
		return c.forTable(e)
	}
	assign, ok := c.Parent(index).(*ast.AssignStmt)
	if !ok || !c.isMap(index.X) || assign.Tok != token.ASSIGN || assign.Lhs[0] != e {
		return ""
	}
	turns := c.turnsFilling(c.Local(index.X), assign)
	return onlyIf(turns != "", "make "+c.quote(index.X)+" with a size of "+turns+", unless many keys repeat")
}

func (c code) forAllocation(e ast.Expr, s Symptom) string {
	switch e := e.(type) {
	case *ast.Ident:
		if v := c.Declared(e); v != nil && slices.Contains(s.Moved, e.Name) {
			return c.forMovedVariable(v)
		}
	case *ast.CallExpr:
		return c.forMakeInLoop(e)
	}
	return c.forTable(e)
}

func (c code) forMakeInLoop(call *ast.CallExpr) string {
	if !c.calls(call, "make") || c.Loop(call) == nil || c.Target(call) == nil {
		return ""
	}
	v := c.Declared(c.Target(call))
	if v == nil || is[*types.Chan](c.Underlying(call)) || c.outlivesTurn(v, c.Loop(call)) {
		return ""
	}
	if c.isMap(call) {
		return "make " + v.Name() + " once, before the loop, and clear it on each turn"
	}
	reset := "reslice it" + onlyIf(!c.IsInt(call.Args[1], 0), " and clear it")
	return "keep " + v.Name() + " across the loop's turns: " + reset + " on each, and grow it only when it is too short"
}

// outlivesTurn reports whether a later turn of a loop, or later code, may see v's memory.
func (c code) outlivesTurn(v *types.Var, loop ast.Stmt) bool {
	sharers := map[*types.Var]bool{}
	if c.isKept(v, sharers) {
		return true
	}
	for sharer := range sharers {
		if c.Decl.Pos() <= sharer.Pos() && sharer.Pos() < facts.LoopBody(loop).Pos() {
			return true
		}
	}
	return false
}

// forTable is for a literal that is the same on each call, and that is only read.
func (c code) forTable(e ast.Expr) string {
	literal, ok := e.(*ast.CompositeLit)
	if !ok || len(literal.Elts) == 0 || c.Target(literal) == nil || !c.isInvariant(literal) {
		return ""
	}
	v := c.Declared(c.Target(literal))
	var element types.Type
	switch table := c.Underlying(literal).(type) {
	case *types.Map:
		element = table.Elem()
	case *types.Slice:
		element = table.Elem()
	}
	if v == nil || element == nil || mayShare(element) && !is[*types.Signature](element.Underlying()) {
		return ""
	}
	isChanged := slices.ContainsFunc(c.Uses(v), func(use *ast.Ident) bool { return !c.onlyReads(use) })
	return onlyIf(!isChanged, "build "+v.Name()+" once, in a package variable: it is the same on each call, and is only read")
}

func (c code) onlyReads(table *ast.Ident) bool {
	switch parent := c.Parent(table).(type) {
	case *ast.IndexExpr:
		return c.Access(parent) == facts.Read
	case *ast.CallExpr:
		return c.calls(parent, "len", "slices.Contains", "slices.Index")
	}
	return is[*ast.RangeStmt](c.Parent(table))
}

// forMovedVariable is for one whose address is taken only to report failures.
func (c code) forMovedVariable(v *types.Var) string {
	var lines []string
	for _, use := range c.Uses(v) {
		if c.Access(use) != facts.Address {
			continue
		}
		if !c.isOnFailure(use, v) {
			return ""
		}
		if line := strconv.Itoa(c.File.Line(use.Pos())); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if lines == nil || c.Captured(v) {
		return ""
	}
	where := "line" + onlyIf(len(lines) > 1, "s") + " " + strings.Join(lines, ", ")
	return "only a failure needs the address of " + v.Name() + " (" + where + "): " +
		"take that of a copy there, so that " + v.Name() + " stays on the stack"
}

var failureName = lazy.Regexp(`(?i)panic|error|fatal|diagnostic`)

// isOnFailure reports whether a use of v is in a branch, and goes into a call or a literal
// that is named for a failure. A method that is called on v may change it, so does not count.
func (c code) isOnFailure(use *ast.Ident, v *types.Var) bool {
	reports := false
	for n := ast.Node(use); n != nil && n.Pos() > v.Pos(); n = c.Parent(n) {
		switch n := n.(type) {
		case *ast.CallExpr:
			isHandedOver := !facts.Contains(n.Fun, use)
			reports = reports || isHandedOver && failureName().MatchString(lastName(n.Fun))
			if !reports && isHandedOver {
				return false
			}
		case *ast.CompositeLit:
			reports = reports || failureName().MatchString(types.TypeString(c.Info.TypeOf(n), (*types.Package).Name))
		case *ast.CaseClause:
			return reports
		case *ast.BlockStmt:
			return reports && is[*ast.IfStmt](c.Parent(n))
		}
	}
	return false
}

// forReturnedReceiver is for a method of a private struct that hands itself back in an
// interface, as a visitor does. One that changes its copy first needs the new box.
func (c code) forReturnedReceiver(ret *ast.ReturnStmt) string {
	if len(ret.Results) != 1 {
		return ""
	}
	v := c.Local(ret.Results[0])
	if !c.isUnchanged(v) || v.Kind() != types.RecvVar || !is[*types.Struct](v.Type().Underlying()) {
		return ""
	}
	name := c.typeName(v.Type())
	return onlyIf(!ast.IsExported(name),
		"give "+name+" pointer receivers and pass it as *"+name+", so that returning "+v.Name()+" allocates nothing")
}

func (c code) forConcatenation(n ast.Node) string {
	switch n := n.(type) {
	case *ast.AssignStmt:
		v := c.Local(n.Lhs[0])
		loop := c.loopOutlivedBy(v, n)
		if n.Tok == token.ADD_ASSIGN && loop != nil && c.isString(n.Lhs[0]) && c.onlyExtends(loop, v) {
			return "build " + v.Name() + " in a strings.Builder, so that no turn of the loop copies what came before"
		}
	case *ast.BinaryExpr:
		call, ok := c.Parent(n).(*ast.CallExpr)
		if ok && c.isString(n) && c.bufferOf(call) != nil && lastName(call.Fun) == "WriteString" {
			return "write the parts to " + c.quote(c.bufferOf(call)) + " one by one"
		}
	}
	return ""
}

// onlyExtends reports whether a loop does nothing with a string but add to it.
func (c code) onlyExtends(loop ast.Stmt, v *types.Var) bool {
	return !slices.ContainsFunc(c.Uses(v), func(use *ast.Ident) bool {
		assign, ok := c.Parent(use).(*ast.AssignStmt)
		extends := ok && assign.Tok == token.ADD_ASSIGN && assign.Lhs[0] == use
		return facts.Contains(loop, use) && !extends
	})
}
