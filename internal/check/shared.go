package check

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/check/handlers"
	"github.com/whet/whet/internal/workspace"
)

// findSharedState reports what handlers write with no lock. It leaves out what
// the detector saw, and what the base has too.
func (c *checker) findSharedState(ctx context.Context) error {
	serving := those(c.imported(c.named...), func(p *workspace.Package) bool {
		return c.deps[p.ImportPath]["net/http"] && c.reaches(p, c.subjects)
	})
	paths := workspace.ImportPaths(c.imported(serving...))
	c.Status("reading the HTTP handlers")
	writes, err := c.head.unlockedWrites(ctx, paths)
	if err != nil {
		c.unchecked("What HTTP handlers write, as the code could not be loaded: %s", err)
	}
	var before []handlers.Write
	if c.base != nil && len(writes) > 0 {
		before, _ = c.base.unlockedWrites(ctx, paths) // then all count as new
	}
	for _, w := range writes {
		if f := c.describeWrite(w); !c.isRaceAt(f) && !slices.ContainsFunc(before, func(old handlers.Write) bool {
			return old.Variable == w.Variable && c.base.place(old.Position.Filename, old.Position.Line).Function == f.Function
		}) {
			c.add(f)
		}
	}
	return ctx.Err()
}

// unlockedWrites passes over the packages that the version lacks or cannot type-check.
func (v *version) unlockedWrites(ctx context.Context, importPaths []string) ([]handlers.Write, error) {
	pkgs := those(v.Packages, func(p *workspace.Package) bool { return slices.Contains(importPaths, p.ImportPath) })
	if len(pkgs) == 0 {
		return nil, nil
	}
	types, err := v.tree.NewChecker(ctx, pkgs, nil)
	if err != nil {
		return nil, err
	}
	var checked []*packages.Package
	err = v.tree.Use(func() error {
		for _, pkg := range pkgs {
			if p, err := types.Check(pkg.ImportPath); err == nil {
				checked = append(checked, p)
			}
		}
		return nil
	})
	return those(handlers.Find(checked), func(w handlers.Write) bool {
		return v.PackageOf(w.Position.Filename) != nil && v.PackageOf(w.Handler.Filename) != nil
	}), err
}

func (c *checker) describeWrite(w handlers.Write) Finding {
	f := c.head.findingAt(Shared, w.Position.Filename, w.Position.Line)
	f.Source, f.Remedy = c.head.source(w.Position.Filename).text(f.Line), writeRemedy(w)
	how := "with no lock"
	if w.ReadLocked {
		how = "under only a read lock"
	}
	if w.Method != "" {
		how = "through " + path.Base(w.Method) + ", " + how
	}
	handler := c.head.place(w.Handler.Filename, w.Handler.Line)
	f.Message = fmt.Sprintf("the handler %s writes the package variable %s %s, and a server runs handlers concurrently", cmp.Or(handler.Function, handler.File), w.Variable, how)
	return f
}

func (c *checker) isRaceAt(f Finding) bool {
	return slices.ContainsFunc(c.report.Findings, func(race Finding) bool {
		return slices.ContainsFunc(race.Accesses, func(a Access) bool { return a.Place == f.Place })
	})
}
