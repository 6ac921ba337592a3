package workspace

import (
	"context"
	"slices"
)

// BuiltFrom lists, by their paths, the files other than Go that go into a package.
type BuiltFrom struct {
	Code, Tests []string
	// Includes is whether it has C or assembly, which may include files that the go command does not know of.
	Includes bool
}

// BuiltFrom asks the go command for that of each package, by import path.
func (t *Tree) BuiltFrom(ctx context.Context, pkgs []*Package) (map[string]BuiltFrom, error) {
	if len(pkgs) == 0 {
		return nil, nil
	}
	type listing struct {
		Package
		CFiles, CXXFiles, MFiles, HFiles, FFiles, SFiles, SwigFiles, SwigCXXFiles, SysoFiles []string
		EmbedFiles, TestEmbedFiles, XTestEmbedFiles                                          []string
	}
	const fields = "ImportPath,Dir,CgoFiles,CFiles,CXXFiles,MFiles,HFiles,FFiles,SFiles,SwigFiles,SwigCXXFiles,SysoFiles,EmbedFiles,TestEmbedFiles,XTestEmbedFiles"
	paths := ImportPaths(pkgs)
	// Only with -test does it look for the files that tests embed.
	listed, err := goList[listing](ctx, t, append([]string{"-test", "-json=" + fields}, paths...)...)
	built := map[string]BuiltFrom{}
	for _, p := range listed {
		if slices.Contains(paths, p.ImportPath) {
			built[p.ImportPath] = BuiltFrom{
				Code:     p.paths(p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.FFiles, p.SFiles, p.SwigFiles, p.SwigCXXFiles, p.SysoFiles, p.EmbedFiles),
				Tests:    p.paths(p.TestEmbedFiles, p.XTestEmbedFiles),
				Includes: len(p.CgoFiles)+len(p.SFiles) > 0,
			}
		}
	}
	return built, err
}
