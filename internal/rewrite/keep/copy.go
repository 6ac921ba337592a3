package keep

// This file makes the first draft: a copy of a test, and of whatever it needs that is
// tied to *testing.T.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
)

// addedImports are what passes may come to use.
var addedImports = []string{"testing", "io", "os", "runtime", "strings"}

// A helper is a function, method, type or variable of the test files.
type helper struct {
	node     ast.Node
	keyword  string // to put before a specification
	names    []*ast.Ident
	receiver token.Pos // of a method's type
	// isTied says that it mentions testing.T or a helper that is tied, so that a benchmark needs a copy.
	isTied bool
}

// helpers holds them by the positions of their names.
type helpers map[token.Pos]*helper

func (s *source) helpers() helpers {
	all := helpers{}
	for _, file := range s.files {
		if !s.isInTestFile(file.Pos()) {
			continue
		}
		for _, decl := range file.Decls {
			for _, h := range s.helpersIn(decl) {
				for _, name := range h.names {
					all[name.Pos()] = h
				}
			}
		}
	}
	for isGrowing := true; isGrowing; {
		isGrowing = false
		for _, h := range all {
			ties := func(id *ast.Ident) bool {
				obj := s.info.Uses[id]
				return obj != nil && (isTestingT(obj) || all.isTied(obj.Pos()))
			}
			if !h.isTied && facts.Any(h.node, ties) {
				h.isTied, isGrowing = true, true
			}
		}
	}
	return all
}

func (all helpers) isTied(pos token.Pos) bool { return all[pos] != nil && all[pos].isTied }

func (s *source) helpersIn(decl ast.Decl) (found []*helper) {
	if fn, ok := decl.(*ast.FuncDecl); ok {
		h := &helper{node: fn, names: []*ast.Ident{fn.Name}}
		if recv := s.info.Defs[fn.Name].(*types.Func).Signature().Recv(); recv != nil {
			h.receiver = namedType(recv.Type()).Pos()
		}
		return []*helper{h}
	}
	group := decl.(*ast.GenDecl)
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			found = append(found, &helper{node: spec, keyword: "type ", names: []*ast.Ident{spec.Name}})
		case *ast.ValueSpec:
			found = append(found, &helper{node: spec, keyword: group.Tok.String() + " ", names: spec.Names})
		}
	}
	return found
}

