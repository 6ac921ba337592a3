package inspect

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/whet/whet/internal/profile/prof"
)

func TestALibraryOpensOnlyBinariesInItsFolders(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs links, and a profile that names its binary")
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var data bytes.Buffer
	check(pprof.Lookup("goroutine").WriteTo(&data, 0))
	p, err := prof.Parse(data.Bytes())
	check(err)
	dir, self := t.TempDir(), p.Mappings()[0].File
	library, err := NewLibrary([]string{dir})
	check(err)
	disassemble := func() (Disassembly, error) {
		subject := library.Subject("self", p, nil)
		view, err := subject.View(prof.Query{})
		check(err)
		return subject.Disassemble(view, func(name string) bool { return strings.HasSuffix(name, t.Name()) })
	}

	check(os.Symlink(self, filepath.Join(dir, filepath.Base(self))))
	check(os.Symlink(filepath.Dir(self), filepath.Join(dir, "linked")))
	if _, err := disassemble(); err == nil || !strings.Contains(err.Error(), "no --source folder") {
		t.Errorf("with the binary outside: %v", err)
	}
	program, err := os.ReadFile(self)
	check(err)
	check(os.Mkdir(filepath.Join(dir, "v1"), 0o777))
	check(os.WriteFile(filepath.Join(dir, "v1", filepath.Base(self)), program, 0o666))
	if d, err := disassemble(); err != nil || len(d.Routines) != 1 || d.Routines[0].Total != 1 {
		t.Errorf("with a copy inside: %d routines, %v", len(d.Routines), err)
	}
}
