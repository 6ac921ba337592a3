package rules

// This file recognises strings.Builder and bytes.Buffer, and who can see into one.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// The writers that rules know, as they appear in the names of their methods.
const (
	builderType = "strings.Builder"
	bufferType  = "bytes.Buffer"
	bufioType   = "bufio.Writer"
	fileType    = "os.File"
)

// A writer is an expression whose writing methods are those of a standard type.
type writer struct {
	expr ast.Expr // without any "&"
	typ  string
}

func writerOf(fn *facts.Func, e ast.Expr) writer {
	address, ok := ast.Unparen(e).(*ast.UnaryExpr)
	if ok && address.Op == token.AND && !facts.Has[*ast.CompositeLit](e) {
		e = address.X
	}
	w := writer{expr: ast.Unparen(e), typ: methodOwner(fn, e, "Write")}
	methods := map[string][]string{
		builderType: {"WriteString", "WriteByte", "WriteRune"},
		bufferType:  {"WriteString", "WriteByte", "WriteRune"},
		bufioType:   {"AvailableBuffer"},
		fileType:    {"WriteString"},
	}[w.typ]
	// A type that embeds the writer may have some of the methods for itself.
	isOverridden := func(name string) bool { return methodOwner(fn, e, name) != w.typ }
	if methods == nil || !fn.PortableType(e) || slices.ContainsFunc(methods, isOverridden) {
		return writer{}
	}
	return w
}

// methodOwner returns T if the named method of e is that of *T, and otherwise "".
func methodOwner(fn *facts.Func, e ast.Expr, name string) string {
	found, _, _ := types.LookupFieldOrMethod(fn.Info.TypeOf(e), true, nil, name)
	if method, ok := found.(*types.Func); ok {
		return strings.TrimSuffix(strings.TrimPrefix(method.FullName(), "(*"), ")."+name)
	}
	return ""
}

func (w writer) inMemory() bool { return w.typ == builderType || w.typ == bufferType }

// receiver returns code to call the writer's methods on.
func (w writer) receiver(c *change) string {
	_, isLoad := w.expr.(*ast.StarExpr)
	_, isAddress := w.expr.(*ast.UnaryExpr)
	return choice(isLoad || isAddress, "("+c.text(w.expr)+")", c.text(w.expr))
}

// A write is a call that hands something to a writer.
type write struct {
	writer
	call   *ast.CallExpr
	method string   // "Write", "WriteString", "WriteByte" or "WriteRune"; "" for a call of fmt
	arg    ast.Expr // nil for a call of fmt
}

// writeOf matches a writing method, io.WriteString, and fmt's Fprint family.
func writeOf(fn *facts.Func, call *ast.CallExpr) (w write, ok bool) {
	w.call = call
	sel, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	writingMethods := []string{"Write", "WriteString", "WriteByte", "WriteRune"}
	switch name := fn.Callee(call); {
	case name == "" || sel == nil || fn.Spreads(call):
	case strings.HasPrefix(name, "fmt.Fprint"):
		w.writer = writerOf(fn, call.Args[0])
	case name == "io.WriteString":
		w.writer, w.method, w.arg = writerOf(fn, call.Args[0]), "WriteString", call.Args[1]
	case strings.HasPrefix(name, "(*") && slices.Contains(writingMethods, sel.Sel.Name) && len(call.Args) == 1:
		w.writer, w.method, w.arg = writerOf(fn, sel.X), sel.Sel.Name, call.Args[0]
	}
	return w, w.typ != ""
}

// text returns the string that is written, also by Write([]byte(s)), or nil.
func (w write) text(fn *facts.Func) ast.Expr {
	if w.method == "WriteString" {
		return w.arg
	}
	inner := droppableConversion(fn, w.arg)
	if w.method == "Write" && inner != nil && fn.IsBasic(inner, types.IsString) {
		return inner
	}
	return nil
}

// statement returns the listed statement that makes the call and drops its results, or nil.
func (w write) statement(fn *facts.Func) ast.Stmt {
	switch stmt := fn.Parent(w.call).(type) {
	case *ast.ExprStmt:
		if fn.Listed(stmt) {
			return stmt
		}
	case *ast.AssignStmt:
		if fn.Listed(stmt) && len(stmt.Rhs) == 1 && every(stmt.Lhs, facts.IsBlank) {
			return stmt
		}
	}
	return nil
}

