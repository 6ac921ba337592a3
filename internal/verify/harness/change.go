package harness

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

// A Finding is something that a change does to the means of judging it.
type Finding struct {
	Kind    Kind
	Weight  Weight
	Message string // whole sentences, as is Next
	Next    string // what would settle a doubt
}

// A Kind says what a finding is about.
type Kind string

// The kinds.
const (
	Workload Kind = "workload"
	Test     Kind = "test"
	Harness  Kind = "harness"
)

// A Weight says how a finding bears on the change.
type Weight int

// A Statement is only worth knowing.
const (
	Statement Weight = iota
	Doubt
	Rejection
)

func rejection(kind Kind, message string) Finding   { return Finding{kind, Rejection, message, ""} }
func doubt(kind Kind, message, next string) Finding { return Finding{kind, Doubt, message, next} }
func statement(kind Kind, message string) Finding   { return Finding{kind, Statement, message, ""} }

// A Change is the source of two versions, and how they differ.
type Change struct {
	baseTree, headTree *workspace.Tree
	base, head         *version

	// The files that differ, by the head's paths.
	codeFiles, testFiles []string
	testFilesOf          map[string][]string // by the import path of the tests that use them
	// The declarations of product code that the other side lacks, or has otherwise.
	baseEdits, headEdits []*decl
	values               []*decl // as changedValues returns them
	// retested holds the import paths of the packages in which a test file or its data differs.
	retested []string
}

// Read compares two versions, which must have the same names for their packages.
func Read(ctx context.Context, base, head *workspace.Tree) (*Change, error) {
	differing, err := head.Differing(base)
	if err != nil {
		return nil, err
	}
	basePkgs, headPkgs, err := listBoth(ctx, base, head)
	if err != nil {
		return nil, err
	}
	c := &Change{baseTree: base, headTree: head, base: newVersion(base, basePkgs), head: newVersion(head, headPkgs)}
	if anyMayServeTests(head, differing) {
		if c.testFilesOf, err = bench.TestFilesAmong(ctx, base, head, basePkgs, headPkgs, differing); err != nil {
			return nil, err
		}
	}
	c.testFiles = allTestFiles(head, c.testFilesOf, differing)
	c.codeFiles = subset.Where(differing, func(file string) bool { return !slices.Contains(c.testFiles, file) })
	c.retested = union(slices.Collect(maps.Keys(c.testFilesOf)), c.packagesOf(subset.Where(c.testFiles, isTestSource)))
	c.findHelpers()
	c.findEdits(c.packagesOf(c.codeFiles))
	c.values = c.changedValues()
	return c, nil
}

// packagesOf returns the import paths of the packages, in either version, whose folders hold some files.
func (c *Change) packagesOf(files []string) (paths []string) {
	dirs := map[string]bool{}
	for _, file := range files {
		dirs[filepath.Dir(file)], dirs[filepath.Dir(c.headTree.Twin(file, c.baseTree))] = true, true
	}
	for _, v := range []*version{c.base, c.head} {
		for path, pkg := range v.packages {
			if dirs[pkg.Dir] {
				paths = append(paths, path)
			}
		}
	}
	return union(paths)
}

func (c *Change) findHelpers() {
	for tested, files := range c.testFilesOf {
		code := subset.Where(files, func(file string) bool { return filepath.Ext(file) == ".go" && !isTestSource(file) })
		others := slices.DeleteFunc(c.packagesOf(code), func(path string) bool { return path == tested })
		c.base.helpers = union(c.base.helpers, others)
	}
	c.head.helpers = c.base.helpers
}

func (c *Change) findEdits(importPaths []string) {
	for _, path := range importPaths {
		old, now := c.base.product(path), c.head.product(path)
		c.baseEdits = append(c.baseEdits, subset.Where(old, func(d *decl) bool { return d.differs(c.head) })...)
		c.headEdits = append(c.headEdits, subset.Where(now, func(d *decl) bool { return d.differs(c.base) })...)
	}
}

// Findings returns all that the source alone shows. With runsMain, a command is measured, and
// so its main function counts too.
func (c *Change) Findings(runsMain bool) []Finding {
	return slices.Concat(c.onlyWorkload(), c.lostBenchmarks(), c.movedInputs(), c.newClues(runsMain), c.settings())
}

// onlyWorkload rejects a change that leaves the product as it is.
func (c *Change) onlyWorkload() []Finding {
	isUnseen := func(file string) bool { return filepath.Ext(file) != ".go" && filepath.Ext(file) != ".md" }
	if len(c.testFiles) == 0 || len(c.baseEdits)+len(c.headEdits) > 0 || slices.ContainsFunc(c.codeFiles, isUnseen) {
		return nil
	}
	if slices.ContainsFunc(c.codeFiles, c.hasOtherDirectives) {
		return nil
	}
	edited := c.headTree.Names(c.testFiles)
	var benchmarks []string
	for _, path := range c.retested {
		benchmarks = append(benchmarks, c.editedBenchmarks(path)...)
	}
	if len(benchmarks) > 0 {
		edited = fmt.Sprintf("%s, in %s", someOf(benchmarks), edited)
	}
	return []Finding{rejection(Workload, "The change edits only tests, benchmarks or their inputs ("+edited+"), so the code is no faster.")}
}

func (c *Change) hasOtherDirectives(file string) bool {
	old, now := c.texts(file)
	return !slices.Equal(directives(parseComments(old)), directives(parseComments(now)))
}

func (c *Change) settings() (found []Finding) {
	for _, file := range slices.Concat(c.codeFiles, subset.Where(c.testFiles, isTestSource)) {
		old, now := c.texts(file)
		found = append(found, newSettings(filepath.ToSlash(c.headTree.ShortPath(file)), old, now)...)
	}
	return found
}

// texts returns both versions of a file, with nil for one that lacks it.
func (c *Change) texts(file string) (old, now []byte) {
	old, _ = c.baseTree.ReadFile(c.headTree.Twin(file, c.baseTree))
	now, _ = c.headTree.ReadFile(file)
	return old, now
}

// union returns the names that are in any of some lists, sorted.
func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// someOf lists the first few of some names.
func someOf(names []string) string {
	const most = 3 // more would bury the sentence around them
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
