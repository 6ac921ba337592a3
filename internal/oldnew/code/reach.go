package code

import (
	"go/types"
	"maps"
	"slices"
	"strings"
)

// Traits are what code does that bears on how to compare it.
type Traits int

// The traits.
const (
	Concurrent Traits = 1 << iota
	Clock
	Random
	Prints
	Waits
)

// A Reach is all that some calls can run.
//
// A function that is mentioned counts as called, which covers closures and function
// values. A call through an interface counts for the methods of that name of
// every type that is mentioned, since the only other values are whet's fakes.
type Reach struct {
	Traits Traits
	// Hazard is the first thing found that may reach the system, such as "os.Open", or empty.
	Hazard string

	tolerated string // a list of more that counts as harmless
	version   *Version
	decls     map[Key]*Decl
	types     map[Key]*types.Named
	invoked   map[string]bool // "" stands for every exported name
}

// Reach starts an empty one.
func (v *Version) Reach() *Reach {
	r := &Reach{version: v, decls: map[Key]*Decl{}, types: map[Key]*types.Named{}, invoked: map[string]bool{}}
	for name := range strings.FieldsSeq(calledByStandard) {
		r.invoked[name] = true
	}
	return r
}

// With returns the reach with more declarations, and calls through interfaces, in it.
func (r *Reach) With(keys []Key, invoked ...string) *Reach {
	next := *r
	next.decls, next.types, next.invoked = maps.Clone(r.decls), maps.Clone(r.types), maps.Clone(r.invoked)
	for _, key := range keys {
		next.add(r.version.Decl(key))
	}
	for _, name := range invoked {
		next.invoke(name)
	}
	return &next
}

// Has reports whether a declaration is in the reach.
func (r *Reach) Has(key Key) bool { return r.decls[key] != nil }

// Decls returns the declarations in the reach, in a fixed order.
func (r *Reach) Decls() []*Decl {
	return slices.SortedFunc(maps.Values(r.decls), func(a, b *Decl) int { return compareKeys(a.Key, b.Key) })
}

// Writes reports whether a function in the reach may change a package variable.
func (r *Reach) Writes(key Key) bool {
	for _, d := range r.decls {
		if d.Func() != nil && !d.IsInit() && d.summary().written[key] {
			return true
		}
	}
	return false
}

func (r *Reach) noteHazard(hazard string) {
	if r.Hazard == "" {
		r.Hazard = hazard
	}
}

func (r *Reach) add(d *Decl) {
	if d == nil || r.Has(d.Key) {
		return
	}
	r.decls[d.Key] = d
	u := d.summary()
	r.Traits |= u.traits
	r.noteHazard(u.unanalysable)
	for _, obj := range u.objects {
		r.follow(obj, u)
	}
	for _, name := range u.invoked {
		r.invoke(name)
	}
	switch obj := d.Object.(type) {
	case *types.TypeName:
		r.addType(obj)
	case *types.Var:
		if holdsCode(obj.Type()) && obj.Type() != types.Universe.Lookup("error").Type() {
			r.addAll(r.version.initialisersThat(func(u *summary) bool { return u.written[d.Key] || u.passed[d.Key] }))
		}
		// To write to a file is harmless only if whatever opened it is.
		if holdsFile(obj.Type()) {
			r.addAll(slices.DeleteFunc(slices.Clone(d.Package.Decls), func(other *Decl) bool { return !other.summary().written[d.Key] }))
		}
	}
}

func (r *Reach) addAll(decls []*Decl) {
	for _, d := range decls {
		r.add(d)
	}
}

func (r *Reach) follow(obj types.Object, from *summary) {
	key, _ := KeyOf(obj)
	if !r.version.IsStandard(key.Path) {
		if pkg := r.version.Package(key.Path); pkg.Err != nil {
			r.noteHazard(key.Path + ", which could not be read")
		}
		r.add(r.version.Decl(key))
		return
	}
	switch obj := obj.(type) {
	case *types.TypeName:
		// A pointer can come only from a function, which is judged where it is called.
		if !from.onlyByPointer[key] {
			r.addType(obj)
		}
	case *types.Func, *types.Var:
		r.judge(key, obj)
	}
}

func (r *Reach) allows(key Key, obj types.Object) bool {
	return isHarmless(key, obj) || listed(r.tolerated, key)
}

// judge takes note of a function, method or variable of the standard library.
func (r *Reach) judge(key Key, obj types.Object) {
	if !r.allows(key, obj) {
		r.noteHazard(obj.Pkg().Name() + "." + key.Name)
	}
	r.Traits |= traitsOf(key)
	if key.Path == "log" || key.Path == "log/slog" {
		r.addAll(r.version.initialisersThat(func(u *summary) bool { return u.callOf(installsLogger) != nil }))
	}
	if listed(callsAnyMethod, key) {
		r.invoke("")
	}
}

func (r *Reach) addType(obj *types.TypeName) {
	key, _ := KeyOf(obj)
	if named, ok := types.Unalias(obj.Type()).(*types.Named); ok && r.types[key] == nil {
		r.types[key] = named
		r.addMethods(named, func(m *types.Func) bool { return r.invoked[m.Name()] || r.invoked[""] && m.Exported() })
	}
}

func (r *Reach) invoke(name string) {
	if r.invoked[name] {
		return
	}
	r.invoked[name] = true
	for _, key := range slices.SortedFunc(maps.Keys(r.types), compareKeys) {
		r.addMethods(r.types[key], func(m *types.Func) bool { return m.Name() == name || name == "" && m.Exported() })
	}
}

func (r *Reach) addMethods(named *types.Named, wanted func(*types.Func) bool) {
	for method := range named.Methods() {
		if key, ok := KeyOf(method); ok && wanted(method) {
			if r.version.IsStandard(key.Path) {
				if !r.allows(key, method) {
					r.noteHazard(method.Pkg().Name() + "." + key.Name)
				}
				continue
			}
			r.add(r.version.Decl(key))
		}
	}
}
