package code

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// IsAPI reports whether code in other modules can name a declaration.
func (d *Decl) IsAPI() bool {
	isImportable := d.Package.Name != "main" && !slices.Contains(strings.Split(d.Path, "/"), "internal")
	return isImportable && ast.IsExported(d.Name) && d.Object.Exported()
}

// Removed returns the declarations of a package that only the old version has, and that code may
// miss although it compiles here: its API, and the methods that an assertion could look for.
func (p *Pair) Removed(path string) (removed []*Decl) {
	for _, d := range p.Old.Package(path).Decls {
		if p.New.Decl(d.Key) != nil {
			continue
		}
		receiver, _, isMethod := strings.Cut(d.Name, ".")
		switch {
		case d.IsInit() || d.Object.Name() == "_":
		case isMethod && p.isMissed(d, p.New.Decl(Key{path, receiver})), !isMethod && d.IsAPI():
			removed = append(removed, d)
		}
	}
	return removed
}

// isMissed reports whether a type, which may be gone itself, lacks a method that may be looked for.
func (p *Pair) isMissed(method, receiver *Decl) bool {
	if receiver == nil {
		return false
	}
	if method.IsAPI() {
		return true
	}
	name := method.Object.Name()
	if slices.Contains(strings.Fields(calledByStandard), name) && !slices.Contains(strings.Fields(neverOptional), name) {
		return true
	}
	// An interface of the user's, named or not, has a method of that name.
	return slices.ContainsFunc(p.New.OwnImports(method.Path), func(pkg *Package) bool {
		return slices.ContainsFunc(pkg.Decls, func(d *Decl) bool { return d.declaresMethod(name) })
	})
}

// neverOptional lists those of calledByStandard without which code would not compile.
const neverOptional = "Len Less Swap Push Pop Lock Unlock Reset Visit"

func (d *Decl) declaresMethod(name string) bool {
	for n := range ast.Preorder(d.Node) {
		if spec, ok := n.(*ast.InterfaceType); ok {
			methods := slices.Collect(d.Package.TypesInfo.TypeOf(spec).(*types.Interface).Methods())
			if slices.ContainsFunc(methods, func(m *types.Func) bool { return m.Name() == name }) {
				return true
			}
		}
	}
	return false
}

// RemovedInits returns the init functions of a package that only the old version has, where the
// new one has fewer, and that do more than fill the package's variables. Their loss would show
// through no function.
func (p *Pair) RemovedInits(path string) (removed []*Decl) {
	inits := func(v *Version) []*Decl {
		return slices.DeleteFunc(slices.Clone(v.Package(path).Decls), func(d *Decl) bool { return !d.IsInit() })
	}
	for _, d := range inits(p.Old) {
		isKept := slices.ContainsFunc(inits(p.New), func(now *Decl) bool { return fingerprint(now) == fingerprint(d) })
		fills := slices.ContainsFunc(p.Old.directCallees(d), func(run *Decl) bool {
			return slices.ContainsFunc(d.Package.Decls, func(v *Decl) bool { return run.summary().written[v.Key] })
		})
		if p.New.Decl(d.Key) == nil && !isKept && !fills {
			removed = append(removed, d)
		}
	}
	return removed
}

// EditedCode returns the edited variables of a package that are given a function literal, or that
// are API and may hold a function. What those do shows only as they are called.
func (p *Pair) EditedCode(path string) []*Decl {
	return slices.DeleteFunc(slices.Clone(p.New.Package(path).Decls), func(d *Decl) bool {
		if _, isVar := d.Object.(*types.Var); !isVar || d.Object.Name() == "_" || !p.Edited(d.Key) || p.isDead(d) {
			return true
		}
		hasStatements := slices.ContainsFunc(d.parts(), func(part part) bool {
			_, ok := part.node.(ast.Stmt)
			return ok
		})
		isOpaqueAPI := d.IsAPI() && p.Old.Decl(d.Key) != nil && holdsCode(d.Object.Type()) && d.Object.Type().String() != "error"
		return !hasStatements && !isOpaqueAPI
	})
}

// AffectedValues returns the variables of a package that may start with another value than before,
// where that matters in itself. They are its API, and the fixed tables and limits that unchanged
// code reads, as inputs may come to only a few of the entries, and not to the limit.
func (p *Pair) AffectedValues(path string) []*Decl {
	pkg := p.New.Package(path)
	isFixedTable := func(table *Decl) bool {
		readsIt := func(d *Decl) bool { return d.Func() != nil && !d.IsInit() && d.Mentions(table.Key) && !p.Edited(d.Key) }
		return isData(table.Object.Type()) && slices.ContainsFunc(pkg.Decls, readsIt) && !p.isFilledLater(table.Key)
	}
	return slices.DeleteFunc(slices.Clone(pkg.Decls), func(d *Decl) bool {
		if _, isVar := d.Object.(*types.Var); !isVar || d.Object.Name() == "_" || !p.SameType(d.Key) {
			return true
		}
		_, wasVar := p.Old.Decl(d.Key).Object.(*types.Var)
		return !wasVar || !d.IsAPI() && !isFixedTable(d) || !p.isAffected(d.Key)
	})
}

// isFilledLater reports whether either version may write to a variable after its package has loaded.
func (p *Pair) isFilledLater(key Key) bool {
	for _, v := range p.Versions() {
		for _, d := range v.Package(key.Path).Decls {
			if d.Func() != nil && d.summary().written[key] && !v.runsAtInit(d) {
				return true
			}
		}
	}
	return false
}

// GoneWith returns the declarations that the old version of one used, near or far, and that are gone.
func (p *Pair) GoneWith(key Key) (gone []Key) {
	for queue := []Key{key}; len(queue) > 0; queue = queue[1:] {
		d := p.Old.Decl(queue[0])
		if d == nil {
			continue
		}
		for used := range d.summary().keys {
			if p.Old.IsOwn(used.Path) && p.New.Decl(used) == nil && !slices.Contains(gone, used) {
				gone, queue = append(gone, used), append(queue, used)
			}
		}
	}
	return gone
}
