package code

import (
	"go/types"
	"slices"
)

// Callers returns the functions of its package that mention a function. For one that only
// initialisers run, they are those that use the variables so made.
func (p *Pair) Callers(d *Decl) (callers []*Decl) {
	seen := map[*Decl]bool{d: true}
	for queue := []*Decl{d}; len(queue) > 0; queue = queue[1:] {
		for _, other := range d.Package.Decls {
			if seen[other] || !other.needs(queue[0]) {
				continue
			}
			seen[other] = true
			if other.Func() != nil && !other.IsInit() {
				callers = append(callers, other)
			} else {
				queue = append(queue, other)
			}
		}
	}
	return callers
}

// needs reports whether d depends directly on another declaration: it names it, may call it
// through an interface, or is a variable that the other, an init function, may set.
func (d *Decl) needs(other *Decl) bool {
	if _, isVar := d.Object.(*types.Var); isVar && other.IsInit() {
		return other.Mentions(d.Key)
	}
	fn := other.Func()
	mayInvoke := fn != nil && fn.Recv != nil && slices.Contains(d.summary().invoked, fn.Name.Name)
	return d.Mentions(other.Key) || mayInvoke
}
