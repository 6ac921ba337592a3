package check

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/check/handlers"
	"github.com/whet/whet/internal/verify/oldnew"
)

// findSharedState reports what handlers write with no lock. With a base it reports
// only what is new, and also an exported function that has begun to write so, as
// one does whose buffer has been hoisted.
func (c *checker) findSharedState(ctx context.Context) error {
	entries := subset.Where(c.imported(c.named...), func(p *workspace.Package) bool {
		mayHaveHandlers := c.deps[p.ImportPath]["net/http"] && c.reaches(p, c.subjects)
		hasChanged := c.base != nil && slices.Contains(c.subjects, p)
		return mayHaveHandlers || hasChanged
	})
	paths := workspace.ImportPaths(c.imported(entries...))
	c.Status("looking for shared state")
	writes, err := c.head.unlockedWrites(ctx, paths)
	if err != nil {
		c.unchecked("What HTTP handlers write, as the code could not be loaded: %s", err)
	}
	isNews := func(w handlers.Write) bool { return w.Handler }
	if c.base != nil && len(writes) > 0 {
		before, _ := c.base.unlockedWrites(ctx, paths) // then all count as new
		isNews = c.newSince(before)
	}
	for _, w := range slices.CompactFunc(subset.Where(writes, isNews), isSameWrite) {
		if f := c.describeWrite(w); !c.isRaceAt(f) && !c.isRaceIn(f) {
			f.Unrefuted = c.base != nil && !c.wasTried(w)
			c.add(f)
		}
	}
	return ctx.Err()
}

// wasTried reports whether the detector saw a write's function, or its entry, run concurrently
// as far as the write. It has the last word there, as it knows of every lock.
func (c *checker) wasTried(w handlers.Write) bool {
	missed := slices.ContainsFunc(c.report.Change.Functions, func(fn oldnew.Function) bool {
		return fn.Path == w.Position.Filename && slices.Contains(fn.Untried, w.Position.Line)
	})
	return !missed && slices.ContainsFunc([]token.Position{w.Position, w.Entry}, func(at token.Position) bool {
		function := c.head.File(at.Filename).DeclarationAt(at.Line).Name
		return c.ranConcurrently(c.head.PackageOf(at.Filename).ImportPath, function)
	})
}

func isSameWrite(a, b handlers.Write) bool {
	return a.Position.Filename == b.Position.Filename && a.Position.Line == b.Position.Line && a.Variable == b.Variable
}

// newSince returns a test for the writes that the base's do not account for.
func (c *checker) newSince(before []handlers.Write) func(handlers.Write) bool {
	written, unsafe := map[[2]string]bool{}, map[string]bool{}
	for _, w := range before {
		unsafe[c.base.functionAt(w.Entry)] = true
		if w.Handler {
			written[[2]string{c.base.functionAt(w.Position), w.Variable}] = true
		}
	}
	return func(w handlers.Write) bool {
		if w.Handler {
			return !written[[2]string{c.head.functionAt(w.Position), w.Variable}]
		}
		name := c.head.File(w.Entry.Filename).DeclarationAt(w.Entry.Line).Name
		existed := c.base.declares(c.head.PackageOf(w.Entry.Filename).ImportPath, name)
		return existed && !unsafe[c.head.functionAt(w.Entry)]
	}
}

// functionAt names a function with its package.
func (v *version) functionAt(at token.Position) string {
	return v.PackageOf(at.Filename).ImportPath + "." + v.File(at.Filename).DeclarationAt(at.Line).Name
}

func (v *version) declares(importPath, name string) bool {
	pkg := v.byPath[importPath]
	return pkg != nil && slices.ContainsFunc(codeFiles(pkg), func(file string) bool {
		return len(v.File(file).Named(name)) > 0
	})
}

// unlockedWrites passes over the packages that the version lacks or cannot type-check.
func (v *version) unlockedWrites(ctx context.Context, importPaths []string) ([]handlers.Write, error) {
	pkgs := subset.Where(v.Packages, func(p *workspace.Package) bool { return slices.Contains(importPaths, p.ImportPath) })
	if len(pkgs) == 0 {
		return nil, nil
	}
	types, err := v.tree.NewChecker(ctx, pkgs, nil)
	if err != nil {
		return nil, err
	}
	var checked []*packages.Package
	err = v.tree.Use(func(disk workspace.OnDisk) error {
		for _, pkg := range pkgs {
			if p, err := disk.TypeCheck(types, pkg.ImportPath); err == nil {
				checked = append(checked, p)
			}
		}
		return nil
	})
	return subset.Where(handlers.Find(checked), func(w handlers.Write) bool {
		return v.PackageOf(w.Position.Filename) != nil && v.PackageOf(w.Entry.Filename) != nil
	}), err
}

func (c *checker) describeWrite(w handlers.Write) Finding {
	f := c.head.findingAt(Shared, w.Position.Filename, w.Position.Line)
	f.Source, f.Remedy = c.head.File(w.Position.Filename).Text(f.Line), writeRemedy(w)
	how := "with no lock"
	if w.ReadLocked {
		how = "under only a read lock"
	}
	if w.Method != "" {
		how = "through " + symbol.AsCalled(w.Method) + ", " + how
	}
	entry := c.head.place(w.Entry.Filename, w.Entry.Line)
	format := "%s now writes the package variable %s %s, so it is no longer safe to call concurrently"
	if w.Handler {
		format = "the handler %s writes the package variable %s %s, and a server runs handlers concurrently"
	}
	f.Message = fmt.Sprintf(format, cmp.Or(entry.Function, entry.File), w.Variable, how)
	return f
}

// isRaceIn reports whether old against new has shown a finding's function to race. It stops at the first
// line that does.
func (c *checker) isRaceIn(f Finding) bool {
	return slices.ContainsFunc(c.report.Findings, func(race Finding) bool {
		return race.Kind == Race && race.Difference != nil && race.Path == f.Path && race.Function == f.Function
	})
}

func (c *checker) isRaceAt(f Finding) bool {
	return slices.ContainsFunc(c.report.Findings, func(race Finding) bool {
		return slices.ContainsFunc(race.Accesses, func(a Access) bool { return a.Place == f.Place })
	})
}
