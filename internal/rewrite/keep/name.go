package keep

// This file has t.Name give what it gave in the test, which often finds its files by it.

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/gocode/facts"
)

// renamer declares a function, a type, and the body of that type's Name.
const renamer = `

// %[1]s has Name give what it does in the test.
func %[1]s(tb testing.TB) testing.TB { return %[2]s{tb} }

type %[2]s struct{ testing.TB }

func (tb %[2]s) Name() string {
%[3]s
}
`

const nameWithSubtests = `parts := strings.Split(tb.TB.Name(), "/")
parts[0] = %q
return strings.Join(parts, "/")`

// withTestName has the draft see the name of a test function. It reports whether the names
// of its subtests may matter too.
func (d *draft) withTestName(test string) (_ *draft, namesSubtests bool) {
	isDeclared := func(name string) bool { return d.types.Scope().Lookup(name) != nil }
	d.renamer, d.renamed = freeName("as"+test, isDeclared), freeName("named"+test, isDeclared)
	hasSubtests := d.reaches(d.root(), d.isRun)
	body := fmt.Sprintf(nameWithSubtests, test)
	if !hasSubtests {
		body = "return " + strconv.Quote(test)
		d = d.apply(func(d *draft) (edits []edit) {
			for call := range facts.All[*ast.CallExpr](d.file) {
				if d.testingMethod(call) == "Name" {
					edits = append(edits, replace(call, strconv.Quote(test)))
				}
			}
			return edits
		})
	}
	if d.err != nil || !d.reaches(d.file, d.mayAskName) {
		return d, false
	}
	count := len(d.nameSources())
	d = d.newDraft(d.text + fmt.Sprintf(renamer, d.renamer, d.renamed, body))
	// From the last, so that the others keep their places. Where only a *testing.T will do,
	// the change does not compile, and is not needed.
	for i := count - 1; i >= 0; i-- {
		d = d.try(func(d *draft) []edit {
			e := d.nameSources()[i]
			return []edit{replace(e, d.renamer+"("+d.textOf(e)+")")}
		})
	}
	return d, hasSubtests
}

// mayAskName reports whether a call is of t.Name, or lets code that can't be read call it.
func (d *draft) mayAskName(call *ast.CallExpr) bool {
	if fn, ok := d.named(call.Fun).(*types.Func); ok && fn.Name() == "Name" {
		recv := fn.Signature().Recv()
		return packageOf(fn) == "testing" || recv != nil && types.IsInterface(recv.Type()) && d.isInTestFile(fn.Pos())
	}
	isNamedTest := func(t types.Type) bool { return types.IsInterface(t) && hasMethod(t, "Name") && hasMethod(t, "Helper") }
	return d.bodyOf(call.Fun) == nil && d.takes(call, isNamedTest)
}

// takes reports whether what is called has a parameter whose type passes a test.
func (d *draft) takes(call *ast.CallExpr, test func(types.Type) bool) bool {
	sig, ok := d.typeOf(call.Fun).Underlying().(*types.Signature)
	return ok && slices.ContainsFunc(slices.Collect(sig.Params().Variables()), func(v *types.Var) bool { return test(v.Type()) })
}

func hasMethod(t types.Type, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	_, ok := found.(*types.Func)
	return ok
}

// nameSources returns each t that is asked for its name or handed on, other than to an assertion.
func (d *draft) nameSources() (found []ast.Expr) {
	for e := range facts.All[ast.Expr](d.file) {
		isT := d.local.Types[e].IsValue() && isOfTestingT(d.typeOf(e))
		var isSource bool
		switch parent := d.parent[e].(type) {
		case *ast.SelectorExpr:
			isSource = e == parent.X && parent.Sel.Name == "Name" && packageOf(d.named(parent)) == "testing"
		case *ast.CallExpr:
			isSource = isT && !d.isAssertion(parent)
		case *ast.CompositeLit, *ast.KeyValueExpr, *ast.ValueSpec, *ast.AssignStmt, *ast.ReturnStmt:
			isSource = isT
		}
		if isSource {
			found = append(found, e)
		}
	}
	return found
}

// dropRenamed drops the type whose function went with the assertions.
func dropRenamed(d *draft) (edits []edit) {
	isMade := facts.Any(d.file, func(id *ast.Ident) bool { return id.Name == d.renamer })
	for _, decl := range d.file.Decls {
		if !isMade && facts.Any(decl, func(id *ast.Ident) bool { return id.Name == d.renamed }) {
			edits = append(edits, d.remove(decl))
		}
	}
	return edits
}
