package rules

// drop-conversion calls the twin of a function that takes the data as it is:
//
//	b.Write([]byte(s))                    b.WriteString(s), and the other way
//	bytes.Contains([]byte(s), []byte(t))  strings.Contains(s, t), and the other way
//	re.Match([]byte(s))                   re.MatchString(s), and the other way; also package utf8
//	string(bytes.ToLower([]byte(s)))      strings.ToLower(s); also re.Find and re.ReplaceAll
//	append(b, string(p)...)               append(b, p...); also copy, and []byte(s)
//
// The conversion may be in a variable that has no other use. The calls directly
// in one block are one site.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var dropConversion = newRule("drop-conversion", "pass the string or the bytes without converting", findConversions,
	winsAtAnySize())

func findConversions(fn *facts.Func) []finding {
	return findCallEdits(fn, "convert nothing in %s", convertedWrite, convertedSearch, convertedBothWays, convertedCopy)
}

// A crossing is a conversion between a string and bytes that gives an argument its value.
type crossing struct {
	arg      ast.Expr
	call     ast.Expr // the conversion
	from     ast.Expr
	toString bool
}

func crossingOf(fn *facts.Func, arg ast.Expr) (x crossing, ok bool) {
	x = crossing{arg: arg, call: ast.Unparen(arg)}
	if v := fn.Local(arg); v != nil && len(fn.Uses(v)) == 1 && !fn.Captured(v) && !fn.HasGoto() {
		if def, _ := fn.Definition(v); def.Alone && def.Type == nil && def.Value != nil {
			x.call = ast.Unparen(def.Value)
		}
	}
	x.from = droppableConversion(fn, x.call)
	if x.from == nil {
		return x, false
	}
	x.toString = fn.IsBasic(x.call, types.IsString) && fn.HoldsBytes(x.from)
	_, fromBasic := fn.Info.TypeOf(x.from).Underlying().(*types.Basic)
	toBytes := fn.HoldsBytes(x.call) && fromBasic && fn.IsBasic(x.from, types.IsString)
	return x, x.toString || toBytes
}

func (x crossing) isHeld() bool { return x.call != ast.Unparen(x.arg) }

// whyNot checks that the argument is the same without the copy.
func (x crossing) whyNot(fn *facts.Func) string {
	switch {
	case !fn.Settled(x.from):
		return becauseOrder
	case fn.IsPostponed(fn.Parent(x.arg)), !pureAfter(fn, x.arg, fn.Parent(x.arg)), x.isHeld() && !x.keptWhileHeld(fn):
		if fn.IsConstant(x.from) {
			return ""
		}
		// A string too may be a view of a buffer that is used again.
		return "the bytes may change before they are read"
	}
	return ""
}

func (x crossing) keptWhileHeld(fn *facts.Func) bool {
	return regionBetween(fn, fn.Statement(x.call), x.arg).KeepsElements(types.Typ[types.Byte])
}

func (x crossing) drop(c *change) {
	p := piece{operand: x.from, as: choice(x.toString, "", "string")}
	c.replace(x.call, c.value(p))
}

// dropping returns an edit that drops the conversions, and then does the rest.
func dropping(fn *facts.Func, crossings []crossing, rest func(*change)) callEdit {
	e := callEdit{apply: func(c *change) {
		for _, x := range crossings {
			x.drop(c)
		}
		rest(c)
	}}
	for _, x := range crossings {
		if why := x.whyNot(fn); why != "" {
			return callEdit{why: why}
		}
		e.also = append(e.also, x.call)
	}
	return e
}

func convertedWrite(fn *facts.Func, call *ast.CallExpr) callEdit {
	w, ok := writeOf(fn, call)
	takesText := w.method == "Write" || w.method == "WriteString"
	if !ok || !takesText || w.typ == bufioType {
		return callEdit{}
	}
	x, ok := crossingOf(fn, w.arg)
	if !ok {
		return callEdit{}
	}
	if x.toString && w.typ == bufferType && !w.unseen(fn, call) {
		return callEdit{why: "the bytes may be the buffer's own, which a write can move"}
	}
	return dropping(fn, []crossing{x}, func(c *change) {
		c.replace(call, w.receiver(c)+choice(x.toString, ".Write(", ".WriteString(")+c.text(w.arg)+")")
	})
}

