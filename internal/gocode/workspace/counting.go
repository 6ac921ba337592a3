package workspace

import (
	"context"
	"strings"
)

// CompileCounting builds a test binary that counts how often each block of some packages
// runs, and returns its path.
func (d OnDisk) CompileCounting(ctx context.Context, b Build, counted []*Package) (string, error) {
	ws, mode := d.tree.ws, "count"
	if ws.flags.Race || ws.tool.flag("race") == "true" {
		mode = "atomic" // which is several times slower, and the only one allowed there
	}
	return d.CompileTests(ctx, b.Package, "-overlay="+string(b.Overlay), "-ldflags="+ws.linkerFlags(b),
		"-covermode="+mode, "-coverpkg="+strings.Join(ImportPaths(counted), ","))
}

// LinksC reports whether a package's test binary may have C code beyond the standard library's.
func (d OnDisk) LinksC(ctx context.Context, pkg *Package) bool {
	out, err := d.runGo(ctx, "list", "-deps", "-test", "-f={{if and .CgoFiles (not .Standard)}}C{{end}}", pkg.ImportPath)
	return err != nil || len(out) > 0
}

// ScratchDir returns the folder that holds every copy, and the temporary files of what runs there.
func (w *Workspace) ScratchDir() string { return w.scratch.dir }
