package harness

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/workspace"
)

type fakeFiles map[string]string

func (f fakeFiles) ShortPath(file string) string { return filepath.Base(file) }

func (f fakeFiles) ReadFile(file string) ([]byte, error) {
	text, ok := f[filepath.Base(file)]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return []byte(text), nil
}

// header imports all that the cases use, on one line.
const header = `package p; import ("flag"; "fmt"; "io"; "log"; "net/http"; "os"; "reflect"; "runtime"; dbg "runtime/debug"; "strings"; "testing"; "x/assert");`

// A side is the declarations of a package's code and of its tests.
type side struct{ code, tests string }

func (s side) version() *version {
	files := fakeFiles{}
	for name, text := range map[string]string{"p.go": s.code, "p_test.go": s.tests} {
		if files[name] = text; !strings.Contains(text, "package p") {
			files[name] = header + text
		}
	}
	pkg := &workspace.Package{ImportPath: "p", Name: "p", Dir: "p", GoFiles: []string{"p.go"}, TestGoFiles: []string{"p_test.go"}}
	return newVersion(files, []*workspace.Package{pkg})
}

// with returns the side after some replacements, each an old text and a new one.
func (s side) with(t *testing.T, pairs ...string) side {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(s.code+s.tests, pair[0]) {
			t.Fatalf("the fixture has no %q", pair[0])
		}
		s = side{strings.ReplaceAll(s.code, pair[0], pair[1]), strings.ReplaceAll(s.tests, pair[0], pair[1])}
	}
	return s
}

func changeOf(base, head side) *Change {
	c := &Change{base: base.version(), head: head.version(), retested: []string{"p"}}
	c.findEdits(slices.Collect(maps.Keys(c.head.packages)))
	c.values = c.changedValues()
	return c
}

// expect wants the one finding to start with its weight and hold the rest, as in "doubt: os.Args",
// or for "" that there is none.
func expect(t *testing.T, found []Finding, want string) {
	t.Helper()
	weight, words, _ := strings.Cut(want, ": ")
	weights := []string{Statement: "state", Doubt: "doubt", Rejection: "reject"}
	isRight := len(found) == 1 && weights[found[0].Weight] == weight && strings.Contains(found[0].Message, words)
	if !isRight && (want != "" || len(found) > 0) {
		t.Errorf("got %+v, want %q", found, want)
	}
}
