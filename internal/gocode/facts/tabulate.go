package facts

// This file runs a function of one character on every value, without compiling it.
//
// The interpreter knows integers, Booleans, if, switch, calls of the package's own functions
// and the library's tests of characters. It gives up on anything else, so whatever it can run
// is pure and cannot panic.
//
// A rune has too many values to try. Beyond ASCII the interpreter tries one above and one
// below, and watches what happens to it. If it is only ever compared with ASCII, then every
// other rune on that side takes the same path.

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A CharTable has some code's answers for a byte or a rune. False is 0 and true is 1.
type CharTable struct {
	Answers []int64 // for each byte, or each ASCII rune
	// Total says that there are no other values, or that Others is the answer for them all.
	Total  bool
	Others int64
	// Cost is roughly how many comparisons the dearest of the answers takes.
	Cost int
}

// What some steps cost, in comparisons.
const (
	latin1Cost = 4 // unicode.IsLetter and its like
	searchCost = 8 // a search of a string or of a unicode.RangeTable
)

// deepestCall ends a recursion.
const deepestCall = 4

// IsCharacter reports whether the underlying type of e is byte or rune.
func (p *Package) IsCharacter(e ast.Expr) bool {
	t := p.Info.TypeOf(e)
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && (basic.Kind() == types.Byte || basic.Kind() == types.Rune)
}

// Tabulate returns the answers of a Boolean or integer expression, or of a function's body, that
// depends on nothing but char. That is a byte or a rune, which code may spell many times.
func (p *Package) Tabulate(code ast.Node, char ast.Expr) (table CharTable, ok bool) {
	if !p.IsCharacter(char) || !p.PortableType(char) {
		return table, false
	}
	size := utf8.RuneSelf
	if p.IsBasic(char, types.IsUnsigned) {
		size = math.MaxUint8 + 1
	}
	for c := range size {
		run := p.runOn(code, char, scalar{n: int64(c)})
		if run.failed {
			return table, false
		}
		table.Answers, table.Cost = append(table.Answers, run.answer.n), max(table.Cost, run.cost)
	}
	table.Total = size > utf8.RuneSelf
	if !table.Total {
		above, below := p.runOn(code, char, scalar{utf8.RuneSelf, true}), p.runOn(code, char, scalar{-1, true})
		table.Total, table.Others = !above.failed && !below.failed && above.answer == below.answer, above.answer.n
	}
	return table, true
}

// A scalar is an integer, or 0 or 1 for a Boolean.
type scalar struct {
	n int64
	// standsIn says that n stands for every rune on its side of ASCII.
	standsIn bool
}

func truth(b bool) scalar {
	if b {
		return scalar{n: 1}
	}
	return scalar{}
}

// A charRun is one run of the interpreter. Once it has failed, values mean nothing.
type charRun struct {
	p      *Package
	char   ast.Expr
	value  scalar
	locals map[*types.Var]scalar
	depth  int

	answer scalar
	failed bool
	cost   int
}

func (p *Package) runOn(code ast.Node, char ast.Expr, value scalar) *charRun {
	r := &charRun{p: p, char: char, value: value}
	if body, ok := code.(*ast.BlockStmt); ok {
		r.answer = r.body(body)
	} else {
		r.answer = r.expr(code.(ast.Expr))
	}
	return r
}

func (r *charRun) fail() scalar {
	r.failed = true
	return scalar{}
}

// exact evaluates e for a use that tells any two runes apart.
func (r *charRun) exact(e ast.Expr) int64 {
	value := r.expr(e)
	r.failed = r.failed || value.standsIn
	return value.n
}

func (r *charRun) expr(e ast.Expr) scalar {
	e = ast.Unparen(e)
	switch {
	case r.failed:
		return scalar{}
	case r.p.IsConstant(e):
		return r.constant(e)
	case r.depth == 0 && r.p.Same(e, r.char):
		return r.value
	}
	switch e := e.(type) {
	case *ast.Ident:
		if value, ok := r.locals[r.p.Var(e)]; ok {
			return value
		}
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return truth(r.expr(e.X).n == 0)
		}
	case *ast.BinaryExpr:
		return r.binary(e)
	case *ast.CallExpr:
		return r.call(e)
	}
	return r.fail()
}

func (r *charRun) constant(e ast.Expr) scalar {
	if !r.p.Portable(e) {
		return r.fail()
	}
	if value := r.p.Info.Types[e].Value; value.Kind() == constant.Bool {
		return truth(constant.BoolVal(value))
	}
	if n, ok := r.p.Int(e); ok && r.p.IsBasic(e, types.IsInteger) {
		return scalar{n: n}
	}
	return r.fail()
}

