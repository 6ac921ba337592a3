package explain

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/prof"
	"github.com/whet/whet/internal/workspace"
)

// A source finds the frames of a profile in one version of the user's code.
type source struct {
	tree     *workspace.Tree
	index    *index
	resolved map[[2]string]string // a frame's file and function to a scratch file, or ""
	files    map[string]*sourceFile
	vendored map[string]string // a frame's file to a vendored one, or ""
}

// An index lists the user's packages, which edits don't change.
type index struct {
	byFile map[string]*workspace.Package
	byName map[string][]string // base name to files
}

func newIndex(pkgs []*workspace.Package) *index {
	x := &index{byFile: map[string]*workspace.Package{}, byName: map[string][]string{}}
	for _, pkg := range pkgs {
		for _, file := range pkg.Files() {
			if x.byFile[file] == nil {
				x.byFile[file] = pkg
				x.byName[filepath.Base(file)] = append(x.byName[filepath.Base(file)], file)
			}
		}
	}
	return x
}

// An ownFrame is a frame in the user's code, with its index in the stack.
type ownFrame struct {
	position
	function string
	index    int
}

// ownFrames returns the user's frames of a stack, innermost first.
func (s *source) ownFrames(stack []prof.Frame) (own []ownFrame) {
	for i, frame := range stack {
		key := [2]string{frame.File, frame.Function}
		file, ok := s.resolved[key]
		if !ok {
			file = s.resolve(frame)
			s.resolved[key] = file
		}
		if file != "" && frame.Line > 0 {
			own = append(own, ownFrame{position{file, frame.Line}, frame.Function, i})
		}
	}
	return own
}

// vendoredFrame returns the innermost line of a stack that is in a vendored file.
func (s *source) vendoredFrame(stack []prof.Frame) (position, bool) {
	for _, frame := range stack {
		if _, seen := s.vendored[frame.File]; !seen {
			s.vendored[frame.File] = ""
			if file, ok := s.tree.Vendored(frame.File); ok {
				s.vendored[frame.File] = file
			}
		}
		if file := s.vendored[frame.File]; file != "" {
			return position{file, frame.Line}, true
		}
	}
	return position{}, false
}

// resolve finds a frame's file, which may have been built in another folder or
// with -trimpath. A name alone proves nothing, so its package must match too.
func (s *source) resolve(frame prof.Frame) (best string) {
	if native := filepath.FromSlash(frame.File); s.index.byFile[native] != nil {
		return native
	}
	built := strings.ReplaceAll(frame.File, `\`, "/")
	framePackage, function := splitFunction(frame.Function)
	for _, file := range s.index.byName[path.Base(built)] {
		switch pkg := s.index.byFile[file]; {
		case pkg.ImportPath == path.Dir(built), pkg.ImportPath == strings.TrimSuffix(framePackage, "_test"):
			return file
		case framePackage == "main" && pkg.Name == "main" && s.file(file).declares(function):
			if best == "" || sharedSuffix(file, built) > sharedSuffix(best, built) {
				best = file
			}
		}
	}
	return best
}

func sharedSuffix(file, built string) (n int) {
	file = filepath.ToSlash(file)
	for n < min(len(file), len(built)) && file[len(file)-1-n] == built[len(built)-1-n] {
		n++
	}
	return n
}

// splitFunction parts "a/b%2ev2.(*T[...]).M" into "a/b.v2" and "(*T).M".
func splitFunction(symbol string) (importPath, name string) {
	if open, end := strings.IndexByte(symbol, '['), strings.LastIndexByte(symbol, ']'); 0 <= open && open < end {
		symbol = symbol[:open] + symbol[end+1:]
	}
	dir, last := path.Split(symbol)
	last, name, _ = strings.Cut(last, ".")
	if unescaped, err := url.PathUnescape(last); err == nil {
		last = unescaped
	}
	return dir + last, name
}

// shortFunction drops the folders of a symbol's package, and its type arguments.
func shortFunction(symbol string) string {
	importPath, name := splitFunction(symbol)
	return strings.TrimSuffix(path.Base(importPath)+"."+name, ".")
}

func (s *source) place(at position, function string) Place {
	pkg := s.index.byFile[at.file]
	root, module := pkg.Dir, ""
	if pkg.Module != nil {
		root, module = cmp.Or(pkg.Module.Dir, root), pkg.Module.Path
	}
	rel, _ := filepath.Rel(root, at.file)
	return Place{filepath.ToSlash(rel), module, at.line, function, s.tree.ShortPath(at.file)}
}

// isSetup reports whether a frame is in a benchmark function, before its loop.
// So is one on a line that its function doesn't have: that is b.Loop, which the
// compiler inlines without a frame of its own.
func (s *source) isSetup(frame ownFrame) bool {
	if !strings.HasSuffix(frame.file, "_test.go") {
		return false
	}
	file := s.file(frame.file)
	return file.setup[frame.line] || !file.matches(frame.line, frame.function)
}

// A sourceFile is what can be read of a file. One that can't be parsed only
// makes the explanation poorer.
type sourceFile struct {
	lines     []string
	functions []function
	setup     map[int]bool // by line
	generated bool
}

type function struct {
	name        string
	first, last int
}

func (s *source) file(name string) *sourceFile {
	if f := s.files[name]; f != nil {
		return f
	}
	data, _ := s.tree.ReadFile(name)
	f := &sourceFile{lines: strings.Split(string(data), "\n")}
	s.files[name] = f
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, name, data, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return f
	}
	line := func(pos token.Pos) int { return fset.Position(pos).Line }
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			f.functions = append(f.functions, function{fn.Name.Name, line(fn.Pos()), line(fn.End())})
		}
	}
	f.setup, f.generated = setupLines(syntax, line), ast.IsGenerated(syntax)
	return f
}

func (f *sourceFile) text(line int) string {
	if line > len(f.lines) {
		return ""
	}
	return strings.TrimSpace(f.lines[line-1])
}

// around returns the function declaration that holds a line.
func (f *sourceFile) around(line int) (function, bool) {
	i := slices.IndexFunc(f.functions, func(fn function) bool { return fn.first <= line && line <= fn.last })
	if i < 0 {
		return function{}, false
	}
	return f.functions[i], true
}

// declares reports whether the file may hold a function, named as in a profile.
func (f *sourceFile) declares(name string) bool {
	return isInitialiser(name) || slices.ContainsFunc(f.functions, func(fn function) bool { return fn.is(name) })
}

// matches reports whether a line is in the function that a profile says it is in.
func (f *sourceFile) matches(line int, symbol string) bool {
	_, name := splitFunction(symbol)
	fn, ok := f.around(line)
	return ok && fn.is(name) || !ok && isInitialiser(name)
}

// is allows for receivers and closures: "(*T).M.func1" and "M-range1" are in M.
func (fn function) is(name string) bool {
	return slices.Contains(strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' }), fn.name)
}

func isInitialiser(name string) bool { return hasAnyPrefix(name+".", "init.", "glob.", "map.init.") }
