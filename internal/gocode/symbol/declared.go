package symbol

import "go/ast"

// DeclaredName returns the name by which whet knows a function's declaration, "Parse"
// or "Tree.Search", or an [ast.ValueSpec], which goes by its first variable. For any
// other node it returns "".
func DeclaredName(declaration ast.Node) string {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		if receiver := Receiver(d); receiver != "" {
			return receiver + "." + d.Name.Name
		}
		return d.Name.Name
	case *ast.ValueSpec:
		return d.Names[0].Name
	}
	return ""
}

// Receiver returns the name of a method's type, and "" for any other declaration.
func Receiver(declaration ast.Node) string {
	fn, ok := declaration.(*ast.FuncDecl)
	if !ok || fn.Recv.NumFields() == 0 { // the parser lets an empty receiver pass
		return ""
	}
	// The first identifier of *Tree[K, V] is the type's name.
	for n := range ast.Preorder(fn.Recv.List[0].Type) {
		if name, ok := n.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
