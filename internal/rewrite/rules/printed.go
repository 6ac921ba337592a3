package rules

// This file works out what a call of package fmt prints.

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
)

const becauseFormat = "the format is not a constant, the same in every build, with one plain verb for each operand"

func becauseType(code string) string {
	return abridged(code) + " may have another type in another build"
}

// A directive is text, or an operand with the verb that formats it.
type directive struct {
	text    string
	operand ast.Expr
	verb    string // "d", ".2f"
	pad     padding
}

// sprintCall returns e if it calls one of the Sprint family with an expression for each operand, or nil.
func sprintCall(fn *facts.Func, e ast.Expr) *ast.CallExpr {
	return fn.Call(e, "fmt.Sprintf", "fmt.Sprint", "fmt.Sprintln")
}

// printed returns the pieces that a call of fmt's Sprint, Fprint or Append
// family prints, or why they can't be had without fmt.
func printed(fn *facts.Func, call *ast.CallExpr) (pieces []piece, why string) {
	directives, ok := directivesOf(fn, call)
	if !ok {
		return nil, becauseFormat
	}
	for _, d := range directives {
		p, why := d.exactPiece(fn)
		if why != "" {
			return nil, why
		}
		pieces = append(pieces, p)
	}
	return merged(pieces), ""
}

// printsOnlyLiterals matches a call of the Sprint family for which one literal would do.
func printsOnlyLiterals(fn *facts.Func, call *ast.CallExpr) bool {
	if sprintCall(fn, call) == nil {
		return false
	}
	pieces, _ := printed(fn, call)
	return len(pieces) == 1 && pieces[0].operand == nil
}

// exactPiece returns the piece that has the directive's text in every build, or why there is none.
func (d directive) exactPiece(fn *facts.Func) (p piece, why string) {
	if d.operand == nil {
		return piece{text: d.text}, ""
	}
	code := fn.File.Text(d.operand)
	p, ok := d.piece(fn)
	if hasFormatMethod(fn, fn.Info.TypeOf(d.operand), d.verb) {
		if p, ok = d.methodPiece(fn); !ok {
			return p, abridged(code) + " has a method that formats it, which only fmt can call in the same way"
		}
	}
	if ok {
		p, ok = d.pad.around(p, d.operand)
	}
	switch {
	case !fn.PortableType(d.operand):
		return p, becauseType(code)
	case !ok || fn.TypedByContext(d.operand):
		return p, "strconv has no exact match for %" + d.pad.String() + d.verb + " of " + abridged(code)
	}
	return p, ""
}

// methodPiece calls the operand's Error or String method. fmt turns a panic there into text,
// and calls it only after all the operands are evaluated. So the method must not be able to
// panic, and must depend on nothing but a copy of the operand.
func (d directive) methodPiece(fn *facts.Func) (piece, bool) {
	t := types.Unalias(fn.Info.TypeOf(d.operand))
	p, method := d.formattingMethod(fn)
	if method == nil || !isPlainValue(t) {
		return p, false
	}
	if slices.Contains([]string{"time.Duration", "time.Month", "time.Weekday", "reflect.Kind"}, t.String()) {
		return p, true
	}
	isOwn := types.Identical(method.Signature().Recv().Type(), t) // another build could hide one that is promoted
	decl := fn.ClosedMethod(t, p.method)
	return p, isOwn && decl != nil && fn.Harmless(decl.Body)
}

// formattingMethod returns the method whose result fmt prints as it is, or nil, and a piece that calls it.
func (d directive) formattingMethod(fn *facts.Func) (piece, *types.Func) {
	t := fn.Info.TypeOf(d.operand)
	p := piece{operand: d.operand, form: formMethod, method: choice(fn.HasMethod(t, "Error"), "Error", "String")}
	selection := types.NewMethodSet(t).Lookup(nil, p.method)
	if d.verb != "s" && d.verb != "v" || fn.HasMethod(t, "Format") || selection == nil {
		return p, nil
	}
	method := selection.Obj().(*types.Func)
	params, results := method.Signature().Params(), method.Signature().Results()
	if params.Len() > 0 || results.Len() != 1 || !types.Identical(results.At(0).Type(), types.Typ[types.String]) {
		return p, nil
	}
	return p, method
}

