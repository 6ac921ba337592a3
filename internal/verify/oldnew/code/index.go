package code

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"
)

// A Version is the code on one side of a comparison. It is not safe for concurrent use.
type Version struct {
	check    CheckFunc
	standard func(path string) bool
	own      []string
	packages map[string]*Package
}

// A CheckFunc type-checks a package, and returns it with the text of its files, by path.
type CheckFunc func(path string) (*packages.Package, map[string][]byte, error)

// NewVersion reads packages through check, as they are needed. standard says which are of the
// standard library, and own lists the user's.
func NewVersion(check CheckFunc, standard func(path string) bool, own []string) *Version {
	return &Version{check, standard, own, map[string]*Package{}}
}

// Sources reads the files of a package, for a [CheckFunc].
func Sources(pkg *packages.Package) (sources map[string][]byte, err error) {
	sources = map[string][]byte{}
	for _, file := range pkg.CompiledGoFiles {
		if sources[file], err = os.ReadFile(file); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// A Package is a type-checked package, or the reason that there is none.
type Package struct {
	*packages.Package
	Err     error
	Decls   []*Decl // in source order
	byName  map[string]*Decl
	sources map[string][]byte
}

// A Key names a declaration in either version.
type Key struct {
	Path string
	Name string // F, T.M, or for init functions init#FILE#N
}

// A Decl is a function, method, type, constant or variable at the top of a package.
type Decl struct {
	Key
	Package *Package
	Object  types.Object
	Node    ast.Node // a FuncDecl, TypeSpec or ValueSpec

	// The rest are worked out on first use.
	cachedSummary *summary
	cachedParts   []part
	callees       []*Decl // from Version.directCallees
	calleesAt     int     // how many packages had been read then, as more may add callees
	body          *Decl   // from bodyOf
}

// Func returns the syntax of a function or method, and nil for anything else.
func (d *Decl) Func() *ast.FuncDecl {
	fn, _ := d.Node.(*ast.FuncDecl)
	return fn
}

// IsInit reports whether this is an init function.
func (d *Decl) IsInit() bool {
	return d.Func() != nil && d.Func().Recv == nil && d.Object.Name() == "init"
}

// IsMain reports whether this is where a program starts.
func (d *Decl) IsMain() bool { return d.Name == "main" && d.Package.Name == "main" }

// Position returns where the declaration starts in the user's file, whatever line directives say.
func (d *Decl) Position() token.Position {
	return d.Package.Fset.PositionFor(d.Node.Pos(), !d.isCompiledAsIs())
}

// isCompiledAsIs reports whether the compiler reads the declaration's file itself, and not cgo's translation.
func (d *Decl) isCompiledAsIs() bool {
	return slices.Contains(d.Package.GoFiles, d.Package.Fset.File(d.Node.Pos()).Name())
}

// isInSource reports whether the declaration is in a file of the package, and not made up by cgo.
func (d *Decl) isInSource() bool { return slices.Contains(d.Package.GoFiles, d.Position().Filename) }

// IsOwn reports whether a package is the user's.
func (v *Version) IsOwn(path string) bool { return slices.Contains(v.own, path) }

// IsStandard reports whether a package is of the standard library.
func (v *Version) IsStandard(path string) bool { return v.standard(path) }

// Package returns a package that is not standard.
func (v *Version) Package(path string) *Package {
	if v.packages[path] == nil {
		p := &Package{byName: map[string]*Decl{}}
		p.Package, p.sources, p.Err = v.check(path)
		if p.Err == nil {
			p.index()
		}
		v.packages[path] = p
	}
	return v.packages[path]
}

// Decl returns a declaration, or nil if this version has none such.
func (v *Version) Decl(key Key) *Decl {
	if key.Path == "" || v.standard(key.Path) {
		return nil
	}
	return v.Package(key.Path).byName[key.Name]
}

// OwnImports returns a package and the user's packages that it depends on.
func (v *Version) OwnImports(path string) []*Package {
	return v.imports(path, func(pkg *packages.Package) bool { return v.IsOwn(pkg.ID) })
}

// imports returns those of a package and its dependencies that are wanted, dependencies first.
func (v *Version) imports(path string, wanted func(*packages.Package) bool) (all []*Package) {
	if root := v.Package(path); root.Err == nil {
		for pkg := range packages.Postorder([]*packages.Package{root.Package}) {
			if wanted(pkg) {
				all = append(all, v.Package(pkg.ID))
			}
		}
	}
	return all
}

func (p *Package) index() {
	for _, file := range p.Syntax {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				p.add(fn.Name, fn)
				continue
			}
			for _, spec := range decl.(*ast.GenDecl).Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					p.add(spec.Name, spec)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						p.add(name, spec)
					}
				}
			}
		}
	}
}

func (p *Package) add(name *ast.Ident, node ast.Node) {
	d := &Decl{Package: p, Object: p.TypesInfo.Defs[name], Node: node}
	if d.Object == nil {
		return
	}
	d.Key, _ = KeyOf(d.Object)
	// These names can be declared many times, so they are numbered within their file.
	if d.IsInit() || name.Name == "_" {
		for n := 0; n == 0 || p.byName[d.Name] != nil; n++ {
			d.Key = Key{p.ID, fmt.Sprintf("%s#%s#%d", name.Name, filepath.Base(d.Position().Filename), n)}
		}
	}
	p.byName[d.Name] = d
	p.Decls = append(p.Decls, d)
}

// KeyOf names an object, if it is a method of a concrete type or is declared at the top of a package.
func KeyOf(obj types.Object) (Key, bool) {
	if obj == nil || obj.Pkg() == nil {
		return Key{}, false
	}
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		named := NamedOf(fn.Signature().Recv().Type())
		if named == nil || types.IsInterface(named) {
			return Key{}, false
		}
		return Key{obj.Pkg().Path(), named.Obj().Name() + "." + obj.Name()}, true
	}
	return Key{obj.Pkg().Path(), obj.Name()}, obj.Parent() == obj.Pkg().Scope()
}

// NamedOf returns the named type that t is or points to, if any.
func NamedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

func compareKeys(a, b Key) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name))
}
