package workspace

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/cover"
)

// Coverage holds the blocks of code of each file, in order, and how often each ran.
type Coverage map[string][]cover.ProfileBlock

// Add counts in what another binary of the same tree ran.
func (c Coverage) Add(other Coverage) {
	for file, blocks := range other {
		if len(c[file]) != len(blocks) {
			c[file] = slices.Clone(blocks)
			continue
		}
		for i, block := range blocks {
			c[file][i].Count += block.Count
		}
	}
}

func coverFlag(covered []*Package) string {
	return "-coverpkg=" + strings.Join(ImportPaths(covered), ",")
}

// readCoverage returns the files that it can place, even with an error.
func readCoverage(file string, covered []*Package) (Coverage, error) {
	profiles, err := cover.ParseProfiles(file)
	if err != nil {
		return nil, err
	}
	coverage := Coverage{}
	for _, p := range profiles {
		if i := slices.IndexFunc(covered, func(pkg *Package) bool { return pkg.ImportPath == path.Dir(p.FileName) }); i >= 0 {
			coverage[filepath.Join(covered[i].Dir, path.Base(p.FileName))] = p.Blocks
		} else {
			err = fmt.Errorf("%s is in no covered package", p.FileName)
		}
	}
	return coverage, err
}

// A Tracer is a package's test binary, built to record which lines it runs.
type Tracer struct {
	tree   *Tree
	pkg    *Package
	traced []*Package
	binary string
}

// NewTracer builds a package's tests so that they trace some packages.
func (t *Tree) NewTracer(ctx context.Context, pkg *Package, traced []*Package) (*Tracer, error) {
	tracer := &Tracer{tree: t, pkg: pkg, traced: traced}
	return tracer, t.Use(func(disk OnDisk) (err error) {
		tracer.binary, err = disk.compileTests(ctx, pkg, coverFlag(traced))
		return err
	})
}

// Benchmark runs one benchmark alone, with more flags for the binary. It returns
// the first line of each block of code that ran, set-up included, by file.
func (t *Tracer) Benchmark(ctx context.Context, name string, flags []string) (map[string][]int, error) {
	file := t.tree.ws.TempFile("cover.out")
	defer os.Remove(file)
	args := append([]string{"-test.run=^$", "-test.bench=" + exactly(name), "-test.coverprofile=" + file}, flags...)
	err := t.tree.Use(func(disk OnDisk) error {
		out, err := output(ctx, disk.Command(ctx, t.pkg.Dir, t.binary, args...))
		if err == nil && !bytes.Contains(out, []byte(name)) {
			return fmt.Errorf("%s did not run", name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	coverage, err := readCoverage(file, t.traced)
	ran := map[string][]int{}
	for source, blocks := range coverage {
		for _, block := range blocks {
			if block.Count > 0 {
				ran[source] = append(ran[source], block.StartLine)
			}
		}
	}
	return ran, err
}
