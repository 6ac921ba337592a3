package facts

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
)

// neighbours sums up the Go files in the package's folder that were not
// type-checked with it: tests, and files for other build tags.
type neighbours struct {
	declared  map[string]bool // at the top level, imports included
	methods   map[string]bool // "Type.Method"
	mentioned map[string]bool
	selected  map[string]bool // before a dot, as the name of an import is
	atStartup map[string]bool // mentioned in a file that makes calls to initialise variables

	bodies map[string][]ast.Node // the declarations of each top-level name and each method's name
}

func newNeighbours() *neighbours {
	return &neighbours{
		declared: map[string]bool{}, methods: map[string]bool{},
		mentioned: map[string]bool{}, selected: map[string]bool{}, atStartup: map[string]bool{},
		bodies: map[string][]ast.Node{},
	}
}

func (p *Package) readNeighbours() *neighbours {
	n := newNeighbours()
	if len(p.Funcs) == 0 {
		return n
	}
	checked := map[string]bool{}
	for _, file := range p.syntax {
		checked[p.Fset.File(file.FileStart).Name()] = true
	}
	dir := filepath.Dir(p.Funcs[0].File.Path)
	entries, _ := os.ReadDir(dir) // a file was just read from it
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if checked[path] || filepath.Ext(path) != ".go" {
			continue
		}
		// A file with syntax errors still gives the names that could be parsed.
		file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if file != nil && file.Name.Name == p.Types.Name() {
			n.add(file, strings.HasSuffix(path, "_test.go"))
		}
	}
	return n
}

func (n *neighbours) add(file *ast.File, isTest bool) {
	calls := false
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			n.bodies[decl.Name.Name] = append(n.bodies[decl.Name.Name], decl)
			if decl.Recv == nil {
				n.declared[decl.Name.Name] = true
			} else {
				n.methods[symbol.DeclaredName(decl)] = true
			}
		case *ast.GenDecl:
			if decl.Tok == token.VAR && Has[*ast.CallExpr](decl) {
				calls = true
			}
			for _, spec := range decl.Specs {
				for _, name := range specNames(spec) {
					n.declared[name.Name] = true
					n.bodies[name.Name] = append(n.bodies[name.Name], spec)
				}
			}
		}
	}
	for sel := range All[*ast.SelectorExpr](file) {
		if id, ok := sel.X.(*ast.Ident); ok {
			n.selected[id.Name] = true
		}
	}
	for id := range All[*ast.Ident](file) {
		n.mentioned[id.Name] = true
		// The variables of test files are initialised after the package's own.
		if calls && !isTest {
			n.atStartup[id.Name] = true
		}
	}
}

func (n *neighbours) redeclares(decl *ast.FuncDecl) bool {
	return n.declared[symbol.DeclaredName(decl)] || n.methods[symbol.DeclaredName(decl)]
}

func specNames(spec ast.Spec) []*ast.Ident {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		return spec.Names
	case *ast.TypeSpec:
		return []*ast.Ident{spec.Name}
	case *ast.ImportSpec:
		if spec.Name != nil {
			return []*ast.Ident{spec.Name}
		}
	}
	return nil
}

// Mentioned reports whether the function declares or uses the unqualified name
// for anything but the given object, which may be nil.
func (f *Func) Mentioned(name string, except types.Object) bool {
	return Any(f.Decl, func(id *ast.Ident) bool {
		if id.Name != name || f.isSelected(id) {
			return false
		}
		obj := f.Info.ObjectOf(id)
		v, isVar := obj.(*types.Var)
		isExcepted := obj != nil && obj == except
		isFieldName := isVar && v.IsField() && !v.Embedded()
		return !isExcepted && !isFieldName
	})
}

// FreeLocally reports whether a new variable of the function can take name
// without clashing with anything or hiding it.
func (f *Func) FreeLocally(name string) bool {
	return token.IsIdentifier(name) && f.Lookup(name, f.Decl.Pos()) == nil && !f.Mentioned(name, nil)
}

// FreeInFile reports whether a new import of the function's file can take name.
func (f *Func) FreeInFile(name string) bool {
	return f.FreeLocally(name) && !f.neighbours().declared[name]
}

// FreeInPackage reports whether a new package-level declaration can take name,
// under any build tags and with the tests.
func (f *Func) FreeInPackage(name string) bool {
	return f.FreeLocally(name) && !f.takenInPackage(name)
}

// CanPromote reports whether a local variable could keep its name at package level.
func (f *Func) CanPromote(v *types.Var) bool {
	return !f.Mentioned(v.Name(), v) && !f.takenInPackage(v.Name())
}

func (p *Package) takenInPackage(name string) bool {
	return name == "init" || p.neighbours().declared[name] || p.neighbours().selected[name] ||
		slices.ContainsFunc(p.syntax, func(file *ast.File) bool { return p.Lookup(name, file.Name.Pos()) != nil })
}

// Hides reports whether a predeclared name may mean something else in the function.
func (f *Func) Hides(name string) bool {
	builtin := types.Universe.Lookup(name)
	if builtin == nil {
		return false
	}
	return f.Lookup(name, f.Decl.Pos()) != builtin || f.Mentioned(name, builtin) || f.neighbours().declared[name]
}

// HasMethod reports whether a value of type t has an exported method, in this
// build, in another, or in the tests.
func (p *Package) HasMethod(t types.Type, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	inNeighbour := ok && named.Obj().Pkg() == p.Types && p.neighbours().methods[named.Obj().Name()+"."+name]
	return inNeighbour || types.NewMethodSet(t).Lookup(nil, name) != nil
}

// Internal reports whether [Package.Uses] has every use of a package-level object.
func (p *Package) Internal(obj types.Object) bool {
	return obj.Pkg() == p.Types && !obj.Exported() && !p.neighbours().mentioned[obj.Name()]
}

// Helper returns the source of the package's function called name, if f can call
// it in every build and it uses only the given imports.
func (f *Func) Helper(name string, imports []string) (source string, ok bool) {
	obj := f.Types.Scope().Lookup(name)
	decl, ok := f.parents[f.defs[obj]].(*ast.FuncDecl)
	if !ok || decl == f.Decl || f.Mentioned(name, obj) {
		return "", false
	}
	file := f.files[f.parents[decl].(*ast.File)]
	foreign := Any(decl, func(id *ast.Ident) bool {
		imported, ok := f.Info.Uses[id].(*types.PkgName)
		return ok && !slices.Contains(imports, imported.Imported().Path())
	})
	if file == nil || foreign {
		return "", false
	}
	if file != f.File && file.mayBeExcluded() {
		return "", false
	}
	return file.Text(decl), true
}

// mayBeExcluded reports whether the file's name or a build line may keep it out of a build.
func (f *File) mayBeExcluded() bool {
	header := string(f.Source[:f.Offset(f.Syntax.Package)])
	hasBuildLine := strings.Contains(header, "go:build") || strings.Contains(header, "+build")
	return hasBuildLine || strings.Contains(filepath.Base(f.Path), "_")
}
