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
	edited   map[Key]bool
	affected map[Key]bool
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
		if d.Func() != nil && d.Object.Name() != "_" && d.isInSource() && (p.Edited(d.Key) || p.usesAffected(d, reported)) {
			changed = append(changed, d)
		}
	}
	return changed
}

func (p *Pair) usesAffected(d *Decl, reported func(path string) bool) bool {
	return slices.ContainsFunc(d.summary().objects, func(obj types.Object) bool {
		key, _ := KeyOf(obj)
		switch obj.(type) {
		case *types.Func:
			return !reported(key.Path) && p.isAffected(key)
		case *types.Var:
			return p.isAffected(key)
		}
		return p.New.IsOwn(key.Path) && p.Edited(key)
	})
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
	altered, known := p.affected[root]
	seen := map[Key]bool{}
	var visit func(Key) bool
	visit = func(key Key) bool {
		if seen[key] || !p.New.IsOwn(key.Path) {
			return false
		}
		if seen[key] = true; p.Edited(key) {
			return true
		}
		for _, v := range p.Versions() {
			if d := v.Decl(key); d != nil && slices.ContainsFunc(v.sourcesOf(d), visit) {
				return true
			}
		}
		return false
	}
	if !known {
		altered = visit(root)
		p.affected[root] = altered
	}
	return altered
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

func fingerprint(d *Decl) string {
	if d == nil {
		return ""
	}
	if c, ok := d.Object.(*types.Const); ok {
		return c.Type().String() + " " + c.Val().ExactString()
	}
	return d.Package.outline(d.Node, true)
}

// outline spells syntax without its comments, layout and parentheses, and unless deep
// without the statements inside it.
func (p *Package) outline(root ast.Node, deep bool) string {
	var b strings.Builder
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case nil:
			b.WriteByte(')')
			return false
		case *ast.CommentGroup:
			return false
		case *ast.ParenExpr:
			ast.Inspect(n.X, visit)
			return false
		case *ast.BlockStmt:
			if !deep && !holdsClauses(n) {
				return false
			}
		case *ast.CaseClause:
			if !deep {
				for _, expr := range n.List {
					ast.Inspect(expr, visit)
				}
				return false
			}
		}
		fmt.Fprintf(&b, "(%T %v", n, p.detail(n))
		return true
	}
	ast.Inspect(root, visit)
	return b.String()
}

func holdsClauses(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch block.List[0].(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	}
	return false
}

// detail returns what a node says beyond its type and its children.
func (p *Package) detail(n ast.Node) any {
	switch n := n.(type) {
	case *ast.Ident:
		switch obj := p.TypesInfo.Uses[n].(type) {
		case *types.PkgName:
			return obj.Imported().Path()
		case *types.Const:
			return n.Name + obj.Val().ExactString()
		}
		return n.Name
	case *ast.BasicLit:
		if value := p.TypesInfo.Types[n].Value; value != nil {
			return n.Kind.String() + value.ExactString()
		}
		return n.Value
	case *ast.BinaryExpr:
		return n.Op
	case *ast.UnaryExpr:
		return n.Op
	case *ast.AssignStmt:
		return n.Tok
	case *ast.IncDecStmt:
		return n.Tok
	case *ast.BranchStmt:
		return n.Tok
	case *ast.RangeStmt:
		return n.Tok
	case *ast.GenDecl:
		return n.Tok
	case *ast.ChanType:
		return n.Dir
	case *ast.CallExpr:
		return n.Ellipsis.IsValid()
	case *ast.TypeSpec:
		return n.Assign.IsValid()
	case *ast.SliceExpr:
		return [...]bool{n.Low != nil, n.High != nil}
	case *ast.ForStmt:
		return [...]bool{n.Init != nil, n.Post != nil}
	}
	return ""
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

// Callers returns the functions of its package that mention a function. For one that only
// initialisers run, they are those that use the variables so made.
func (p *Pair) Callers(d *Decl) (callers []*Decl) {
	seen := map[*Decl]bool{d: true}
	for queue := []*Decl{d}; len(queue) > 0; queue = queue[1:] {
		for _, other := range d.Package.Decls {
			if seen[other] || !other.needs(queue[0]) {
				continue
			}
			if seen[other] = true; other.Func() != nil && !other.IsInit() {
				callers = append(callers, other)
			} else {
				queue = append(queue, other)
			}
		}
	}
	return callers
}

func (d *Decl) needs(other *Decl) bool {
	if _, isVar := d.Object.(*types.Var); isVar && other.IsInit() {
		return other.Mentions(d.Key)
	}
	fn := other.Func()
	return d.Mentions(other.Key) || fn != nil && fn.Recv != nil && slices.Contains(d.summary().invoked, fn.Name.Name)
}
