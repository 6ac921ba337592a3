package code

import (
	"go/ast"
	"go/constant"
	"go/types"
)

// Numbers returns the whole numbers that a declaration names.
func (d *Decl) Numbers() (numbers []int64) {
	for _, value := range d.Constants() {
		if n, exact := constant.Int64Val(constant.ToInt(value)); exact {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// Wraps returns the numbers at which the narrow integer types that a declaration names wrap around.
func (d *Decl) Wraps() (numbers []int64) {
	wraps := map[string]int64{"int8": 1 << 7, "uint8": 1 << 8, "byte": 1 << 8, "int16": 1 << 15, "uint16": 1 << 16}
	for n := range ast.Preorder(d.Node) {
		if id, ok := n.(*ast.Ident); ok && wraps[id.Name] > 0 && d.Package.TypesInfo.Uses[id] == types.Universe.Lookup(id.Name) {
			numbers = append(numbers, wraps[id.Name])
		}
	}
	return numbers
}
