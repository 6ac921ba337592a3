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
					f := Field{d.Key, field.Name()}
					isInternal := !field.Exported() && p.isInternal(pkg, f)
					if isInternal || !p.HasField(f) {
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

// isInternal reports whether a field is read, but only by edited code and by its type's methods.
// A getter does not count as one of those, since it shows the field as it is.
func (p *Pair) isInternal(pkg *Package, f Field) bool {
	isRead := false
	for _, d := range pkg.Decls {
		if !d.summary().read[f] {
			continue
		}
		isRead = true
		isMethod := strings.HasPrefix(d.Name, f.Type.Name+".")
		exposesIt := !isMethod || d.isGetter()
		if exposesIt && !p.Edited(d.Key) {
			return false
		}
	}
	return isRead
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
	isReached := func(d *Decl) bool { return reach[0].Has(d.Key) || reach[1].Has(d.Key) }
	for _, v := range fn.Package.Decls {
		if _, isVar := v.Object.(*types.Var); !isVar || !isReached(v) {
			continue
		}
		written := reach[0].Writes(v.Key) || reach[1].Writes(v.Key)
		readElsewhere := v.Object.Exported()
		for _, other := range fn.Package.Decls {
			if other.Func() == nil || other.IsInit() || !other.Mentions(v.Key) || isReached(other) {
				continue
			}
			otherWrites := other.summary().written[v.Key]
			if !otherWrites && !p.Edited(other.Key) {
				readElsewhere = true
			}
			eitherWrites := written || otherWrites
			if eitherWrites && !slices.Contains(s.Peers, other) {
				s.Peers = append(s.Peers, other)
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

// AwaitsNewField reports whether a function reads a field that the old version lacks, and that
// nothing in its reach sets. Its callers must then have set that first.
func (p *Pair) AwaitsNewField(fn *Decl, reach *Reach) bool {
	for field := range fn.summary().read {
		setsIt := func(d *Decl) bool { return d.summary().set[field] }
		if p.New.IsOwn(field.Type.Path) && !p.HasField(field) && p.IsMaintained(field) && !slices.ContainsFunc(reach.Decls(), setsIt) {
			return true
		}
	}
	return false
}
