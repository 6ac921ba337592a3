package rules

// This file has the part of char-table that keeps a table from going stale unnoticed.

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/gocode/facts"
)

// staleTemplate takes the table's name and a constant condition. A map literal may not have a key twice.
const staleTemplate = `

// This stops compiling when a constant changes, since %s must then change too.
func _() { _ = map[bool]int{false: 0, %s: 1} }`

// tableSources are the declarations that a table is worked out from, and that outlast the code it replaces.
type tableSources struct {
	checks    []string // each compares a top-level constant with its present value
	unchecked []string // constants that the top level cannot name
	functions []string
}

func (t charTest) sources(fn *facts.Func) (s tableSources) {
	facts.Reaches(fn.Package, t.code, func(id *ast.Ident) bool {
		switch used := fn.Info.Uses[id].(type) {
		case *types.Func:
			if used.Pkg() == fn.Types {
				s.functions = appendNew(s.functions, id.Name)
			}
		case *types.Const:
			s.addConstant(fn, used)
		}
		return false
	})
	return s
}

func (s *tableSources) addConstant(fn *facts.Func, named *types.Const) {
	switch home := named.Pkg(); {
	case home == nil, home != fn.Types && !fn.ImportsFromModule(home.Path()): // the language's and the library's stay
	case named.Parent() == fn.Types.Scope() && named.Val().Kind() != constant.Float:
		s.checks = appendNew(s.checks, named.Name()+" == "+spellValue(named))
	default:
		s.unchecked = appendNew(s.unchecked, named.Name())
	}
}

func spellValue(named *types.Const) string {
	basic := named.Type().Underlying().(*types.Basic)
	if kind := basic.Kind(); kind == types.UntypedRune || kind == types.Rune || kind == types.Byte {
		if n, ok := constant.Int64Val(named.Val()); ok && 0 <= n && n < utf8.RuneSelf {
			return strconv.QuoteRune(rune(n))
		}
	}
	return named.Val().ExactString()
}

// reminder returns what follows the table. A constant that it cannot check puts the change in the second tier.
func (s tableSources) reminder(c *change, table string) (code string) {
	if len(s.unchecked) > 0 {
		c.assuming("whoever changes %s also changes %s", listed(s.unchecked), table)
	}
	if len(s.functions) > 0 {
		code = " // keep in step with " + listed(s.functions)
	}
	if len(s.checks) > 0 {
		code += fmt.Sprintf(staleTemplate, table, strings.Join(s.checks, " && "))
	}
	return code
}
