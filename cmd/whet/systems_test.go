package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Compiling for another system takes minutes, nearly all in dependencies. This
// reads only their declarations.
func TestTypeChecksForOtherSystems(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads all dependencies twice")
	}
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	parse := func(files *token.FileSet, name string, src []byte) (*ast.File, error) {
		file, err := parser.ParseFile(files, name, src, parser.SkipObjectResolution)
		if err == nil && !strings.HasPrefix(name, root) {
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok {
					fn.Body = nil
				}
			}
		}
		return file, err
	}
	for _, system := range []string{"darwin", "windows"} {
		config := &packages.Config{Mode: packages.LoadAllSyntax &^ packages.NeedTypesInfo, Dir: root, ParseFile: parse, Env: append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")}
		own, err := packages.Load(config, "./...")
		if err != nil || len(own) < 2 {
			t.Fatalf("%s: %d packages, %v", system, len(own), err)
		}
		for _, pkg := range own {
			for _, err := range pkg.Errors {
				t.Errorf("%s: %v", system, err)
			}
		}
	}
}
