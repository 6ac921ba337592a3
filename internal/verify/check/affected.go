package check

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/workspace"
)

// isInFunctions reports whether a change can take effect only where an edited function runs. It may
// add anything, but must leave the base's types, constants, variables and set of methods as they are.
func (c *checker) isInFunctions(t workspace.Touched) bool {
	if t.AnyTest || t.Libraries || len(t.Underlying) > 0 {
		return false
	}
	return !slices.ContainsFunc(t.GoFiles, func(file string) bool {
		kept := fixedParts(c.head.File(file))
		isLost := func(part string) bool { return !slices.Contains(kept, part) }
		return isCode(file) && slices.ContainsFunc(fixedParts(c.base.File(c.head.tree.Twin(file, c.base.tree))), isLost)
	})
}

// fixedParts returns what a file declares that can take effect without a call by name.
func fixedParts(file *source.File) (parts []string) {
	if file.Syntax == nil {
		return nil
	}
	for _, d := range file.Declarations {
		if fn, ok := d.Node.(*ast.FuncDecl); ok && (fn.Recv != nil || fn.Name.Name == "init") {
			parts = append(parts, d.Name)
		}
	}
	for _, decl := range file.Syntax.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok != token.IMPORT {
			first, last := file.LineOf(general.Pos()), file.LineOf(general.End())
			parts = append(parts, strings.Join(file.Lines[first-1:last], "\n"))
		}
	}
	return parts
}

// mayRaceAnew reports whether the change can have given a package's tests a race. Those that only
// import the edited code, and ran none of it, need no build for the detector.
func (c *checker) mayRaceAnew(first *gotest.Run) bool {
	isTouched := slices.Contains(c.subjects, first.Package) || c.editedTests[first.Package]
	if !c.onlyFunctions || isTouched || first.Coverage == nil {
		return true
	}
	for file, lines := range c.diff.lines {
		for line := range lines {
			edited := c.head.File(file).DeclarationAt(line)
			ran := func(block cover.ProfileBlock) bool { return block.Count > 0 && edited.Holds(block.StartLine) }
			if slices.ContainsFunc(first.Coverage[file], ran) {
				return true
			}
		}
	}
	return false
}
