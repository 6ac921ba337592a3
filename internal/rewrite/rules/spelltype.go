package rules

import (
	"go/token"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

// spellType returns source that means t at pos, if the file has the names for it.
func spellType(fn *facts.Func, t types.Type, pos token.Pos) (code string, ok bool) {
	code = types.TypeString(t, func(pkg *types.Package) string {
		for _, spec := range fn.File.Syntax.Imports {
			if name := fn.Info.PkgNameOf(spec); name != nil && name.Imported() == pkg && name.Name() != "." {
				return name.Name()
			}
		}
		return ""
	})
	meant, err := types.Eval(fn.Fset, fn.Types, pos, code)
	return code, err == nil && meant.IsType() && types.Identical(meant.Type, t)
}
