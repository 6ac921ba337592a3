package facts

import (
	"go/ast"
	"slices"
)

// RegionExcept sums up nodes, leaving out some of their parts whose writes the caller knows.
func (p *Package) RegionExcept(nodes []ast.Node, except ...ast.Node) *Region {
	r := p.Region()
	for _, root := range nodes {
		ast.Inspect(root, func(n ast.Node) bool { return !slices.Contains(except, n) && r.add(n) })
	}
	return r
}
