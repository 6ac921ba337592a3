package advice

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/facts"
)

const (
	// largeValue is the size in bytes from which a copy is taken to be a line's cost.
	largeValue = 128
	// notableValue is the size from which a copy is worth a mention. A slice is smaller.
	notableValue = 32
)

// A Copy is the copying of a struct or array, which a profile cannot tell
// from a line's other instructions.
type Copy struct {
	Cause  string
	Remedy string // may be empty
	size   int64
}

// IsLarge reports whether the copy is likely to be most of its line's own instructions.
func (c Copy) IsLarge() bool { return c.size >= largeValue }

// Copies returns the largest copy on each line of a package that has one.
func Copies(pkg *facts.Package) map[Line]Copy {
	copies := map[Line]Copy{}
	for _, fn := range pkg.Funcs {
		c := code{fn}
		for e := range facts.All[ast.Expr](fn.Body) {
			when, remedy := c.copying(e)
			if when == "" {
				continue
			}
			typ, line := c.Info.TypeOf(e), c.lines(e)[0]
			if size := sizeOf(typ); size >= notableValue && size > copies[line].size {
				cause := fmt.Sprintf("copies %s (%s, %s) %s",
					c.quote(e), c.typeName(typ), unit.Size(float64(size)), when)
				copies[line] = Copy{cause, remedy, size}
			}
		}
	}
	return copies
}

// copying says when the struct or array that e names is copied, if it is.
func (c code) copying(e ast.Expr) (when, remedy string) {
	isPlace := c.variable(e) != nil || is[*ast.IndexExpr](e) || is[*ast.StarExpr](e)
	if !isPlace || c.Info.Types[e].IsType() {
		return "", ""
	}
	if !is[*types.Struct](c.Underlying(e)) && !is[*types.Array](c.Underlying(e)) {
		return "", ""
	}
	switch parent := c.Parent(e).(type) {
	case *ast.RangeStmt:
		if parent.Value == e {
			return "on each iteration", onlyIf(c.isUnchanged(c.variable(e)) && c.isIndexed(parent.X),
				"range by index, and use the element in place or through a pointer")
		}
	case *ast.CallExpr:
		if slices.Contains(parent.Args, e) && !c.calls(parent, "len", "cap", "append") {
			return "into a call", c.forArgument(parent, e)
		}
	case *ast.SelectorExpr:
		sel := c.Info.Selections[parent]
		isOwnMethod := sel != nil && parent.X == e && sel.Kind() == types.MethodVal && len(sel.Index()) == 1
		if isOwnMethod && !is[*types.Pointer](sel.Obj().(*types.Func).Signature().Recv().Type()) {
			isOnlyRead := sel.Obj().Pkg() == c.Types && c.isUnchanged(sel.Obj().(*types.Func).Signature().Recv())
			return "as a receiver", onlyIf(isOnlyRead && c.isAddressable(e),
				"give "+parent.Sel.Name+" a pointer receiver, unless an interface needs it on the value")
		}
	case *ast.ReturnStmt:
		return "as a result", ""
	}
	if target := c.Target(e); target != nil {
		return "by assignment", onlyIf(c.isAddressable(e) && c.isUnchanged(c.Declared(target)),
			"make "+c.quote(target)+" a pointer to it, unless the original changes meanwhile")
	}
	return "", ""
}

// forArgument has a remedy only for a private function that leaves its copy alone.
func (c code) forArgument(call *ast.CallExpr, arg ast.Expr) string {
	param, name := c.Parameter(arg), lastName(call.Fun)
	if !c.isUnchanged(param) || types.IsInterface(param.Type()) || ast.IsExported(name) || !c.isAddressable(arg) {
		return ""
	}
	return "let " + name + " take a pointer as " + param.Name() + ", which it only reads"
}

// isUnchanged is false for nil.
func (c code) isUnchanged(v *types.Var) bool {
	return v != nil && !c.Accessed(v, facts.Write) && !c.Accessed(v, facts.Address)
}

// isAddressable is false for an element of a map.
func (c code) isAddressable(e ast.Expr) bool { return c.Info.Types[e].Addressable() }

func (c code) isIndexed(e ast.Expr) bool {
	return is[*types.Slice](c.Underlying(e)) || is[*types.Array](c.Underlying(e))
}
