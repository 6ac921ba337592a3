package rules

// This file takes apart an expression that makes a string, so that the pieces
// can be concatenated, written to a buffer or appended to bytes.

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/gocode/facts"
)

// A piece is text, or an operand and the way that it becomes text.
type piece struct {
	text    string
	literal string // text as the source spells it, or ""

	operand ast.Expr
	form    form
	as      string // the predeclared type that form takes, or "" for bytes
	options string // the arguments of strconv after the operand: ", 10"
	inHex   bool   // the bytes or the string are shown in hexadecimal
	held    string // a new variable that has the operand's value, or ""

	method string  // for formMethod: "String" or "Error"
	pad    padding // for formPadded
}

// A form is a way to turn a value into text. From formInt on, each is the end of
// the name of a function in strconv.
type form string

const (
	formString    form = "String"
	formBytes     form = "Bytes"
	formRune      form = "Rune"
	formMethod    form = "Method"
	formPadded    form = "Padded"
	formInt       form = "Int"
	formUint      form = "Uint"
	formFloat     form = "Float"
	formBool      form = "Bool"
	formQuote     form = "Quote"
	formQuoteRune form = "QuoteRune"
)

func stringPiece(e ast.Expr) piece {
	if literal, ok := ast.Unparen(e).(*ast.BasicLit); ok {
		text, _ := strconv.Unquote(literal.Value)
		return piece{text: text, literal: literal.Value}
	}
	return piece{operand: e, form: formString, as: "string"}
}

func (p piece) usesStrconv() bool {
	return p.operand != nil && !slices.Contains([]form{formString, formBytes, formRune, formMethod, formPadded}, p.form)
}

// neverEmpty reports whether the piece always has a byte.
func (p piece) neverEmpty(fn *facts.Func) bool {
	if p.form == formString {
		return fn.NeverEmpty(p.operand)
	}
	if p.operand == nil {
		return p.text != ""
	}
	return p.form != formBytes && !p.mayPassThrough()
}

// mayPassThrough reports whether the piece's text comes from a call that may return its operand.
func (p piece) mayPassThrough() bool {
	return p.form == formMethod || p.form == formPadded && p.unpadded().mayBeOperand()
}

func (p piece) mayBeOperand() bool { return p.isBareString() || p.mayPassThrough() }

// isBareString reports whether the piece is a string operand that is used as it is.
func (p piece) isBareString() bool { return p.form == formString && !p.inHex }

func operandsOf(pieces []piece) (operands []ast.Node) {
	for _, p := range pieces {
		if p.operand != nil {
			operands = append(operands, p.operand)
		}
	}
	return operands
}

// merged joins neighbouring texts and drops empty ones.
func merged(pieces []piece) (result []piece) {
	for _, p := range pieces {
		switch last := len(result) - 1; {
		case p.operand == nil && p.text == "":
		case p.operand == nil && last >= 0 && result[last].operand == nil:
			result[last] = piece{text: result[last].text + p.text}
		default:
			result = append(result, p)
		}
	}
	return result
}

// piecesOf takes a string apart as far as it can. Evaluating each operand and
// making its text, from left to right, does what e does.
func piecesOf(fn *facts.Func, e ast.Expr) []piece {
	pieces, why := takeApart(fn, e)
	if why != "" {
		return []piece{stringPiece(e)}
	}
	return pieces
}

// takeApart is piecesOf, but says why the outermost operation has to stay.
func takeApart(fn *facts.Func, e ast.Expr) (pieces []piece, why string) {
	if fn.IsConstant(e) {
		return merged([]piece{stringPiece(e)}), ""
	}
	if terms := summands(fn, e); len(terms) > 1 {
		return stringsInTurn(fn, terms)
	}
	if call := sprintCall(fn, e); call != nil {
		return printedInTurn(fn, call)
	}
	if inner := droppableConversion(fn, e); inner != nil && fn.IsBasic(inner, types.IsString) {
		return takeApart(fn, inner)
	}
	if p, ok := convertedPiece(fn, e); ok {
		return []piece{p}, ""
	}
	return []piece{stringPiece(e)}, ""
}

func summands(fn *facts.Func, e ast.Expr) []ast.Expr {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && sum.Op == token.ADD && !fn.IsConstant(e) {
		return append(summands(fn, sum.X), summands(fn, sum.Y)...)
	}
	return []ast.Expr{e}
}

func stringsInTurn(fn *facts.Func, terms []ast.Expr) (pieces []piece, why string) {
	for _, term := range terms {
		pieces = append(pieces, stringPiece(term))
	}
	return inTurn(fn, pieces)
}