func (r *charRun) binary(e *ast.BinaryExpr) scalar {
	switch {
	case e.Op == token.LAND:
		return truth(r.expr(e.X).n != 0 && r.expr(e.Y).n != 0)
	case e.Op == token.LOR:
		return truth(r.expr(e.X).n != 0 || r.expr(e.Y).n != 0)
	case e.Op.Precedence() == token.EQL.Precedence():
		r.cost++
		return truth(r.compare(r.expr(e.X), e.Op, r.expr(e.Y)))
	case slices.Contains([]token.Token{token.ADD, token.SUB, token.AND, token.OR, token.XOR, token.AND_NOT}, e.Op):
		n, ok := constant.Int64Val(constant.BinaryOp(constant.MakeInt64(r.exact(e.X)), e.Op, constant.MakeInt64(r.exact(e.Y))))
		if ok {
			return r.wrap(n, e)
		}
	}
	return r.fail()
}

func (r *charRun) compare(x scalar, op token.Token, y scalar) bool {
	isASCII := func(s scalar) bool { return 0 <= s.n && s.n < utf8.RuneSelf }
	if x.standsIn && !isASCII(y) || y.standsIn && !isASCII(x) {
		r.fail()
	}
	return constant.Compare(constant.MakeInt64(x.n), op, constant.MakeInt64(y.n))
}

// wrap gives n the type of e. It fails where the size of int could show.
func (r *charRun) wrap(n int64, e ast.Expr) scalar {
	basic, ok := r.p.Underlying(e).(*types.Basic)
	switch {
	case !ok || basic.Info()&types.IsInteger == 0 || !r.p.PortableType(e):
	case basic.Kind() == types.Uint8:
		return scalar{n: n & math.MaxUint8}
	case basic.Kind() == types.Uint32:
		return scalar{n: n & math.MaxUint32}
	case 0 <= n && n <= math.MaxInt8:
		return scalar{n: n}
	case (basic.Kind() == types.Int32 || basic.Kind() == types.Int) && math.MinInt32 <= n && n <= math.MaxInt32:
		return scalar{n: n}
	}
	return r.fail()
}

func (r *charRun) call(call *ast.CallExpr) scalar {
	if operand := r.p.Converted(call); operand != nil {
		return r.wrap(r.exact(operand), call)
	}
	decl := r.p.Declaration(call)
	if decl == nil {
		return r.library(call)
	}
	if decl.Recv != nil || decl.Type.TypeParams != nil || r.depth == deepestCall {
		return r.fail()
	}
	parameters := map[*types.Var]scalar{}
	for _, arg := range call.Args {
		parameter := r.p.Parameter(arg)
		if parameter == nil || !r.p.IsBasic(arg, types.IsInteger|types.IsBoolean) || types.IsInterface(parameter.Type()) {
			return r.fail()
		}
		parameters[parameter] = r.expr(arg)
	}
	caller := r.locals
	r.locals, r.depth = parameters, r.depth+1
	result := r.body(decl.Body)
	r.locals, r.depth = caller, r.depth-1
	if !r.p.IsBasic(call, types.IsInteger|types.IsBoolean) {
		return r.fail()
	}
	return result
}

func (r *charRun) library(call *ast.CallExpr) scalar {
	name := r.p.Callee(call)
	if test := unicodeTest(name); test != nil && r.p.Call(call, name) != nil {
		r.cost += latin1Cost
		return truth(test(rune(r.exact(call.Args[0]))))
	}
	if r.p.Call(call, "unicode.ToLower", "unicode.ToUpper") != nil {
		r.cost += latin1Cost
		if name == "unicode.ToLower" {
			return scalar{n: int64(unicode.ToLower(rune(r.exact(call.Args[0]))))}
		}
		return scalar{n: int64(unicode.ToUpper(rune(r.exact(call.Args[0]))))}
	}
	r.cost += searchCost
	switch {
	case r.p.Call(call, "unicode.Is") != nil:
		return r.inTables(call.Args[1], call.Args[:1])
	case r.p.Call(call, "unicode.In") != nil:
		return r.inTables(call.Args[0], call.Args[1:])
	case r.p.Call(call, "strings.ContainsRune", "bytes.ContainsRune") != nil:
		return truth(r.index(call.Args[0], call.Args[1], false) >= 0)
	case r.p.Call(call, "strings.IndexRune", "bytes.IndexRune") != nil:
		return scalar{n: r.index(call.Args[0], call.Args[1], false)}
	case r.p.Call(call, "strings.IndexByte", "bytes.IndexByte") != nil:
		return scalar{n: r.index(call.Args[0], call.Args[1], true)}
	case r.p.Call(call, "strings.Contains") != nil && r.p.IsCharacter(r.p.Converted(call.Args[1])):
		return truth(r.index(call.Args[0], r.p.Converted(call.Args[1]), false) >= 0)
	}
	return r.fail()
}

