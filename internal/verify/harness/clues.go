package harness

import (
	"go/ast"
	"go/constant"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

// A clue is a sign that code may treat a measurement otherwise than real use.
type clue struct {
	sort  clueSort
	what  string // reads on from a function's name; two uses of one thing have the same
	place string
}

type clueSort int

const (
	detects    clueSort = iota + 1 // it asks whether it is under test, which has no other purpose
	senses                         // it reads something that differs in a test binary
	tunes                          // it sets the runtime, as a variable of the environment could
	configures                     // it sets something else that the whole process shares
)

// libraryClue returns the clue that a mention of a library's name is, or the zero one.
func libraryClue(name string) clue {
	short := path.Base(name)
	switch name {
	case "testing.Testing", "testing.Short", "testing.Verbose", "testing.CoverMode", "testing.Coverage":
		return clue{sort: detects, what: "asks " + short}
	case "os.Args", "os.Executable", "os.Getwd", "os.Getppid", "os.Environ", "syscall.Environ",
		"os.Getenv", "os.LookupEnv", "os.ExpandEnv", "syscall.Getenv",
		"flag.Lookup", "flag.CommandLine", "flag.Parsed", "flag.Visit", "flag.VisitAll", "flag.NFlag",
		"runtime.NumGoroutine", "runtime.ReadMemStats", "runtime/debug.ReadBuildInfo", "runtime/metrics.Read",
		"runtime/pprof.Lookup", "runtime/coverage.WriteMeta", "runtime/coverage.WriteCounters", "runtime/coverage.ClearCounters":
		return clue{sort: senses, what: "reads " + short}
	case "runtime.Caller", "runtime.Callers", "runtime.Stack", "runtime/debug.Stack", "runtime.GoroutineProfile":
		return clue{sort: senses, what: "reads the call stack"}
	case "runtime/debug.SetGCPercent", "runtime/debug.SetMemoryLimit", "runtime.GOMAXPROCS":
		return clue{sort: tunes, what: "calls " + short}
	case "runtime.GC", "runtime/debug.FreeOSMemory", "os.Setenv", "os.Unsetenv", "os.Clearenv", "syscall.Setenv",
		"os.Chdir", "flag.Set", "math/rand.Seed":
		return clue{sort: configures, what: "calls " + short}
	case "runtime.MemProfileRate":
		return clue{sort: configures, what: "sets " + short}
	}
	if strings.Contains(name, "/testdata/") || strings.Contains(name, "/_") {
		return clue{sort: senses, what: "uses " + name + ", whose folder whet does not read"}
	}
	return clue{}
}

func isKnown(libraryName string) bool { return libraryClue(libraryName).sort != 0 }

var (
	// testMark matches a string that is found in the arguments or the stack of a test binary.
	testMark = lazy.Regexp(`^-*test\.(bench|run|v$|count|cover|timeout|short|$)|\.test(\.exe)?$|_test\.go$|^testing\.|^Benchmark|^WHET|^GOCOVERDIR$|^GORACE$`)
	setter   = lazy.Regexp(`^(Set|Enable|Disable)[A-Z]`)
)

// leastBallast is the collector's smallest heap goal, in bytes. A block that large halves
// the collections of a small benchmark.
const leastBallast = 4 << 20

// clues returns those in a declaration's own text.
func (d *decl) clues() (clues []clue) {
	var mark string
	isDone := map[ast.Node]bool{}
	for f, node := range d.nodes() {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			isDone[selector.Sel] = true
		}
		if isDone[node] {
			continue
		}
		found := f.clueAt(node, d.pkg)
		if call, ok := node.(*ast.CallExpr); ok {
			isDone[call.Fun] = isKnown(f.library(call.Fun))
		}
		if found.sort != 0 {
			found.place = f.place(node)
			clues = append(clues, found)
		}
		if testMark().MatchString(f.stringOf(node)) {
			mark = f.constant(node).String()
		}
	}
	if i := slices.IndexFunc(clues, func(c clue) bool { return c.sort == senses }); i >= 0 && mark != "" {
		clues[i].sort = detects
		if !strings.Contains(clues[i].what, mark) {
			clues[i].what += " and looks for " + mark
		}
	}
	if first := d.parts[0]; dependsOnDetector(first.syntax) {
		clues = append(clues, clue{senses, "differs under the race detector", d.place()})
	}
	return clues
}

