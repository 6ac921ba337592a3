package driver

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The files of std compile only inside the standard library, where no linter
// looks, so vet them there.
func TestDriverPassesVet(t *testing.T) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	dir, root := t.TempDir(), t.TempDir()
	// The go command takes no overlay for a toolchain in the module cache.
	root = filepath.Join(root, "goroot")
	if err := os.Symlink(strings.TrimSpace(string(goroot)), root); err != nil {
		t.Fatal(err)
	}
	files, err := Overlay(root)
	if err != nil {
		t.Fatal(err)
	}
	replace := map[string]string{}
	write := func(name string, data []byte) string {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	for path, data := range files {
		replace[path] = write(filepath.Base(path), data)
	}
	index, _ := json.Marshal(map[string]any{"Replace": replace})
	vet := exec.Command("go", "vet", "-overlay="+write("overlay.json", index), "testing/internal/testdeps")
	vet.Env = append(os.Environ(), "GOROOT="+root)
	if out, err := vet.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestUnknownReleaseIsRefused(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "src", "testing"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, "src", "testing", "benchmark.go"), []byte("package testing"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Overlay(root); err == nil || !strings.Contains(err.Error(), "update whet") {
		t.Errorf("got %v, want advice to update", err)
	}
}
