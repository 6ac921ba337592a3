package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Fingerprints returns, for each package, a digest of what goes into its test
// binary, and of the data kept beside that. Trees of one workspace share their
// toolchain and flags, so equal digests there mean equal programs. A package
// that cannot be listed gets none.
func (t *Tree) Fingerprints(ctx context.Context, pkgs []*Package) (map[string]string, error) {
	listed, err := t.listBinaries(ctx, pkgs...)
	if err != nil {
		return nil, err
	}
	var prints map[string]string
	err = t.Use(func(disk OnDisk) error {
		prints = disk.fingerprints(listed)
		return nil
	})
	return prints, err
}

func (d OnDisk) fingerprints(listed []*listing) map[string]string {
	digests := map[string]string{}
	for _, p := range listed {
		digests[p.ImportPath] = d.digestPackage(p)
	}
	prints := map[string]string{}
	for _, p := range listed {
		name, isBinary := strings.CutSuffix(p.ImportPath, ".test")
		if isBinary && p.Name == "main" && !p.Incomplete {
			sum := sha256.New()
			fmt.Fprintln(sum, d.digestSettings(p))
			for _, dep := range p.Deps {
				fmt.Fprintln(sum, dep, digests[dep])
			}
			prints[name] = string(sum.Sum(nil))
		}
	}
	return prints
}

// digestSettings digests the inputs of a test binary that belong to no one of its packages.
func (d OnDisk) digestSettings(main *listing) string {
	profile := digestPath(d.tree.scratchPath(d.tree.ws.pgoProfile()), false)
	return fmt.Sprintln(profile, main.DefaultGODEBUG, digestPath(filepath.Join(main.Dir, "testdata"), true))
}

func (d OnDisk) digestPackage(p *listing) string {
	if !within(p.Dir, d.tree.root) {
		return p.Dir // in the module cache, that names a version
	}
	if len(p.CgoFiles) > 0 {
		return p.Dir // which no other tree shares: C may include or link any file
	}
	files := slices.Concat(p.files(), p.embeddedByTests())
	// Assembly with the headers below it, a PGO profile, and data.
	entries, _ := os.ReadDir(p.Dir)
	for _, entry := range entries {
		name := entry.Name()
		isCode := strings.HasSuffix(name, ".go") || strings.HasPrefix(name, "go.")
		isAside := strings.HasSuffix(name, ".md") || name[0] == '.'
		mayBeRead := !entry.IsDir() || p.mayIncludeMore()
		if !isCode && !isAside && mayBeRead {
			files = append(files, filepath.Join(p.Dir, name))
		}
	}
	sum := sha256.New()
	if p.Module != nil {
		fmt.Fprintln(sum, p.Module.GoVersion)
	}
	for _, file := range files {
		if within(file, p.Dir) { // the generated main file is not
			fmt.Fprintln(sum, file[len(p.Dir):], digestPath(file, true))
		}
	}
	return string(sum.Sum(nil))
}

// SameFiles reports whether the paths that a program looked at in this tree, true
// where it opened them, are the same in another. A program that it started may
// have read anything.
func (t *Tree) SameFiles(other *Tree, seen map[string]bool) bool {
	for path, opened := range seen {
		info, err := os.Stat(path)
		twin := rebase(path, t.root, other.root)
		isPassedFolder := err == nil && !opened && info.IsDir()
		switch {
		case err == nil && opened && isExecutable(info):
			return false
		case !within(path, t.root), isPassedFolder && exists(twin):
		case digestPath(path, false) != digestPath(twin, false):
			return false
		}
	}
	return true
}

func isExecutable(info fs.FileInfo) bool {
	mayRun := info.Mode()&0o111 != 0 || filepath.Ext(info.Name()) == ".exe"
	return info.Mode().IsRegular() && mayRun
}

// digestPath digests a file, or the names in a folder and with deep their content too.
func digestPath(path string, deep bool) string {
	sum := sha256.New()
	if entries, err := os.ReadDir(path); err == nil {
		for _, entry := range entries {
			fmt.Fprintln(sum, entry.Name())
			if deep {
				isLink := entry.Type()&fs.ModeSymlink != 0 // which could lead in a circle
				fmt.Fprintln(sum, digestPath(filepath.Join(path, entry.Name()), !isLink))
			}
		}
	} else if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "none"
	} else if file, err := os.Open(path); err == nil {
		defer file.Close()
		_, _ = io.Copy(sum, file) // a file that can't be read can't be an input
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// WithFilesOf returns the tree with another's version of some files, and without
// those that the other lacks. The paths are the other's.
func (t *Tree) WithFilesOf(other *Tree, files []string) (*Tree, error) {
	edits := map[string][]byte{}
	for _, file := range files {
		data, err := other.ReadFile(file)
		if unlessUnreadable(err) != nil {
			return nil, other.userError(err)
		}
		edits[other.Twin(file, t)] = data
	}
	return t.withEdits(edits), nil
}
