package source

import (
	"path/filepath"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
)

// Code is the Go files of some packages, as one tree has them. Its methods take and
// return scratch paths. It remembers its answers, and is not safe for concurrent use.
type Code struct {
	Tree *workspace.Tree

	packages map[string]*workspace.Package // by file
	index    index

	files    map[string]*File
	found    map[symbol.Frame]string // by frames without their lines
	vendored map[string]string       // by a frame's file
}

// NewCode lists the files of some packages of a tree, and reads none yet.
func NewCode(tree *workspace.Tree, pkgs []*workspace.Package) *Code {
	listed := Code{packages: map[string]*workspace.Package{}, index: index{}}
	for _, pkg := range pkgs {
		for _, file := range pkg.Files() {
			if listed.packages[file] == nil {
				listed.packages[file] = pkg
				listed.index.add(file, pkg.ImportPath)
			}
		}
	}
	return listed.In(tree)
}

// In returns the same files as an edit of the tree has them.
func (c *Code) In(tree *workspace.Tree) *Code {
	return &Code{
		Tree: tree, packages: c.packages, index: c.index,
		files: map[string]*File{}, found: map[symbol.Frame]string{}, vendored: map[string]string{},
	}
}

// PackageOf returns the package that a file is in, or nil if it is in none of these.
func (c *Code) PackageOf(file string) *workspace.Package { return c.packages[file] }

// File returns a file, which is empty if it cannot be read.
func (c *Code) File(file string) *File {
	if c.files[file] == nil {
		data, _ := c.Tree.ReadFile(file)
		c.files[file] = Parse(data)
	}
	return c.files[file]
}

// FileOf returns the file of a frame from a build of this tree, or "" if it is a library's.
func (c *Code) FileOf(frame symbol.Frame) string { return c.index.named(frame.File) }

// LikelyFileOf is like FileOf for a frame that may have been built anywhere, from any version.
func (c *Code) LikelyFileOf(frame symbol.Frame) string {
	frame.Line = 0
	file, ok := c.found[frame]
	if !ok {
		file = c.index.find(frame, c.File)
		c.found[frame] = file
	}
	return file
}

// VendoredFileOf returns a frame's file if that is in the tree's vendor folder, or "".
func (c *Code) VendoredFileOf(frame symbol.Frame) string {
	if file, seen := c.vendored[frame.File]; seen {
		return file
	}
	file := filepath.FromSlash(frame.File)
	if !filepath.IsAbs(file) { // trimmed to module@version/file
		file = filepath.Join(c.Tree.VendorDir(), symbol.WithoutVersion(frame.File))
	}
	if !c.Tree.IsVendored(file) {
		file = ""
	}
	c.vendored[frame.File] = file
	return file
}
