package input

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// maxWord bounds a string that is taken from the source. A longer one would make slow programs.
const maxWord = 4 << 10

// A Dictionary holds values that some code mentions. The earlier ones are drawn more often.
type Dictionary struct {
	words    []string
	keys     []string // that are looked up in HTTP requests
	numbers  []constant.Value
	patterns []*syntax.Regexp
	rows     []literal // of tables, and the arguments of calls
	// These are the constants and the test files that it has taken in.
	seen, files map[string]bool
}

// A literal is a constant, or a list of literals, with no type.
type literal struct {
	value constant.Value
	items []literal
	keys  []literal // of the items of a map
	call  string    // the function whose arguments the items are
}

// Add takes in constants.
func (d *Dictionary) Add(values ...constant.Value) {
	if d.seen == nil {
		d.seen = map[string]bool{}
	}
	for _, v := range values {
		isTooLong := v.Kind() == constant.String && len(constant.StringVal(v)) > maxWord
		if isTooLong || d.seen[v.ExactString()] {
			continue
		}
		d.seen[v.ExactString()] = true
		switch v.Kind() {
		case constant.String:
			d.addWord(constant.StringVal(v))
		case constant.Int, constant.Float:
			d.numbers = append(d.numbers, v)
		}
	}
}

// AddKeys takes in names that are looked up in HTTP requests.
func (d *Dictionary) AddKeys(keys ...string) { d.keys = append(d.keys, keys...) }

// Prefer puts a string first, where it is drawn most often, or a number if the string is empty.
func (d *Dictionary) Prefer(text, number constant.Value) {
	if word := constant.StringVal(text); word != "" {
		d.words = slices.Insert(d.words, 0, word)
	} else {
		d.numbers = slices.Insert(d.numbers, 0, number)
	}
}

func (d *Dictionary) addWord(word string) {
	d.words = append(d.words, word)
	// It may be a list that the code splits.
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	if len(parts) > 1 && !strings.Contains(word, `\`) {
		for _, part := range parts {
			d.Add(constant.MakeString(part))
		}
	}
	// It may be a regular expression.
	if strings.ContainsAny(word, `^$[\+*?|`) {
		if re, err := syntax.Parse(word, syntax.Perl); err == nil && re.Op != syntax.OpLiteral {
			d.patterns = append(d.patterns, re)
		}
	}
}

// AddTests takes in the literals of a test file, and keeps those together that stand together.
func (d *Dictionary) AddTests(source []byte) {
	if d.files[string(source)] {
		return
	}
	if d.files == nil {
		d.files = map[string]bool{}
	}
	d.files[string(source)] = true
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution) // what parses will do
	for _, decl := range file.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.IMPORT {
			continue
		}
		ast.Inspect(decl, func(n ast.Node) bool {
			expr, _ := n.(ast.Expr)
			switch n := n.(type) {
			case *ast.BasicLit:
				d.Add(constant.MakeFromLiteral(n.Value, n.Kind, 0))
			case *ast.CompositeLit:
				d.addRow(literalOf(expr, 0))
			case *ast.CallExpr:
				row := literalOf(expr, 0)
				if slices.Contains([]string{"Errorf", "Fatalf", "Logf", "Error", "Fatal", "Log", "Skip"}, row.call) {
					return false // a message is no input
				}
				d.addRow(row)
			}
			return true
		})
	}
}

func (d *Dictionary) addRow(row literal) {
	if slices.ContainsFunc(row.items, func(l literal) bool { return l.value != nil || len(l.items) > 0 }) {
		d.rows = append(d.rows, row)
	}
}

// literalOf reads as much of an expression as is plain without its types, within limits that keep
// a large table cheap.
func literalOf(expr ast.Expr, depth int) (l literal) {
	const maxDepth, maxItems = 4, 256
	var parts []ast.Expr
	switch e := expr.(type) {
	case *ast.BasicLit:
		if len(e.Value) <= maxWord && e.Kind != token.IMAG {
			l.value = constant.MakeFromLiteral(e.Value, e.Kind, 0)
		}
	case *ast.Ident:
		if e.Name == "true" || e.Name == "false" {
			l.value = constant.MakeBool(e.Name == "true")
		}
	case *ast.UnaryExpr:
		l = literalOf(e.X, depth)
		if e.Op == token.SUB && l.isNumber() {
			l.value = constant.UnaryOp(token.SUB, l.value, 0)
		}
	case *ast.CompositeLit:
		parts = e.Elts
	case *ast.CallExpr:
		if len(e.Args) == 1 && depth > 0 { // a conversion, or as good as one
			return literalOf(e.Args[0], depth)
		}
		parts, l.call = e.Args, calleeOf(e.Fun)
	}
	if depth > maxDepth {
		return l
	}
	for _, part := range parts[:min(len(parts), maxItems)] {
		if pair, ok := part.(*ast.KeyValueExpr); ok {
			l.keys = append(l.keys, literalOf(pair.Key, depth+1))
			part = pair.Value
		}
		l.items = append(l.items, literalOf(part, depth+1))
	}
	return l
}

func calleeOf(fun ast.Expr) string {
	switch fun := fun.(type) {
	case *ast.Ident:
		return fun.Name
	case *ast.SelectorExpr:
		return fun.Sel.Name
	}
	return ""
}

func (l literal) isNumber() bool {
	return l.value != nil && isNumber(l.value)
}

func isNumber(c constant.Value) bool { return c.Kind() == constant.Int || c.Kind() == constant.Float }
