package harness

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/symbol"
)

// A name is that of a package-level declaration, and is the same in both versions.
type name struct {
	pkg     string // an import path, with _test after it for external tests
	id      string // as [symbol.DeclaredName] gives it
	inTests bool
}

// folder returns the import path of the package that it is in, or is an external test of.
func (n name) folder() string {
	if n.inTests {
		return strings.TrimSuffix(n.pkg, "_test")
	}
	return n.pkg
}

// member returns a method's name without its type's, and any other as it is.
func (n name) member() string { return n.id[strings.IndexByte(n.id, '.')+1:] }

// A decl is a function, a method, a type, a variable or a constant.
type decl struct {
	name
	kind  token.Token // FUNC, TYPE, VAR or CONST
	parts []part      // only init and _ can have several
	// text is the same for two that differ only in layout, comments and the spelling of constants.
	text string
	// names has each mention of another of the user's declarations, and writes each assignment to one.
	names, writes []name
}

// A part is the syntax of a declaration.
type part struct {
	*file
	node ast.Node
}

func (v *version) declare(importPath string, f *file) {
	add := func(kind token.Token, id string, node ast.Node) *decl {
		n := name{importPath, id, isTestSource(v.fileAt(node.Pos()))}
		if v.decls[n] == nil {
			v.decls[n] = &decl{name: n, kind: kind}
		}
		v.decls[n].add(part{f, node})
		return v.decls[n]
	}
	for _, declared := range f.syntax.Decls {
		switch declared := declared.(type) {
		case *ast.FuncDecl:
			add(token.FUNC, symbol.DeclaredName(declared), declared)
		case *ast.GenDecl:
			for _, spec := range declared.Specs {
				for _, id := range namesOf(spec) {
					d := add(declared.Tok, id.Name, spec)
					if constant, ok := f.info.Defs[id].(*types.Const); ok {
						d.text += constant.Val().ExactString() // iota is not in the syntax
					}
				}
			}
		}
	}
}

func namesOf(spec ast.Spec) []*ast.Ident {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		return spec.Names
	case *ast.TypeSpec:
		return []*ast.Ident{spec.Name}
	}
	return nil
}

func (d *decl) add(p part) {
	d.parts = append(d.parts, p)
	d.text += p.spell(p.node, nil)
	if d.isRunAs("Example") {
		d.text += strings.Join(p.comments(), "")
	}
	for node := range ast.Preorder(p.node) {
		if n, ok := p.own(node); ok {
			d.names = append(d.names, n)
		}
		for _, target := range assignedBy(node) {
			if n, ok := p.own(lastName(p.root(target))); ok {
				d.writes = append(d.writes, n)
			}
		}
	}
}

// comments returns the text of those inside the declaration.
func (p part) comments() (texts []string) {
	for _, group := range p.syntax.Comments {
		if p.node.Pos() < group.Pos() && group.End() < p.node.End() {
			texts = append(texts, group.Text())
		}
	}
	return texts
}

// nodes yields all of the declaration's syntax.
func (d *decl) nodes() iter.Seq2[*file, ast.Node] {
	return func(yield func(*file, ast.Node) bool) {
		for _, p := range d.parts {
			for node := range ast.Preorder(p.node) {
				if !yield(p.file, node) {
					return
				}
			}
		}
	}
}

func (d *decl) place() string { return d.parts[0].place(d.parts[0].node) }

// function returns nil for another kind of declaration.
func (d *decl) function() *ast.FuncDecl {
	fn, _ := d.parts[0].node.(*ast.FuncDecl)
	return fn
}

// initialValue spells that of a variable or constant, with its type unless it is a constant value.
func (d *decl) initialValue() string {
	p := d.parts[0]
	spec := p.node.(*ast.ValueSpec)
	if len(spec.Values) == 1 && p.constant(spec.Values[0]) != nil {
		return p.constant(spec.Values[0]).ExactString()
	}
	return d.text
}

func (d *decl) isValue() bool { return d.kind == token.VAR || d.kind == token.CONST }

// isRunAs reports whether go test takes it for a function of the kind that any of some prefixes marks.
func (d *decl) isRunAs(prefixes ...string) bool {
	hasPrefix := func(prefix string) bool { return gotest.IsRunAs(d.id, prefix) }
	return d.inTests && d.kind == token.FUNC && d.id == d.member() && slices.ContainsFunc(prefixes, hasPrefix)
}

func (d *decl) isTest() bool      { return d.isRunAs("Test", "Example", "Fuzz") }
func (d *decl) isBenchmark() bool { return d.isRunAs("Benchmark") }

// runsAtStart reports whether it may run code before any test or benchmark does.
func (d *decl) runsAtStart() bool {
	return d.kind == token.VAR || d.id == "init" || d.inTests && d.id == "TestMain"
}

// differs reports whether another version lacks a declaration, or has it otherwise.
// That version must have read the package.
func (d *decl) differs(other *version) bool {
	return other.decls[d.name] == nil || other.decls[d.name].text != d.text
}

// reach returns some declarations, and those that they lead to through the ones that pass.
func (v *version) reach(passes func(*decl) bool, roots ...*decl) []*decl {
	reached, seen := slices.Clone(roots), map[*decl]bool{}
	for _, d := range roots {
		seen[d] = true
	}
	for i := 0; i < len(reached); i++ {
		for _, d := range v.mentionedBy(reached[i]) {
			if !seen[d] && passes(d) {
				seen[d], reached = true, append(reached, d)
			}
		}
	}
	return reached
}

// mentionedBy takes a type of the tests to mention its methods, as a suite's are found by reflection.
func (v *version) mentionedBy(d *decl) (mentioned []*decl) {
	for _, n := range d.names {
		if v.decls[n] != nil {
			mentioned = append(mentioned, v.decls[n])
		}
	}
	if d.inTests && d.kind == token.TYPE {
		mentioned = append(mentioned, v.where(func(m *decl) bool { return m.pkg == d.pkg && strings.HasPrefix(m.id, d.id+".") })...)
	}
	return mentioned
}

// withHelpers returns some declarations of test files, and the helpers that they lead to.
func (v *version) withHelpers(roots ...*decl) []*decl {
	return v.reach(func(d *decl) bool { return d.inTests || slices.Contains(v.helpers, d.pkg) }, roots...)
}

// startUp returns what a package's test files run before any test, other than to fill a variable.
func (v *version) startUp(importPath string) []*decl {
	return subset.Where(v.tests(importPath), func(d *decl) bool { return d.runsAtStart() && (d.kind == token.FUNC || d.id == "_") })
}

// place returns a position as the user would type it.
func (f *file) place(node ast.Node) string {
	at := f.fset.PositionFor(node.Pos(), false)
	return fmt.Sprintf("%s:%d", filepath.ToSlash(f.ShortPath(at.Filename)), at.Line)
}
