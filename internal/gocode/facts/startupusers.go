package facts

import "slices"

// NeededAtStartup reports whether the initial value of a package variable refers to the function,
// however indirectly. Each variable that the function comes to refer to is then initialised earlier.
func (f *Func) NeededAtStartup() bool {
	return slices.ContainsFunc(f.startup(), func(init *initialiser) bool {
		isOfOtherBuild := !init.pos.IsValid()
		return init.refers[f.Decl] || isOfOtherBuild && init.reaches[f.Decl]
	})
}
