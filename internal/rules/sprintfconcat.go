package rules

// sprintf-concat builds a string from strings, numbers and bools without fmt:
//
//	fmt.Sprintf("%s:%d", host, port)    host + ":" + strconv.Itoa(port)
//	fmt.Sprint(n)                       strconv.Itoa(n); also Sprintln
//
// The calls directly in one block are one site.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/rules/facts"
)

var sprintfConcat = newRule("sprintf-concat", "concatenate and use strconv in place of fmt", findSprintfs)

// A piece is text, or an operand with the verb that formats it.
type piece struct {
	text    string
	operand ast.Expr
	verb    string // "d", ".2f"
}

func findSprintfs(fn *facts.Func) (found []finding) {
	var blocks []ast.Node
	calls := map[ast.Node][]ast.Node{}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "fmt.Sprintf", "fmt.Sprint", "fmt.Sprintln") == nil || isWholeStatement(fn, call) ||
			!slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return !fn.IsConstant(arg) }) {
			continue
		}
		if why := whyNotConcat(fn, call); why != "" {
			found = append(found, refuse(fn.File.Text(call), call, why))
			continue
		}
		block := fn.Parent(fn.Statement(call))
		blocks, calls[block] = appendNew(blocks, block), append(calls[block], call)
	}
	for _, block := range blocks {
		c := newChange(fn)
		for _, call := range slices.Backward(calls[block]) {
			concatenate(c, call.(*ast.CallExpr))
		}
		first := calls[block][0].(*ast.CallExpr)
		what := choice(len(calls[block]) == 1, abridged(fn.File.Text(first)), count(len(calls[block]), "string"))
		found = append(found, offer(fn.File.Text(first), calls[block], c.titled("build %s without fmt", what)))
	}
	return found
}

func whyNotConcat(fn *facts.Func, call *ast.CallExpr) string {
	pieces, ok := piecesOf(fn, call)
	if !ok {
		return "the format is not a constant with one plain verb for each operand"
	}
	var bare facts.Effect // of the operands so far that will not be in a call, and so are evaluated last
	for _, p := range pieces {
		switch {
		case p.operand == nil:
		case hasFormatMethod(fn, fn.Info.TypeOf(p.operand), p.verb):
			return abridged(fn.File.Text(p.operand)) + " has a method that formats it"
		case p.conversion(fn) == "":
			return "strconv has no exact match for %" + p.verb + " of " + abridged(fn.File.Text(p.operand))
		case !fn.Settled(p.operand):
			return becauseOrder
		case !strings.HasPrefix(p.conversion(fn), "$strconv"):
			bare |= fn.Effects(p.operand)
		case bare.Races(fn.Effects(p.operand)):
			return becauseOrder
		}
	}
	return ""
}

func piecesOf(fn *facts.Func, call *ast.CallExpr) (pieces []piece, ok bool) {
	if fn.Callee(call) == "fmt.Sprintf" {
		format, ok := fn.String(call.Args[0])
		if !ok {
			return nil, false
		}
		return parseFormat(format, call.Args[1:])
	}
	line := fn.Callee(call) == "fmt.Sprintln"
	for i, arg := range call.Args {
		// Sprint puts a space only between two operands that are not strings.
		if i > 0 && (line || !fn.IsBasic(arg, types.IsString) && !fn.IsBasic(call.Args[i-1], types.IsString)) {
			pieces = append(pieces, piece{text: " "})
		}
		pieces = append(pieces, piece{operand: arg, verb: "v"})
	}
	return append(pieces, piece{text: choice(line, "\n", "")}), true
}

var plainVerb = regexp.MustCompile(`^([%a-z]|\.[0-9]f)`)

func parseFormat(format string, operands []ast.Expr) (pieces []piece, ok bool) {
	for {
		text, rest, found := strings.Cut(format, "%")
		pieces = append(pieces, piece{text: text})
		verb := plainVerb.FindString(rest)
		switch {
		case !found:
			return pieces, len(operands) == 0
		case verb == "%":
			pieces = append(pieces, piece{text: "%"})
		case verb == "" || len(operands) == 0:
			return nil, false
		default:
			pieces, operands = append(pieces, piece{operand: operands[0], verb: verb}), operands[1:]
		}
		format = rest[len(verb):]
	}
}

// hasFormatMethod reports whether fmt would let a value of type t format itself.
func hasFormatMethod(fn *facts.Func, t types.Type, verb string) bool {
	has := func(name string) bool { return fn.HasMethod(t, name) }
	return has("Format") || verb != "d" && (has("String") || has("Error"))
}

// conversion returns a format that turns the operand's code into its text, or "".
func (p piece) conversion(fn *facts.Func) string {
	t := types.Default(fn.Info.TypeOf(p.operand))
	basic, ok := t.Underlying().(*types.Basic)
	if !ok {
		return ""
	}
	as := func(kind types.BasicKind) string {
		return choice(types.Identical(t, types.Typ[kind]), "%s", types.Typ[kind].Name()+"(%s)")
	}
	base := map[string]string{"v": "10", "d": "10", "x": "16", "o": "8", "b": "2"}[p.verb]
	switch info := basic.Info(); {
	case info&types.IsString != 0 && (p.verb == "s" || p.verb == "v"):
		return as(types.String)
	case info&types.IsString != 0 && p.verb == "q":
		return "$strconv.Quote(" + as(types.String) + ")"
	case info&types.IsBoolean != 0 && (p.verb == "t" || p.verb == "v"):
		return "$strconv.FormatBool(" + as(types.Bool) + ")"
	case basic.Kind() == types.Int && base == "10":
		return "$strconv.Itoa(" + as(types.Int) + ")"
	case info&types.IsUnsigned != 0 && base != "":
		return "$strconv.FormatUint(" + as(types.Uint64) + ", " + base + ")"
	case info&types.IsInteger != 0 && base != "":
		return "$strconv.FormatInt(" + as(types.Int64) + ", " + base + ")"
	case basic.Kind() == types.Float64 && strings.HasSuffix(p.verb, "f"):
		return "$strconv.FormatFloat(" + as(types.Float64) + ", 'f', " + choice(p.verb == "f", "6", strings.Trim(p.verb, ".f")) + ", 64)"
	}
	return ""
}

func concatenate(c *change, call *ast.CallExpr) {
	pieces, _ := piecesOf(c.fn, call)
	var terms []string
	var text string
	flush := func() {
		if text != "" {
			terms, text = append(terms, quote(text)), ""
		}
	}
	isSum := false
	for _, p := range pieces {
		if literal, ok := p.operand.(*ast.BasicLit); ok && p.conversion(c.fn) == "%s" {
			p.text, _ = strconv.Unquote(literal.Value)
		} else if p.operand != nil {
			flush()
			terms = append(terms, fmt.Sprintf(c.expand(p.conversion(c.fn)), c.unwrapped(p.operand)))
			isSum = isSum || p.conversion(c.fn) == "%s" && mayBecomeSum(c.fn, p.operand)
		}
		text += p.text
	}
	flush()
	if len(terms) == 1 && !isSum {
		c.replace(call, terms[0])
	} else {
		c.replaceWithOperation(call, token.ADD, strings.Join(terms, " + "))
	}
}

// mayBecomeSum reports whether e is a concatenation, or may just have been rewritten as one.
func mayBecomeSum(fn *facts.Func, e ast.Expr) bool {
	_, ok := e.(*ast.BinaryExpr)
	return ok || strings.HasPrefix(fn.Callee(e), "fmt.")
}
