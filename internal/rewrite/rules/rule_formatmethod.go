package rules

// format-method calls an operand's String or Error method itself, in the second tier:
//
//	fmt.Sprintf("(%s + %s)", left, right)    "(" + left.String() + " + " + right.String() + ")"
//
// The methods that whet can see to be safe are left to sprintf-concat.

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var formatMethod = newRule("format-method", "call String or Error directly in place of fmt", findFormattedMethods,
	winsAtAnySize())

func findFormattedMethods(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if sprintCall(fn, call) == nil || isWholeStatement(fn, call) || wordsFailure(fn, call) {
			continue
		}
		pieces, assumed := piecesWithMethods(fn, call)
		if len(assumed) == 0 || needLongTemporary(fn, pieces, false) {
			continue
		}
		detail := fn.File.Text(call)
		if why := whyNotCallMethods(fn, call, pieces); why != "" {
			found = append(found, refuse(detail, call, why))
			continue
		}
		c := newChange(fn).assuming("%s is all that fmt would do, and only returns text: "+
			"no panic, as for nil, no other effect and no look at the call stack", strings.Join(assumed, ", "))
		c.concatenate(call, pieces)
		found = append(found, offer(detail, []ast.Node{call}, c.titled("build %s without fmt", abridged(detail))))
	}
	return found
}

func whyNotCallMethods(fn *facts.Func, call *ast.CallExpr, pieces []piece) string {
	for i, p := range pieces {
		if p.method == "" {
			continue
		}
		// fmt calls a method last, when the later operands may have changed what it reads.
		if !every(operandsOf(pieces[i+1:]), fn.Pure) {
			return becauseOrder
		}
		if mayReferToVariables(fn, p) && fn.NeededAtStartup() {
			return becauseStartup
		}
	}
	return whyNotSum(fn, call, pieces)
}

// mayReferToVariables reports whether Go would follow a call of the piece's method to this package's variables.
func mayReferToVariables(fn *facts.Func, p piece) bool {
	t := fn.Info.TypeOf(p.operand)
	isOwn := types.NewMethodSet(t).Lookup(nil, p.method).Obj().Pkg() == fn.Types
	return isOwn && !types.IsInterface(t) && fn.ClosedMethod(t, p.method) == nil
}

// piecesWithMethods also returns the calls of methods that are not known to be safe. It
// returns nothing if fmt is needed for another reason.
func piecesWithMethods(fn *facts.Func, call *ast.CallExpr) (pieces []piece, assumed []string) {
	directives, _ := directivesOf(fn, call)
	for _, d := range directives {
		p, why := d.exactPiece(fn)
		if why != "" {
			var ok bool
			if p, ok = d.assumedPiece(fn); !ok || isSpacedByValue(fn, call, d.operand) {
				return nil, nil
			}
			assumed = append(assumed, abridged(fn.File.Text(d.operand))+"."+p.method+"()")
		}
		pieces = append(pieces, p)
	}
	return merged(pieces), assumed
}

// isSpacedByValue reports whether the spaces that Sprint adds depend on what an interface holds.
func isSpacedByValue(fn *facts.Func, call *ast.CallExpr, operand ast.Expr) bool {
	return fn.Callee(call) == "fmt.Sprint" && len(call.Args) > 1 && types.IsInterface(fn.Info.TypeOf(operand))
}

func (d directive) assumedPiece(fn *facts.Func) (piece, bool) {
	t := fn.Info.TypeOf(d.operand)
	p, method := d.formattingMethod(fn)
	// fmt prints what a reflect.Value holds, and not its String.
	if method == nil || !fn.PortableType(d.operand) || types.Unalias(t).String() == "reflect.Value" {
		return p, false
	}
	return d.pad.around(p, d.operand)
}
