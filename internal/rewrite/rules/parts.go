package rules

// This file lets one candidate edit several declarations, in any files of the package.

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/rewrite/rules/edit"
)

// at returns the part of the candidate that edits the declaration around n, or nil if its
// file may not be edited. Each part has its own local names, so choose those for the package
// level in c itself.
func (c *change) at(n ast.Node) *change {
	fn := c.fn.Around(n)
	if fn == nil {
		return nil
	}
	for _, part := range c.parts() {
		if part.fn.Decl == fn.Decl && part.fn.Name == fn.Name {
			return part
		}
	}
	part := newChange(fn)
	part.helpers = c.helpers
	c.others = append(c.others, part)
	return part
}

// parts returns c and the changes that [change.at] has made of it.
func (c *change) parts() []*change {
	parts := []*change{c}
	for _, other := range c.others {
		parts = append(parts, other.parts()...)
	}
	return parts
}

func (c *change) candidate(scaling Scaling) Candidate {
	candidate := Candidate{Title: c.title, MayLose: scaling.of(c), Assumes: c.assumes, Apply: c.apply}
	for _, part := range c.parts() {
		candidate.Shared = candidate.Shared || part.shared
		if part != c && len(part.edits) > 0 {
			candidate.AlsoEdits = append(candidate.AlsoEdits, Declaration{part.fn.File.Path, part.fn.Name})
		}
	}
	return candidate
}

func (c *change) apply() (map[string][]byte, error) {
	byFile := map[*facts.File][]*change{}
	for _, part := range c.parts() {
		if len(part.edits) > 0 {
			byFile[part.fn.File] = append(byFile[part.fn.File], part)
		}
	}
	files := map[string][]byte{}
	for file, parts := range byFile {
		source, err := applyToFile(parts)
		if err != nil {
			return nil, fmt.Errorf("rewrite %s in %s: %w", parts[0].fn.Name, file.Path, err)
		}
		files[file.Path] = source
	}
	return files, nil
}

// applyToFile makes the edits of some parts, all of which are in one file.
func applyToFile(parts []*change) ([]byte, error) {
	var edits []edit.Edit
	var imports []edit.Import
	for _, part := range parts {
		edits = append(edits, part.edits...)
		for _, imp := range part.imports {
			imports = appendNew(imports, imp)
		}
	}
	fn := parts[0].fn
	return edit.File(fn.File.Source, edits, slices.Concat(imports, usedImports(fn)))
}

// usedImports returns those of the function's file that the old code needs.
func usedImports(fn *facts.Func) (imports []edit.Import) {
	for _, spec := range fn.File.Syntax.Imports {
		if name := fn.Info.PkgNameOf(spec); name != nil && len(fn.Uses(name)) > 0 {
			path := strings.Trim(spec.Path.Value, "\"`")
			imports = append(imports, edit.Import{Name: name.Name(), Path: path, Renamed: spec.Name != nil, InModule: fn.ImportsFromModule(path)})
		}
	}
	return imports
}
