package code

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// Hidden lists, as path.Type.field, the fields that are a matter of representation, in
// a package and the user's packages below it. Those are the fields that only one version
// has, and the unexported ones that only methods and edited functions read: a cache,
// say. What they hold shows in later calls. Types that only one version has are
// listed as path.Type.
func (p *Pair) Hidden(path string) (hidden []string) {
	for _, v := range p.Versions() {
		for _, pkg := range v.OwnImports(path) {
			for _, d := range pkg.Decls {
				if _, ok := d.Object.(*types.TypeName); !ok {
					continue
				}
				if !p.SameType(d.Key) {
					hidden = append(hidden, d.Path+"."+d.Name)
				}
				for _, field := range fieldsOf(d) {
					if f := (Field{d.Key, field.Name()}); !p.HasField(f) || !field.Exported() && p.isInternal(pkg, f) {
						hidden = append(hidden, d.Path+"."+d.Name+"."+f.Name)
					}
				}
			}
		}
	}
	slices.Sort(hidden)
	return slices.Compact(hidden)
}

func fieldsOf(d *Decl) []*types.Var {
	if d != nil {
		if s, ok := d.Object.Type().Underlying().(*types.Struct); ok {
			return slices.Collect(s.Fields())
		}
	}
	return nil
}

// HasField reports whether both versions have a field, with the same type.
func (p *Pair) HasField(f Field) bool {
	var spelled []string
	for _, v := range p.Versions() {
		for _, field := range fieldsOf(v.Decl(f.Type)) {
			if field.Name() == f.Name {
				spelled = append(spelled, spell(field.Type()))
			}
		}
	}
	return len(spelled) == 2 && spelled[0] == spelled[1]
}

func (p *Pair) isInternal(pkg *Package, f Field) (internal bool) {
	for _, d := range pkg.Decls {
		if d.summary().read[f] {
			if !p.Edited(d.Key) && (!strings.HasPrefix(d.Name, f.Type.Name+".") || d.isGetter()) {
				return false
			}
			internal = true
		}
	}
	return internal
}

func (d *Decl) isGetter() bool {
	if body := d.Func().Body; body != nil && len(body.List) == 1 {
		if ret, ok := body.List[0].(*ast.ReturnStmt); ok && len(ret.Results) == 1 {
			_, ok := ret.Results[0].(*ast.SelectorExpr)
			return ok
		}
	}
	return false
}

// IsMaintained reports whether the package assigns to a field, and so may keep an invariant in it.
func (p *Pair) IsMaintained(f Field) bool {
	return slices.ContainsFunc(p.New.Package(f.Type.Path).Decls, func(d *Decl) bool { return d.summary().set[f] })
}

// State sorts out the variables of a package that a call uses.
type State struct {
	Watched  []*Decl // it may write them, and code that did not change reads them
	Settings []*Decl // it reads them, and other packages may set them
	Peers    []*Decl // the other functions that use what it writes, or write what it reads
}

// State returns that of a function, given its reach in each version.
func (p *Pair) State(fn *Decl, reach [2]*Reach) (s State) {
	for _, v := range fn.Package.Decls {
		if _, ok := v.Object.(*types.Var); !ok || !reach[0].Has(v.Key) && !reach[1].Has(v.Key) {
			continue
		}
		written, readElsewhere := reach[0].Writes(v.Key) || reach[1].Writes(v.Key), v.Object.Exported()
		for _, d := range fn.Package.Decls {
			if d.Func() == nil || d.IsInit() || !d.Mentions(v.Key) || reach[0].Has(d.Key) || reach[1].Has(d.Key) {
				continue
			}
			readElsewhere = readElsewhere || !p.Edited(d.Key) && !d.summary().written[v.Key]
			if (written || d.summary().written[v.Key]) && !slices.Contains(s.Peers, d) {
				s.Peers = append(s.Peers, d)
			}
		}
		_, isBasic := v.Object.Type().Underlying().(*types.Basic)
		switch {
		case !p.SameType(v.Key):
		case written && readElsewhere:
			s.Watched = append(s.Watched, v)
		case !written && isBasic && v.Object.Exported():
			s.Settings = append(s.Settings, v)
		}
	}
	return s
}

// ExpectsNil reports whether a function compares a parameter with nil.
func (d *Decl) ExpectsNil(param int) (found bool) {
	info, want := d.Package.TypesInfo, d.Object.(*types.Func).Signature().Params().At(param)
	for n := range ast.Preorder(d.Node) {
		if test, ok := n.(*ast.BinaryExpr); ok && info.Types[test.Y].IsNil() {
			name, ok := test.X.(*ast.Ident)
			found = found || ok && info.Uses[name] == want
		}
	}
	return found
}
