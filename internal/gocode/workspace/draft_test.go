package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func draftOf(t *testing.T, dir string, changes ...Change) *Draft {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for a Unix shell")
	}
	snapshot, err := open(t, dir).Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	draft, err := snapshot.Draft(t.Context(), changes)
	if err != nil {
		t.Fatal(err)
	}
	return draft
}

func TestADraftGivesItsEditsAndLeadsToNoFileOfTheUsers(t *testing.T) {
	dir := writeFiles(t, map[string]string{"go.mod": "module m\n", "a.go": "old\n", "gone.go": "gone\n", "notes": "old\n"})
	outside := writeFiles(t, map[string]string{"x.go": "theirs\n"})
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(os.Symlink(filepath.Join(outside, "x.go"), in("link.go")), os.Symlink(outside, in("folder"))); err != nil {
		t.Skip(err)
	}
	draft := draftOf(t, dir, Change{File: in("a.go"), New: []byte("patched\n")})
	const script = `cat >>a.go; git diff; rm gone.go; mkdir -p sub state/deep; echo new >sub/b.go; echo 1 >state/deep/log
		echo mine >notes; echo mine >link.go; echo mine >folder/x.go; test ! -e .git/objects/info/alternates`
	var output strings.Builder
	if err := draft.Run(t.Context(), script, "edited\n", &output); err != nil || !strings.Contains(output.String(), "\n patched\n+edited\n") {
		t.Fatalf("%v\n%s", err, &output)
	}
	changes, strays, err := draft.Edits(func(file string) bool { return filepath.Ext(file) == ".go" })
	wantChanges := []Change{
		{in("a.go"), []byte("patched\n"), []byte("patched\nedited\n")}, {in("gone.go"), []byte("gone\n"), nil}, {in("sub/b.go"), nil, []byte("new\n")},
	}
	wantStrays := []Stray{{in("link.go"), false}, {in("notes"), false}, {in("state"), true}}
	if err != nil || !reflect.DeepEqual(changes, wantChanges) || !reflect.DeepEqual(strays, wantStrays) {
		t.Errorf("got %q, %v and %v", changes, strays, err)
	}
	if theirs, _ := os.ReadFile(filepath.Join(outside, "x.go")); string(theirs) != "theirs\n" {
		t.Errorf("the file outside now has %q", theirs)
	}
}

// A cancelling is an output that ends a context once it has a line.
type cancelling struct {
	line   string
	cancel func()
}

func (c *cancelling) Write(p []byte) (int, error) {
	if c.line += string(p); strings.HasSuffix(c.line, "\n") {
		c.cancel()
	}
	return len(p), nil
}

func TestACommandThatIsStoppedLeavesNoProcess(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("processes are looked up in /proc")
	}
	draft := draftOf(t, writeFiles(t, map[string]string{"go.mod": "module m\n"}))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	output := &cancelling{cancel: cancel}
	// The child leaves the process group, and nothing reads the long input.
	if err := draft.Run(ctx, `setsid sh -c 'echo $$; exec sleep 600' & sleep 600`, strings.Repeat("brief\n", 1<<16), output); err == nil {
		t.Error("the command ended well")
	}
	if running, _ := os.ReadFile("/proc/" + strings.TrimSpace(output.line) + "/cmdline"); len(running) > 0 {
		t.Errorf("%q is still running", running)
	}
}

func TestApplyAddsAndDeletesFilesButOverwritesNone(t *testing.T) {
	dir := writeFiles(t, map[string]string{"gone.go": "old", "theirs.go": ""})
	gone, added := filepath.Join(dir, "gone.go"), filepath.Join(dir, "sub", "deep", "new.go")
	changes := []Change{{gone, []byte("old"), nil}, {added, nil, []byte("new")}}
	if err := Apply(append(changes, Change{filepath.Join(dir, "theirs.go"), nil, []byte("mine")})); err == nil || !exists(gone) || exists(filepath.Join(dir, "sub")) {
		t.Errorf("a file that was made meanwhile gives %v", err)
	}
	err := Apply(changes)
	if got, _ := os.ReadFile(added); err != nil || string(got) != "new" || exists(gone) {
		t.Errorf("got %q and %v", got, err)
	}
}