// namedType returns the name of the type that t is or points to, or nil.
func namedType(t types.Type) *types.TypeName {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

func isTestingT(obj types.Object) bool {
	_, isType := obj.(*types.TypeName)
	return isType && packageOf(obj) == "testing" && obj.Name() == "T"
}

func isOfTestingT(t types.Type) bool { return namedType(t) != nil && isTestingT(namedType(t)) }

func packageOf(obj types.Object) string {
	if obj == nil || obj.Pkg() == nil {
		return ""
	}
	return obj.Pkg().Path()
}

// needed returns a test and then the tied helpers that it reaches. A type brings its methods.
func (s *source) needed(all helpers, test *ast.FuncDecl) []*helper {
	list := []*helper{all[test.Name.Pos()]}
	add := func(h *helper) {
		if h != nil && h.isTied && !slices.Contains(list, h) {
			list = append(list, h)
		}
	}
	for i := 0; i < len(list); i++ {
		for id := range facts.All[*ast.Ident](list[i].node) {
			if obj := s.info.Uses[id]; obj != nil {
				add(all[obj.Pos()])
			}
		}
		for _, h := range all {
			if h.receiver == list[i].names[0].Pos() {
				add(h)
			}
		}
	}
	slices.SortFunc(list[1:], func(a, b *helper) int { return int(a.node.Pos() - b.node.Pos()) })
	return list
}

// copyTest returns the first draft of a benchmark.
func (s *source) copyTest(test *ast.FuncDecl, isSubject func(string) bool) *draft {
	all := s.helpers()
	copied := s.needed(all, test)
	p := &plan{source: s, b: s.parameterName(copied), isSubject: isSubject}
	names := s.copyNames(all, copied)
	text := fmt.Sprintf("%s\n\npackage %s\n\nimport (\n%s\n)\n", s.buildLine(test), s.name, s.importsOf(copied))
	for i, h := range copied {
		edits := p.renames(h.node, names)
		if i == 0 && test.Type.Params.NumFields() == 0 {
			edits = append(edits, replace(test.Type.Params, "("+p.b+" *testing.T)"))
		}
		text += "\n\n"
		if name := h.names[0]; i > 0 && names[name.Pos()] != "" {
			text += fmt.Sprintf("// %s is %s for a benchmark.\n", names[name.Pos()], name.Name)
		}
		start := s.fset.File(h.node.Pos()).Offset(h.node.Pos())
		original := s.texts[s.fileName(h.node.Pos())][start:][:h.node.End()-h.node.Pos()]
		text += h.keyword + splice(string(original), h.node.Pos(), edits)
	}
	return p.newDraft(formatted(text)).apply(dropParallel, dropOutputComment).try(discardPrinting).try(discardStdout)
}

// parameterName returns b, unless the copied code has a use for that.
func (s *source) parameterName(copied []*helper) string {
	isTaken := func(name string) bool {
		return slices.ContainsFunc(copied, func(h *helper) bool {
			return facts.Any(h.node, func(id *ast.Ident) bool {
				obj := s.info.ObjectOf(id)
				return id.Name == name && (obj == nil || obj.Parent() != nil)
			})
		})
	}
	if !isTaken("b") {
		return "b"
	}
	return freeName("bench", isTaken)
}

// copyNames names the copies. The methods of a copied type keep theirs.
func (s *source) copyNames(all helpers, copied []*helper) map[token.Pos]string {
	names := map[token.Pos]string{copied[0].names[0].Pos(): draftTest}
	taken := map[string]bool{}
	for _, h := range all {
		for _, name := range h.names {
			taken[name.Name] = true
		}
	}
	for _, h := range copied[1:] {
		for _, name := range h.names {
			if !all.isTied(h.receiver) {
				stem := strings.TrimPrefix(strings.TrimPrefix(name.Name, "test"), "Test")
				free := freeName("bench"+capitalised(stem), func(n string) bool { return taken[n] || s.types.Scope().Lookup(n) != nil })
				names[name.Pos()], taken[free] = free, true
			}
		}
	}
	return names
}

func capitalised(name string) string {
	letters := []rune(name)
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}

func (p *plan) renames(n ast.Node, names map[token.Pos]string) (edits []edit) {
	for id := range facts.All[*ast.Ident](n) {
		obj := p.info.Uses[id]
		if obj == nil {
			obj = p.info.Defs[id]
		}
		v, isVar := obj.(*types.Var)
		switch {
		case obj != nil && names[obj.Pos()] != "":
			edits = append(edits, replace(id, names[obj.Pos()]))
		case isVar && v.Kind() == types.ParamVar && isOfTestingT(v.Type()):
			edits = append(edits, replace(id, p.b))
		}
	}
	return edits
}

// importsOf returns the imports that the copied code uses, and those that passes may add,
// with the standard library's first.
func (s *source) importsOf(copied []*helper) string {
	specs := map[string]string{} // by the name that each declares
	for _, name := range addedImports {
		if s.types.Scope().Lookup(name) == nil {
			specs[name] = fmt.Sprintf("%q", name)
		}
	}
	for _, h := range copied {
		for _, spec := range s.fileOf(h.node).Imports {
			name := s.info.PkgNameOf(spec)
			if !isImportUsed(s.info, name, h.node) {
				continue
			}
			key := name.Name()
			if key == "." {
				key += spec.Path.Value
			}
			specs[key] = importSpec(name.Name(), name.Imported())
		}
	}
	var groups [2][]string
	for _, spec := range specs {
		_, importPath, _ := strings.Cut(spec, `"`)
		first, _, _ := strings.Cut(strings.TrimSuffix(importPath, `"`), "/")
		if strings.Contains(first, ".") || first == s.module.Path {
			groups[1] = append(groups[1], spec)
		} else {
			groups[0] = append(groups[0], spec)
		}
	}
	return strings.Join(groups[0], "\n") + "\n\n" + strings.Join(groups[1], "\n") // formatting sorts them
}

func importSpec(name string, pkg *types.Package) string {
	if name == pkg.Name() {
		return fmt.Sprintf("%q", pkg.Path())
	}
	return fmt.Sprintf("%s %q", name, pkg.Path())
}

func isImportUsed(info *types.Info, name *types.PkgName, n ast.Node) bool {
	return facts.Any(n, func(id *ast.Ident) bool {
		obj := info.Uses[id]
		isDotted := name.Name() == "." && obj != nil && obj.Parent() == name.Imported().Scope()
		return obj == name || isDotted
	})
}

func dropUnusedImports(d *draft) (edits []edit) {
	for _, spec := range d.file.Imports {
		if name := d.local.PkgNameOf(spec); name == nil || !isImportUsed(d.local, name, d.file) {
			edits = append(edits, d.remove(spec))
		}
	}
	return edits
}

func dropParallel(d *draft) (edits []edit) {
	for _, stmt := range d.statements() {
		if d.testingMethod(callIn(stmt)) == "Parallel" {
			edits = append(edits, d.remove(stmt))
		}
	}
	return edits
}

var outputComment = lazy.Regexp(`(?i)^\s*(unordered )?output:`)

func dropOutputComment(d *draft) (edits []edit) {
	for _, group := range d.file.Comments {
		if outputComment().MatchString(group.Text()) {
			edits = append(edits, replace(group, ""))
		}
	}
	return edits
}

// discardPrinting keeps what an example prints out of the benchmark's results.
func discardPrinting(d *draft) (edits []edit) {
	for call := range facts.All[*ast.CallExpr](d.file) {
		if fn := d.named(call.Fun); packageOf(fn) == "fmt" && strings.HasPrefix(fn.Name(), "Print") {
			edits = append(edits, edit{lastName(call.Fun).Pos(), call.Lparen + 1, "F" + strings.ToLower(fn.Name()) + "(io.Discard, "})
		}
	}
	return edits
}

func discardStdout(d *draft) (edits []edit) {
	for e := range facts.All[*ast.SelectorExpr](d.file) {
		if obj := d.named(e); packageOf(obj) == "os" && obj.Name() == "Stdout" {
			edits = append(edits, replace(e, "io.Discard"))
		}
	}
	return edits
}
