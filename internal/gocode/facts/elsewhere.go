package facts

// This file says what the files that are not type-checked may do with a name.

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
)

// MentionedElsewhere reports whether the tests, or a file for another build, spell a name.
func (p *Package) MentionedElsewhere(name string) bool { return p.neighbours().mentioned[name] }

// OtherBuildsMayMention reports whether a file for another build may spell a name. Tests alone don't count.
func (p *Package) OtherBuildsMayMention(name string) bool {
	type question struct{}
	return p.MentionedElsewhere(name) && Remember(p, question{}, p.hasOtherBuilds)
}

// TestsMaySelect reports whether a test file of the package's folder has a name after a dot, or as a key in a literal.
func (p *Package) TestsMaySelect(name string) bool {
	if !p.MentionedElsewhere(name) {
		return false
	}
	type question struct{}
	selected := Remember(p, question{}, p.selectedByTests)
	return selected == nil || selected[name]
}

// selectedByTests returns nil if the tests cannot be read.
func (p *Package) selectedByTests() map[string]bool {
	dir := filepath.Dir(p.Funcs[0].File.Path)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil
	}
	selected := map[string]bool{}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil
		}
		for e := range All[*ast.SelectorExpr](file) {
			selected[e.Sel.Name] = true
		}
		for pair := range All[*ast.KeyValueExpr](file) {
			if key, ok := pair.Key.(*ast.Ident); ok {
				selected[key.Name] = true
			}
		}
	}
	return selected
}

// IsBuiltWith reports whether each build that has the user also has the declaration.
func (p *Package) IsBuiltWith(declaration, user ast.Node) bool {
	home := p.Fset.File(declaration.Pos())
	return home == p.Fset.File(user.Pos()) || !isForSomeBuilds(home.Name())
}