func printedInTurn(fn *facts.Func, call *ast.CallExpr) (pieces []piece, why string) {
	pieces, why = printed(fn, call)
	if why != "" {
		return nil, why
	}
	return inTurn(fn, pieces)
}

// inTurn takes apart the strings among the operands of one expression, and checks
// that those operands can be evaluated strictly from left to right.
func inTurn(fn *facts.Func, siblings []piece) (pieces []piece, why string) {
	parts := make([][]piece, len(siblings))
	for i, p := range siblings {
		parts[i] = []piece{p}
		if p.isBareString() {
			parts[i] = piecesOf(fn, p.operand)
		}
	}
	for i, p := range siblings {
		for j := i + 1; j < len(siblings); j++ {
			later := siblings[j].operand
			if p.operand != nil && later != nil && fn.Eager(later) && overtaken(fn, p.operand, parts[i], parts[j]) {
				return nil, becauseOrder
			}
		}
	}
	return merged(slices.Concat(parts...)), ""
}

// overtaken reports whether it would show if the later pieces were evaluated
// ahead of e, whose own pieces are given. Go orders only calls.
func overtaken(fn *facts.Func, e ast.Expr, own, later []piece) bool {
	readsBytes := slices.ContainsFunc(own, func(p piece) bool { return p.form == formBytes })
	return slices.ContainsFunc(operandsOf(later), func(other ast.Node) bool {
		if fn.Ordered(e) {
			return readsBytes && !fn.Pure(other)
		}
		if fn.Pure(other) {
			return fn.Effects(e).Races(fn.Effects(other))
		}
		return readsBytes || !fn.Harmless(e) || !fn.Region(other).Keeps(e)
	})
}

// droppableConversion returns the operand of a conversion that is the same in every
// build, or nil. One that names an import stays, so that the package is still initialised.
func droppableConversion(fn *facts.Func, e ast.Expr) ast.Expr {
	inner := fn.Converted(e)
	if inner == nil {
		return nil
	}
	namesImport := facts.Has[*ast.SelectorExpr](ast.Unparen(e).(*ast.CallExpr).Fun)
	if namesImport || !fn.PortableType(e) || !fn.PortableType(inner) {
		return nil
	}
	return inner
}

// convertedPiece matches a conversion to a string, or a call of strconv that makes one.
func convertedPiece(fn *facts.Func, e ast.Expr) (piece, bool) {
	if inner := droppableConversion(fn, e); inner != nil {
		if fn.HoldsBytes(inner) {
			return piece{operand: inner, form: formBytes}, true
		}
		return piece{operand: inner, form: formRune, as: "rune"}, fitsRune(fn, inner) && !fn.TypedByContext(inner)
	}
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || fn.Spreads(call) {
		return piece{}, false
	}
	p, ok := map[string]piece{
		"strconv.Itoa":        {form: formInt, as: "int64", options: ", 10"},
		"strconv.FormatInt":   {form: formInt, as: "int64"},
		"strconv.FormatUint":  {form: formUint, as: "uint64"},
		"strconv.FormatFloat": {form: formFloat, as: "float64"},
		"strconv.FormatBool":  {form: formBool, as: "bool"},
		"strconv.Quote":       {form: formQuote, as: "string"},
		"strconv.QuoteRune":   {form: formQuoteRune, as: "rune"},
	}[fn.Callee(call)]
	if !ok {
		return p, false
	}
	p.operand = call.Args[0]
	for _, option := range call.Args[1:] {
		p.options += ", " + fn.File.Text(option)
	}
	return p, cannotPanicWith(fn, p.form, call.Args[1:]) && !fn.TypedByContext(p.operand)
}

// cannotPanicWith reports whether the options of a strconv function are constant and valid.
func cannotPanicWith(fn *facts.Func, f form, options []ast.Expr) bool {
	if len(options) == 0 {
		return true
	}
	last, _ := fn.Int(options[len(options)-1])
	if f == formFloat {
		isBitSize := last == 32 || last == 64
		return fn.IsConstant(options[0]) && fn.IsConstant(options[1]) && isBitSize
	}
	return 2 <= last && last <= 36
}

// fitsRune reports whether a conversion to rune compiles, and keeps the character that e stands for.
func fitsRune(fn *facts.Func, e ast.Expr) bool {
	basic, ok := types.Default(fn.Info.TypeOf(e)).Underlying().(*types.Basic)
	constant, _ := fn.Int(e)
	narrow := []types.BasicKind{types.Int8, types.Int16, types.Int32, types.Uint8, types.Uint16, types.Uint32}
	return ok && constant <= math.MaxInt32 && slices.Contains(narrow, basic.Kind())
}

