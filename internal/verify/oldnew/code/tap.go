package code

import (
	"fmt"
	"go/ast"
	"go/token"
	"path"
)

// An Entry names the variables of a function at the start of its body. Those that the source
// leaves blank or unnamed have been given names.
type Entry struct {
	Receiver string   // empty for a function
	Params   []string // a variadic one is its slice
	Results  []string // for a deferred call to read
}

// Tap returns the files that hold some of the user's functions, by path, with the statements that
// at gives put first in each body. Those must be on one line, since lines keep their numbers. The
// files import the package imported, by the last element of its path, and the statements must use
// it. A function without a body, or in a cgo file, is passed over.
//
// In a generic function the statements are compiled for every instance.
func (v *Version) Tap(functions []*Decl, imported string, at func(*Decl, Entry) string) map[string][]byte {
	edits := insertions{}
	for _, d := range functions {
		fn := d.Func()
		if fn == nil || fn.Body == nil || !d.isCompiledAsIs() || !v.IsOwn(d.Path) {
			continue
		}
		if file := d.Package.Fset.File(fn.Pos()); edits[file] == nil {
			clause := fmt.Sprintf("; import %s %q", path.Base(imported), imported)
			edits[file] = &fileInsertions{d.Package.sources[file.Name()], map[int]string{d.Package.afterClause(file): clause}}
		}
		put := func(pos token.Pos, text string) { edits.put(d.Package, pos, text) }
		put(fn.Body.Lbrace+1, at(d, nameVariables(fn, put))+";")
	}
	return edits.apply()
}

// nameVariables puts in a name for each variable of a function's signature that has none.
func nameVariables(fn *ast.FuncDecl, put func(token.Pos, string)) (e Entry) {
	if fn.Recv != nil {
		e.Receiver = nameFields(fn.Recv, "whetReceiver", put)[0]
	}
	e.Params = nameFields(fn.Type.Params, "whetParam", put)
	results := fn.Type.Results
	if results == nil {
		return e
	}
	if !results.Opening.IsValid() {
		put(results.Pos(), " (")
		put(results.End(), ")")
	}
	e.Results = nameFields(results, "whetResult", put)
	return e
}

func nameFields(fields *ast.FieldList, prefix string, put func(token.Pos, string)) (names []string) {
	for _, field := range fields.List {
		if len(field.Names) == 0 {
			name := fmt.Sprint(prefix, len(names))
			put(field.Type.Pos(), name+" ")
			names = append(names, name)
		}
		for _, ident := range field.Names {
			name := ident.Name
			if name == "_" {
				suffix := fmt.Sprint(prefix, len(names))
				put(ident.End(), suffix)
				name += suffix
			}
			names = append(names, name)
		}
	}
	return names
}
