package keep

// This file turns a draft, which is still a test, into a benchmark.

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// A heading is what goes above and at the start of a benchmark.
type heading struct {
	name, comment  string
	silencesStdout bool
}

// finish returns the file.
func (d *draft) finish(h heading) (string, error) {
	if d = d.apply(deferCleanups); d.err != nil {
		return "", d.err
	}
	for _, loop := range d.timedLoops() {
		if body := iterationOf(loop); d.kindUnder(body) == idle && !d.reaches(body, d.callsProduct) {
			return "", errors.New("its loop would call nothing worth timing")
		}
		if d.reaches(loop.Body, d.isCleanup) {
			return "", errors.New("a helper calls t.Cleanup, and those would pile up from one iteration to the next")
		}
	}
	for call := range facts.All[*ast.CallExpr](d.file) {
		if fn, ok := d.named(call.Fun).(*types.Func); ok && packageOf(fn) != d.path && d.takes(call, isOfTestingT) {
			return "", fmt.Errorf("it calls %s, which needs a *testing.T, and a benchmark has none", d.textOf(call.Fun))
		}
	}
	d = d.apply(dropHelperCalls, dropRenamed).try(keepResults).apply(unwrapIterations, h.write, dropUnusedImports, trimBlocks)
	if d.err != nil {
		return "", d.err
	}
	if len(d.file.Imports) == 1 {
		return formatted(splice(d.text, d.file.FileStart, []edit{replace(d.file.Decls[0], `import "testing"`)})), nil
	}
	return d.text, nil
}

// dropHelperCalls drops t.Helper, which walks the stack and so would be timed.
func dropHelperCalls(d *draft) (edits []edit) {
	for _, stmt := range d.statements() {
		if d.testingMethod(callIn(stmt)) == "Helper" {
			edits = append(edits, d.remove(stmt))
		}
	}
	return edits
}

// keepResults uses the results that vet wants used. Without b.Loop it also keeps the compiler
// from dropping arithmetic whose result goes nowhere.
func keepResults(d *draft) (edits []edit) {
	for _, stmt := range d.statements() {
		call := callIn(stmt)
		if call == nil {
			continue
		}
		result, isBasic := d.typeOf(call).Underlying().(*types.Basic)
		isArithmetic := isBasic && result.Info()&(types.IsNumeric|types.IsBoolean) != 0
		isTimed := d.enclosing(stmt, isTimedLoop) != nil && d.kindOf(call) == work
		switch name := calleeName(call); {
		case isArithmetic && isTimed && !allows(d.module, "go1.24"):
			edits = append(edits, replace(stmt, "runtime.KeepAlive("+d.textOf(call)+")"))
		case isBasic && (name == "String" || name == "Error" || strings.HasPrefix(name, "Sprint")):
			edits = append(edits, replace(stmt, "_ = "+d.textOf(call)))
		}
	}
	return edits
}

// unwrapIterations drops the function around each iteration that can do without.
func unwrapIterations(d *draft) (edits []edit) {
	for _, loop := range d.timedLoops() {
		body := iterationOf(loop)
		returns := own[*ast.ReturnStmt](body)
		isNested := func(r *ast.ReturnStmt) bool { return d.enclosing(r, isLoop) != loop }
		if len(own[*ast.DeferStmt](body)) > 0 || slices.ContainsFunc(returns, isNested) {
			continue
		}
		edits = append(edits, edit{loop.Body.Pos(), body.Pos(), ""}, edit{body.End(), loop.End(), ""})
		for _, r := range returns {
			edits = append(edits, replace(r, "continue"))
		}
	}
	return edits
}

const silence = `
// Keep what the code prints out of the results.
devNull, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
if err != nil {
	%s.Fatal(err)
}
defer devNull.Close()
defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
os.Stdout = devNull

`

func (h heading) write(d *draft) (edits []edit) {
	root := d.root()
	edits = append(edits, edit{root.Pos(), root.Name.End(), "// " + h.name + " " + h.comment + "\nfunc " + h.name})
	for _, loop := range d.timedLoops() {
		counter := freeName("i", func(name string) bool {
			return facts.Any(loop.Body, func(id *ast.Ident) bool {
				return id.Name == name && d.object(id) != nil && !declares(loop, d.object(id))
			})
		})
		dirs, emptyings := d.reuseTempDirs(loop)
		hasSetUp := dirs != "" || len(d.setUpOf(loop)) > 0 || d.isInHelper(loop)
		head := dirs + d.b + ".ReportAllocs()\n" + timedLoop(d.module, d.b, counter, hasSetUp)
		if h.silencesStdout {
			head = fmt.Sprintf(silence, d.b) + head
		}
		edits = append(append(edits, emptyings...), edit{loop.Pos(), loop.Cond.End(), head})
	}
	return append(edits, toBenchmark(d)...)
}

// isInHelper reports whether a loop has a caller, whose set-up the timer has seen.
func (d *draft) isInHelper(loop ast.Node) bool {
	fn, ok := d.enclosing(loop, isFunction).(*ast.FuncDecl)
	return ok && fn != d.root()
}

func toBenchmark(d *draft) (edits []edit) {
	for id := range facts.All[*ast.Ident](d.file) {
		if isTestingT(d.local.Uses[id]) {
			edits = append(edits, replace(id, "B"))
		}
	}
	return edits
}

// trimBlocks drops the empty lines that are left at the ends of blocks and tables.
func trimBlocks(d *draft) (edits []edit) {
	trim := func(left, right token.Pos) {
		if strings.HasPrefix(d.span(left, right), "{\n\n") {
			edits = append(edits, edit{left + 1, left + 2, ""})
		}
		if text := strings.TrimRight(d.span(left, right), "\t"); strings.HasSuffix(text, "\n\n") {
			edits = append(edits, edit{left + token.Pos(len(text)) - 1, right, ""})
		}
	}
	for n := range facts.All[ast.Node](d.file) {
		switch n := n.(type) {
		case *ast.BlockStmt:
			trim(n.Lbrace, n.Rbrace)
		case *ast.CompositeLit:
			trim(n.Lbrace, n.Rbrace)
		}
	}
	return edits
}