// value returns code for the operand, in the type that its form takes.
func (c *change) value(p piece) string {
	code := p.held
	if code == "" {
		code = c.unwrapped(p.operand)
	}
	if p.as == "" || hasType(c.fn, p.operand, p.as) {
		return code
	}
	return p.as + "(" + code + ")"
}

// asString returns code for the text of a piece.
func (c *change) asString(p piece) string {
	switch {
	case p.operand == nil:
		return choice(p.literal != "", p.literal, quote(p.text))
	case p.inHex:
		return c.pkg("encoding/hex") + ".EncodeToString(" + c.asBytes(p) + ")"
	case p.form == formString:
		return c.value(p)
	case p.form == formMethod:
		return choice(p.held != "", p.held, c.receiverText(p.operand)) + "." + p.method + "()"
	case p.form == formPadded:
		return c.padded(p)
	case !p.usesStrconv():
		return "string(" + c.value(p) + ")"
	case p.form == formInt && p.options == ", 10" && isKindOfInt(c.fn, p.operand):
		p.as = "int"
		return c.pkg("strconv") + ".Itoa(" + c.value(p) + ")"
	}
	name := choice(strings.HasPrefix(string(p.form), "Quote"), "", "Format") + string(p.form)
	return c.pkg("strconv") + "." + name + "(" + c.value(p) + p.options + ")"
}

// receiverText returns code for an argument that becomes the receiver of a method.
func (c *change) receiverText(arg ast.Expr) string {
	if facts.Has[*ast.CompositeLit](arg) {
		return "(" + c.text(arg) + ")"
	}
	return c.primary(arg)
}

func isKindOfInt(fn *facts.Func, e ast.Expr) bool {
	return types.Identical(types.Default(fn.Info.TypeOf(e)).Underlying(), types.Typ[types.Int])
}

// asBytes returns code for an operand that is a string, an array or a slice, as a slice.
func (c *change) asBytes(p piece) string {
	switch c.fn.Underlying(p.operand).(type) {
	case *types.Basic:
		p.as = ""
		return "[]byte(" + c.value(p) + ")"
	case *types.Array:
		return c.value(p) + "[:]"
	}
	return c.value(p)
}

// asByte returns a character literal for a piece that is one byte of ASCII, or "".
func (p piece) asByte() string {
	if len(p.text) != 1 || p.text[0] >= utf8.RuneSelf {
		return ""
	}
	return strconv.QuoteRune(rune(p.text[0]))
}

// appended returns code that appends a piece to the bytes that the code dst gives.
func (c *change) appended(dst string, p piece) string {
	switch {
	case p.asByte() != "":
		return "append(" + dst + ", " + p.asByte() + ")"
	case p.usesStrconv():
		return c.pkg("strconv") + ".Append" + string(p.form) + "(" + dst + ", " + c.value(p) + p.options + ")"
	case p.isBareString(), p.form == formBytes && !p.inHex:
		p.as = "" // append takes any kind of string
		return "append(" + dst + ", " + c.value(p) + "...)"
	case p.form == formRune && c.fn.File.Allows("go1.18"):
		return c.pkg("unicode/utf8") + ".AppendRune(" + dst + ", " + c.value(p) + ")"
	}
	return "append(" + dst + ", " + c.asString(p) + "...)"
}

// written returns a call of a method of a Builder or Buffer that writes a piece.
// If onStack is set, a number is formatted there and not as a string.
func (c *change) written(p piece, onStack bool) string {
	switch {
	case p.asByte() != "":
		return "WriteByte(" + p.asByte() + ")"
	case p.form == formBytes && !p.inHex:
		return "Write(" + c.value(p) + ")"
	case p.form == formRune:
		return "WriteRune(" + c.value(p) + ")"
	case onStack && p.allocates():
		return "Write(" + c.onStack(p) + ")"
	}
	return "WriteString(" + c.asString(p) + ")"
}

// Sizes of buffers on the stack, in bytes.
const (
	numberRoom = 32
	textRoom   = 64
)

func stackBytes(room int) string { return "make([]byte, 0, " + strconv.Itoa(room) + ")" }

// onStack returns code for the bytes of a piece, in a buffer of their own.
func (c *change) onStack(p piece) string {
	return c.appended(choice(p.form == formQuote, stackBytes(textRoom), stackBytes(numberRoom)), p)
}

// allocates reports whether strconv may have to make a string for the piece.
func (p piece) allocates() bool { return p.usesStrconv() && p.form != formBool }

func mayBeEmpty(fn *facts.Func, e ast.Expr) bool {
	return !slices.ContainsFunc(piecesOf(fn, e), func(p piece) bool { return p.neverEmpty(fn) })
}
