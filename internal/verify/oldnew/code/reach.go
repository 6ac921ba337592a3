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
	Concurrent Traits = 1 << iota // it starts goroutines, or selects
	Clock                         // it reads the time
	Random                        // it uses random numbers, or what varies by process or build
	Prints                        // it writes to the standard output
	Waits                         // it may take time without using the processor
	Chance                        // it uses random numbers; this comes with Random
	System                        // it opens files or sockets, or starts programs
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
	invoked   map[string]bool // the names of methods that are called through interfaces
}

// anyExported is in Reach.invoked once reflection may call any exported method.
const anyExported = ""

// Reach returns one with no declarations yet. The methods that the standard library calls
// through interfaces, such as String, count as invoked from the start.
func (v *Version) Reach() *Reach {
	r := &Reach{version: v, decls: map[Key]*Decl{}, types: map[Key]*types.Named{}, invoked: map[string]bool{}}
	for name := range strings.FieldsSeq(calledByStandard) {
		r.invoked[name] = true
	}
	return r
}

// With returns a copy of the reach with more declarations, and calls through interfaces, in it.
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

// add adds a declaration, which may be nil, and all that it leads to.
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
		r.addWriters(d)
	}
}

// addWriters adds the code that sets a variable, where that decides what a use of it does.
func (r *Reach) addWriters(variable *Decl) {
	t, key := variable.Object.Type(), variable.Key
	// An initialiser may store a function or an implementation, as in a registry.
	if holdsCode(t) && t != types.Universe.Lookup("error").Type() {
		r.addAll(r.version.initialisersThat(func(u *summary) bool { return u.written[key] || u.passed[key] }))
	}
	// To write to a file is harmless only if whatever opened it is.
	if holdsFile(t) {
		for _, d := range variable.Package.Decls {
			if d.summary().written[key] {
				r.add(d)
			}
		}
	}
}

func (r *Reach) addAll(decls []*Decl) {
	for _, d := range decls {
		r.add(d)
	}
}

// follow goes on to an object that a declaration mentions.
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
	// To log is harmless only if the writer or handler that an initialiser installed is.
	if key.Path == "log" || key.Path == "log/slog" {
		r.addAll(r.version.initialisersThat(func(u *summary) bool { return u.callOf(installsLogger) != nil }))
	}
	if listed(callsAnyMethod, key) {
		r.invoke(anyExported)
	}
}

// addType adds a type, and those of its methods that are invoked so far.
func (r *Reach) addType(obj *types.TypeName) {
	key, _ := KeyOf(obj)
	if named, ok := types.Unalias(obj.Type()).(*types.Named); ok && r.types[key] == nil {
		r.types[key] = named
		r.addMethods(named, func(m *types.Func) bool {
			byReflection := r.invoked[anyExported] && m.Exported()
			return r.invoked[m.Name()] || byReflection
		})
	}
}

// invoke adds a method's name, and the methods of that name of the types so far.
func (r *Reach) invoke(name string) {
	if r.invoked[name] {
		return
	}
	r.invoked[name] = true
	for _, key := range slices.SortedFunc(maps.Keys(r.types), compareKeys) {
		r.addMethods(r.types[key], func(m *types.Func) bool {
			byReflection := name == anyExported && m.Exported()
			return m.Name() == name || byReflection
		})
	}
}

func (r *Reach) addMethods(named *types.Named, wanted func(*types.Func) bool) {
	for method := range named.Methods() {
		key, ok := KeyOf(method)
		switch {
		case !ok || !wanted(method):
		case !r.version.IsStandard(key.Path):
			r.add(r.version.Decl(key))
		case !r.allows(key, method):
			r.noteHazard(method.Pkg().Name() + "." + key.Name)
		}
	}
}
