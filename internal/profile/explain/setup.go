package explain

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// setupLines finds the set-up that runs with the timer on: the statements that
// come before a benchmark's loop and cannot depend on how often it runs.
func setupLines(file *ast.File, line func(token.Pos) int) map[int]bool {
	setup := map[int]bool{}
	mark := func(n ast.Node, isSetup bool) {
		for l := line(n.Pos()); l <= line(n.End()); l++ {
			setup[l] = isSetup
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		var signature *ast.FuncType
		var body *ast.BlockStmt
		switch n := n.(type) {
		case *ast.FuncDecl:
			signature, body = n.Type, n.Body
		case *ast.FuncLit:
			signature, body = n.Type, n.Body
			mark(n, false) // set-up may define it for the loop to call
		}
		if body != nil {
			for i, stmt := range beforeLoop(body, benchmarkParams(signature)) {
				mark(stmt, true)
				mark(body.List[i+1], false) // the loop may share a line with it
			}
		}
		return true
	})
	return setup
}

func benchmarkParams(signature *ast.FuncType) (names []string) {
	for _, field := range signature.Params.List {
		if t := types.ExprString(field.Type); strings.HasSuffix(t, ".B") || strings.HasSuffix(t, ".PB") {
			for _, name := range field.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// beforeLoop returns the statements before the first that counts iterations, if
// that one is the loop.
func beforeLoop(body *ast.BlockStmt, params []string) []ast.Stmt {
	for i, stmt := range body.List {
		if !selects(stmt, params, "N", "Loop", "Next", "RunParallel") {
			continue
		}
		switch stmt.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return body.List[:i]
		case *ast.ExprStmt:
			if selects(stmt, params, "RunParallel") {
				return body.List[:i]
			}
		}
		return nil
	}
	return nil
}

func selects(stmt ast.Stmt, variables []string, names ...string) bool {
	for n := range ast.Preorder(stmt) {
		sel, ok := n.(*ast.SelectorExpr)
		if ok && slices.Contains(names, sel.Sel.Name) && slices.Contains(variables, types.ExprString(sel.X)) {
			return true
		}
	}
	return false
}
