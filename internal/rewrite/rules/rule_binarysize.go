package rules

// binary-size takes the size of a value from its type:
//
//	binary.Size(uint64(0))    8
//	binary.Size(words)        8 * len(words)
//	binary.Size(header)       headerSize, a package-level variable

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/gocode/facts"
)

var binarySize = newRule("binary-size", "take the size from the type", findBinarySizes,
	winsAtAnySize())

// A sizeQuery is a binary.Size of one value of a type, or of a slice of them.
type sizeQuery struct {
	*ast.CallExpr
	elem  types.Type
	slice bool
}

func findBinarySizes(fn *facts.Func) []finding {
	b := batch{fn: fn}
	variables := map[types.Type]string{}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "encoding/binary.Size") == nil {
			continue
		}
		query := asSizeQuery(fn, call)
		if why := query.refusal(fn); why != "" {
			b.refuse(call, why)
		} else {
			b.add(call, func(c *change) { query.rewrite(c, variables) })
		}
	}
	return b.findings("work out %s from the type", "binary.Size call")
}

func asSizeQuery(fn *facts.Func, call *ast.CallExpr) sizeQuery {
	operand := ast.Unparen(call.Args[0])
	if address, ok := operand.(*ast.UnaryExpr); ok && address.Op == token.AND {
		return sizeQuery{call, types.Unalias(fn.Info.TypeOf(address.X)), false}
	}
	if slice, ok := fn.Info.TypeOf(operand).Underlying().(*types.Slice); ok {
		return sizeQuery{call, types.Unalias(slice.Elem()), true}
	}
	return sizeQuery{call, types.Unalias(fn.Info.TypeOf(operand)), false}
}

func (q sizeQuery) refusal(fn *facts.Func) string {
	named, isNamed := q.elem.(*types.Named)
	_, isBasic := q.elem.(*types.Basic)
	isTopLevel := isNamed && named.TypeArgs().Len() == 0 && fn.Lookup(named.Obj().Name(), fn.Decl.Pos()) == named.Obj()
	switch {
	case !hasFixedSize(q.elem):
		return "the type has no fixed size"
	case !isBasic && !isTopLevel:
		return "the type is neither a number nor declared at the top of this package"
	case !fn.PortableType(q.Args[0]):
		return becauseBuilds
	case isBasic && !q.slice && q.shiftsConstant(fn):
		return "a shift by a constant would no longer wrap round"
	case isNamed && fn.Startup() != facts.Ordered:
		return becauseStartup
	case isWholeStatement(fn, q.CallExpr):
		return "its result is not used"
	case q.slice && !fn.Settled(q.Args[0]):
		return becauseOrder
	case !q.slice && !fn.Harmless(q.Args[0]), !q.slice && q.holdsLastUse(fn):
		return "the operand cannot be dropped"
	}
	return ""
}

// shiftsConstant reports whether the size is in the count of a shift such as 1<<n.
func (q sizeQuery) shiftsConstant(fn *facts.Func) bool {
	return facts.Any(fn.Statement(q.CallExpr), func(e *ast.BinaryExpr) bool {
		return e.Op == token.SHL && fn.IsConstant(e.X) && facts.Contains(e.Y, q.CallExpr)
	})
}

func hasFixedSize(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return hasFixedSize(t.Elem())
	case *types.Struct:
		return every(slices.Collect(t.Fields()), func(field *types.Var) bool { return hasFixedSize(field.Type()) })
	}
	return scalarOf(t).size > 0
}

// holdsLastUse reports whether a variable would be left unused without the operand.
func (q sizeQuery) holdsLastUse(fn *facts.Func) bool {
	stays := func(use *ast.Ident) bool {
		for n := ast.Node(use); n != nil; n = fn.Parent(n) {
			if fn.Callee(n) == "encoding/binary.Size" {
				return false
			}
		}
		_, assigned := fn.Parent(use).(*ast.AssignStmt)
		return !assigned || fn.Access(use) != facts.Write
	}
	return facts.Any(q.Args[0], func(id *ast.Ident) bool {
		v := fn.Local(id)
		return v != nil && v.Kind() == types.LocalVar && !slices.ContainsFunc(fn.Uses(v), stays)
	})
}

func (q sizeQuery) rewrite(c *change, variables map[types.Type]string) {
	size := strconv.Itoa(scalarOf(q.elem).size)
	named, isNamed := q.elem.(*types.Named)
	if isNamed {
		if variables[named] == "" {
			variables[named] = declareSize(c, named)
		}
		size = variables[named]
	}
	switch length := "len(" + c.text(q.Args[0]) + ")"; {
	case q.slice && size == "1":
		c.replace(q.CallExpr, length)
	case q.slice:
		c.replaceWithOperation(q.CallExpr, token.MUL, size+" * "+length)
	case isNamed || takesUntypedInt(c.fn, q.CallExpr):
		c.replace(q.CallExpr, size)
	default:
		c.replace(q.CallExpr, "int("+size+")")
	}
}

// declareSize leaves the sum to package binary, so that it stays right when the type changes.
func declareSize(c *change, t *types.Named) string {
	typeName, zero := t.Obj().Name(), "{}"
	if basic, ok := t.Underlying().(*types.Basic); ok {
		zero = choice(basic.Kind() == types.Bool, "(false)", "(0)")
	}
	name := c.choose(c.fn.FreeInPackage, []string{camel(typeName, "size"), camel(typeName, "binarySize")})
	c.declare(fmt.Sprintf("var %s = %s.Size(%s%s)", name, c.pkg("encoding/binary"), typeName, zero))
	return name
}

// takesUntypedInt reports whether an untyped constant in place of e would be an int.
func takesUntypedInt(fn *facts.Func, e ast.Expr) bool {
	switch parent := fn.Parent(e).(type) {
	case *ast.AssignStmt, *ast.ValueSpec, *ast.ReturnStmt, *ast.SliceExpr:
		return true
	case *ast.CallExpr:
		return fn.Callee(parent) == "make"
	case *ast.BinaryExpr:
		other := ast.Unparen(otherOperand(parent, e))
		isTypedLength := fn.Call(other, "len") != nil && !fn.IsConstant(other)
		typed := fn.Var(other) != nil || isTypedLength
		if size := fn.Call(other, "encoding/binary.Size"); size != nil {
			typed = asSizeQuery(fn, size).slice
		}
		return typed && parent.Op != token.SHL && parent.Op != token.SHR
	}
	return false
}
