package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A project is the set of the user's folders that a build can read.
type project struct {
	anchor  string     // the folder of go.work, or else of go.mod
	work    string     // go.work, or ""
	mains   []string   // the main modules' folders
	modules []string   // those, and the folders that relative replace lines name
	gitRoot string     // "" outside a repository
	git     repository // at gitRoot
	root    string     // the nearest folder above them all; copies keep the paths below it
}

func findProject(ctx context.Context, dir string, tool toolchain) (project, error) {
	var p project
	switch {
	case tool.GOWORK != "" && tool.GOWORK != "off":
		work, err := realPath(filepath.Dir(tool.GOWORK))
		if err != nil {
			return p, err
		}
		p.anchor, p.work = work, filepath.Join(work, filepath.Base(tool.GOWORK))
		if err := p.addWork(); err != nil {
			return p, err
		}
	case tool.GOMOD == "":
		return p, errors.New("GO111MODULE is off, and whet needs modules; unset it")
	case tool.GOMOD == os.DevNull:
		return p, noModuleError(dir)
	default:
		p.anchor = filepath.Dir(tool.GOMOD)
		p.mains = []string{p.anchor}
	}
	for _, main := range p.mains {
		if err := p.addModule(main); err != nil {
			return p, err
		}
	}
	p.git, p.gitRoot = findRepository(ctx, dir)
	p.root = dir
	for _, folder := range append([]string{p.anchor, p.gitRoot}, p.modules...) {
		for folder != "" && !within(folder, p.root) {
			if p.root == filepath.Dir(p.root) {
				return p, fmt.Errorf("%s and %s are on different drives; move them to one", dir, folder)
			}
			p.root = filepath.Dir(p.root)
		}
	}
	return p, nil
}

func (p *project) addWork() error {
	work, err := parseFile(p.work, modfile.ParseWork)
	if err != nil {
		return err
	}
	for _, use := range work.Use {
		p.mains = append(p.mains, resolve(p.anchor, use.Path))
	}
	p.addReplaced(p.anchor, work.Replace)
	return nil
}

func (p *project) addModule(dir string) error {
	mod, err := parseFile(filepath.Join(dir, "go.mod"), modfile.Parse)
	if err != nil {
		return err
	}
	p.modules = append(p.modules, dir)
	p.addReplaced(dir, mod.Replace)
	return nil
}

func (p *project) addReplaced(dir string, replaces []*modfile.Replace) {
	for _, r := range replaces {
		if target := resolve(dir, r.New.Path); r.New.Version == "" && !filepath.IsAbs(r.New.Path) && exists(target) {
			p.modules = append(p.modules, target)
		}
	}
}

// inModule reports whether path is in a folder that is copied whole.
func (p *project) inModule(path string) bool {
	return slices.ContainsFunc(p.modules, func(dir string) bool { return within(path, dir) })
}

// holds reports whether copies have a counterpart of path.
func (p *project) holds(path string) bool {
	inRepository := p.gitRoot != "" && within(path, p.gitRoot)
	return inRepository || p.inModule(path)
}

func parseFile[F any](path string, parse func(string, []byte, modfile.VersionFixer) (F, error)) (f F, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return f, err
	}
	return parse(path, data, nil)
}

func parseModulePath(file string) (string, error) {
	data, err := os.ReadFile(file)
	return modfile.ModulePath(data), err
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func noModuleError(dir string) error {
	var nested []string
	const depth = 3 // dir may be a whole disk
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		rel, _ := filepath.Rel(dir, path)
		switch {
		case err != nil || !d.IsDir() || rel == ".":
			return nil //nolint:nilerr // an unreadable folder only makes the hint shorter
		case exists(filepath.Join(path, "go.mod")):
			nested = append(nested, rel)
			return filepath.SkipDir
		case strings.HasPrefix(d.Name(), ".") || strings.Count(rel, string(filepath.Separator)) >= depth-1:
			return filepath.SkipDir
		}
		return nil
	})
	if len(nested) > 0 {
		return fmt.Errorf("no go.mod in %s or above it; run whet in one of the modules below it: %s",
			dir, strings.Join(nested[:min(len(nested), 5)], ", "))
	}
	return fmt.Errorf("no go.mod in %s or above it; run whet inside a Go module, or make one with `go mod init`", dir)
}
