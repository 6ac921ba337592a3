package rules

// This file decides when it matters whether a string is a copy. A string that is
// not may be a small part of a large one, or a view of a buffer that is used again.
// A copy that was not made before costs the string's length on every call.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

const becauseCopy = "the result would no longer be a copy; " +
	"that is safe only if it is not kept, or its source is small and never overwritten"

// isBorrowed reports whether the string e may be bytes that exist already, of any length.
func isBorrowed(fn *facts.Func, e ast.Expr) bool {
	e = ast.Unparen(e)
	if text, constant := fn.String(e); constant {
		return len(text) > textRoom
	}
	if terms := summands(fn, e); len(terms) > 1 {
		return sumIsBorrowed(fn, terms)
	}
	if inner := fn.Converted(e); inner != nil {
		return fn.IsBasic(inner, types.IsString) && isBorrowed(fn, inner)
	}
	callee := fn.Callee(e)
	if strings.HasPrefix(callee, "strconv.") {
		return strings.Contains(callee, "Unquote")
	}
	return !strings.HasPrefix(callee, "fmt.Sprint") && callee != "strings.Clone" &&
		callee != "encoding/hex.EncodeToString"
}

// sumIsBorrowed allows for a sum being its only term that is not empty.
func sumIsBorrowed(fn *facts.Func, terms []ast.Expr) bool {
	if len(terms) == 1 {
		return isBorrowed(fn, terms[0])
	}
	return !addsText(fn, terms) && slices.ContainsFunc(terms, func(e ast.Expr) bool { return isBorrowed(fn, e) })
}

// addsText reports whether one of the terms is never empty.
func addsText(fn *facts.Func, terms []ast.Expr) bool {
	return slices.ContainsFunc(terms, func(e ast.Expr) bool { return !mayBeEmpty(fn, e) })
}

// sharesOperand reports whether the sum of pieces may be one of their operands, and not a copy.
func sharesOperand(fn *facts.Func, pieces []piece) bool {
	return !slices.ContainsFunc(pieces, func(p piece) bool { return p.neverEmpty(fn) }) &&
		slices.ContainsFunc(pieces, func(p piece) bool { return p.isBareString() && !fn.IsConstant(p.operand) })
}

// mayBeKept reports whether the string that e yields may still be in use once
// other code has run. Otherwise it is only read or copied, there and then.
func mayBeKept(fn *facts.Func, e ast.Expr) bool {
	if v, def := keeperOf(fn, e); v != nil {
		if !def.Alone || fn.Captured(v) || fn.HasGoto() {
			return true
		}
		return slices.ContainsFunc(fn.Uses(v), func(use *ast.Ident) bool {
			return !regionBetween(fn, def.Stmt, use).KeepsElements(types.Typ[types.Byte]) || mayBeKept(fn, use)
		})
	}
	if !pureAfter(fn, e, fn.Parent(e)) {
		return true
	}
	switch parent := fn.Parent(e).(type) {
	case *ast.BinaryExpr:
		return parent.Op == token.ADD && mayBeKept(fn, parent) && !isCopiedBy(fn, e, parent)
	case *ast.IndexExpr:
		return fn.Access(parent) != facts.Read // a key that is set is stored
	case *ast.SliceExpr:
		return mayBeKept(fn, parent)
	case *ast.CaseClause:
		return false
	case *ast.SwitchStmt:
		return slices.ContainsFunc(parent.Body.List, func(clause ast.Stmt) bool {
			return !every(clause.(*ast.CaseClause).List, func(value ast.Expr) bool { return fn.Pure(value) })
		})
	case *ast.CallExpr:
		return fn.IsPostponed(parent) || !onlyReads(fn, parent, e)
	}
	return true
}

// isCopiedBy reports whether e is in a sum with text that is never empty.
func isCopiedBy(fn *facts.Func, e ast.Expr, sum *ast.BinaryExpr) bool {
	others := slices.DeleteFunc(summands(fn, sum), func(term ast.Expr) bool {
		return facts.Contains(term, e) || facts.Contains(e, term)
	})
	return addsText(fn, others)
}

// onlyReads reports whether call keeps no part of its string argument arg.
func onlyReads(fn *facts.Func, call *ast.CallExpr, arg ast.Expr) bool {
	if fn.Converted(call) != nil {
		if fn.IsBasic(call, types.IsString) {
			return !mayBeKept(fn, call)
		}
		return isSlice(fn, call)
	}
	if _, writes := writeOf(fn, call); writes {
		return true
	}
	callee := fn.Callee(call)
	if callee == "append" {
		return call.Ellipsis.IsValid() && ast.Unparen(call.Args[1]) == ast.Unparen(arg)
	}
	readers := []string{"len", "copy", "delete", "strings.Clone", "fmt.Sprintf", "fmt.Sprint", "fmt.Sprintln"}
	return slices.Contains(readers, callee) ||
		slices.ContainsFunc(searchTwins(), func(t twin) bool { return t.forString == callee })
}

// canClone reports whether the file may use strings.Clone.
func canClone(fn *facts.Func) bool { return fn.File.Allows("go1.18") }

// cloned returns code for a copy of a string.
func (c *change) cloned(code string) string {
	if canClone(c.fn) {
		return c.pkg("strings") + ".Clone(" + code + ")"
	}
	return "string([]byte(" + code + "))"
}