// isFreshBuffer reports whether v is declared as an empty Builder or Buffer, or as
// a pointer to a new one, and is never assigned to.
func isFreshBuffer(fn *facts.Func, v *types.Var) bool {
	if v == nil {
		return false
	}
	def, ok := fn.Definition(v)
	if !ok || fn.Accessed(v, facts.Write) {
		return false
	}
	t := types.Unalias(v.Type())
	pointer, isPointer := t.(*types.Pointer)
	if isPointer {
		t = types.Unalias(pointer.Elem())
	}
	if name := t.String(); name != builderType && name != bufferType {
		return false
	}
	if def.Value == nil {
		spec, ok := fn.Parent(def.Name).(*ast.ValueSpec)
		return ok && len(spec.Values) == 0 && !isPointer
	}
	return makesEmptyBuffer(fn, ast.Unparen(def.Value))
}

func makesEmptyBuffer(fn *facts.Func, e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		_, ok := ast.Unparen(e.X).(*ast.CompositeLit)
		return ok
	case *ast.CallExpr:
		switch fn.Callee(e) {
		case "new":
			return fn.Info.Types[e.Args[0]].IsType()
		case "bytes.NewBuffer":
			return fn.IsNil(e.Args[0])
		}
	}
	return false
}

// bufferUse names what a mention of a buffer does: "Write" for any kind of write,
// the name of another method that it calls, or "" for anything else.
func bufferUse(fn *facts.Func, id *ast.Ident) (use string, call *ast.CallExpr) {
	parent := fn.Parent(id)
	sel, isMethod := parent.(*ast.SelectorExpr)
	if _, isAddress := parent.(*ast.UnaryExpr); isAddress || isMethod {
		parent = fn.Parent(parent)
	}
	call, ok := parent.(*ast.CallExpr)
	isArgument := ok && isMethod && ast.Unparen(call.Fun) != sel // a method value
	if !ok || isArgument || fn.IsPostponed(call) {
		return "", nil
	}
	if w, ok := writeOf(fn, call); ok && w.expr == id {
		return "Write", call
	}
	if isMethod {
		return sel.Sel.Name, call
	}
	return "", call
}

// unseen reports whether, when n runs, the writer's contents can be reached only
// by its name in this function, and so not after a panic either.
func (w writer) unseen(fn *facts.Func, n ast.Node) bool {
	v := fn.Local(w.expr)
	return isFreshBuffer(fn, v) && !fn.Captured(v) && !slices.ContainsFunc(fn.Uses(v), func(id *ast.Ident) bool {
		use, _ := bufferUse(fn, id)
		return !slices.Contains(opaqueUses(), use) && fn.MayRunBefore(id, n, v)
	})
}

// opaqueUses lists the uses of a buffer that leave no way to its bytes behind.
func opaqueUses() []string { return []string{"Write", "String", "Len", "Grow", "Reset", "Truncate"} }

const becauseBufferShown = "the Buffer would grow in other steps; " +
	"that is safe only if nothing appends twice to its Bytes"

// showsCapacity reports whether w is a Buffer whose Bytes some code may take. Their
// spare capacity depends on the size of each write.
func (w writer) showsCapacity(fn *facts.Func) bool {
	if w.typ != bufferType {
		return false
	}
	v := fn.Local(w.expr)
	return !isFreshBuffer(fn, v) || !onlyUsedFor(fn, v, nil, opaqueUses()...)
}

// onlyUsedFor reports whether the buffer in v has no other kind of use, here or in
// the functions of the package that it is passed to.
func onlyUsedFor(fn *facts.Func, v *types.Var, seen []*types.Var, uses ...string) bool {
	return slices.Contains(seen, v) || !slices.ContainsFunc(fn.Uses(v), func(id *ast.Ident) bool {
		if use, _ := bufferUse(fn, id); slices.Contains(uses, use) {
			return false
		}
		param := fn.Parameter(pointerTo(fn, id))
		return param == nil || !isPointer(param.Type()) || !onlyUsedFor(fn, param, append(seen, v), uses...)
	})
}

// pointerTo returns "&id" if that is how id is used, and otherwise id.
func pointerTo(fn *facts.Func, id *ast.Ident) ast.Node {
	if address, ok := fn.Parent(id).(*ast.UnaryExpr); ok {
		return address
	}
	return id
}
