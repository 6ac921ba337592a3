package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// fmt takes an argument's index only after the width and the precision, and
// otherwise prints BADINDEX. go vet accepts either order.
func TestNoFormatHasItsIndexBeforeItsWidth(t *testing.T) {
	misplaced := regexp.MustCompile(`%[-+# 0]*\[\d+\][.\d]+[a-zA-Z]`)
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.Name() == "testdata" || d.Name() == "node_modules" || d.IsDir() && name != "." && strings.HasPrefix(d.Name(), "."):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(root, name)
		for _, verb := range misplaced.FindAll(source, -1) {
			t.Errorf("%s has %s; put the index just before the verb", name, verb)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
