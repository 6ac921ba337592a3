package check

import (
	"go/ast"
	"go/types"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
)

const (
	// The goroutines of RunParallel overlap only if there is work left when the
	// later ones start, and threads to run them. A count of one gives neither.
	raceProcs                         = 4
	shortestParallel, longestParallel = 10 * time.Millisecond, 100 * time.Millisecond
	shortestSerial, longestSerial     = time.Millisecond, 10 * time.Millisecond
	// A profile has a sample every 10 ms.
	shortestProfile, longestProfile = 10 * time.Millisecond, 300 * time.Millisecond
	// A run takes several times its nominal length, to find its count and for its sub-benchmarks.
	overhead = 4
)

// benchmarks returns a run for each of a package's selected benchmark functions.
func (c *checker) benchmarks(v *version, pkg *workspace.Package) (runs []*gotest.BriefRun) {
	for _, d := range v.testFunctions(pkg, "Benchmark") {
		if pattern := gotest.NarrowPattern(c.Bench, d.Name); pattern != "" {
			runs = append(runs, &gotest.BriefRun{Package: pkg, Name: d.Name, Pattern: pattern})
		}
	}
	return runs
}

// raceRuns puts first, and gives most time to, the benchmarks that start goroutines.
// With a base it leaves out those that reach no code that starts any.
func (c *checker) raceRuns(v *version, pkg *workspace.Package) []*gotest.BriefRun {
	concurrent := v.concurrentFunctions(pkg.TestFiles())
	all := c.benchmarks(v, pkg)
	parallel := subset.Where(all, func(run *gotest.BriefRun) bool { return concurrent[run.Name] })
	serial := subset.Where(all, func(run *gotest.BriefRun) bool { return !concurrent[run.Name] })
	if v == c.head && c.base != nil && len(serial) > 0 {
		files := pkg.TestFiles()
		for _, imported := range c.imported(pkg) {
			files = append(files, codeFiles(imported)...)
		}
		reaching := v.concurrentFunctions(files)
		serial = subset.Where(serial, func(run *gotest.BriefRun) bool { return reaching[run.Name] })
	}
	for _, run := range parallel {
		run.Time = shareOf(c.Benchmarks.Budget/overhead, len(parallel), shortestParallel, longestParallel)
		run.Fewest = raceProcs
	}
	for _, run := range serial {
		run.Time = shareOf(c.Benchmarks.Budget/overhead/overhead, len(serial), shortestSerial, longestSerial)
	}
	return slices.Concat(parallel, serial)
}

// concurrentFunctions returns the names of those in some files that start
// goroutines, or mention one that does.
func (v *version) concurrentFunctions(files []string) map[string]bool {
	concurrent := map[string]bool{"RunParallel": true, "Go": true, "AfterFunc": true, "NewServer": true}
	for known := 0; known != len(concurrent); {
		known = len(concurrent)
		for _, file := range files {
			for _, d := range v.File(file).Declarations {
				if facts.Has[*ast.GoStmt](d.Node) || mentionsAny(d.Node, concurrent) {
					concurrent[symbol.Name{Local: d.Name}.Last()] = true
				}
			}
		}
	}
	return concurrent
}

// mentionsAny reports whether code has any of some names. It takes b.Run for that of package testing.
func mentionsAny(code ast.Node, names map[string]bool) (found bool) {
	ast.Inspect(code, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && names[id.Name] {
			found = true
		}
		selector, ok := n.(*ast.SelectorExpr)
		return !ok || types.ExprString(selector) != "b.Run"
	})
	return found
}
