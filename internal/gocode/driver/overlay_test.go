package driver

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A toolchain is the one that the environment selects, as GOTOOLCHAIN may.
type toolchain struct {
	t    *testing.T
	root string
}

func newToolchain(t *testing.T) toolchain {
	t.Helper()
	find := exec.Command("go", "env", "GOROOT")
	find.Dir = t.TempDir() // whet's own module may need a later release
	goroot, err := find.Output()
	if err != nil {
		t.Fatal(err)
	}
	// The go command takes no overlay for a toolchain in the module cache.
	root := filepath.Join(t.TempDir(), "goroot")
	if err := os.Symlink(strings.TrimSpace(string(goroot)), root); err != nil {
		t.Fatal(err)
	}
	tool := toolchain{t, root}
	t.Log(tool.run("version"))
	return tool
}

// run returns the output of a go command in the module of fixed benchmarks.
func (tool toolchain) run(args ...string) string {
	tool.t.Helper()
	cmd := exec.Command(filepath.Join(tool.root, "bin", "go"), args...)
	cmd.Dir = filepath.Join("testdata", "conformance")
	cmd.Env = append(cmd.Environ(), "GOROOT="+tool.root, "GOTOOLCHAIN=local", "GOWORK=off", "GOFLAGS=")
	out, err := cmd.CombinedOutput()
	if err != nil {
		tool.t.Fatalf("go %s: %v\n%s", args[0], err, out)
	}
	return string(out)
}

// overlay writes the driver's, and returns the file for the -overlay flag.
func (tool toolchain) overlay() string {
	t := tool.t
	files, err := Overlay(tool.root)
	if err != nil {
		t.Fatal(err)
	}
	dir, replace := t.TempDir(), map[string]string{}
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
	return write("overlay.json", index)
}

// The files of std compile only inside the standard library, where no linter
// looks, so vet them there.
func TestDriverPassesVet(t *testing.T) {
	tool := newToolchain(t)
	tool.run("vet", "-overlay="+tool.overlay(), "testing/internal/testdeps")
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
