package code

import "go/ast"

// steadied lists, by the function of the probe that has their stand-ins, the names that read the
// clock or give random numbers.
func steadied() map[string]string {
	return map[string]string{
		"Clock":   "time Now Since Until",
		"Rand":    "math/rand Int* Uint* *Float* Perm Shuffle Read Seed",
		"RandV2":  "math/rand/v2 Int* Uint* *Float* Perm Shuffle",
		"Entropy": "crypto/rand Read Reader",
	}
}

// steady turns each time.Now in a declaration into [probe.Clock](time.Now).Now, and so on.
func (all insertions) steady(d *Decl) {
	standIns := steadied()
	for n := range ast.Preorder(d.Node) {
		name, ok := n.(*ast.SelectorExpr)
		if !ok || d.Package.TypesInfo.Selections[name] != nil {
			continue
		}
		key, _ := KeyOf(d.Package.TypesInfo.Uses[name.Sel])
		for standIn, list := range standIns {
			if listed(list, key) {
				all.wrap(d.Package, name, "whetprobe."+standIn+"(", ")."+key.Name)
			}
		}
	}
}
