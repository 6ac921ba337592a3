package impact

import (
	"slices"

	"github.com/whet/whet/internal/gocode/workspace"
)

// A name is of a package-level declaration. An unexported method's starts with a
// dot, and one that nothing can mention, such as init, is its digest.
type name struct{ pkg, id string }

// A node is all the declarations of one name, in either version.
type node struct {
	facts
	digests [2][]string // of the declarations, by version
}

func (d *node) isChanged() bool {
	return !slices.Equal(slices.Sorted(slices.Values(d.digests[0])), slices.Sorted(slices.Values(d.digests[1])))
}

type graph struct {
	nodes      map[name]*node
	users      map[name][]name   // the nodes that mention each name
	benchmarks map[string][]name // by function; a package and its external tests may each have one
}

// newGraph joins one or two versions of a program.
func newGraph(versions ...workspace.Program) (*graph, error) {
	g := &graph{nodes: map[name]*node{}, users: map[name][]name{}, benchmarks: map[string][]name{}}
	type source struct{ pkg, text string }
	read := map[source][]declaration{} // most files are the same in both
	for version, program := range versions {
		for path, pkg := range program.Packages {
			for _, file := range pkg.Files {
				key := source{path, string(file.Text)}
				declarations, seen := read[key]
				if !seen {
					var err error
					if declarations, err = parseFile(program, path, file); err != nil {
						return nil, err
					}
					read[key] = declarations
				}
				for _, d := range declarations {
					g.add(d, version, !seen)
				}
			}
		}
	}
	return g, nil
}

func (g *graph) add(d declaration, version int, isNew bool) {
	n := g.nodes[d.name]
	if n == nil {
		n = &node{}
		g.nodes[d.name] = n
	}
	if d.digest != "" {
		n.digests[version] = append(n.digests[version], d.digest)
	}
	if !isNew {
		return
	}
	isWorkload, wasKnown := d.isBenchmark || d.isTest, n.isBenchmark || n.isTest
	if isWorkload && !wasKnown {
		g.benchmarks[d.id] = append(g.benchmarks[d.id], d.name)
	}
	n.join(d.facts)
	for _, used := range d.mentions {
		g.users[used] = append(g.users[used], d.name)
	}
}

// walk visits the nodes that a name leads to, itself included, except those that
// have been seen.
func (g *graph) walk(from name, seen map[name]bool, visit func(name, *node)) {
	for pending := []name{from}; len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		if d := g.nodes[n]; d != nil && !seen[n] {
			seen[n] = true
			visit(n, d)
			pending = append(pending, d.mentions...)
		}
	}
}

func (g *graph) isVariable(n name) bool { return g.nodes[n] != nil && g.nodes[n].isVariable }
