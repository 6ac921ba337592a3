package code

import (
	"bytes"
	"embed"
	"path"
	"path/filepath"
	"strings"
)

// AsStandard returns an overlay that makes an embedded package one of the standard library, where
// the user's code can import it with no change to go.mod. dir is its folder, and so its own name.
func AsStandard(source embed.FS, dir, goroot, importPath string) map[string][]byte {
	files := map[string][]byte{}
	entries, _ := source.ReadDir(dir) // embedded files are always there
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "_test.go") {
			text, _ := source.ReadFile(path.Join(dir, entry.Name()))
			file := filepath.Join(goroot, "src", importPath, entry.Name())
			files[file] = bytes.Replace(text, []byte("package "+dir+"\n"), []byte("package "+path.Base(importPath)+"\n"), 1)
		}
	}
	return files
}
