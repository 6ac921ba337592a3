package code

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A Pair is two versions of the code.
type Pair struct {
	Old, New *Version
	edited   map[Key]bool // the answers of Edited so far
	affected map[Key]bool // and those of isAffected
}

// NewPair pairs two versions.
func NewPair(before, after *Version) *Pair {
	return &Pair{before, after, map[Key]bool{}, map[Key]bool{}}
}

// Versions returns the old and the new.
func (p *Pair) Versions() [2]*Version { return [2]*Version{p.Old, p.New} }

// Changed returns a package's functions, in the new version, whose behaviour may have
// changed other than through a function that is reported itself. reported says
// whether a package's functions are.
func (p *Pair) Changed(path string, reported func(path string) bool) (changed []*Decl) {
	for _, d := range p.New.Package(path).Decls {
		if d.Func() == nil || d.Object.Name() == "_" || !d.isInSource() || p.isDead(d) {
			continue
		}
		if p.Edited(d.Key) || p.usesAffected(d, reported) {
			changed = append(changed, d)
		}
	}
	return changed
}

// usesAffected reports whether a declaration names an affected variable, an affected function
// that the report leaves out, or an edited constant or type.
func (p *Pair) usesAffected(d *Decl, reported func(path string) bool) bool {
	return slices.ContainsFunc(d.summary().objects, func(obj types.Object) bool {
		key, _ := KeyOf(obj)
		switch obj.(type) {
		case *types.Func:
			return !reported(key.Path) && p.isAffected(key)
		case *types.Var:
			return p.isAffected(key)
		}
		return p.EditedByUser(key) && !p.onlyPointsToGrown(d, key)
	})
}

// isDead reports whether a function or variable is new, and nothing can run or use it.
func (p *Pair) isDead(d *Decl) bool {
	runsUnnamed := d.IsInit() || d.IsMain() || d.Func() == nil && d.initialiserCalls() || d.Func() != nil && d.Func().Recv != nil
	if runsUnnamed || d.Object.Exported() || p.Old.Decl(d.Key) != nil {
		return false
	}
	return !slices.ContainsFunc(d.Package.Decls, func(other *Decl) bool { return other != d && other.Mentions(d.Key) })
}

// onlyPointsToGrown reports whether a struct has only gained unexported fields, and a declaration
// has it only behind pointers. Such code cannot tell, as it copies and compares no whole value.
// Otherwise one new field would have every method of a large type compared.
func (p *Pair) onlyPointsToGrown(d *Decl, key Key) bool {
	grown := p.New.Decl(key)
	if !d.summary().onlyByPointer[key] || !p.SameType(key) || !onlyGains(p.Old.Decl(key), grown) {
		return false
	}
	for n := range ast.Preorder(d.Node) {
		if star, ok := n.(*ast.StarExpr); ok {
			value := d.Package.TypesInfo.Types[star]
			if named := NamedOf(value.Type); value.IsValue() && named != nil && named.Obj() == grown.Object {
				return false
			}
		}
	}
	return true
}

// onlyGains reports whether a struct keeps its fields and their tags, and any more are unexported and named.
func onlyGains(before, after *Decl) bool {
	was, wasStruct := before.Object.Type().Underlying().(*types.Struct)
	is, isStruct := after.Object.Type().Underlying().(*types.Struct)
	if !wasStruct || !isStruct {
		return false
	}
	spelled := func(s *types.Struct, i int) string { return fmt.Sprint(s.Field(i), s.Field(i).Embedded(), s.Tag(i)) }
	kept := 0
	for i := range is.NumFields() {
		if kept < was.NumFields() && spelled(was, kept) == spelled(is, i) {
			kept++
		} else if is.Field(i).Exported() || is.Field(i).Embedded() {
			return false
		}
	}
	return kept == was.NumFields()
}

// Edited reports whether a declaration of the user's differs in more than comments and layout.
func (p *Pair) Edited(key Key) bool {
	edited, known := p.edited[key]
	if !known {
		edited = fingerprint(p.Old.Decl(key)) != fingerprint(p.New.Decl(key))
		p.edited[key] = edited
	}
	return edited
}

// EditedByUser is like [Pair.Edited], but is false for anything outside the user's packages.
func (p *Pair) EditedByUser(key Key) bool { return p.New.IsOwn(key.Path) && p.Edited(key) }

// isAffected reports whether a declaration, or anything that it is made from, was edited.
func (p *Pair) isAffected(root Key) bool {
	if affected, known := p.affected[root]; known {
		return affected
	}
	seen := map[Key]bool{}
	var visit func(Key) bool
	visit = func(key Key) bool {
		if seen[key] || !p.New.IsOwn(key.Path) {
			return false
		}
		seen[key] = true
		if p.Edited(key) {
			return true
		}
		for _, v := range p.Versions() {
			if d := v.Decl(key); d != nil && slices.ContainsFunc(v.sourcesOf(d), visit) {
				return true
			}
		}
		return false
	}
	p.affected[root] = visit(root)
	return p.affected[root]
}

// sourcesOf returns what a declaration mentions, and for a variable the initialisers that fill it.
func (v *Version) sourcesOf(d *Decl) (keys []Key) {
	for key := range d.summary().keys {
		keys = append(keys, key)
	}
	if _, ok := d.Object.(*types.Var); ok {
		for _, other := range d.Package.Decls {
			if other.IsInit() && other.Mentions(d.Key) {
				keys = append(keys, other.Key)
			}
		}
		for _, filler := range v.initialisersThat(func(u *summary) bool { return u.written[d.Key] }) {
			keys = append(keys, filler.Key)
		}
	}
	return keys
}

// SameType reports whether both versions declare something, and with the same type.
func (p *Pair) SameType(key Key) bool {
	before, after := p.Old.Decl(key), p.New.Decl(key)
	return before != nil && after != nil && typeSignature(before.Object) == typeSignature(after.Object)
}

// typeSignature spells an object's type, without the names of parameters or the fields of a struct.
func typeSignature(obj types.Object) string {
	switch t := obj.Type().Underlying().(type) {
	case *types.Struct:
		if _, ok := obj.(*types.TypeName); ok {
			return "struct"
		}
	case *types.Signature:
		text := fmt.Sprint("func ", t.Variadic(), t.TypeParams().Len(), t.Params().Len())
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				text += ", " + spell(v.Type())
			}
		}
		return text
	}
	if _, ok := obj.(*types.TypeName); ok {
		return spell(obj.Type().Underlying())
	}
	return spell(obj.Type())
}

func spell(t types.Type) string { return strings.ReplaceAll(t.String(), "interface{}", "any") }
