package source

import (
	"go/ast"
	"strings"

	"github.com/whet/whet/internal/prof"
)

// Starts holds the lines at which a profile says that its functions start.
type Starts struct{ frames map[plainName]prof.Frame }

// NewStarts takes the result of [prof.Profile.Functions].
func NewStarts(functions []prof.Frame) Starts {
	s := Starts{make(map[plainName]prof.Frame, len(functions))}
	for _, fn := range functions {
		if name := plain(fn.Function); fn.Line > s.frames[name].Line { // a method's wrapper starts at line 1
			s.frames[name] = fn
		}
	}
	return s
}

// Of returns the line at which a function starts, or 0.
func (s Starts) Of(symbol string) int { return s.frames[plain(symbol)].Line }

// A Drift is what can be seen of edits to a file since a profile was taken.
type Drift struct {
	Moved int // lines by which the declaration that holds the function has moved
	// Resized says that the next one that the profile knows has moved by more or less.
	Resized bool
	// Lost says that the function is a closure, and none starts where it did.
	Lost bool
}

// Drift compares where a function and its neighbours are with where they were.
func (f *File) Drift(symbol string, starts Starts) (d Drift) {
	if f.Syntax == nil || f.renumbered {
		return d
	}
	name := plain(symbol)
	i := f.holderOf(name)
	if i < 0 {
		return d
	}
	holder := f.functions[i]
	moved := func(fn function) (lines int, known bool) {
		// A name may be declared here, and defined in assembly or another package.
		start := starts.frames[fn.symbol(name.importPath)]
		return fn.First - start.Line, start.Line > 0 && start.File == starts.frames[name].File && !isInitialiser(fn.name)
	}
	if lines, known := moved(holder); known {
		d.Moved = lines
		for _, next := range f.functions[i+1:] {
			if lines, known := moved(next); known && holder.linked == (plainName{}) {
				d.Resized = lines != d.Moved
				break
			}
		}
	}
	// The closure of a function that was inlined here is named after both.
	own := strings.HasPrefix(name.name, holder.symbol(name.importPath).name+".func") && isClosure(symbol)
	d.Lost = own && starts.Of(symbol) > 0 && !f.startsClosure(starts.Of(symbol)+d.Moved)
	return d
}

func (f *File) startsClosure(line int) bool {
	for n := range ast.Preorder(f.Syntax) {
		if _, ok := n.(*ast.FuncLit); ok && f.LineOf(n.Pos()) == line {
			return true
		}
	}
	return false
}

// Strays counts the lines at which a function can have no code. Unlike
// [File.Matches], it allows for assembly, and for what directives do to names and lines.
func (f *File) Strays(symbol string, lines []int) (strays int) {
	holder := f.holderOf(plain(symbol))
	for _, line := range lines {
		text := strings.TrimSpace(f.Text(line))
		inPlace := f.Syntax == nil || f.Matches(line, symbol) || holder >= 0 && f.functions[holder].Holds(line)
		if !f.renumbered && (text == "" || strings.HasPrefix(text, "//") || !inPlace) {
			strays++
		}
	}
	return strays
}
