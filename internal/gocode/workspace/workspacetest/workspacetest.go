// Package workspacetest gives tests a workspace of a small module.
package workspacetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/whet/whet/internal/gocode/workspace"
)

// WriteFiles writes files, by their paths from a folder.
func WriteFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// Open returns the workspace of a module that has some files, go.mod among them.
// It is closed when the test ends.
func Open(t *testing.T, files map[string]string) *workspace.Workspace {
	t.Helper()
	t.Setenv("GOWORK", "off")
	dir := t.TempDir()
	WriteFiles(t, dir, files)
	ws, err := workspace.Open(t.Context(), dir, workspace.BuildFlags{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := ws.Close(); err != nil {
			t.Error(err)
		}
	})
	return ws
}
