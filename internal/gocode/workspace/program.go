package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// A Program is the source of one package's test binary.
type Program struct {
	Path     string // of the package under test
	Settings string // a digest of what belongs to no one package, such as test data
	Packages map[string]ProgramPackage
}

// A ProgramPackage is one package of a [Program]. External tests are one of their own.
type ProgramPackage struct {
	Name          string
	Own, Standard bool
	Imports       []string
	Files         []SourceFile // only of the user's own
	Rest          string       // a digest of its other inputs
}

// A SourceFile is a Go file.
type SourceFile struct {
	Name string
	Text []byte
}

// Program returns all that goes into a package's test binary.
func (t *Tree) Program(ctx context.Context, pkg *Package) (Program, error) {
	listed, err := t.listBinaries(ctx, pkg)
	if err != nil {
		return Program{}, err
	}
	main := slices.IndexFunc(listed, func(p *listing) bool { return p.ImportPath == pkg.ImportPath+".test" })
	if main < 0 || listed[main].Incomplete {
		return Program{}, fmt.Errorf("the tests of %s cannot be listed", pkg.ImportPath)
	}
	program := Program{Path: pkg.ImportPath, Packages: map[string]ProgramPackage{}}
	return program, t.Use(func(disk OnDisk) error {
		program.Settings = disk.digestSettings(listed[main])
		for _, p := range listed {
			if !slices.Contains(listed[main].Deps, p.ImportPath) {
				continue
			}
			part := ProgramPackage{Name: p.Name, Own: t.Owns(&p.Package), Standard: p.Standard}
			for _, imported := range p.Imports {
				part.Imports = append(part.Imports, withoutVariant(imported))
			}
			if part.Own {
				if part.Files, err = readSources(p.paths(p.GoFiles, p.CgoFiles)); err != nil {
					return err
				}
				p.GoFiles = nil
			}
			part.Rest = disk.digestPackage(p)
			program.Packages[withoutVariant(p.ImportPath)] = part
		}
		return nil
	})
}

// OwnProgram is a cheaper [Tree.Program], of just a package and its tests, with no digests.
func (t *Tree) OwnProgram(pkg *Package) (Program, error) {
	program := Program{Path: pkg.ImportPath, Packages: map[string]ProgramPackage{}}
	return program, t.Use(func(OnDisk) error {
		for suffix, paths := range map[string][]string{
			"":      pkg.paths(pkg.GoFiles, pkg.CgoFiles, pkg.TestGoFiles),
			"_test": pkg.paths(pkg.XTestGoFiles),
		} {
			files, err := readSources(paths)
			if err != nil {
				return err
			}
			program.Packages[pkg.ImportPath+suffix] = ProgramPackage{Name: pkg.Name + suffix, Own: true, Files: files}
		}
		return nil
	})
}

func readSources(paths []string) (files []SourceFile, _ error) {
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, SourceFile{filepath.Base(path), text})
	}
	return files, nil
}
