package source

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
)

// Starts holds the lines at which a profile says that its functions start. One
// that joins several builds may have several for a function.
type Starts struct {
	frames map[symbol.Name][]symbol.Frame
	file   string // the base name of the only one that counts, or ""
}

// NewStarts takes a frame for each of a profile's functions, at its first line.
func NewStarts(functions []symbol.Frame) Starts {
	s := Starts{frames: make(map[symbol.Name][]symbol.Frame, len(functions))}
	for _, fn := range functions {
		if fn.Line > 0 {
			name := symbol.Parse(fn.Function)
			s.frames[name] = append(s.frames[name], fn)
		}
	}
	return s
}

// In keeps to one file, in whatever folder it was built.
func (s Starts) In(file string) Starts { return Starts{s.frames, Base(file)} }

// Of returns the line at which a function starts in the first build that has it, or 0.
func (s Starts) Of(sym string) int { return s.first(symbol.Parse(sym)).Line }

func (s Starts) first(name symbol.Name) symbol.Frame {
	if all := s.all(name); len(all) > 0 {
		return all[0]
	}
	return symbol.Frame{}
}

func (s Starts) all(name symbol.Name) []symbol.Frame {
	isElsewhere := func(fn symbol.Frame) bool { return s.file != "" && Base(fn.File) != s.file }
	frames := slices.DeleteFunc(slices.Clone(s.frames[name]), isElsewhere)
	isWrapper := func(fn symbol.Frame) bool { return fn.Line == 1 } // as a method's is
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
func (f *File) Drift(sym string, starts Starts) (d Drift) {
	if f.Syntax == nil || f.renumbered {
		return d
	}
	name := symbol.Parse(sym)
	i := f.holderOf(name)
	if i < 0 || starts.Of(sym) == 0 {
		return d
	}
	// A name may be declared here, and defined in assembly or another package.
	holder, starts := f.functions[i], starts.In(starts.first(name).File)
	moves := holder.moves(name.Package, starts)
	if len(moves) > 0 {
		d.Moved, d.Varies = moves[0], slices.Min(moves) != slices.Max(moves)
		isOther := func(lines int) bool { return !slices.Contains(moves, lines) }
		for _, next := range f.functions[i+1:] {
			if its := next.moves(name.Package, starts); len(its) > 0 && !holder.isLinked() {
				d.Resized = slices.ContainsFunc(its, isOther)
				break
			}
		}
	}
	isOwnClosure := name.IsClosureOf(holder.nameIn(name.Package))
	if start := starts.Of(sym); isOwnClosure && start > 0 {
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
	name := fn.nameIn(importPath)
	if name.IsInitialiser() {
		return nil
	}
	for _, start := range starts.all(name) {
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
// [File.Matches], it allows for assembly, and for the names that go:linkname gives.
func (f *File) Strays(sym string, lines []int) (strays int) {
	if f.renumbered {
		return 0
	}
	holder := f.holderOf(symbol.Parse(sym))
	for _, line := range lines {
		text := f.Text(line)
		isCode := text != "" && !strings.HasPrefix(text, "//")
		inHolder := holder >= 0 && f.functions[holder].Holds(line)
		inPlace := f.Syntax == nil || inHolder || f.Matches(line, sym)
		if !isCode || !inPlace {
			strays++
		}
	}
	return strays
}
