// Package advice finds code that a change of design could make faster, where no
// rewrite is safe. Nothing here is ever applied.
//
// It reads only typed syntax. An opening becomes advice once a profile shows
// that its lines spend their time in the way that its kind would mend.
//
// A [Reading] works the other way round. Given what a profile shows of one line, it
// says whether a rule's site would cut that cost, and otherwise what would.
package advice

import (
	"go/ast"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/rewrite/rules"
)

// A Kind is a sort of change, by the name that users see.
type Kind string

// The kinds.
const (
	Pool         Kind = "pool"
	ReadOnce     Kind = "read-once"
	LookupTable  Kind = "lookup-table"
	Atomic       Kind = "atomic"
	WorkerPool   Kind = "worker-pool"
	FasterJSON   Kind = "faster-json"
	Unbox        Kind = "boxing"
	LinearSearch Kind = "linear-search"
)

// Summary says what to do, wherever the kind is found.
func (k Kind) Summary() string {
	return map[Kind]string{
		Pool:         "reuse a temporary buffer through a sync.Pool",
		ReadOnce:     "read or parse once, and keep the result",
		LookupTable:  "look up a costly function of few inputs in a table",
		Atomic:       "replace a mutex around one variable by an atomic",
		WorkerPool:   "give the items to a few workers, not to a goroutine each",
		FasterJSON:   "try a faster JSON library",
		Unbox:        "keep values out of interfaces",
		LinearSearch: "replace a repeated linear search by a map",
	}[k]
}

// A Suggestion is a change, in the user's own names. Its example is a sketch,
// in which "…" stands for code that is left out.
type Suggestion struct {
	Kind    Kind   `json:"kind"`
	Title   string `json:"title"`
	Before  string `json:"before"`
	After   string `json:"after"`
	Caution string `json:"caution"` // why it is not safe to do unread
	// Variant tells apart those of a kind that need an example or caution of their own.
	Variant string `json:"-"`
}

// An Opening is a place with the shape that a suggestion fits.
type Opening struct {
	Suggestion
	Line     // where a reader should look
	Function string
	Costly   []Line // those whose cost it would cut
	// ByCall says that they are in a function that Line calls, as others may.
	ByCall bool
}

// A Line is a line of a file, whose path is absolute.
type Line struct {
	File   string
	Number int
}

// Find returns the openings in a package's functions, but for those that a
// //whet:ignore comment covers.
func Find(pkg *facts.Package) []Opening {
	all := boxings(pkg)
	finders := []func(code) []Opening{pools, readOnces, lookupTables, atomics, workerPools, jsonCalls, linearSearches}
	for _, fn := range pkg.Funcs {
		for _, find := range finders {
			all = append(all, find(code{fn})...)
		}
	}
	return slices.DeleteFunc(all, func(o Opening) bool {
		i := slices.IndexFunc(pkg.Funcs, func(fn *facts.Func) bool { return fn.File.Path == o.File })
		return rules.Ignores(pkg.Funcs[i].File, o.Number)
	})
}

// opening points at the first of the costly nodes.
func (c code) opening(s Suggestion, costly ...ast.Node) Opening {
	o := Opening{Suggestion: s, Line: c.lines(costly[0])[0], Function: c.Types.Name() + "." + c.Name}
	for _, n := range costly {
		o.add(c.lines(n))
	}
	return o
}

func (o *Opening) add(costly []Line) {
	for _, line := range costly {
		if !slices.Contains(o.Costly, line) {
			o.Costly = append(o.Costly, line)
		}
	}
}

// lines returns those of a node in any file of the package.
func (c code) lines(n ast.Node) (lines []Line) {
	start, end := c.Fset.PositionFor(n.Pos(), false), c.Fset.PositionFor(n.End(), false)
	for number := start.Line; number <= end.Line; number++ {
		lines = append(lines, Line{start.Filename, number})
	}
	return lines
}
