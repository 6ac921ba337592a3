package keep

// This file keeps t.TempDir out of the timing. Each gets a variable, which stays before the
// loop. If the probe sees its files change, it is emptied for each iteration.

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

func (d *draft) isTempDir(e ast.Expr) bool {
	call, _ := e.(*ast.CallExpr)
	return d.testingMethod(call) == "TempDir"
}

// tempDirOf returns the dir of a statement "dir := t.TempDir()", and "" for any other.
func (d *draft) tempDirOf(stmt ast.Stmt) string {
	if vars := d.declaredBy(stmt); len(vars) == 1 && d.isTempDir(d.valueOf(vars[0])) {
		return vars[0].Name()
	}
	return ""
}

// nameTempDir gives a variable to the test's first t.TempDir that has none.
func nameTempDir(d *draft) []edit {
	isListed := func(n ast.Node) bool {
		stmt, ok := n.(ast.Stmt)
		return ok && slices.Contains(listOf(d.parent[n]), stmt)
	}
	for call := range facts.All[*ast.CallExpr](d.root()) {
		if !d.isTempDir(call) {
			continue
		}
		if stmt := d.enclosing(call, isListed).(ast.Stmt); d.tempDirOf(stmt) == "" {
			name := freeName("dir", func(name string) bool { return d.isMentioned(ast.NewIdent(name)) })
			return []edit{{stmt.Pos(), stmt.Pos(), name + " := " + d.textOf(call) + "\n"}, replace(call, name)}
		}
	}
	return nil
}

const emptying = `// Each iteration starts with an empty folder.
%[1]s.StopTimer()
if err := os.RemoveAll(%[2]s); err != nil {
	%[1]s.Fatal(err)
}
if err := os.Mkdir(%[2]s, 0o700); err != nil {
	%[1]s.Fatal(err)
}
%[1]s.StartTimer()
`

// reuseTempDirs returns the declarations to put before a loop, and the edits that empty
// those folders where the iteration made them.
func (d *draft) reuseTempDirs(loop *ast.ForStmt) (before string, edits []edit) {
	list := loop.Body.List
	if len(list) == 1 && callIn(list[0]) != nil {
		if iteration, ok := callIn(list[0]).Fun.(*ast.FuncLit); ok {
			list = iteration.Body.List
		}
	}
	for _, stmt := range list {
		if dir := d.tempDirOf(stmt); dir != "" {
			before += d.textOf(stmt) + "\n\n"
			edits = append(edits, replace(stmt, fmt.Sprintf(emptying, d.b, dir)))
		}
	}
	return before, edits
}

// timesTempDir reports whether a loop makes a folder where reuseTempDirs does not reach.
func (d *draft) timesTempDir(loop *ast.ForStmt) bool {
	return slices.ContainsFunc(iterationOf(loop).List, func(stmt ast.Stmt) bool {
		return d.tempDirOf(stmt) == "" && d.reaches(stmt, func(call *ast.CallExpr) bool { return d.isTempDir(call) })
	})
}
