package code

import (
	"go/ast"
	"go/types"
	"slices"
)

// ReadsBytes reports whether a declaration takes single bytes or whole words out of a text.
func (d *Decl) ReadsBytes() bool {
	for n := range ast.Preorder(d.Node) {
		switch n := n.(type) {
		case *ast.IndexExpr:
			if d.hasKind(n, types.Uint8) {
				return true
			}
		case *ast.RangeStmt:
			if n.Value != nil && d.hasKind(n.Value, types.Uint8) {
				return true
			}
		}
	}
	return d.mentionsAny("encoding/binary *Endian")
}

// ReadsRunes reports whether a declaration deals with the characters of Unicode.
func (d *Decl) ReadsRunes() bool {
	for n := range ast.Preorder(d.Node) {
		if id, ok := n.(*ast.Ident); ok && !d.isConstant(id) {
			if v, isVar := d.Package.TypesInfo.Uses[id].(*types.Var); isVar && slices.Contains([]string{"rune", "[]rune"}, v.Type().String()) {
				return true
			}
		}
	}
	return d.mentionsAny("unicode\nunicode/utf16\nunicode/utf8 !RuneSelf !UTFMax *")
}
