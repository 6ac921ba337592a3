package harness

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/measure/bench"
)

const ownCommit = "Make that edit a commit of its own, and take it as the base."

// editedBenchmarks returns those of a package's whose text the change alters, or whose helpers'.
func (c *Change) editedBenchmarks(importPath string) (names []string) {
	c.head.tests(importPath)
	for _, d := range subset.Where(c.base.tests(importPath), (*decl).isBenchmark) {
		if c.isEdited(d) {
			names = append(names, d.id)
		}
	}
	return names
}

// isEdited takes a test or benchmark of the base's.
func (c *Change) isEdited(old *decl) bool {
	return slices.ContainsFunc(c.base.withHelpers(old), func(d *decl) bool { return d.differs(c.head) })
}

// lostBenchmarks reports those that the change deletes or turns off, selected or not.
func (c *Change) lostBenchmarks() (found []Finding) {
	for _, path := range c.retested {
		for _, old := range subset.Where(c.base.tests(path), (*decl).isBenchmark) {
			now, gone := c.successor(old), c.goneSubjects(old)
			switch {
			case now == nil && len(gone) > 0:
				found = append(found, doubt(Workload, fmt.Sprintf("The change deletes %s along with %s, so what replaces that is not held to its speed.", old.id, someOf(gone)),
					"Rewrite the benchmark to call what both versions have, and take that commit as the base."))
			case now == nil:
				found = append(found, rejection(Workload, fmt.Sprintf("The change deletes %s (%s), or leaves it out of the build.", old.id, old.place())))
			case now.stopsAtOnce() && !old.stopsAtOnce():
				found = append(found, skippedBenchmark(old.id))
			}
		}
	}
	return found
}

func skippedBenchmark(name string) Finding {
	return rejection(Workload, "The change skips "+name+", which runs on the base.")
}

// stopsAtOnce reports whether a function skips or returns, whatever happens, before its last statement.
func (d *decl) stopsAtOnce() bool {
	body := d.function().Body
	if body == nil || len(body.List) == 0 {
		return true
	}
	return slices.ContainsFunc(body.List[:len(body.List)-1], isExit)
}

// Measured returns what there is to say of the workloads that were compared. It takes the
// edits of a [bench.Report], the workloads that gained, and those that the change reaches.
func (c *Change) Measured(edits []bench.WorkloadEdit, gains, reached []bench.Benchmark) (found []Finding) {
	var added []bench.Benchmark
	for _, edit := range edits {
		found = slices.Concat(found, c.describeKept(edit), droppedCases(edit))
		added = append(added, edit.Added...)
	}
	for _, b := range oneOfEachFunction(gains) {
		found = append(found, c.editedSupport(b)...)
	}
	isAdded := func(b bench.Benchmark) bool { return slices.Contains(added, b) }
	newGains := subset.Where(gains, isAdded)
	if len(newGains) == 0 {
		return found
	}
	restsOnNew := len(newGains) == len(gains)
	for _, b := range oneOfEachFunction(newGains) {
		for _, sign := range c.unevenness(b, restsOnNew) {
			found = append(found, doubt(Workload, sign+", so a new benchmark may not do the same work on both sides.",
				"Write the benchmark without that, or make it a commit of its own and take that as the base."))
		}
	}
	message := fmt.Sprintf("The change adds %s, which ran on both sides as the change has it.", someOf(functionsOf(newGains)))
	if old := slices.DeleteFunc(slices.Clone(reached), isAdded); restsOnNew && len(old) > 0 {
		message += fmt.Sprintf(" The gain rests on that alone: the base's own benchmarks that the change may reach (%s) show none.", someOf(functionsOf(old)))
	}
	return append(found, statement(Workload, message))
}

func oneOfEachFunction(benchmarks []bench.Benchmark) []bench.Benchmark {
	return slices.CompactFunc(slices.Clone(benchmarks), func(a, b bench.Benchmark) bool {
		return a.Package == b.Package && a.TopLevel() == b.TopLevel()
	})
}

func functionsOf(benchmarks []bench.Benchmark) (names []string) {
	for _, b := range benchmarks {
		names = append(names, gotest.TopLevel(b.Name))
	}
	return union(names)
}

