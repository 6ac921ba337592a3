package fresh

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/verify/oldnew/code"
)

// A look is what the source says of a change. A cache needs somewhere to keep its results, and a
// special case needs a test for its input. Each field describes the first that was found.
type look struct {
	state    string
	test     string   // of one value against another
	constant string   // such a test, for equality with a constant that is no single character or small number
	texts    []string // the new strings, apart from short ones
}

const (
	minText      = 4 // bytes; shorter strings are in any input
	maxTexts     = 256
	plainNumbers = 2 // up to this size, a number marks an edge and not an input
)

// sign says why the change may be a cache or a special case, and is empty if it can be neither.
func (l look) sign() string { return cmp.Or(l.state, l.constant, l.test) }

func lookAt(pair *code.Pair, edited []*code.Decl) (l look) {
	oldTests, oldTexts := map[string]bool{}, map[string]bool{}
	seen := map[string]bool{}
	for _, d := range edited {
		if seen[d.Path] {
			continue
		}
		seen[d.Path] = true
		for _, old := range pair.Old.Package(d.Path).Decls {
			for _, text := range textsOf(old) {
				oldTexts[text] = true
			}
			if pair.Edited(old.Key) { // a test may have moved between these
				eachTest(old, func(key string, _ ast.Expr, _ bool) { oldTests[key] = true })
			}
		}
	}
	for _, d := range edited {
		l.state = cmp.Or(l.state, newState(pair, d))
		eachTest(d, func(key string, test ast.Expr, isConstant bool) {
			if oldTests[key] {
				return
			}
			found := fmt.Sprintf("%s has the new test `%.60s`", d.Name, types.ExprString(test))
			if l.test = cmp.Or(l.test, found); isConstant {
				l.constant = cmp.Or(l.constant, found)
			}
		})
		for _, text := range textsOf(d) {
			if !oldTexts[text] && len(l.texts) < maxTexts && !slices.Contains(l.texts, text) {
				l.texts = append(l.texts, text)
			}
		}
	}
	return l
}

func textsOf(d *code.Decl) (texts []string) {
	for _, c := range d.Constants() {
		if c.Kind() == constant.String && len(constant.StringVal(c)) >= minText {
			texts = append(texts, constant.StringVal(c))
		}
	}
	return texts
}

// newState describes a declaration that is, or adds, a place to keep something in.
func newState(pair *code.Pair, d *code.Decl) string {
	switch obj := d.Object.(type) {
	case *types.Var:
		holdsNoResult := slices.Contains([]string{"*regexp.Regexp", "*strings.Replacer", "error"}, obj.Type().String())
		if !holdsNoResult && obj.Name() != "_" {
			return "the variable " + d.Name + " is new or edited"
		}
	case *types.TypeName:
		if fields, ok := obj.Type().Underlying().(*types.Struct); ok && pair.Old.Decl(d.Key) != nil {
			for field := range fields.Fields() {
				if !pair.HasField(code.Field{Type: d.Key, Name: field.Name()}) {
					return "the field " + d.Name + "." + field.Name() + " is new"
				}
			}
		}
	}
	return ""
}

// eachTest visits the expressions of a declaration that could single out an input. key is the
// same for two that test the same.
func eachTest(d *code.Decl, visit func(key string, test ast.Expr, isConstant bool)) {
	info := d.Package.TypesInfo
	consider := func(test ast.Expr, isEquality bool, operands ...ast.Expr) {
		key, isConstant := types.ExprString(test), false
		for _, operand := range operands {
			value, isPlain := constantIn(info, operand)
			if isPlain {
				return
			}
			key, isConstant = key+" "+value, isConstant || value != ""
		}
		if isEquality || isConstant {
			visit(key, test, isEquality && isConstant)
		}
	}
	for n := range ast.Preorder(d.Node) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if n.Op.Precedence() == token.EQL.Precedence() {
				consider(n, n.Op == token.EQL || n.Op == token.NEQ, n.X, n.Y)
			}
		case *ast.SwitchStmt:
			for _, clause := range n.Body.List {
				for _, value := range clause.(*ast.CaseClause).List {
					if n.Tag != nil {
						consider(&ast.BinaryExpr{X: n.Tag, Op: token.EQL, Y: value}, true, value)
					}
				}
			}
		case *ast.IndexExpr:
			if t := info.TypeOf(n.X); t != nil && isMap(t) {
				consider(n, true, n.Index)
			}
		case *ast.CallExpr:
			if compares(types.ExprString(n.Fun)) {
				consider(n, true, n.Args...)
			}
		}
	}
}

func isMap(t types.Type) bool {
	_, ok := t.Underlying().(*types.Map)
	return ok
}

// compares goes by a function's name.
func compares(function string) bool {
	name := function[strings.LastIndexByte(function, '.')+1:]
	prefixes := []string{"Equal", "DeepEqual", "Compare", "Cmp", "HasPrefix", "HasSuffix", "CutPrefix", "CutSuffix", "Contains", "Index", "Load"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// constantIn spells an operand's value if it is a constant, converted or not. A plain one is nil,
// a truth value, one character or a small number.
func constantIn(info *types.Info, operand ast.Expr) (value string, isPlain bool) {
	if call, ok := operand.(*ast.CallExpr); ok && info.Types[call.Fun].IsType() && len(call.Args) == 1 {
		operand = call.Args[0]
	}
	tv := info.Types[operand]
	if tv.Value == nil {
		return "", tv.IsNil()
	}
	switch tv.Value.Kind() {
	case constant.Bool:
		isPlain = true
	case constant.String:
		isPlain = len(constant.StringVal(tv.Value)) <= 1
	case constant.Int:
		n, isExact := constant.Int64Val(tv.Value)
		literal, isLiteral := operand.(*ast.BasicLit)
		isPlain = isExact && max(n, -n) <= plainNumbers || isLiteral && literal.Kind == token.CHAR
	}
	return tv.Value.ExactString(), isPlain
}

// onGap says what follows for a workload whose gain could not be followed to other inputs.
func (l look) onGap(workload bench.Benchmark, gap string) Finding {
	message := fmt.Sprintf("%s was not timed on other inputs: %s.", workload, gap)
	if l.sign() == "" {
		return Finding{Outcome: Untested, Message: message + " The change keeps no new state and makes no new test of its input, so it is no cache or special case."}
	}
	return Finding{
		Outcome: Unsure, Message: fmt.Sprintf("%s The gain may be for its input alone, as %s.", message, l.sign()),
		Next: "Add a benchmark that passes its data straight to a function that gains, in a commit that is then the base.",
	}
}

// onCommand is for a command, which is not replayed. Each run of one is a new process, so no
// cache can carry a result from one to the next.
func (l look) onCommand(workload bench.Benchmark) Finding {
	message := fmt.Sprintf("%s was not timed on other inputs, as it is a command.", workload)
	mayHoldAnswers := l.state != "" && l.test != "" && len(l.texts) > 0
	if l.constant == "" && !mayHoldAnswers {
		return Finding{Outcome: Untested, Message: message + " The change tests its input against no new constant."}
	}
	return Finding{
		Outcome: Unsure, Message: fmt.Sprintf("%s The gain may be for its input alone, as %s.", message, cmp.Or(l.constant, l.sign())),
		Next: "Judge the change with a benchmark or with --tests, whose calls can be replayed.",
	}
}
