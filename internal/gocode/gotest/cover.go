package gotest

import (
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/tools/cover"

	"github.com/whet/whet/internal/gocode/workspace"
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

// readCoverage returns the files of a profile that it can place, and whether that is all.
func readCoverage(file string, covered []*workspace.Package) (_ Coverage, isWhole bool) {
	profiles, err := cover.ParseProfiles(file)
	if err != nil {
		return nil, false
	}
	coverage := Coverage{}
	for _, p := range profiles {
		for _, pkg := range covered {
			if pkg.ImportPath == path.Dir(p.FileName) {
				coverage[filepath.Join(pkg.Dir, path.Base(p.FileName))] = p.Blocks
			}
		}
	}
	return coverage, len(coverage) == len(profiles)
}