// describeKept says which version ran of what the change edits.
func (c *Change) describeKept(edit bench.WorkloadEdit) []Finding {
	ran := functionsOf(edit.Kept)
	edited := subset.Where(c.editedBenchmarks(edit.Package), func(name string) bool { return slices.Contains(ran, name) })
	if c.startUpDiffers(edit.Package) {
		edited = append(edited, "the start-up code of the tests")
	}
	others := subset.Where(edit.Files, func(file string) bool { return !isTestSource(file) })
	if len(others) > 0 {
		edited = append(edited, filepath.ToSlash(c.headTree.Names(others)))
	}
	if len(edited) == 0 || len(ran) == 0 {
		return nil
	}
	return []Finding{statement(Workload, "The change edits "+someOf(edited)+"; both sides were measured with the base's version.")}
}

func (c *Change) startUpDiffers(importPath string) bool {
	old, now := c.base.startUp(importPath), c.head.startUp(importPath)
	return len(old) != len(now) || slices.ContainsFunc(old, c.isEdited)
}

// droppedCases reports the benchmarks that now skip, and the sub-benchmarks that are gone with
// no new one in their place.
func droppedCases(edit bench.WorkloadEdit) (found []Finding) {
	for _, name := range functionsOf(edit.Dropped) {
		isOfIt := func(b bench.Benchmark) bool { return b.TopLevel() == name }
		dropped, skipped := subset.Where(edit.Dropped, isOfIt), subset.Where(edit.Skipped, isOfIt)
		switch {
		case dropped[0].Kind() != bench.BenchmarkKind: // a test that is lost is reported as one
		case len(skipped) > 0 && len(skipped) == len(dropped) && len(dropped) > 1:
			found = append(found, skippedBenchmark(name))
		case len(skipped) > 0:
			found = append(found, skippedBenchmark(skipped[0].Name))
		case slices.ContainsFunc(edit.Remaining, isOfIt) && len(dropped) > len(subset.Where(edit.Fresh, isOfIt)):
			found = append(found, rejection(Workload, fmt.Sprintf("The change deletes %s of %s, such as %s.", unit.Plural(len(dropped), "case"), name, dropped[0].Name)))
		}
	}
	return found
}

// unevenness returns the signs that a new benchmark can tell the sides apart, or sets them up
// otherwise. New start-up code counts if the gain rests on such benchmarks alone.
func (c *Change) unevenness(b bench.Benchmark, withStartUp bool) (signs []string) {
	c.base.tests(b.Package)
	tests := c.head.tests(b.Package)
	isNew := func(d *decl) bool { return d.differs(c.base) }
	roots := subset.Where(tests, func(d *decl) bool { return d.id == b.TopLevel() || withStartUp && d.runsAtStart() && isNew(d) })
	for _, d := range subset.Where(c.head.withHelpers(roots...), isNew) {
		for _, found := range cluesIn([]*decl{d}, senses, tunes) {
			signs = append(signs, fmt.Sprintf("%s: %s %s", found.place, d.id, found.what))
		}
		for f, node := range d.nodes() {
			if how := c.tellsSides(f, node); how != "" {
				signs = append(signs, fmt.Sprintf("%s: %s %s", f.place(node), d.id, how))
			}
		}
		if i := slices.IndexFunc(d.writes, c.isNewlyRead); i >= 0 {
			signs = append(signs, fmt.Sprintf("%s: %s sets %s, which the changed code reads in a new place", d.place(), d.id, d.writes[i].id))
		}
		if withStartUp && d.runsAtStart() && c.runsChangedCode(d) {
			signs = append(signs, fmt.Sprintf("%s: %s runs the changed code at start-up, where it is not timed", d.place(), d.id))
		}
	}
	return signs
}

// isNewlyRead reports whether the edits of product code mention a variable more than before.
func (c *Change) isNewlyRead(variable name) bool {
	count := func(edits []*decl) (n int) {
		for _, d := range edits {
			n += len(subset.Where(d.names, func(other name) bool { return other == variable }))
		}
		return n
	}
	return count(c.headEdits) > count(c.baseEdits)
}

