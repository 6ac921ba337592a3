//go:build linux && (amd64 || arm64)

package probe

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The confinement cannot be undone, so the test runs itself in another process.
func TestAConfinedProcessReadsFilesAndChangesNone(t *testing.T) {
	file := os.Getenv("CONFINED_FILE")
	if file == "" {
		file = filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "CONFINED_FILE="+file)
		if out, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	forbidSystem()
	if _, err := os.ReadFile(file); err != nil {
		t.Error(err)
	}
	for _, err := range []error{os.WriteFile(file, nil, 0o600), os.Mkdir(file+".d", 0o700), os.Remove(file)} {
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("got %v, want a refusal", err)
		}
	}
}
