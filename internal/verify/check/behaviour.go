package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew"
)

// startComparing begins to run each changed function against its earlier self. That goes on beside
// the search for races, as links and test binaries leave processors idle.
func (c *checker) startComparing(ctx context.Context) (err error) {
	pkgs := subset.Where(c.subjects, func(p *workspace.Package) bool { return !c.broken[p] })
	if c.base == nil || len(pkgs) == 0 || len(c.base.Packages) == 0 {
		return nil
	}
	opts := c.OldNew
	opts.Footprints = !opts.Brief
	opts.Tests = oldnew.Tests{
		Packages: subset.Where(c.tested, func(p *workspace.Package) bool { return !c.broken[p] }),
		Run:      c.Tests.Run, Bench: c.Bench, Args: c.Tests.Args,
		Skip: strings.Trim(c.Tests.Skip+"|"+c.Benchmarks.Skip, "|"),
	}
	if opts.Races, err = c.hasDetector(ctx); err != nil {
		return err
	}
	c.compared = sync.OnceValues(func() (*oldnew.Report, error) { return oldnew.Compare(ctx, c.base.tree, c.head.tree, pkgs, opts) })
	c.background.Go(func() { _, _ = c.compared() }) // compareOldAndNew takes the results
	return nil
}

// compareOldAndNew reports what [checker.startComparing] finds.
func (c *checker) compareOldAndNew(ctx context.Context) error {
	if c.compared == nil {
		return nil
	}
	c.Status("running the changed functions against their earlier selves")
	compared, err := c.compared()
	if err != nil {
		c.report.Incomplete = "old against new could not run: " + c.head.tree.UserText(err.Error())
		c.unchecked("Behaviour: %s", c.report.Incomplete)
		return ctx.Err()
	}
	c.report.Change.Functions = append(c.report.Change.Functions, compared.Functions...)
	for _, fn := range compared.Functions {
		c.reportDifferences(fn)
		c.noteConcurrency(fn)
	}
	c.reportFootprints(compared.Footprints)
	if i := slices.IndexFunc(compared.Functions, func(fn oldnew.Function) bool { return fn.Unbuilt }); i >= 0 {
		c.lackBase(fmt.Sprintf("in %s, %s", compared.Functions[i].Package, compared.Functions[i].Reason))
	}
	return nil
}

func (c *checker) reportDifferences(fn oldnew.Function) {
	for _, d := range fn.Differences {
		f := c.head.findingAt(Behaviour, fn.Path, fn.Line)
		f.Function, f.Message = fn.Name, d.String()
		if d.Kind == oldnew.Race {
			f = c.raceFinding(fn, d)
			if c.isRaceAt(f) {
				continue // a test showed it, or another function
			}
		}
		f.Difference = d
		c.add(f)
	}
}

// raceFinding places a race that only the new version of a function has at its accesses.
func (c *checker) raceFinding(fn oldnew.Function, d *oldnew.Difference) Finding {
	f := c.head.findingAt(Race, fn.Path, fn.Line)
	if d.RaceLog == "" { // two calls interleave wrongly, and the message has them
		f.Message = fn.Name + " is no longer safe to call concurrently: " + d.String()
		return f
	}
	f.Message = "a data race"
	found := raceSet{version: c.head}
	if found.read(origin{pkg: fn.Package}, d.RaceLog); len(found.races) > 0 {
		// Where both accesses are a library's, the function is the nearest place of the user's.
		if placed := found.races[0].finding(); placed.Source != "" {
			f = placed
		}
	}
	f.Message, f.SeenIn = fn.Name+" is no longer safe to call concurrently: "+f.Message, []string{d.Input}
	return f
}

func (c *checker) noteConcurrency(fn oldnew.Function) {
	if fn.RaceObstacle != "" {
		c.gap(fmt.Sprintf("Whether %s is still safe to call concurrently: %s.", fn.Name, c.head.tree.UserText(fn.RaceObstacle)),
			"Add a test that calls it from several goroutines, and run again.")
	}
	if fn.RanConcurrently {
		if c.report.Detector == nil {
			c.report.Detector = &Detector{}
		}
		c.report.Detector.Functions++
	}
}

// ranConcurrently reports whether old against new ran a function so.
func (c *checker) ranConcurrently(importPath, function string) bool {
	return slices.ContainsFunc(c.report.Change.Functions, func(fn oldnew.Function) bool {
		return fn.RanConcurrently && fn.Package == importPath && fn.Name == function
	})
}
