package rules

// This file gives new code what it refers to: imports, helper functions and
// predeclared names.

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/rewrite/rules/edit"
)

// pkg returns the name under which the function can use a standard package.
func (c *change) pkg(importPath string) string {
	for _, spec := range c.fn.File.Syntax.Imports {
		name := c.fn.Info.PkgNameOf(spec)
		if name == nil || name.Imported().Path() != importPath {
			continue
		}
		if name.Name() != "_" && name.Name() != "." && !c.fn.Mentioned(name.Name(), name) {
			return name.Name()
		}
	}
	for _, imp := range c.imports {
		if imp.Path == importPath {
			return imp.Name
		}
	}
	base := path.Base(importPath)
	name := c.choose(c.fn.FreeInFile, []string{base, "std" + base})
	c.imports = append(c.imports, edit.Import{Name: name, Path: importPath, Renamed: name != base})
	return name
}

// expand replaces each "$strings" and the like in code by the file's name for the package.
func (c *change) expand(code string) string {
	for _, importPath := range Imports() {
		if placeholder := "$" + path.Base(importPath) + "."; strings.Contains(code, placeholder) {
			code = strings.ReplaceAll(code, placeholder, c.pkg(importPath)+".")
		}
	}
	return code
}

// helper returns the name of a function declared as in the template, where
// "$name" stands for that name. It adds the function below the one being
// changed, unless an earlier rewrite has left it in the package.
func (c *change) helper(template string, names ...string) string {
	if name, ok := c.helpers[template]; ok {
		return name
	}
	name := c.choose(func(name string) bool { return c.hasHelper(name, template) || c.fn.FreeInPackage(name) }, names)
	if !c.hasHelper(name, template) {
		c.insert(c.endWithComment(c.fn.Decl), "\n\n"+strings.ReplaceAll(c.expand(template), "$name", name))
	}
	c.helpers[template] = name
	return name
}

// hasHelper reports whether the package has the template's function under name.
func (c *change) hasHelper(name, template string) bool {
	source, ok := c.fn.Helper(name, Imports())
	return ok && c.follows(template, name, source)
}

// isHelper reports whether fn is the template's function, which holds the very
// code that its rule replaces.
func isHelper(fn *facts.Func, template string) bool {
	decl, ok := fn.Decl.(*ast.FuncDecl)
	return ok && newChange(fn).follows(template, decl.Name.Name, fn.File.Text(decl))
}

// follows reports whether source is the template's function under name.
func (c *change) follows(template, name, source string) bool {
	_, decl, _ := strings.Cut(strings.ReplaceAll(c.expand(template), "$name", name), "\nfunc ")
	return slices.Equal(strings.Fields(source), strings.Fields("func "+decl))
}

// missingDependency says what the new code needs and cannot have, or returns "".
func (c *change) missingDependency() string {
	if name := c.hiddenBuiltin(); name != "" {
		return "the rewrite needs the predeclared " + name + ", which is redeclared here"
	}
	for _, imp := range c.imports {
		imported := slices.ContainsFunc(c.fn.Types.Imports(), func(pkg *types.Package) bool {
			return pkg.Path() == imp.Path
		})
		if !imported && underliesImports(c.fn.Types.Path()) {
			return "importing " + imp.Path + " here may make a cycle"
		}
	}
	return ""
}

// underliesImports reports whether a package is among [Imports] or may be one that they depend on.
func underliesImports(importPath string) bool {
	tree, _, _ := strings.Cut(importPath, "/")
	below := []string{
		"errors", "fmt", "io/fs", "iter", "math/bits", "math/rand", "os", "path", "reflect", "regexp/syntax",
		"sort", "sync/atomic", "syscall", "time", "unicode/utf16", "unsafe",
	}
	return tree == "internal" || tree == "runtime" || slices.Contains(append(below, Imports()...), importPath)
}

// hiddenBuiltin returns a predeclared name in the new code that may mean
// something else here, or "".
func (c *change) hiddenBuiltin() string {
	// No rule writes these where they are redeclared, so they can only be the user's own, copied.
	copied := []string{"min", "max", "new", "real", "close"}
	for _, e := range c.edits {
		for _, name := range builtinsIn([]byte(e.Text)) {
			if !slices.Contains(copied, name) && c.fn.Hides(name) {
				return name
			}
		}
	}
	return ""
}

func builtinsIn(code []byte) (names []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	for {
		switch _, tok, name := s.Scan(); {
		case tok == token.EOF:
			return names
		case tok == token.IDENT && types.Universe.Lookup(name) != nil:
			names = append(names, name)
		}
	}
}
