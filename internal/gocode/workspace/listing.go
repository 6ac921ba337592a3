package workspace

import (
	"context"
	"slices"
	"strings"
)

// A listing is all that the go command says goes into a package. Whatever asks which files
// a change can reach starts from it.
type listing struct {
	Package
	Standard, Incomplete bool
	DefaultGODEBUG       string
	Imports, Deps        []string

	CFiles, CXXFiles, MFiles, HFiles, FFiles, SFiles, SwigFiles, SwigCXXFiles, SysoFiles []string
	EmbedFiles, TestEmbedFiles, XTestEmbedFiles                                          []string
}

const listingFields = packageFields + ",Standard,Incomplete,DefaultGODEBUG,Imports,Deps," +
	"CFiles,CXXFiles,MFiles,HFiles,FFiles,SFiles,SwigFiles,SwigCXXFiles,SysoFiles," +
	"EmbedFiles,TestEmbedFiles,XTestEmbedFiles"

// listBinaries lists some packages, the main packages of their test binaries, and all that
// those are built from.
func (t *Tree) listBinaries(ctx context.Context, pkgs ...*Package) ([]*listing, error) {
	if len(pkgs) == 0 {
		return nil, nil // the go command would list the working directory
	}
	args := append([]string{"-deps", "-test", "-json=" + listingFields}, ImportPaths(pkgs)...)
	return goList[listing](ctx, t, args...)
}

// files returns those that the package is built from, without its tests.
func (p *listing) files() []string {
	return slices.Concat(p.paths(p.GoFiles, p.CgoFiles), p.otherFiles())
}

// otherFiles returns those of files that are not compiled as Go.
func (p *listing) otherFiles() []string {
	return p.paths(p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.FFiles, p.SFiles,
		p.SwigFiles, p.SwigCXXFiles, p.SysoFiles, p.EmbedFiles)
}

func (p *listing) embeddedByTests() []string { return p.paths(p.TestEmbedFiles, p.XTestEmbedFiles) }

// mayIncludeMore reports whether the package has C or assembly, which may include files that
// the go command does not know of.
func (p *listing) mayIncludeMore() bool { return len(p.CgoFiles)+len(p.SFiles) > 0 }

// withoutVariant turns "p [p.test]", which is p as compiled for its tests, into "p".
func withoutVariant(importPath string) string {
	importPath, _, _ = strings.Cut(importPath, " ")
	return importPath
}