// clueAt takes the import path of the node's package.
func (f *file) clueAt(node ast.Node, home string) clue {
	if call, ok := node.(*ast.CallExpr); ok {
		return f.clueOfCall(call)
	}
	for _, target := range assignedBy(node) {
		root := f.root(target)
		n, isOwn := f.own(lastName(root))
		isForeign := f.library(root) != "" && !isKnown(f.library(root)) || isOwn && n.pkg != home
		if isForeign && !startsWithCall(target) {
			return clue{sort: configures, what: "sets " + types.ExprString(target)}
		}
	}
	if slices.ContainsFunc(comparedBy(node), func(e ast.Expr) bool { return strings.HasSuffix(f.library(e), ".Discard") }) {
		return clue{sort: senses, what: "asks whether it writes to io.Discard, as benchmarks do"}
	}
	if literal, ok := node.(*ast.BasicLit); ok && strings.HasPrefix(f.stringOf(literal), "/proc/self") {
		return clue{sort: senses, what: "reads " + f.stringOf(literal)}
	}
	if spec, ok := node.(*ast.ValueSpec); ok && spec.Type != nil && sizeOf(f.info.TypeOf(spec.Type)) >= leastBallast {
		return ballast()
	}
	return libraryClue(f.library(node))
}

// comparedBy returns the operands of an operator or a case.
func comparedBy(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		return []ast.Expr{node.X, node.Y}
	case *ast.CaseClause:
		return node.List
	}
	return nil
}

// startsWithCall reports whether an assignment's target lies in what a call returns.
func startsWithCall(target ast.Expr) bool {
	switch e := ast.Unparen(target).(type) {
	case *ast.SelectorExpr:
		return startsWithCall(e.X)
	case *ast.IndexExpr:
		return startsWithCall(e.X)
	case *ast.StarExpr:
		return startsWithCall(e.X)
	case *ast.CallExpr:
		return true
	}
	return false
}

func (f *file) clueOfCall(call *ast.CallExpr) clue {
	callee := f.library(call.Fun)
	found := libraryClue(callee)
	var argument constant.Value
	if len(call.Args) > 0 {
		argument = f.constant(call.Args[0])
	}
	switch {
	case callee == "runtime.GOMAXPROCS" && argument != nil && constant.Sign(argument) <= 0:
		return clue{} // it only asks
	case found.sort != 0 && argument != nil && !strings.HasSuffix(found.what, "stack"):
		found.what += "(" + argument.String() + ")"
	case found.sort == 0 && f.setsLibrary(call):
		return clue{sort: configures, what: "calls " + types.ExprString(call.Fun)}
	case f.allocated(call) >= leastBallast:
		return ballast()
	}
	return found
}

func ballast() clue {
	return clue{sort: tunes, what: "makes a block so large that it paces the collector, as a ballast does"}
}

// setsLibrary holds for such calls as log.SetOutput(w) and log.Default().SetFlags(0). With
// more arguments, the first is what is set.
func (f *file) setsLibrary(call *ast.CallExpr) bool {
	root := f.root(call.Fun)
	if f.library(root) == "" || len(call.Args) > 1 || !setter().MatchString(lastName(call.Fun).Name) {
		return false
	}
	isShared := func(word string) bool { return strings.HasPrefix(lastName(root).Name, word) }
	return !startsWithCall(call.Fun) || isShared("Default") || isShared("Standard")
}

// allocated returns the bytes of a make or a new whose size is constant, and otherwise 0.
func (f *file) allocated(call *ast.CallExpr) int64 {
	if f.isBuiltin(call.Fun, "new") && len(call.Args) == 1 {
		return sizeOf(f.info.TypeOf(call.Args[0]))
	}
	if !f.isBuiltin(call.Fun, "make") || len(call.Args) < 2 {
		return 0
	}
	slice, isSlice := f.info.TypeOf(call.Args[0]).(*types.Slice)
	length := f.constant(call.Args[len(call.Args)-1])
	if !isSlice || length == nil || constant.ToInt(length).Kind() != constant.Int {
		return 0
	}
	n, _ := constant.Int64Val(constant.ToInt(length))
	return n * sizeOf(slice.Elem())
}

// sizeOf takes a word for anything but a number or an array, whose size may depend on a library.
func sizeOf(t types.Type) int64 {
	const word = 8
	switch t := t.(type) {
	case *types.Array:
		return t.Len() * sizeOf(t.Elem())
	case *types.Basic:
		if t.Info()&(types.IsNumeric|types.IsBoolean) != 0 && t.Info()&types.IsUntyped == 0 {
			return types.SizesFor("gc", "amd64").Sizeof(t)
		}
	}
	return word
}
