package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// BuildInstead links a package's test binary with some files replaced or added,
// and without the package's own tests. With race it has the detector. Nothing changes on disk.
func (t *Tree) BuildInstead(
	ctx context.Context, pkg *Package, files map[string][]byte, race bool,
) (binary string, err error) {
	replace := map[string]string{}
	for _, file := range pkg.TestFiles() {
		replace[file] = ""
	}
	return t.buildOverlaid(ctx, pkg, replace, files, race)
}

// BuildWith is like [Tree.BuildInstead], but keeps the package's tests.
func (t *Tree) BuildWith(ctx context.Context, pkg *Package, files map[string][]byte) (binary string, err error) {
	return t.buildOverlaid(ctx, pkg, map[string]string{}, files, false)
}

func (t *Tree) buildOverlaid(
	ctx context.Context, pkg *Package, replace map[string]string, files map[string][]byte, race bool,
) (binary string, err error) {
	overlay, err := t.ws.writeOverlay(replace, files)
	if err != nil {
		return "", err
	}
	err = t.Share(func(disk OnDisk) (err error) {
		binary, err = disk.CompileTests(ctx, pkg, fmt.Sprint("-race=", race), "-cover=false", "-pgo=off",
			"-overlay="+string(overlay), "-ldflags="+t.ws.linkerFlags(Build{}))
		return err
	})
	return binary, err
}

// writeOverlay stores files, and an index of them and of other replacements.
func (w *Workspace) writeOverlay(replace map[string]string, files map[string][]byte) (Overlay, error) {
	for path, content := range files {
		replace[path] = w.TempFile(filepath.Base(path))
		if err := os.WriteFile(replace[path], content, 0o600); err != nil {
			return "", err
		}
	}
	index, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	file := w.TempFile("overlay.json")
	return Overlay(file), os.WriteFile(file, index, 0o600)
}
