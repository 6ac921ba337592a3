package bench

import (
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/impact"
)

// An order is a package's benchmarks as go test runs them. One may use what an
// earlier one left behind, so a new process cannot always go straight to it.
type order struct {
	names     []string
	providers map[string]bool // the functions that leave something for another
}

// learnOrder keeps the order of the version that lists a package first, for all.
func (s *Suite) learnOrder(pkg *workspace.Package, names []string) error {
	if _, known := s.orders[pkg.ImportPath]; known {
		return nil
	}
	program, err := s.Tree.OwnProgram(pkg)
	if err != nil {
		return err
	}
	providers, err := impact.Providers(program)
	s.orders[pkg.ImportPath] = order{names, providers}
	return err
}

// before returns the benchmarks that must have run ahead of one: those of its own
// function, which share that function's variables, and those of providers.
func (o order) before(b Benchmark) (needed []string) {
	for _, name := range o.names {
		if name == b.Name {
			break
		}
		function := driver.Function(name)
		if function == b.TopLevel() || o.providers[function] {
			needed = append(needed, name)
		}
	}
	return needed
}
