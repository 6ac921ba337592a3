package explain

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/profile/prof"
)

// A locator finds the frames of a profile in one version of the user's code.
type locator struct {
	*source.Code
	setup map[string]map[int]bool // by file, as [setupLines] gives them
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
		if file := s.LikelyFileOf(frame.Call()); file != "" && frame.Line > 0 {
			own = append(own, ownFrame{position{file, frame.Line}, frame.Function, i})
		}
	}
	return own
}

// vendoredFrame returns the innermost line of a stack that is in a vendored file.
func (s *locator) vendoredFrame(stack []prof.Frame) (position, bool) {
	for _, frame := range stack {
		if file := s.VendoredFileOf(frame.Call()); file != "" {
			return position{file, frame.Line}, true
		}
	}
	return position{}, false
}

// PlaceIn describes a line of one of the user's files.
func PlaceIn(code *source.Code, file string, line int, function string) Place {
	pkg := code.PackageOf(file)
	root, module := pkg.Dir, ""
	if pkg.Module != nil {
		root, module = cmp.Or(pkg.Module.Dir, root), pkg.Module.Path
	}
	rel, _ := filepath.Rel(root, file)
	return Place{filepath.ToSlash(rel), module, line, function, code.Tree.ShortPath(file)}
}

func (s *locator) place(at position, function string) Place {
	return PlaceIn(s.Code, at.file, at.line, function)
}

// isSetup reports whether a frame is in a benchmark function, before its loop.
// So is one on a line that its function doesn't have: that is b.Loop, which the
// compiler inlines without a frame of its own.
func (s *locator) isSetup(frame ownFrame) bool {
	if !strings.HasSuffix(frame.file, "_test.go") {
		return false
	}
	file := s.File(frame.file)
	if s.setup[frame.file] == nil && file.Syntax != nil {
		s.setup[frame.file] = setupLines(file.Syntax, file.LineOf)
	}
	return s.setup[frame.file][frame.line] || !file.Matches(frame.line, frame.function)
}
