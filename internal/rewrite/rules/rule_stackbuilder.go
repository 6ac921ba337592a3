package rules

// stack-builder builds a string on the stack, and allocates it once at its exact size:
//
//	var b strings.Builder    b := make([]byte, 0, 128)
//	b.WriteString(s)         b = append(b, s...)
//	return b.String()        return string(b)

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var stackBuilder = newRule("stack-builder", "build the string on the stack, and allocate it once", findLocalBuilders, appendScaling())

func findLocalBuilders(fn *facts.Func) (found []finding) {
	for id := range facts.All[*ast.Ident](fn.Body) {
		t, ok := localTextOf(fn, fn.Declared(id))
		switch {
		case !ok || !gainsFromStack(t):
		case fn.HasGoto():
			found = append(found, refuse(t.v.Name(), t.writes[0].call, becauseGoto))
		case !copiesOnce(t):
			found = append(found, refuse(t.v.Name(), t.writes[0].call, "each call of String would copy the text again"))
		default:
			found = append(found, offer(t.v.Name(), t.costly(), buildOnStack(t)))
		}
	}
	return found
}

// gainsFromStack reports whether the buffer takes more from the heap than its string needs, or is dear to write.
func gainsFromStack(t localText) bool {
	escapesToFmt := slices.ContainsFunc(t.writes, func(w write) bool { return w.method == "" })
	switch {
	case t.typ == bufferType || escapesToFmt:
		return true
	case t.grow != nil:
		// An exact Grow wastes nothing, but an append costs less than each call of WriteRune or WriteByte.
		writesCharacters := t.writesLittleAtOnce() && slices.ContainsFunc(t.writes, func(w write) bool { return t.repeats(w.call) })
		return writesCharacters || isGuess(t.fn, t.fn.Resolve(t.grow.Args[0]))
	}
	return len(t.writes) > 1 || t.repeats(t.writes[0].call)
}

// isGuess matches a size that is seldom exact: a small constant, or a multiple of something.
func isGuess(fn *facts.Func, size ast.Expr) bool {
	if n, ok := fn.Int(size); ok {
		return n <= stackText
	}
	const leastGuessedFactor = 3 // twice a length is often exact, as for hexadecimal
	isFactor := func(e ast.Expr) bool { n, ok := fn.Int(e); return ok && n >= leastGuessedFactor }
	return facts.Any(size, func(e *ast.BinaryExpr) bool { return e.Op == token.MUL && (isFactor(e.X) || isFactor(e.Y)) })
}

// copiesOnce reports whether few calls of String can see the same bytes. A Builder gives them all one copy.
func copiesOnce(t localText) bool {
	fn := t.fn
	others := slices.DeleteFunc(slices.Clone(t.strings), func(call *ast.CallExpr) bool {
		stmt := fn.Statement(call)
		if _, isReturn := stmt.(*ast.ReturnStmt); isReturn {
			return true
		}
		_, isAssignment := stmt.(*ast.AssignStmt)
		_, isCall := stmt.(*ast.ExprStmt)
		empties := func(reset *ast.CallExpr) bool { return fn.Parent(reset) == ast.Node(fn.Next(stmt)) }
		return (isAssignment || isCall) && slices.ContainsFunc(t.resets, empties)
	})
	return t.typ == bufferType || len(others) == 0 || len(others) == 1 && !t.repeats(others[0])
}

func buildOnStack(t localText) *change {
	c, name := newChange(t.fn), t.v.Name()
	room := fmt.Sprintf("make([]byte, 0, %d)", stackText)
	if t.grow != nil {
		if n, ok := t.fn.Int(t.grow.Args[0]); !ok || n < 0 || n > stackText || !isSpeltNumber(t.grow.Args[0]) {
			helper := c.helper(fmt.Sprintf(textRoomTemplate, stackText), "bytesWithRoom", "emptyBytesWithRoom")
			room = helper + "(" + c.text(t.grow.Args[0]) + ")"
		}
	}
	for _, call := range t.strings {
		c.replace(call, "string("+name+")")
	}
	t.toAppends(c)
	if t.grow != nil {
		c.replace(t.grow, name+" := "+room)
		c.remove(t.def.Stmt)
	} else {
		c.replace(t.def.Stmt, name+" := "+room)
	}
	return c.winsIf(t.winsAtAnySize()).titled("build %s on the stack", name)
}

func isSpeltNumber(e ast.Expr) bool {
	_, ok := e.(*ast.BasicLit)
	return ok
}
