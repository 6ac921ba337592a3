package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func open(t *testing.T, dir string) *Workspace {
	t.Helper()
	t.Setenv("GOWORK", "off")
	w, err := Open(t.Context(), dir, BuildFlags{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := w.Close(); err != nil {
			t.Error(err)
		}
	})
	return w
}

func TestVersionsShareAFolderAndStayApart(t *testing.T) {
	w := open(t, writeFiles(t, map[string]string{"go.mod": "module m", "a.go": "a0", "b.go": "b0"}))
	a, b := filepath.Join(w.Head.Dir(), "a.go"), filepath.Join(w.Head.Dir(), "b.go")
	first := w.Head.Edit(a, []byte("a1"))
	trees := map[string]*Tree{
		"a0b0": w.Head, "a1b0": first, "a1b1": first.Edit(b, []byte("b1")), "a2b0": first.Edit(a, []byte("a2")),
	}
	for _, want := range []string{"a1b1", "a0b0", "a2b0", "a1b1", "a1b0", "a0b0"} {
		gotA, errA := trees[want].ReadFile(a)
		gotB, errB := trees[want].ReadFile(b)
		if got := string(gotA) + string(gotB); got != want {
			t.Errorf("got %q (%v, %v), want %q", got, errA, errB, want)
		}
	}
}

func TestAFailedWriteLetsNoVersionsMix(t *testing.T) {
	files := map[string]string{"go.mod": "module m"}
	for _, name := range strings.Fields("a b c d e f g h") {
		files[name] = "old"
	}
	head := open(t, writeFiles(t, files)).Head
	link := filepath.Join(head.Dir(), "outside")
	if err := os.Symlink(t.TempDir(), link); err != nil {
		t.Skip(err)
	}
	// The files are written in no fixed order, so nearly always some precede the failure.
	edited := head.Edit(filepath.Join(link, "refused"), []byte("new"))
	for name := range files {
		edited = edited.Edit(filepath.Join(head.Dir(), name), []byte("new"))
	}
	if err := edited.Use(func(OnDisk) error { return nil }); err == nil {
		t.Fatal("a write outside the copy succeeded")
	}
	if err := os.Remove(link); err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, err := head.ReadFile(filepath.Join(head.Dir(), name)); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestARevisionGetsAnUntrackedPGOProfile(t *testing.T) {
	dir := writeFiles(t, map[string]string{"go.mod": "module m", "cpu.pprof": "profile"})
	repo := repository{dir: dir}.configured("user.name=test", "user.email=test@example.com", "commit.gpgSign=false")
	for _, args := range []string{"init", "add go.mod", "commit -m base"} {
		if _, err := repo.run(t.Context(), strings.Fields(args)...); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GOFLAGS", "-pgo=cpu.pprof")
	base, _, err := open(t, dir).Checkout(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := base.ReadFile(filepath.Join(base.Dir(), "cpu.pprof")); string(got) != "profile" {
		t.Errorf("the base has %q (%v)", got, err)
	}
}

func TestRunsAtOnceGetTheirOwnScratch(t *testing.T) {
	dir := writeFiles(t, map[string]string{"go.mod": "module m"})
	first, second := open(t, dir), open(t, dir)
	if first.scratch.dir == second.scratch.dir || !exists(filepath.Join(first.Head.Dir(), "go.mod")) {
		t.Errorf("the second run took the first's folder, %s", first.scratch.dir)
	}
}

func TestLinksInTheCopyNeverLeadBackToTheProject(t *testing.T) {
	dir := writeFiles(t, map[string]string{"go.mod": "module m", "real.go": "original"})
	links := map[string]string{"absolute.go": filepath.Join(dir, "real.go"), "relative.go": "real.go", "self": dir}
	for link, target := range links {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	head := open(t, dir).Head
	for _, name := range []string{"absolute.go", "relative.go", "self/real.go"} {
		file := filepath.Join(head.Dir(), name)
		if err := os.WriteFile(file, []byte("changed"), 0o600); err != nil || head.Editable(file) {
			t.Errorf("%s: error %v, editable %v", name, err, head.Editable(file))
		}
	}
	if got, _ := os.ReadFile(filepath.Join(dir, "real.go")); string(got) != "original" {
		t.Errorf("the user's file now holds %q", got)
	}
}

func TestApplyWritesAllFilesOrNone(t *testing.T) {
	dir := writeFiles(t, map[string]string{"a.go": "old", "b.go": "edited meanwhile"})
	change := func(name string) Change { return Change{filepath.Join(dir, name), []byte("old"), []byte("new")} }
	err := Apply([]Change{change("a.go"), change("b.go")})
	entries, _ := os.ReadDir(dir)
	got, _ := os.ReadFile(filepath.Join(dir, "a.go"))
	if err == nil || !strings.Contains(err.Error(), "b.go was edited") || string(got) != "old" || len(entries) != 2 {
		t.Errorf("error %v; a.go holds %q; the folder holds %v", err, got, entries)
	}
}

func TestLinkerFlagsKeepTheUsers(t *testing.T) {
	w := &Workspace{tool: toolchain{GOFLAGS: `-mod=mod '-ldflags=all=-X main.v=1' -trimpath`}}
	got := strings.Fields(w.linkerFlags(Build{Alignment: 3}))
	if !slices.Equal(got[:2], []string{"-X", "main.v=1"}) || !slices.Contains(got, "-funcalign=512") || !w.TrimsPaths() {
		t.Errorf("flags are %q, and trimpath is %v", got, w.TrimsPaths())
	}
}
