// Package impact tells which benchmarks a change can reach.
//
// A benchmark that it calls unaffected runs the same code in both versions, on data
// that start-up left the same, even on paths that are taken once in a million calls,
// which no trace would show. It reads syntax alone, so it needs no build. It does not
// follow all that another benchmark may leave behind: a goroutine, a larger heap, or a
// write through an alias to a variable that started out filled.
//
// The package-level declarations of both versions form one graph, with an edge from
// each to every name that it mentions. A type holds its exported methods, as any
// library may call those through an interface. An unexported method is reached by
// its name, whatever the receiver. A declaration is changed if its tokens differ,
// and affected if it leads to a changed one.
//
// Data can change with no change to its declaration, so two more rules apply until
// nothing more is affected:
//
//   - Affected start-up code (an init function, a variable's initialiser, TestMain)
//     affects every variable that it can reach. If it can start a goroutine, or calls
//     a library that keeps state of its own, it affects every benchmark.
//   - An affected benchmark affects the variables that it can assign or call a method
//     of, and those it reaches that start out empty, as later benchmarks run in the
//     same process. If it can tune the collector, it affects every benchmark.
//
// A test counts as a benchmark, but affects no other, as it has a process of its own.
//
// A change to anything but Go source, such as a library, assembly or a data file,
// affects every benchmark.
package impact

import (
	"slices"

	"github.com/whet/whet/internal/gocode/workspace"
)

// An Impact is what a change to one test binary can reach.
type Impact struct {
	*graph
	everything bool
	affected   map[name]bool
}

// Of compares two versions of a test binary.
func Of(base, head workspace.Program) (*Impact, error) {
	if differsBeyondGo(base, head) {
		return &Impact{everything: true}, nil
	}
	g, err := newGraph(base, head)
	if err != nil {
		return nil, err
	}
	i := &Impact{graph: g, affected: map[name]bool{}}
	for n, d := range g.nodes {
		if d.isChanged() {
			i.affect(n)
		}
	}
	atStartUp, inBenchmarks := map[name]bool{}, map[name]bool{}
	for before := -1; len(i.affected) > before; {
		before = len(i.affected)
		for n, d := range g.nodes {
			switch {
			case !i.affected[n]:
			case d.runsAtStartUp:
				g.walk(n, atStartUp, i.affectState)
			case d.isBenchmark:
				g.walk(n, inBenchmarks, i.affectAssigned)
			}
		}
	}
	return i, nil
}

// Affects reports whether the benchmark function of that name may run changed code
// or read changed data.
func (i *Impact) Affects(function string) bool {
	if i.everything {
		return true
	}
	declared := i.benchmarks[function]
	return len(declared) == 0 || slices.ContainsFunc(declared, func(n name) bool { return i.affected[n] })
}

func differsBeyondGo(base, head workspace.Program) bool {
	if base.Path != head.Path || base.Settings != head.Settings {
		return true
	}
	for _, versions := range [][2]workspace.Program{{base, head}, {head, base}} {
		for path, pkg := range versions[0].Packages {
			twin, shared := versions[1].Packages[path]
			isLibrary := !pkg.Own && !pkg.Standard
			// Such a library could call the user's code by names that the graph lacks.
			usesOwn := isLibrary && slices.ContainsFunc(pkg.Imports, func(p string) bool {
				return versions[0].Packages[p].Own
			})
			restDiffers := shared && twin.Rest != pkg.Rest
			isLoneLibrary := isLibrary && !shared
			if usesOwn || restDiffers || isLoneLibrary {
				return true
			}
		}
	}
	return false
}

// affect marks a name, and all that lead to it.
func (i *Impact) affect(n name) {
	for pending := []name{n}; len(pending) > 0; pending = pending[1:] {
		if n := pending[0]; !i.affected[n] {
			i.affected[n] = true
			pending = append(pending, i.users[n]...)
		}
	}
}

// affectState allows for all that a declaration may do when changed start-up code runs it.
func (i *Impact) affectState(n name, d *node) {
	if d.isVariable {
		i.affect(n)
	}
	i.affectAssigned(n, d)
	i.everything = i.everything || d.hasOutsideEffect || d.startsGoroutine
}

func (i *Impact) affectAssigned(own name, d *node) {
	if d.startsEmpty {
		i.affect(own)
	}
	i.everything = i.everything || slices.ContainsFunc(d.mentions, tunesCollector)
	for _, n := range slices.Concat(d.assigns, d.receivers) {
		if i.isVariable(n) {
			i.affect(n)
		}
	}
}