func convertedCopy(fn *facts.Func, call *ast.CallExpr) callEdit {
	spreads := fn.Callee(call) == "append" && call.Ellipsis.IsValid()
	copies := spreads || fn.Call(call, "copy") != nil
	if !copies || len(call.Args) != 2 {
		return callEdit{}
	}
	// The compiler makes no copy for []byte(s) here.
	x, ok := crossingOf(fn, call.Args[1])
	if !ok || !x.toString {
		return callEdit{}
	}
	return dropping(fn, []crossing{x}, func(*change) {})
}

func convertedSearch(fn *facts.Func, call *ast.CallExpr) callEdit {
	return callTwin(fn, call, searchTwins, func(*change) {})
}

func convertedBothWays(fn *facts.Func, outer *ast.CallExpr) callEdit {
	call, ok := ast.Unparen(fn.Converted(outer)).(*ast.CallExpr)
	if !ok || !hasType(fn, outer, "string") || !fn.HoldsBytes(call) {
		return callEdit{}
	}
	// A regexp's replacement is always new. The other twins may return a part of their operand.
	clones := !strings.Contains(fn.Callee(call), "Regexp).Replace") && mayBeKept(fn, outer)
	e := callTwin(fn, call, textTwins, func(c *change) {
		if clones {
			c.replace(outer, c.cloned(c.text(call)))
		} else {
			c.replace(outer, c.text(call))
		}
	})
	if e.apply != nil && clones && !canClone(fn) {
		return callEdit{why: becauseCopy}
	}
	return e
}

// callTwin matches a call whose subject is converted, and which has a twin in the list.
func callTwin(fn *facts.Func, call *ast.CallExpr, list func() []twin, finish func(*change)) callEdit {
	name := fn.Callee(call)
	isConverted := func(arg ast.Expr) bool {
		_, ok := crossingOf(fn, arg)
		return ok
	}
	if name == "" || fn.Spreads(call) || !slices.ContainsFunc(call.Args, isConverted) {
		return callEdit{}
	}
	for _, t := range list() {
		if name != t.forBytes && name != t.forString {
			continue
		}
		crossings, others := t.arguments(fn, call)
		other := choice(name == t.forBytes, t.forString, t.forBytes)
		if crossings == nil || isOverridden(fn, call, other) {
			break
		}
		return dropping(fn, crossings, func(c *change) {
			for _, arg := range others {
				c.replace(arg, "[]byte("+c.text(arg)+")")
			}
			c.callInstead(call, other)
			finish(c)
		})
	}
	return callEdit{}
}

// arguments returns the conversions that the twin would not need, and the constant
// strings that it would need converted. Both are nil if there is nothing to gain.
func (t twin) arguments(fn *facts.Func, call *ast.CallExpr) (crossings []crossing, others []ast.Expr) {
	for i, arg := range call.Args[t.first:] {
		x, converted := crossingOf(fn, arg)
		isSet := i > 0 && t.takesSet()
		isConstantSubject := i == 0 && fn.IsConstant(x.from)
		switch {
		case isSet || fn.IsBasic(arg, types.IsInteger): // the same in both
		case converted && !isConstantSubject:
			crossings = append(crossings, x)
		case i > 0 && fn.IsConstant(arg):
			others = append(others, arg)
		default:
			return nil, nil
		}
	}
	return crossings, others
}

// takesSet reports whether the second argument is a set of characters, which is a string in both twins.
func (t twin) takesSet() bool {
	trims := []string{"strings.Trim", "strings.TrimLeft", "strings.TrimRight"}
	return strings.HasSuffix(t.forString, "Any") || slices.Contains(trims, t.forString)
}

// isOverridden reports whether the receiver of call has something else under the name of a regexp's method.
func isOverridden(fn *facts.Func, call *ast.CallExpr, callee string) bool {
	method, ok := strings.CutPrefix(callee, "(*regexp.Regexp).")
	return ok && methodOwner(fn, ast.Unparen(call.Fun).(*ast.SelectorExpr).X, method) != "regexp.Regexp"
}

// callInstead makes call go to another function or method, named as Callee does.
func (c *change) callInstead(call *ast.CallExpr, callee string) {
	dot := strings.LastIndex(callee, ".")
	if sel := ast.Unparen(call.Fun).(*ast.SelectorExpr); strings.HasPrefix(callee, "(") {
		c.replace(sel.Sel, callee[dot+1:])
	} else {
		c.replace(sel, c.pkg(callee[:dot])+callee[dot:])
	}
}
