package bench

// With [Request.BasesWorkload], the base's workload is a contract that the change cannot
// rewrite. This file runs it on both sides, and records how the head's departs from it.

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/whet/whet/internal/base/subset"
)

// A WorkloadEdit is what a change does to the workload of one package.
type WorkloadEdit struct {
	Package string
	Files   []string // the test files and inputs that differ, by the head's paths
	// Kept ran on both sides with the base's version of those files, and Added with the head's.
	Kept, Added []Benchmark
	// Dropped are those that the base runs and the head as it is does not, and Skipped the
	// part of them that it skips.
	Dropped, Skipped []Benchmark
	// Remaining are those that the head as it is runs, and Fresh the part of them that the base does not.
	Remaining, Fresh []Benchmark
}

// jobsOnContract returns a job for each of the base's benchmarks, in the base's version.
func (c *comparer) jobsOnContract(ctx context.Context, change *packageChange) (jobs []job) {
	name := change.pkg.ImportPath
	if len(change.workload) == 0 || len(c.selected(change.declared)) == 0 {
		return nil
	}
	c.head.Status("building %s with the tests of %s", name, c.Base)
	base := listPackage(ctx, c.base, name)
	change.own = base.found
	if len(base.found) == 0 {
		return nil
	}
	c.addBasesInputs(change)
	files, headsNames := twins(change.workload, c.head, c.base), inverse(change.renames)
	head := listWithWorkload(ctx, c.head, c.base.Edited(withNames(c.base.Tree, files, headsNames)), name, files)
	base = c.pruneAlike(ctx, change, base, head, change.renames)
	for _, b := range change.own {
		if err := cmp.Or(head.whyNot(b), base.whyNot(b)); err != nil {
			change.failures[b] = err
		} else {
			change.contract = append(change.contract, b)
			jobs = append(jobs, job{b, base.Suite, head.Suite, change})
		}
	}
	return jobs
}

// addBasesInputs adds the data that only the base's version of the benchmarks reads.
func (c *comparer) addBasesInputs(change *packageChange) {
	opened := c.base.opened[change.pkg.ImportPath]
	for _, file := range c.differing {
		isRead := opened[c.head.Tree.Twin(file, c.base.Tree)]
		if isRead && !isBuildInput(file) && change.roles.roleOf(file) == noRole {
			change.workload = append(change.workload, file)
		}
	}
}

// pruneAlike returns the donor of a workload with the declarations left out that the taker
// could not compile. Otherwise a variable among them would be initialised on one side only, and
// one that the taker's code declares too would mean another thing on each. It takes the donor's
// name for each of the taker's that differs.
func (c *comparer) pruneAlike(ctx context.Context, change *packageChange, donor, taker listing, names map[string]string) listing {
	if taker.Suite == nil {
		return donor
	}
	files := twins(change.workload, c.head, taker.Suite)
	fitted := withNames(taker.Tree, files, names)
	isPruned := func(file string) bool {
		left, _ := fitted.ReadFile(file) // both lack it, or neither
		whole, _ := donor.Tree.ReadFile(fitted.Twin(file, donor.Tree))
		return !bytes.Equal(left, whole)
	}
	if !slices.ContainsFunc(files, isPruned) {
		return donor
	}
	return listWithWorkload(ctx, donor.Suite, taker.Edited(fitted), change.pkg.ImportPath, files)
}

func inverse(names map[string]string) map[string]string {
	inverted := map[string]string{}
	for from, to := range names {
		inverted[to] = from
	}
	return inverted
}

// accountForContract records the edit of a package's workload. A benchmark of the base's
// that ran only as the head has it may hide a loss, and so counts as uncompared.
func (c *comparer) accountForContract(change *packageChange) {
	edit := WorkloadEdit{Package: change.pkg.ImportPath, Files: change.workload, Remaining: change.benchmarks}
	for _, j := range change.compared {
		if slices.Contains(change.contract, j.Benchmark) {
			edit.Kept = append(edit.Kept, j.Benchmark)
			continue
		}
		edit.Added = append(edit.Added, j.Benchmark)
		if slices.Contains(change.own, j.Benchmark) {
			c.Miss(j.Benchmark, "was compared only as the change has it, since the base's version does not run on the new code: "+brief(change.failures[j.Benchmark]),
				"make the edit of the benchmark a commit of its own, and take that as the base")
		}
	}
	edit.Dropped = subset.Where(change.own, func(b Benchmark) bool { return !slices.Contains(change.benchmarks, b) })
	edit.Fresh = subset.Where(change.benchmarks, func(b Benchmark) bool { return !slices.Contains(change.own, b) })
	edit.Skipped = subset.Where(edit.Dropped, func(b Benchmark) bool {
		_, skips := skipOf(c.head, b)
		return skips
	})
	c.Edits = append(c.Edits, edit)
}
