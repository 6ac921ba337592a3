package explain

import (
	"cmp"
	"go/ast"
	"path/filepath"
	"strings"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/prof"
)

// A locator finds the frames of a profile in one version of the user's code.
type locator struct {
	tree     *workspace.Tree
	index    *index
	resolved map[[2]string]string // a frame's file and function to a scratch file, or ""
	files    map[string]*sourceFile
	vendored map[string]string // a frame's file to a vendored one, or ""
}

// An index lists the user's packages, which edits don't change.
type index struct {
	byFile map[string]*workspace.Package
	byName map[string][]source.Candidate // by base name
}

func newIndex(pkgs []*workspace.Package) *index {
	x := &index{byFile: map[string]*workspace.Package{}, byName: map[string][]source.Candidate{}}
	for _, pkg := range pkgs {
		for _, file := range pkg.Files() {
			if x.byFile[file] == nil {
				x.byFile[file] = pkg
				x.byName[filepath.Base(file)] = append(x.byName[filepath.Base(file)], source.Candidate{Path: file, ImportPath: pkg.ImportPath})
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
func (s *locator) ownFrames(stack []prof.Frame) (own []ownFrame) {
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
func (s *locator) vendoredFrame(stack []prof.Frame) (position, bool) {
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

// resolve finds a frame's file, or returns "".
func (s *locator) resolve(frame prof.Frame) string {
	if native := filepath.FromSlash(frame.File); s.index.byFile[native] != nil {
		return native
	}
	return source.Pick(frame, s.index.byName[source.Base(frame.File)], func(name string) *source.File { return s.file(name).File })
}

func (s *locator) place(at position, function string) Place {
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
func (s *locator) isSetup(frame ownFrame) bool {
	if !strings.HasSuffix(frame.file, "_test.go") {
		return false
	}
	file := s.file(frame.file)
	return file.setup[frame.line] || !file.Matches(frame.line, frame.function)
}

// A sourceFile is what can be read of a file. One that can't be parsed only
// makes the explanation poorer.
type sourceFile struct {
	*source.File
	setup     map[int]bool // by line
	generated bool
}

func (s *locator) file(name string) *sourceFile {
	if f := s.files[name]; f != nil {
		return f
	}
	data, _ := s.tree.ReadFile(name)
	f := &sourceFile{File: source.Parse(data)}
	if s.files[name] = f; f.Syntax != nil {
		f.setup, f.generated = setupLines(f.Syntax, f.LineOf), ast.IsGenerated(f.Syntax)
	}
	return f
}

func (f *sourceFile) text(line int) string { return strings.TrimSpace(f.Text(line)) }