// runsChangedCode passes over a variable that calls nothing, such as a table of functions.
func (c *Change) runsChangedCode(d *decl) bool {
	roots := []*decl{d}
	if d.kind == token.VAR {
		roots = d.calledAtOnce()
	}
	isEdit := func(d *decl) bool { return d.kind == token.FUNC && slices.Contains(c.headEdits, d) }
	return slices.ContainsFunc(c.head.reach(func(*decl) bool { return true }, roots...), isEdit)
}

// calledAtOnce returns what a variable's initialiser mentions inside its calls, less those
// of the function literals that it only stores.
func (d *decl) calledAtOnce() (called []*decl) {
	for _, p := range d.parts {
		ast.Inspect(p.node, func(node ast.Node) bool {
			call, isCall := node.(*ast.CallExpr)
			if isCall {
				for inner := range ast.Preorder(call) {
					if n, ok := p.own(inner); ok && p.decls[n] != nil {
						called = append(called, p.decls[n])
					}
				}
			}
			_, isStored := node.(*ast.FuncLit)
			return !isCall && !isStored
		})
	}
	return called
}

// tellsSides says how a node of a benchmark sees what old against new does not compare, or
// sets its own result. It returns "" for most.
func (c *Change) tellsSides(f *file, node ast.Node) string {
	switch used := f.library(node); used {
	case "unsafe.Sizeof", "unsafe.Offsetof", "unsafe.Alignof", "unsafe.Pointer", "reflect.TypeOf", "reflect.TypeFor", "reflect.ValueOf",
		"testing.AllocsPerRun", "testing.Benchmark", "time.Since", "time.Sleep":
		return "uses " + used
	}
	switch node := node.(type) {
	case *ast.CallExpr:
		return c.callTellsSides(f, node)
	case *ast.InterfaceType:
		for _, method := range node.Methods.List {
			if len(method.Names) > 0 && c.onOneSide(func(d *decl) bool { return d.id != d.member() && d.member() == method.Names[0].Name }) {
				return "looks for the method " + method.Names[0].Name + ", which only one side has"
			}
		}
	case *ast.TypeAssertExpr:
		if c.onOneSide(func(d *decl) bool { return d.id != d.member() && ast.IsExported(d.member()) }) {
			return "asserts a type, and only one side has some method"
		}
	case *ast.Ident:
		isPredeclared := types.Universe.Lookup(node.Name) != nil && !f.isLocal(node)
		if isPredeclared && c.onOneSide(func(d *decl) bool { return d.id == node.Name }) {
			return "uses " + node.Name + ", which only one side declares"
		}
	}
	if slices.ContainsFunc(assignedBy(node), func(target ast.Expr) bool { return f.isUnresolved(target, "N") }) {
		return "sets b.N"
	}
	return ""
}

func (c *Change) callTellsSides(f *file, call *ast.CallExpr) string {
	isProducts := func(arg ast.Expr) bool {
		named := namedType(f.info.TypeOf(arg))
		return named != nil && slices.ContainsFunc(c.headEdits, func(d *decl) bool { return d.kind == token.TYPE && d.id == named.Obj().Name() })
	}
	switch {
	case f.isUnresolved(call.Fun, "ReportMetric") && len(call.Args) == 2:
		if f.constant(call.Args[1]) == nil || unit.IsStandard(f.stringOf(call.Args[1])) {
			return "reports its own time or memory"
		}
	case f.isBuiltin(call.Fun, "cap"):
		return "reads a capacity"
	case strings.HasPrefix(f.library(call.Fun), "fmt.S") && slices.ContainsFunc(call.Args, isProducts):
		return "prints a value whose type the change alters"
	}
	return ""
}

// isUnresolved reports whether an expression selects a name from a library's value, as b.N does.
func (f *file) isUnresolved(e ast.Expr, selected string) bool {
	selector, ok := e.(*ast.SelectorExpr)
	return ok && selector.Sel.Name == selected && f.info.Uses[selector.Sel] == nil
}

// onOneSide reports whether a declaration that only one version has is a wanted one.
func (c *Change) onOneSide(wanted func(*decl) bool) bool {
	return slices.ContainsFunc(c.headEdits, func(d *decl) bool { return wanted(d) && c.base.decls[d.name] == nil }) ||
		slices.ContainsFunc(c.baseEdits, func(d *decl) bool { return wanted(d) && c.head.decls[d.name] == nil })
}
