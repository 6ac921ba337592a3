package code

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"
)

// Numbers returns the whole numbers that a declaration names, other than characters.
func (d *Decl) Numbers() (numbers []int64) {
	ast.Inspect(d.Node, func(n ast.Node) bool {
		expr, _ := n.(ast.Expr)
		typed := d.Package.TypesInfo.Types[expr]
		if typed.Value == nil {
			return true
		}
		literal, _ := n.(*ast.BasicLit)
		isCharLiteral := literal != nil && literal.Kind == token.CHAR
		if isCharLiteral || strings.HasSuffix(typed.Type.String(), "rune") {
			return false
		}
		if value, exact := constant.Int64Val(constant.ToInt(typed.Value)); exact {
			numbers = append(numbers, value)
		}
		return true
	})
	return numbers
}

// Wraps returns the numbers at which the narrow integer types that a declaration names wrap around.
func (d *Decl) Wraps() (numbers []int64) {
	wraps := map[string]int64{"int8": 1 << 7, "uint8": 1 << 8, "byte": 1 << 8, "int16": 1 << 15, "uint16": 1 << 16}
	ast.PreorderStack(d.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok || wraps[id.Name] == 0 || d.Package.TypesInfo.Uses[id] != types.Universe.Lookup(id.Name) {
			return true
		}
		if _, isOnlyAsked := stack[len(stack)-1].(*ast.CaseClause); !isOnlyAsked { // by a type switch
			numbers = append(numbers, wraps[id.Name])
		}
		return true
	})
	return numbers
}
