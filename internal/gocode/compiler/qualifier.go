package compiler

import (
	"path"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/symbol"
)

// A qualifier is a package name that the compiler puts before every name,
// local variables included, in code that it took from another package to
// inline or instantiate. It is empty for the log of a package's own file.
type qualifier string

var (
	qualifiedParameter = lazy.Regexp(`^parameter ([\pL\d_]+)\.`)
	qualifiedVariable  = lazy.Regexp(`^flow: ([\pL\d_]+)\.~r\d|[←=] &([\pL\d_]+)\.[\pL\d_]+:$`)
)

// learn sets q if e shows a qualified variable of the log's own file.
func (q *qualifier) learn(e entry) {
	if *q != "" || e.site.inlined() {
		return
	}
	if match := qualifiedParameter().FindStringSubmatch(e.message); match != nil {
		*q = qualifier(match[1])
	}
	for _, d := range e.details {
		if match := qualifiedVariable().FindStringSubmatch(d.text); match != nil && !d.site.inlined() {
			*q = qualifier(match[1] + match[2])
		}
	}
}

// strip returns expr, which is the code at a site, as its own package writes it.
func (q qualifier) strip(expr string, at site) string {
	name := string(q)
	if dir := path.Dir(at.innermost().file); dir != path.Dir(at[0].file) {
		name = symbol.PackageName(dir) // a wrong guess leaves names qualified
	}
	if name == "" {
		return expr
	}
	return dottedName().ReplaceAllStringFunc(expr, func(word string) string {
		return strings.TrimPrefix(word, name+".")
	})
}

func unqualified(variable string) string {
	return variable[strings.LastIndex(variable, ".")+1:]
}
