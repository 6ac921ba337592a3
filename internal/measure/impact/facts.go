package impact

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// facts are what a declaration's syntax says of it. The lists may hold names that
// nothing declares, such as those of local variables.
type facts struct {
	mentions  []name   // except as the whole target of an assignment
	assigns   []name   // in whole or in part
	receivers []name   // of its method calls, which may write to them
	arguments []name   // of the calls that test code makes, which may too
	packages  []string // that it names
	position  string   // the constant before it in a series, or an init function's place in its file

	isVariable, isBenchmark, isTest, runsAtStartUp, startsGoroutine bool
	// startsEmpty says that a variable is there to be filled, perhaps under another name.
	startsEmpty bool
	// hasOutsideEffect says that it may change state that is in no variable of the user's.
	hasOutsideEffect bool
}

func (a *facts) join(b facts) {
	a.mentions = append(a.mentions, b.mentions...)
	a.assigns = append(a.assigns, b.assigns...)
	a.receivers = append(a.receivers, b.receivers...)
	a.arguments = append(a.arguments, b.arguments...)
	a.packages = append(a.packages, b.packages...)
	a.isVariable = a.isVariable || b.isVariable
	a.startsEmpty = a.startsEmpty || b.startsEmpty
	a.startsGoroutine = a.startsGoroutine || b.startsGoroutine
	a.isBenchmark = a.isBenchmark || b.isBenchmark
	a.isTest = a.isTest || b.isTest
	a.runsAtStartUp = a.runsAtStartUp || b.runsAtStartUp
	a.hasOutsideEffect = a.hasOutsideEffect || b.hasOutsideEffect
}

func (f *file) inspect(root ast.Node) (found facts) {
	notRead := map[*ast.Ident]bool{}
	assign := func(target ast.Expr) {
		for _, n := range f.rootOf(target) {
			found.assigns = append(found.assigns, n)
			found.hasOutsideEffect = found.hasOutsideEffect || !f.program.Packages[n.pkg].Own
		}
	}
	// A store to a whole variable, such as a benchmark's sink, costs the same whatever was there.
	store := func(op token.Token, targets ...ast.Expr) {
		for _, target := range targets {
			if op != token.DEFINE {
				assign(target)
			}
			id, isWhole := target.(*ast.Ident)
			if isWhole && len(f.resolve(id)) == 1 {
				notRead[id] = true
				found.mentions = append(found.mentions, name{f.pkg, typeOf + id.Name})
			}
		}
	}
	mention := func(names ...name) {
		found.mentions = append(found.mentions, names...)
		found.hasOutsideEffect = found.hasOutsideEffect || slices.ContainsFunc(names, f.keepsState)
	}
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.Ident:
			if !notRead[n] {
				mention(f.resolve(n)...)
			}
		case *ast.SelectorExpr:
			notRead[n.Sel] = true
			mention(name{f.pkg, "." + n.Sel.Name})
			if imported, ok := f.qualified(n); ok {
				mention(imported)
				found.packages = append(found.packages, imported.pkg)
			}
		case *ast.Field: // an interface's method, or a name that refers to nothing
			for _, id := range n.Names {
				notRead[id] = true
				mention(name{f.pkg, "." + id.Name})
			}
		case *ast.ValueSpec:
			for _, id := range n.Names {
				notRead[id] = true
			}
		case *ast.AssignStmt:
			store(n.Tok, n.Lhs...)
		case *ast.IncDecStmt:
			store(n.Tok, n.X)
		case *ast.RangeStmt:
			store(n.Tok, n.Key, n.Value)
		case *ast.SendStmt:
			assign(n.Chan)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				assign(n.X)
			}
		case *ast.CallExpr:
			if method, ok := n.Fun.(*ast.SelectorExpr); ok {
				found.receivers = append(found.receivers, f.rootOf(method.X)...)
				// WaitGroup.Go starts a goroutine with no go statement.
				found.startsGoroutine = found.startsGoroutine || method.Sel.Name == "Go"
				// A test may fill its own variable through a method, as in cache.Put(k, v).
				if f.isTest {
					assign(method.X)
				}
			}
			for _, argument := range n.Args {
				if f.isTest {
					found.arguments = append(found.arguments, f.rootOf(argument)...)
				}
			}
			if writesFirstArgument(n) {
				assign(n.Args[0])
			}
		case *ast.GoStmt:
			found.startsGoroutine = true
		}
	}
	return found
}

// writesFirstArgument reports whether a call is of a built-in function that does so.
func writesFirstArgument(call *ast.CallExpr) bool {
	id, ok := call.Fun.(*ast.Ident)
	return ok && len(call.Args) > 0 && slices.Contains([]string{"clear", "copy", "delete"}, id.Name)
}

// resolve returns the package-level names that an identifier may stand for.
func (f *file) resolve(id *ast.Ident) []name {
	names := []name{{f.pkg, id.Name}}
	for _, pkg := range f.inScope[1:] {
		if id.IsExported() {
			names = append(names, name{pkg, id.Name})
		}
	}
	return names
}

func (f *file) qualified(e *ast.SelectorExpr) (_ name, ok bool) {
	qualifier, ok := e.X.(*ast.Ident)
	if !ok {
		return name{}, false
	}
	pkg, ok := f.imports[qualifier.Name]
	return name{pkg, e.Sel.Name}, ok
}

// rootOf returns the variables that an expression may be a part of.
func (f *file) rootOf(e ast.Expr) []name {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.resolve(e)
	case *ast.SelectorExpr:
		if imported, ok := f.qualified(e); ok {
			return []name{imported}
		}
		return f.rootOf(e.X)
	case *ast.IndexExpr:
		return f.rootOf(e.X)
	case *ast.SliceExpr:
		return f.rootOf(e.X)
	case *ast.TypeAssertExpr:
		return f.rootOf(e.X)
	case *ast.StarExpr:
		return f.rootOf(e.X)
	}
	return nil
}

func (*file) isPredeclared(id string) bool { return types.Universe.Lookup(id) != nil }

// stateless lists the standard packages, and names in others, that change only what
// they are given. It need not be whole: what it lacks is measured in full.
var stateless = strings.Fields(`
	bufio bytes cmp compress/flate compress/gzip container/heap container/list embed encoding/base64 encoding/binary
	encoding/hex encoding/json errors fmt hash hash/crc32 hash/fnv hash/maphash io io/fs iter maps math math/big
	math/bits math/rand/v2 net/netip net/url path path/filepath reflect regexp slices sort strconv strings sync
	sync/atomic testing unicode unicode/utf16 unicode/utf8 unsafe
	math/rand.Int math/rand.Intn math/rand.New math/rand.NewSource math/rand.Rand
	os.Getenv os.Open os.ReadDir os.ReadFile runtime.GOARCH runtime.GOOS runtime.KeepAlive runtime.NumCPU
	time.Date time.Duration time.Hour time.Millisecond time.Minute time.Now time.Parse time.Second time.Time time.UTC`)

// tunesCollector reports whether a name sets the collector's pace for the whole process.
func tunesCollector(n name) bool {
	return n == name{"runtime/debug", "SetGCPercent"} || n == name{"runtime/debug", "SetMemoryLimit"}
}

// keepsState reports whether using a name may change state that the graph does not see.
func (f *file) keepsState(n name) bool {
	if n.pkg == f.pkg || f.program.Packages[n.pkg].Own {
		return false
	}
	return !slices.Contains(stateless, n.pkg) && !slices.Contains(stateless, n.pkg+"."+n.id)
}
