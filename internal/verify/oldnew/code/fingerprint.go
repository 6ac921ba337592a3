package code

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

// fingerprint returns a text that is the same for two declarations that mean the same. A constant
// goes by its value, which iota can change with no edit of its own line.
func fingerprint(d *Decl) string {
	if d == nil {
		return ""
	}
	if c, ok := d.Object.(*types.Const); ok {
		return c.Type().String() + " " + c.Val().ExactString()
	}
	return d.Package.outline(d.Node, true)
}

// outline spells syntax as a tree, without its comments, layout and parentheses. Unless deep, it
// also leaves out the statements inside, so that an edit in a loop's body does not mark the loop.
func (p *Package) outline(root ast.Node, deep bool) string {
	var b strings.Builder
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case nil: // the end of a node's children
			b.WriteByte(')')
			return false
		case *ast.CommentGroup:
			return false
		case *ast.ParenExpr:
			ast.Inspect(n.X, visit)
			return false
		case *ast.BlockStmt:
			if !deep && !holdsClauses(n) {
				return false
			}
		case *ast.CaseClause:
			if !deep {
				for _, expr := range n.List {
					ast.Inspect(expr, visit)
				}
				return false
			}
		}
		fmt.Fprintf(&b, "(%T %v", n, p.detail(n))
		return true
	}
	ast.Inspect(root, visit)
	return b.String()
}

// holdsClauses reports whether a block is the body of a switch or select.
func holdsClauses(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch block.List[0].(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	}
	return false
}

// detail returns what a node says beyond its type and its children.
func (p *Package) detail(n ast.Node) any {
	switch n := n.(type) {
	case *ast.Ident:
		switch obj := p.TypesInfo.Uses[n].(type) {
		case *types.PkgName:
			return obj.Imported().Path()
		case *types.Const:
			return n.Name + obj.Val().ExactString()
		}
		return n.Name
	case *ast.BasicLit:
		if value := p.TypesInfo.Types[n].Value; value != nil {
			return n.Kind.String() + value.ExactString()
		}
		return n.Value
	case *ast.BinaryExpr:
		return n.Op
	case *ast.UnaryExpr:
		return n.Op
	case *ast.AssignStmt:
		return n.Tok
	case *ast.IncDecStmt:
		return n.Tok
	case *ast.BranchStmt:
		return n.Tok
	case *ast.RangeStmt:
		return n.Tok
	case *ast.GenDecl:
		return n.Tok
	case *ast.ChanType:
		return n.Dir
	case *ast.CallExpr:
		return n.Ellipsis.IsValid()
	case *ast.TypeSpec:
		return n.Assign.IsValid()
	case *ast.SliceExpr: // children alone do not tell s[i:] from s[:i]
		return [...]bool{n.Low != nil, n.High != nil}
	case *ast.ForStmt:
		return [...]bool{n.Init != nil, n.Post != nil}
	}
	return ""
}
