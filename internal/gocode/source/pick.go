package source

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/whet/whet/internal/profile/prof"
)

// A Candidate is a file that has the same base name as a frame's.
type Candidate struct {
	Path       string
	ImportPath string // of its package; "" outside a module
}

// Base returns the last element of a path from any system.
func Base(built string) string { return path.Base(slashed(built)) }

func slashed(built string) string { return strings.ReplaceAll(built, `\`, "/") }

// Pick returns the candidate that is a frame's file, or "". The program may have
// been built in another folder or with -trimpath. A name alone proves nothing, so
// the package must match too; where that can't be told, the file must declare the
// function, and the longest common ending of the paths decides.
func Pick(frame prof.Frame, candidates []Candidate, read func(path string) *File) (best string) {
	built := slashed(frame.File)
	framePackage, function := SplitFunction(frame.Function)
	for _, c := range candidates {
		if c.ImportPath != "" && (c.ImportPath == path.Dir(built) || c.ImportPath == strings.TrimSuffix(framePackage, "_test")) {
			return c.Path
		}
		if framePackage != "main" && c.ImportPath != "" || best != "" && sharedSuffix(c.Path, built) <= sharedSuffix(best, built) {
			continue
		}
		if f := read(c.Path); f.Syntax != nil && f.declares(function) && mayBeNamed(framePackage, f.Syntax.Name.Name) {
			best = c.Path
		}
	}
	return best
}

// mayBeNamed allows for import paths such as "go-yaml.v2" and "chi/v5".
func mayBeNamed(importPath, name string) bool {
	return importPath == name || importPath != "main" && name != "main" && strings.Contains(importPath, name)
}

func sharedSuffix(file, built string) (n int) {
	file = filepath.ToSlash(file)
	for n < min(len(file), len(built)) && file[len(file)-1-n] == built[len(built)-1-n] {
		n++
	}
	return n
}
