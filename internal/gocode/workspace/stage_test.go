package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestNoPathInAnArgumentLeadsOffTheStage(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs links, and the arguments are Unix paths")
	}
	t.Setenv("GOWORK", "off")
	top, err := realPath(t.TempDir())
	dir, out := top+"/m", top+"/out"
	err = errors.Join(err,
		os.MkdirAll(dir+"/data", 0o700), os.MkdirAll(out+"/deep/er", 0o700), os.MkdirAll(out+"/a b,c", 0o700), os.Mkdir(top+"/named", 0o700),
		os.WriteFile(dir+"/go.mod", []byte("module example.com/m\n\ngo 1.25\n"), 0o600),
		os.WriteFile(out+"/one", []byte("old"), 0o600), os.WriteFile(out+"/two", []byte("old"), 0o600),
		os.Symlink(out+"/one", dir+"/data/link"), os.Symlink("../out/two", top+"/named/link"),
		os.Symlink(out+"/none", dir+"/dangling"), os.Symlink(out+"/deep/er", dir+"/folder"),
		os.Symlink("circle", dir+"/circle"), os.Symlink("..", dir+"/data/up"),
	)
	if err != nil {
		t.Fatal(err)
	}
	ws, err := Open(t.Context(), dir, BuildFlags{})
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	stage := func(arg string) *Stage {
		s, err := ws.NewStage([]string{arg})
		if err == nil {
			err = s.restore()
		}
		if err != nil {
			t.Fatal(err)
		}
		return s
	}

	// The program takes the path from between before and after, and appends to what is below it.
	for _, c := range []struct{ before, path, after, below, place, want string }{
		{before: "--set=out=", path: out + "/x", place: "x", want: "new"},
		{before: "--out=fmt=json,path=", path: out + "/one", after: ",v=1", place: "one", want: "oldnew"},
		{before: "json:", path: out + "/a b,c/x", place: "a b,c/x", want: "new"},
		{before: "file://", path: out + "/two", after: "?mode=rw", place: "two", want: "oldnew"},
		{before: `{"to":"`, path: out + "/x", after: `"}`, place: "x", want: "new"},
		{before: "-o", path: "../out/two", place: "two", want: "oldnew"},
		{path: "dangling", place: "none", want: "new"},
		{path: "folder/../x", place: "deep/x", want: "new"},
		{path: dir + "/folder/../x", place: "deep/x", want: "new"},
		{path: strings.Repeat("../", 40) + out + "/x", place: "x", want: "new"},
		{path: ".", below: "/data/link", place: "one", want: "oldnew"},
		{path: "../named", below: "/link", place: "two", want: "oldnew"},
	} {
		s := stage(c.before + c.path + c.after)
		path := strings.TrimSuffix(strings.TrimPrefix(s.args[0], c.before), c.after) + c.below
		if !filepath.IsAbs(path) {
			path = s.pathOf(dir) + "/" + path
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err == nil {
			_, err = file.WriteString("new")
			file.Close()
		}
		if got, _ := os.ReadFile(s.pathOf(out + "/" + c.place)); string(got) != c.want {
			t.Errorf("%s%s: the copy holds %q (%v)", c.before, c.path, got, err)
		}
	}

	for _, word := range []string{"", "/", "a / b", "/no-such-folder/{id}", "http://tmp/x", "s/a/b/", "-o=/dev/stdout", "circle", "./..."} {
		if got := stage(word).args[0]; got != word {
			t.Errorf("%q became %q", word, got)
		}
	}
}
