package impact

import (
	"slices"

	"github.com/whet/whet/internal/gocode/workspace"
)

// Providers returns the benchmark functions that assign a variable which another
// reads, so that it may need them to have run, as they have under go test.
func Providers(p workspace.Program) (map[string]bool, error) {
	g, err := newGraph(p)
	if err != nil {
		return nil, err
	}
	reach := map[string]map[name]bool{}
	for function, declared := range g.benchmarks {
		reach[function] = map[name]bool{}
		for _, n := range declared {
			g.walk(n, reach[function], func(name, *node) {})
		}
	}
	providers := map[string]bool{}
	for assigner, d := range g.nodes {
		filled := slices.DeleteFunc(slices.Clone(d.arguments), func(n name) bool {
			return !g.isVariable(n) || !g.nodes[n].startsEmpty
		})
		written := slices.Concat(d.assigns, filled)
		readsResult := func(reached map[name]bool) bool {
			return slices.ContainsFunc(written, func(n name) bool { return reached[n] && g.isVariable(n) })
		}
		var runners []string
		needed := false
		for function, reached := range reach {
			if reached[assigner] {
				runners = append(runners, function) // which provides for itself
			} else {
				needed = needed || readsResult(reached)
			}
		}
		for _, function := range runners {
			providers[function] = providers[function] || needed
		}
	}
	return providers, nil
}
