package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// A Package is what `go list` says of one.
type Package struct {
	ImportPath, Name, Dir string
	Module                *Module

	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	Error                                        *struct{ Pos, Err string }
}

// A Module is what `go list` says of one.
type Module struct {
	Path, Dir, GoVersion string
}

const packageFields = "ImportPath,Name,Dir,Module,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,Error"

// TestFiles returns the paths of the package's test files, external ones too.
func (p *Package) TestFiles() []string { return p.paths(p.TestGoFiles, p.XTestGoFiles) }

// Files returns the paths of all the Go files that the package and its tests build.
func (p *Package) Files() []string {
	return p.paths(p.GoFiles, p.CgoFiles, p.TestGoFiles, p.XTestGoFiles)
}

func (p *Package) paths(lists ...[]string) []string {
	names := slices.Concat(lists...)
	for i, name := range names {
		names[i] = resolve(p.Dir, name)
	}
	return names
}

// ImportPaths returns the import path of each package.
func ImportPaths(pkgs []*Package) []string {
	paths := make([]string, len(pkgs))
	for i, pkg := range pkgs {
		paths[i] = pkg.ImportPath
	}
	return paths
}

// ListValid is like List, but a package that is missing or malformed is an error.
func (t *Tree) ListValid(ctx context.Context, patterns []string) ([]*Package, error) {
	pkgs, err := t.List(ctx, patterns)
	for _, p := range pkgs {
		if p.Error != nil {
			cause := strings.TrimPrefix(p.Error.Pos+": "+strings.TrimSpace(p.Error.Err), ": ")
			return nil, errors.New(t.UserText(cause))
		}
	}
	return pkgs, err
}

// List returns the packages that the user's patterns name, broken ones too.
func (t *Tree) List(ctx context.Context, patterns []string) ([]*Package, error) {
	args := []string{"-find", "-json=" + packageFields, "--"}
	for _, pattern := range patterns {
		if strings.HasSuffix(pattern, ".go") {
			return nil, fmt.Errorf("%s is a file; name the folder of its package instead", pattern)
		}
		if filepath.IsAbs(pattern) {
			dir, all := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
			if resolved, err := realPath(dir); err == nil {
				dir = resolved
			}
			pattern = t.scratchPath(dir)
			if all {
				pattern += "/..."
			}
		}
		args = append(args, pattern)
	}
	return goList[Package](ctx, t, args...)
}

// Own returns the user's packages: those of every module in the copy that the
// build uses, and none that is vendored.
func (t *Tree) Own(ctx context.Context) ([]*Package, error) {
	var patterns []string
	for _, dir := range t.ws.project.modules {
		if mod, err := parseModulePath(filepath.Join(t.scratchPath(dir), "go.mod")); err == nil {
			patterns = append(patterns, mod+"/...")
		}
	}
	pkgs, err := t.List(ctx, patterns)
	return slices.DeleteFunc(pkgs, func(p *Package) bool { return p.Error != nil || !t.Owns(p) }), err
}

// Owns reports whether a package is the user's, and not a library.
func (t *Tree) Owns(p *Package) bool {
	return within(p.Dir, t.root) && p.Module != nil && p.Module.Dir != "" && within(p.Dir, p.Module.Dir)
}

func goList[T any](ctx context.Context, t *Tree, args ...string) (list []*T, err error) {
	var out []byte
	err = t.Share(func(disk OnDisk) error {
		out, err = disk.runGo(ctx, "list", append([]string{"-e"}, args...)...)
		return err
	})
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil; {
		item := new(T)
		if err = decoder.Decode(item); err == nil {
			list = append(list, item)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return list, err
}