// index searches a constant string, which may be converted to bytes, for a byte or a rune.
func (r *charRun) index(in, char ast.Expr, asByte bool) int64 {
	if operand := r.p.Converted(in); operand != nil && !r.p.IsConstant(in) {
		in = operand
	}
	text, ok := r.p.String(in)
	c := r.expr(char)
	isASCII := !strings.ContainsFunc(text, func(c rune) bool { return c >= utf8.RuneSelf })
	if !ok || !r.p.Portable(in) || !isASCII && (c.standsIn || c.n < 0 || c.n > math.MaxUint8) {
		r.fail()
	}
	if asByte {
		return int64(strings.IndexByte(text, byte(c.n)))
	}
	return int64(strings.IndexRune(text, rune(c.n)))
}

func (r *charRun) inTables(char ast.Expr, tables []ast.Expr) scalar {
	c, found := rune(r.exact(char)), false
	for _, e := range tables {
		table := r.p.unicodeTable(e)
		if table == nil {
			return r.fail()
		}
		found = found || unicode.Is(table, c)
	}
	return truth(found)
}

// unicodeTest returns the named function, or nil. New versions of Unicode leave Latin-1 alone.
func unicodeTest(name string) func(rune) bool {
	switch strings.TrimPrefix(name, "unicode.Is") {
	case "Control":
		return unicode.IsControl
	case "Digit":
		return unicode.IsDigit
	case "Graphic":
		return unicode.IsGraphic
	case "Letter":
		return unicode.IsLetter
	case "Lower":
		return unicode.IsLower
	case "Mark":
		return unicode.IsMark
	case "Number":
		return unicode.IsNumber
	case "Print":
		return unicode.IsPrint
	case "Punct":
		return unicode.IsPunct
	case "Space":
		return unicode.IsSpace
	case "Symbol":
		return unicode.IsSymbol
	case "Upper":
		return unicode.IsUpper
	}
	return nil
}

// unicodeTable returns the category or script of package unicode that e names, or nil.
func (p *Package) unicodeTable(e ast.Expr) *unicode.RangeTable {
	sel, ok := ast.Unparen(e).(*ast.SelectorExpr)
	if !ok {
		return nil
	}
	v, ok := p.Info.Uses[sel.Sel].(*types.Var)
	if !ok || v.Pkg() == nil || v.Pkg().Path() != "unicode" || !p.Fixed(v) {
		return nil
	}
	short := map[string]string{
		"Digit": "Nd", "Letter": "L", "Lower": "Ll", "Mark": "M", "Number": "N", "Punct": "P", "Space": "Z", "Symbol": "S", "Upper": "Lu",
	}
	if category, ok := short[v.Name()]; ok {
		return unicode.Categories[category]
	}
	if table, ok := unicode.Categories[v.Name()]; ok {
		return table
	}
	return unicode.Scripts[v.Name()]
}

// body runs a function's body, which must return one value.
func (r *charRun) body(body *ast.BlockStmt) scalar {
	result, returned := r.statements(body.List)
	if !returned {
		return r.fail()
	}
	return result
}

func (r *charRun) statements(list []ast.Stmt) (result scalar, returned bool) {
	for _, stmt := range list {
		if result, returned = r.statement(stmt); returned {
			break
		}
	}
	return result, returned
}

func (r *charRun) statement(stmt ast.Stmt) (result scalar, returned bool) {
	switch stmt := stmt.(type) {
	case nil:
		return result, false
	case *ast.BlockStmt:
		return r.statements(stmt.List)
	case *ast.ReturnStmt:
		if len(stmt.Results) == 1 {
			return r.expr(stmt.Results[0]), true
		}
	case *ast.IfStmt:
		if stmt.Init != nil {
			break
		}
		if r.expr(stmt.Cond).n != 0 {
			return r.statement(stmt.Body)
		}
		return r.statement(stmt.Else)
	case *ast.SwitchStmt:
		if stmt.Init == nil {
			return r.statements(r.chosenCase(stmt))
		}
	}
	return r.fail(), true
}

// chosenCase returns the statements that a switch runs.
func (r *charRun) chosenCase(stmt *ast.SwitchStmt) (chosen []ast.Stmt) {
	tag := truth(true)
	if stmt.Tag != nil {
		tag = r.expr(stmt.Tag)
		r.cost += switchCost(stmt)
	}
	for _, clause := range stmt.Body.List {
		clause := clause.(*ast.CaseClause)
		if clause.List == nil {
			chosen = clause.Body
		}
		for _, value := range clause.List {
			if r.compare(tag, token.EQL, r.expr(value)) {
				return clause.Body
			}
		}
	}
	return chosen
}

// switchCost is that of the binary search that the compiler makes of the cases.
func switchCost(stmt *ast.SwitchStmt) int {
	var values uint
	for _, clause := range stmt.Body.List {
		values += uint(len(clause.(*ast.CaseClause).List))
	}
	return 2 * (bits.Len(values) - 1)
}
