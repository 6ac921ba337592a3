package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/verify/check/racelog"
)

// A raceSet holds each distinct race of one version once.
type raceSet struct {
	*version
	races []*race
}

// A race is a pair of lines, however many reports there were of it.
type race struct {
	sides   [2]access // in source order
	origins []origin
	seenIn  []string
}

// An origin is a package's tests, or one of its benchmarks.
type origin struct{ pkg, benchmark string }

type access struct {
	Access
	file       string // a scratch path, or a library's
	readLocked bool
}

func (a access) isWrite() bool { return strings.HasSuffix(a.Operation, "write") }

func compareAccesses(a, b access) int {
	return cmp.Or(strings.Compare(a.file, b.file), a.Line-b.Line)
}

func (s *raceSet) read(from origin, log string) {
	for _, report := range racelog.Parse(log) {
		sides := [2]access{s.access(report[0]), s.access(report[1])}
		slices.SortStableFunc(sides[:], compareAccesses)
		i := slices.IndexFunc(s.races, func(r *race) bool {
			return compareAccesses(r.sides[0], sides[0]) == 0 && compareAccesses(r.sides[1], sides[1]) == 0
		})
		if i < 0 {
			i, s.races = len(s.races), append(s.races, &race{sides: sides})
		}
		r := s.races[i]
		if !slices.Contains(r.origins, from) {
			r.origins = append(r.origins, from)
		}
		if test := cmp.Or(from.benchmark, s.testIn(report)); test != "" && !slices.Contains(r.seenIn, test) {
			r.seenIn = append(r.seenIn, test)
		}
	}
}

// access places an access at the user's innermost line. For a goroutine that runs
// only library code, that is the line that started it.
func (s *raceSet) access(raw racelog.Access) access {
	a := access{Access: Access{Operation: "read"}}
	if raw.Write {
		a.Operation = "write"
	}
	isInAtomic := len(raw.Stack) > 0 && strings.HasPrefix(raw.Stack[0].Function, "sync/atomic.")
	if raw.Atomic || isInAtomic {
		a.Operation = "atomic " + a.Operation
	}
	stack := slices.Concat(raw.Stack, raw.Started)
	own := s.innermost(stack)
	switch {
	case len(stack) == 0:
		return a
	case own < 0:
		a.file = stack[0].File
		a.Place = explain.Place{
			File: a.file, Path: a.file, Line: stack[0].Line, Function: symbol.AsCalled(stack[0].Function),
		}
		return a
	case own >= len(raw.Stack) && len(raw.Stack) > 0:
		a.Inside = libraryName(stack[0].Function) + ", in a goroutine that this line starts"
	case own > 0:
		a.Inside = libraryName(stack[own-1].Function)
	}
	a.file = s.FileOf(stack[own])
	a.Place = s.place(a.file, stack[own].Line)
	a.Source, a.readLocked = s.File(a.file).Text(a.Line), s.source(a.file).isReadLocked(a.Line)
	return a
}

const (
	insideMap    = "a map"
	insideAppend = "append"
)

// libraryName names what the user called. The runtime's other functions are no news.
func libraryName(function string) string {
	switch {
	case strings.HasPrefix(function, "runtime.map"), strings.HasPrefix(function, "internal/runtime/maps."):
		return insideMap
	case strings.HasPrefix(function, "runtime.growslice"), strings.HasSuffix(function, "/whetprobe.Appended"):
		return insideAppend
	case strings.HasPrefix(function, "runtime.close"), strings.HasPrefix(function, "runtime.chan"):
		return "a channel"
	case symbol.IsRuntime(function):
		return ""
	}
	return symbol.Parse(function).String()
}

// isReadLocked reports whether the last lock that a line's function takes before it is a read lock.
func (s *goFile) isReadLocked(line int) bool {
	for first := s.DeclarationAt(line).First; line >= max(first, 1); line-- {
		if text := s.Text(line); strings.Contains(text, "ock()") && !strings.HasPrefix(text, "defer ") {
			return strings.Contains(text, ".RLock()")
		}
	}
	return false
}

// testIn returns the test that either goroutine of a race ran in or came from.
func (s *raceSet) testIn(report racelog.Race) string {
	for _, frame := range slices.Concat(report[0].Stack, report[0].Started, report[1].Stack, report[1].Started) {
		if file := s.FileOf(frame); !isCode(file) {
			if d := s.File(file).DeclarationAt(frame.Line); isRunAs(d, testPrefixes()...) {
				return d.Name
			}
		}
	}
	return ""
}

// finding is at a write, and by preference in the user's code that is no test.
func (r *race) finding() Finding {
	rank := func(a access) (n int) {
		for _, good := range []bool{a.Source != "", isCode(a.file), a.isWrite()} {
			n *= 2
			if good {
				n++
			}
		}
		return n
	}
	a, b := r.sides[0], r.sides[1]
	if rank(b) > rank(a) {
		a, b = b, a
	}
	other := fmt.Sprintf("%s at %s:%d", b.Operation, b.File, b.Line)
	switch {
	case b.file == "":
		other = b.Operation + " whose stack was lost"
	case compareAccesses(a, b) == 0:
		other = b.Operation + " on the same line"
	}
	return Finding{
		Kind: Race, Place: a.Place, Package: r.origins[0].pkg, Source: a.Source,
		Message:  fmt.Sprintf("data race: this %s, and another goroutine's %s", a.Operation, other),
		Accesses: []Access{a.Access, b.Access}, SeenIn: r.seenIn, Remedy: raceRemedy(a, b),
	}
}

func (c *checker) isSameRace(old, now *race) bool {
	inOrder := c.isSameAccess(old.sides[0], now.sides[0]) && c.isSameAccess(old.sides[1], now.sides[1])
	swapped := c.isSameAccess(old.sides[0], now.sides[1]) && c.isSameAccess(old.sides[1], now.sides[0])
	return inOrder || swapped
}

// isSameAccess allows for a line to move, and for either it or its function's name to be edited.
func (c *checker) isSameAccess(old, now access) bool {
	if old.Source == now.Source {
		return old.Function == now.Function || c.diff.gone[old.Function]
	}
	stays := slices.ContainsFunc(c.head.File(now.file).Lines, func(line string) bool {
		return strings.TrimSpace(line) == old.Source
	})
	return old.Function == now.Function && c.diff.lines[now.file][now.Line] && !stays
}
