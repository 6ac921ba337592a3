package rules

// This file gives new code what it refers to: imports, helper functions and
// predeclared names.

import (
	"go/scanner"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/whet/whet/internal/rules/edit"
)

// pkg returns the name under which the function can use a standard package.
func (c *change) pkg(importPath string) string {
	for _, spec := range c.fn.File.Syntax.Imports {
		name := c.fn.Info.PkgNameOf(spec)
		if name != nil && name.Imported().Path() == importPath && name.Name() != "_" && name.Name() != "." && !c.fn.Mentioned(name.Name(), name) {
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
	if !ok {
		return false
	}
	_, decl, _ := strings.Cut(strings.ReplaceAll(c.expand(template), "$name", name), "\nfunc ")
	return slices.Equal(strings.Fields(source), strings.Fields("func "+decl))
}

// hiddenBuiltin returns a predeclared name in the new code that may mean
// something else here, or "".
func (c *change) hiddenBuiltin() string {
	// No rule writes these, so they can only be the user's own, copied.
	copied := []string{"min", "max", "new", "cap", "real", "close"}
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
