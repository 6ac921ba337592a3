package edit

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// An Import is a package and the name that a file knows it by.
type Import struct {
	Name, Path string
	Renamed    bool // the name is written in the import
	InModule   bool // it is not standard, whatever its path looks like
}

func (imp Import) String() string {
	if !imp.Renamed {
		return strconv.Quote(imp.Path)
	}
	return imp.Name + " " + strconv.Quote(imp.Path)
}

func (imp Import) is(spec *ast.ImportSpec) bool {
	if spec.Name == nil {
		return importPath(spec) == imp.Path && !imp.Renamed
	}
	return importPath(spec) == imp.Path && imp.Renamed && spec.Name.Name == imp.Name
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }

// fixImports adds before it removes, so that a lone import's place is kept.
func fixImports(text string, imports []Import, newline string) (string, error) {
	file, err := parse(text)
	if err != nil {
		return "", err
	}
	used := file.qualifiers()
	for _, adding := range []bool{true, false} {
		for _, imp := range imports {
			i := slices.IndexFunc(file.Imports, imp.is)
			var e Edit
			switch {
			case adding && used[imp.Name] && i < 0:
				e = file.addImport(imp, newline)
			case !adding && !used[imp.Name] && i >= 0 && isStandard(file.Imports[i]) && !imp.InModule:
				e = file.removeImport(file.Imports[i])
			case !adding && !used[imp.Name] && i >= 0: // the program may rely on its initialisation
				start, end := file.span(file.Imports[i])
				e = Edit{start, end, "_ " + file.Imports[i].Path.Value}
			default:
				continue
			}
			if file, err = parse(file.text[:e.Start] + e.Text + file.text[e.End:]); err != nil {
				return "", err
			}
		}
	}
	return file.text, nil
}

// qualifiers returns the names that come before a dot and are not declared in the file.
func (f parsedFile) qualifiers() map[string]bool {
	names := map[string]bool{}
	for n := range ast.Preorder(f.File) {
		if sel, ok := n.(*ast.SelectorExpr); ok {
			if id, ok := sel.X.(*ast.Ident); ok && id.Obj == nil {
				names[id.Name] = true
			}
		}
	}
	return names
}

// addImport puts a standard package among the others in the first import declaration.
func (f parsedFile) addImport(imp Import, newline string) Edit {
	if len(f.Imports) == 0 {
		at := f.endOfLine(f.Name)
		return Edit{at, at, newline + newline + "import " + imp.String()}
	}
	decl := f.declOf(f.Imports[0])
	start, end := f.span(decl)
	if !strings.Contains(f.text[start:end], "\n") {
		return f.regroup(decl, imp, newline)
	}
	var last *ast.ImportSpec
	for _, spec := range decl.Specs {
		if spec := spec.(*ast.ImportSpec); isStandard(spec) && importPath(spec) > imp.Path {
			at := f.startWithDoc(spec)
			return Edit{at, at, imp.String() + newline + "\t"}
		} else if isStandard(spec) {
			last = spec
		} else if last != nil {
			break
		}
	}
	if last == nil {
		at := f.startWithDoc(f.Imports[0])
		return Edit{at, at, imp.String() + newline + newline + "\t"}
	}
	_, at := f.span(last)
	if last.Comment != nil {
		_, at = f.span(last.Comment)
	}
	return Edit{at, at, newline + "\t" + imp.String()}
}

// regroup spreads a declaration of one line over several, with imp added.
func (f parsedFile) regroup(decl *ast.GenDecl, imp Import, newline string) Edit {
	start, end := f.span(decl)
	var lines []string
	at := 0
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ImportSpec)
		from, to := f.span(spec)
		if spec.Comment != nil && !decl.Lparen.IsValid() {
			_, to = f.span(spec.Comment)
			end = to
		}
		lines = append(lines, "\t"+f.text[from:to])
		if isStandard(spec) && importPath(spec) < imp.Path {
			at = len(lines)
		}
	}
	if !isStandard(f.Imports[0]) && at == 0 {
		lines = slices.Insert(lines, 0, "")
	}
	lines = slices.Insert(lines, at, "\t"+imp.String())
	return Edit{start, end, "import (" + newline + strings.Join(lines, newline) + newline + ")"}
}

func (f parsedFile) removeImport(spec *ast.ImportSpec) Edit {
	start, end := f.span(spec)
	if spec.Doc != nil {
		start = f.startWithDoc(spec)
	}
	if spec.Comment != nil {
		_, end = f.span(spec.Comment)
	}
	if decl := f.declOf(spec); len(decl.Specs) == 1 {
		var declEnd int
		start, declEnd = f.span(decl)
		end = max(end, declEnd)
	}
	return Delete(f.text, start, end)
}

func isStandard(spec *ast.ImportSpec) bool {
	first, _, _ := strings.Cut(importPath(spec), "/")
	return !strings.Contains(first, ".")
}

func (f parsedFile) declOf(spec ast.Spec) *ast.GenDecl {
	i := slices.IndexFunc(f.Decls, func(decl ast.Decl) bool {
		gen, ok := decl.(*ast.GenDecl)
		return ok && gen.Tok == token.IMPORT && slices.Contains(gen.Specs, spec)
	})
	return f.Decls[i].(*ast.GenDecl)
}

func (f parsedFile) startWithDoc(spec *ast.ImportSpec) int {
	start, _ := f.span(spec)
	if spec.Doc != nil {
		start, _ = f.span(spec.Doc)
	}
	return start
}

func (f parsedFile) endOfLine(n ast.Node) int {
	_, end := f.span(n)
	return end + max(0, strings.IndexAny(f.text[end:], "\r\n"))
}