func directivesOf(fn *facts.Func, call *ast.CallExpr) (directives []directive, ok bool) {
	name, args := fn.Callee(call), call.Args
	if !strings.HasPrefix(name, "fmt.Sprint") {
		args = args[1:]
	}
	if strings.HasSuffix(name, "f") {
		if format, ok := fn.String(args[0]); ok && fn.Portable(args[0]) {
			return parseFormat(format, args[1:])
		}
		return nil, false
	}
	line := strings.HasSuffix(name, "ln")
	isString := func(arg ast.Expr) bool { return fn.IsBasic(arg, types.IsString) }
	for i, arg := range args {
		// Sprint puts a space only between two operands that are not strings.
		isSpaced := line || !slices.ContainsFunc(args[max(i-1, 0):i+1], isString)
		if i > 0 && isSpaced {
			directives = append(directives, directive{text: " "})
		}
		directives = append(directives, directive{operand: arg, verb: "v"})
	}
	return append(directives, directive{text: choice(line, "\n", "")}), true
}

// plainVerb has groups for a flag, a width, and a verb with its precision.
var plainVerb = lazy.Regexp(`^(?:%|(?:([-0]?)([1-9][0-9]?))?([a-zEG]|\.[1-9]?[0-9][efgEG]))`)

func parseFormat(format string, operands []ast.Expr) (directives []directive, ok bool) {
	for {
		text, rest, found := strings.Cut(format, "%")
		directives = append(directives, directive{text: text})
		match := plainVerb().FindStringSubmatch(rest)
		switch {
		case !found:
			return directives, len(operands) == 0
		case match != nil && match[0] == "%":
			directives = append(directives, directive{text: "%"})
		case match == nil || len(operands) == 0:
			return nil, false
		default:
			d := directive{operand: operands[0], pad: padding{flag: match[1], width: match[2]}, verb: match[3]}
			directives, operands = append(directives, d), operands[1:]
		}
		format = rest[len(match[0]):]
	}
}

// hasFormatMethod reports whether fmt would let a value of type t format itself.
func hasFormatMethod(fn *facts.Func, t types.Type, verb string) bool {
	has := func(name string) bool { return fn.HasMethod(t, name) }
	if has("Format") {
		return true
	}
	return strings.ContainsAny(verb, "vsxq") && slices.ContainsFunc([]string{"String", "Error"}, has)
}

func (d directive) piece(fn *facts.Func) (piece, bool) {
	basic, ok := types.Default(fn.Info.TypeOf(d.operand)).Underlying().(*types.Basic)
	if !ok {
		p := piece{operand: d.operand, form: formBytes, inHex: d.verb == "x"}
		if p.inHex {
			return p, fn.HoldsBytes(d.operand) || isByteArrayVariable(fn, d.operand)
		}
		return p, d.verb == "s" && fn.HoldsBytes(d.operand)
	}
	p := piece{operand: d.operand}
	base := map[string]string{"v": ", 10", "d": ", 10", "x": ", 16", "o": ", 8", "b": ", 2"}[d.verb]
	switch info := basic.Info(); {
	case info&types.IsString != 0 && strings.ContainsAny(d.verb, "sv"):
		p = stringPiece(d.operand)
	case info&types.IsString != 0 && d.verb == "x":
		p.form, p.inHex = formString, true
	case info&types.IsString != 0 && d.verb == "q":
		p.form, p.as = formQuote, "string"
	case info&types.IsBoolean != 0 && strings.ContainsAny(d.verb, "tv"):
		p.form, p.as = formBool, "bool"
	case info&types.IsUnsigned != 0 && base != "":
		p.form, p.as, p.options = formUint, "uint64", base
	case info&types.IsInteger != 0 && base != "":
		p.form, p.as, p.options = formInt, "int64", base
	case fitsRune(fn, d.operand) && d.verb == "c":
		p.form, p.as = formRune, "rune"
	case fitsRune(fn, d.operand) && d.verb == "q":
		p.form, p.as = formQuoteRune, "rune"
	case info&types.IsFloat != 0 && strings.ContainsAny(d.verb, "vefgEG"):
		p.form, p.as = formFloat, "float64"
		p.options = floatOptions(d.verb) + choice(basic.Kind() == types.Float32, ", 32", ", 64")
	default:
		return p, false
	}
	return p, true
}

// isByteArrayVariable matches what can be sliced, such as a checksum in a variable.
func isByteArrayVariable(fn *facts.Func, e ast.Expr) bool {
	array, ok := fn.Info.TypeOf(e).Underlying().(*types.Array)
	return ok && types.Identical(array.Elem(), types.Typ[types.Byte]) && fn.Var(e) != nil
}

// floatOptions returns the format and the precision that fmt hands to strconv.
func floatOptions(verb string) string {
	precision, letter := strings.TrimPrefix(verb[:len(verb)-1], "."), strings.ReplaceAll(verb[len(verb)-1:], "v", "g")
	return ", '" + letter + "', " + cmp.Or(precision, choice(strings.EqualFold(letter, "g"), "-1", "6"))
}
