package source

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/whet/whet/internal/profile/prof"
)

// Starts holds the lines at which a profile says that its functions start. One
// that joins several builds may have several for a function.
type Starts struct {
	frames map[plainName][]prof.Frame
	file   string // the base name of the only one that counts, or ""
}

// NewStarts takes the result of [prof.Profile.Functions].
func NewStarts(functions []prof.Frame) Starts {
	s := Starts{frames: make(map[plainName][]prof.Frame, len(functions))}
	for _, fn := range functions {
		if name := plain(fn.Function); fn.Line > 0 {
			s.frames[name] = append(s.frames[name], fn)
		}
	}
	return s
}

// In keeps to one file, in whatever folder it was built.
func (s Starts) In(file string) Starts { return Starts{s.frames, Base(file)} }

// Of returns the line at which a function starts in the first build that has it, or 0.
func (s Starts) Of(symbol string) int { return s.first(plain(symbol)).Line }

func (s Starts) first(name plainName) prof.Frame {
	if all := s.all(name); len(all) > 0 {
		return all[0]
	}
	return prof.Frame{}
}

func (s Starts) all(name plainName) []prof.Frame {
	frames := slices.DeleteFunc(slices.Clone(s.frames[name]), func(fn prof.Frame) bool { return s.file != "" && Base(fn.File) != s.file })
	isWrapper := func(fn prof.Frame) bool { return fn.Line == 1 } // as a method's is
	if proper := slices.DeleteFunc(slices.Clone(frames), isWrapper); len(proper) > 0 {
		return proper
	}
	return frames
}

// A Drift is what can be seen of edits to a file since a profile was taken.
type Drift struct {
	Moved int // lines by which the declaration that holds the function has moved
	// Varies says that the profile joins builds that have it at different lines.
	Varies bool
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
	if i < 0 || starts.Of(symbol) == 0 {
		return d
	}
	// A name may be declared here, and defined in assembly or another package.
	holder, starts := f.functions[i], starts.In(starts.first(name).File)
	moves := holder.moves(name.importPath, starts)
	if len(moves) > 0 {
		d.Moved, d.Varies = moves[0], slices.Min(moves) != slices.Max(moves)
		isOther := func(lines int) bool { return !slices.Contains(moves, lines) }
		for _, next := range f.functions[i+1:] {
			if its := next.moves(name.importPath, starts); len(its) > 0 && holder.linked == (plainName{}) {
				d.Resized = slices.ContainsFunc(its, isOther)
				break
			}
		}
	}
	// The closure of a function that was inlined here is named after both.
	isOwnClosure := strings.HasPrefix(name.name, holder.symbol(name.importPath).name+".func") && isClosure(symbol)
	if start := starts.Of(symbol); isOwnClosure && start > 0 {
		fits := func(lines int) bool { return f.startsClosure(start + lines) }
		if build := slices.IndexFunc(moves, fits); build >= 0 { // Its first build need not be its holder's.
			d.Moved = moves[build]
		}
		d.Lost = !fits(d.Moved)
	}
	return d
}

// moves returns the lines by which a declaration has moved since each build that has it.
func (fn function) moves(importPath string, starts Starts) (lines []int) {
	if isInitialiser(fn.name) {
		return nil
	}
	for _, start := range starts.all(fn.symbol(importPath)) {
		lines = append(lines, fn.First-start.Line)
	}
	return lines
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
