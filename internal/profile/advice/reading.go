package advice

// This file answers questions about one costly line, once a profile has said what it does.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/rewrite/rules"
)

// A Work is a sort of cost that a profile can tell from the others on a line.
type Work int

// The sorts of work.
const (
	Other      Work = iota
	Computing       // in the line's own instructions
	Allocating      // a variable, a literal, new or make
	Boxing
	Growing // a slice
	Concatenating
	Converting // between strings, bytes and runes
	MapReading
	MapWriting
	MapGrowing
	Locking
	Signalling  // by a channel
	Buffering   // making or growing a library's buffer
	Loading     // a file, a template or the like
	Calculating // in package math
	Spawning    // goroutines
	Coding      // JSON
	Comparing
	Copying
	Deferring
	Asserting // an interface's type
	Syscalling
)

// A Symptom is one thing that a line spends its cost on.
type Symptom struct {
	Work Work
	// Callee is the last name of the library function that the line called, such as
	// "WriteString". It is "" for what the runtime does for the line itself.
	Callee string
	// Moved has the line's variables that the compiler puts on the heap.
	Moved []string
	// Outlives says that what the line makes is stored in a variable that lasts longer, as
	// one outside a loop does.
	Outlives bool
	// AllocSize is the mean size of its allocations in bytes, or 0 for none.
	AllocSize float64
}

// A Reading holds the typed syntax of some packages. The zero value holds none.
type Reading struct {
	funcs map[string][]*facts.Func // by file
	// spellings has what [Reading.removedBy] found, by the site's file and key.
	spellings map[[2]string]map[string]bool
}

// Add adds a package.
func (r *Reading) Add(pkg *facts.Package) {
	if r.funcs == nil {
		r.funcs, r.spellings = map[string][]*facts.Func{}, map[[2]string]map[string]bool{}
	}
	for _, fn := range pkg.Funcs {
		r.funcs[fn.File.Path] = append(r.funcs[fn.File.Path], fn)
	}
}

// codeAt returns the function that holds a line.
func (r *Reading) codeAt(line Line) (code, bool) {
	for _, fn := range r.funcs[line.File] {
		if c := (code{fn}); c.covers(fn.Decl, line) && c.endsAfter(fn.Body, line) {
			return c, true
		}
	}
	return code{}, false
}

// Protects reports whether a //whet:ignore comment covers a line.
func (r *Reading) Protects(line Line) bool {
	c, ok := r.codeAt(line)
	return ok && rules.Ignores(c.File, line.Number)
}

func (c code) covers(n ast.Node, line Line) bool {
	return c.File.Line(n.Pos()) <= line.Number && c.endsAfter(n, line)
}

func (c code) endsAfter(n ast.Node, line Line) bool { return line.Number <= c.File.Line(n.End()) }

// startingAt returns the nodes of a type that start on a line.
func startingAt[N ast.Node](c code, line Line) []N {
	return slices.DeleteFunc(slices.Collect(facts.All[N](c.Decl)), func(n N) bool {
		return c.File.Line(n.Pos()) != line.Number
	})
}

// lastName returns "f" for f, p.f, x.y.f and f[T], and otherwise the whole of e.
func lastName(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.IndexExpr:
		return lastName(e.X)
	case *ast.IndexListExpr:
		return lastName(e.X)
	}
	return types.ExprString(e)
}

func (c code) isString(e ast.Expr) bool { return c.IsBasic(e, types.IsString) && !c.IsConstant(e) }

func (c code) isMap(e ast.Expr) bool { return is[*types.Map](c.Underlying(e)) }

// bufferOf returns b in a call of a method of the strings.Builder or bytes.Buffer b, or nil.
func (c code) bufferOf(call *ast.CallExpr) ast.Expr {
	name := lastName(call.Fun)
	if c.calls(call, "(*strings.Builder)."+name, "(*bytes.Buffer)."+name) {
		return receiver(call)
	}
	return nil
}
