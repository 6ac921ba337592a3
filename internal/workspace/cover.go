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
	return tracer, t.Use(func() (err error) {
		tracer.binary, err = t.compileTests(ctx, pkg, "-coverpkg="+strings.Join(ImportPaths(traced), ","))
		return err
	})
}

// Benchmark runs one benchmark alone, with more flags for the binary. It returns
// the first line of each block of code that ran, set-up included, by file.
func (t *Tracer) Benchmark(ctx context.Context, name string, flags []string) (map[string][]int, error) {
	file := t.tree.ws.TempFile("cover.out")
	defer os.Remove(file)
	args := append([]string{"-test.run=^$", "-test.bench=" + exactly(name), "-test.coverprofile=" + file}, flags...)
	err := t.tree.Use(func() error {
		out, err := output(ctx, t.tree.Command(ctx, t.pkg.Dir, t.binary, args...))
		if err == nil && !bytes.Contains(out, []byte(name)) {
			return fmt.Errorf("%s did not run", name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	profiles, err := cover.ParseProfiles(file)
	ran := map[string][]int{}
	for _, p := range profiles {
		i := slices.IndexFunc(t.traced, func(pkg *Package) bool { return pkg.ImportPath == path.Dir(p.FileName) })
		if i < 0 {
			return nil, fmt.Errorf("%s is in no traced package", p.FileName)
		}
		source := filepath.Join(t.traced[i].Dir, path.Base(p.FileName))
		for _, block := range p.Blocks {
			if block.Count > 0 {
				ran[source] = append(ran[source], block.StartLine)
			}
		}
	}
	return ran, err
}
