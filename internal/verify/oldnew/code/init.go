package code

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"
)

// initialisers returns what runs when the package is loaded.
func (p *Package) initialisers() []*Decl {
	return slices.DeleteFunc(slices.Clone(p.Decls), func(d *Decl) bool {
		_, isVar := d.Object.(*types.Var)
		return !isVar && !d.IsInit()
	})
}

// initialisersThat returns those that run code which passes a test, in the packages read so far.
func (v *Version) initialisersThat(test func(*summary) bool) (found []*Decl) {
	for _, path := range slices.Sorted(maps.Keys(v.packages)) {
		for _, d := range v.packages[path].initialisers() {
			if slices.ContainsFunc(v.directCallees(d), func(run *Decl) bool { return test(run.summary()) }) {
				found = append(found, d)
			}
		}
	}
	return found
}

// directCallees returns a declaration and the functions that it calls outright, in the user's
// packages and those read so far.
func (v *Version) directCallees(root *Decl) []*Decl {
	if root.callees != nil && root.calleesAt == len(v.packages) {
		return root.callees
	}
	all, seen := []*Decl{root}, map[*Decl]bool{root: true}
	for i := 0; i < len(all); i++ {
		for _, callee := range all[i].summary().called {
			key, _ := KeyOf(callee)
			if !v.IsOwn(key.Path) && v.packages[key.Path] == nil {
				continue
			}
			if d := bodyOf(v.Decl(key)); d != nil && !seen[d] {
				seen[d] = true
				all = append(all, d)
			}
		}
	}
	root.callees, root.calleesAt = all, len(v.packages)
	return all
}

// bodyOf returns what a call of a function or variable runs, as far as its declaration shows.
func bodyOf(d *Decl) *Decl {
	if d == nil || d.Func() != nil {
		return d
	}
	if d.body == nil {
		// Its closures now count as called, and so do the functions that it names.
		body := *d
		body.cachedSummary = new(*d.summary())
		body.cachedSummary.called = slices.DeleteFunc(slices.Clone(body.cachedSummary.objects), func(obj types.Object) bool {
			_, isFunction := obj.Type().Underlying().(*types.Signature)
			return !isFunction
		})
		d.body = &body
	}
	return d.body
}

// callOf returns the first function that is called outright and is on a list, if any.
func (u *summary) callOf(list string) types.Object {
	for _, callee := range u.called {
		if key, _ := KeyOf(callee); listed(list, key) {
			return callee
		}
	}
	return nil
}

// RunsAtInit reports whether loading its package calls a function.
func (p *Pair) RunsAtInit(d *Decl) bool { return p.New.runsAtInit(d) }

func (v *Version) runsAtInit(d *Decl) bool {
	return slices.ContainsFunc(d.Package.initialisers(), func(initialiser *Decl) bool {
		return slices.Contains(v.directCallees(initialiser), d)
	})
}

// InitHazard returns a call by which merely loading a package changes files, dials or
// starts a process, or "". Initialisers get no generated input and run under `go test`
// too, but a comparison runs them many times. It follows only direct calls: the kernel stops
// what it misses, and where that cannot, [Version.InitReach] is needed.
func (v *Version) InitHazard(path string) string {
	for _, pkg := range v.systemImports(path) {
		for _, initialiser := range pkg.initialisers() {
			for _, d := range v.directCallees(initialiser) {
				if callee := d.summary().callOf(changesSystem); callee != nil {
					key, _ := KeyOf(callee)
					return callee.Pkg().Name() + "." + key.Name + " (in " + pkg.ID + ")"
				}
			}
		}
	}
	return ""
}

// systemImports reads a package, the user's packages that it depends on, and those of other
// modules that import a way to the system. To read all dependencies would take too long.
func (v *Version) systemImports(path string) (all []*Package) {
	ways := []string{"os", "os/exec", "io/ioutil", "net", "net/http", "database/sql", "syscall"}
	return v.imports(path, func(pkg *packages.Package) bool {
		if v.IsOwn(pkg.ID) {
			return true
		}
		return !v.IsStandard(pkg.ID) && slices.ContainsFunc(ways, func(way string) bool { return pkg.Imports[way] != nil })
	})
}
