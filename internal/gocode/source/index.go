package source

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
)

// Base returns the last element of a path from any system.
func Base(built string) string { return path.Base(slashed(built)) }

func slashed(built string) string { return strings.ReplaceAll(built, `\`, "/") }

// An index holds the user's files by base name, which is all of a path that is the
// same wherever a program is built.
type index map[string][]candidate

type candidate struct {
	path       string
	importPath string // of its package; "" outside a module
}

func (x index) add(file, importPath string) {
	name := filepath.Base(file)
	x[name] = append(x[name], candidate{file, importPath})
}

// named returns the file that a binary names by its path here, or as -trimpath does, or "".
func (x index) named(built string) string {
	trimmedTo := path.Dir(symbol.WithoutVersion(slashed(built)))
	for _, c := range x[Base(built)] {
		if c.path == filepath.FromSlash(built) || c.importPath == trimmedTo {
			return c.path
		}
	}
	return ""
}

// find is like named, but allows for a program that was built in another folder. A
// file's name alone proves nothing, so the function's package must match too. Where
// that can't be told, the file must declare the function, and the longest common
// ending of the paths decides. read may return nil.
func (x index) find(frame symbol.Frame, read func(path string) *File) (best string) {
	if file := x.named(frame.File); file != "" {
		return file
	}
	built, name := slashed(frame.File), symbol.Parse(frame.Function)
	for _, c := range x[Base(built)] {
		inModule := c.importPath != ""
		if inModule && c.importPath == strings.TrimSuffix(name.Package, "_test") {
			return c.path
		}
		isOtherPackage := inModule && name.Package != "main" // a command's symbols lack its import path
		isCloser := best == "" || sharedSuffix(c.path, built) > sharedSuffix(best, built)
		if !isOtherPackage && isCloser && mayHold(read(c.path), name) {
			best = c.path
		}
	}
	return best
}

// mayHold reports whether a file has a function's name, and its package's.
func mayHold(f *File, name symbol.Name) bool {
	if f == nil || f.Syntax == nil || !f.declares(name) {
		return false
	}
	clause := f.Syntax.Name.Name
	if clause == "main" || name.Package == "main" {
		return clause == name.Package
	}
	return strings.Contains(name.Package, clause) // as "go-yaml.v2" and "chi/v5" do
}

func sharedSuffix(file, built string) (n int) {
	file = filepath.ToSlash(file)
	for n < min(len(file), len(built)) && file[len(file)-1-n] == built[len(built)-1-n] {
		n++
	}
	return n
}
