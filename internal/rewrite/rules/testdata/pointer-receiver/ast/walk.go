package fixture

import (
	"go/ast"
	"go/parser"
)

type finder struct {
	name  string
	found map[string]int
}

func (f finder) Visit(n ast.Node) ast.Visitor {
	if id, ok := n.(*ast.Ident); ok {
		f.found[id.Name]++
	}
	return f // want "not a copy"
}

func Count(name string) int {
	e, _ := parser.ParseExpr("a + b*a")
	f := finder{name, map[string]int{}}
	ast.Walk(f, e)
	return f.found[name]
}
