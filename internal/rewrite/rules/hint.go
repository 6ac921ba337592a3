package rules

// This file decides how much room may be made ahead of a loop. It is all that the
// loop will fill if that is sure, and otherwise no more than a constant.

import (
	"fmt"
	"go/ast"
	"go/types"
	"math"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/gocode/facts"
)

const (
	// mostRoom is the bytes that a loop may leave unused. Clearing them takes about
	// a microsecond, and a thousand strings fit.
	mostRoom = 16 << 10
	// briefRoom takes its place where a call may end after a turn or two, or many
	// calls may hold their room at once.
	briefRoom = 1 << 10
	// maxRoomRatio bounds, as a multiple of the loop's data, the room that only a
	// run-time panic could leave unused.
	maxRoomRatio = 4
	// sparseRatio is how many times its contents a result's room may be before the
	// contents are copied out. Growth by doubling can itself leave twice.
	sparseRatio = 3
	// mostSlot is the largest key or value that a map stores in its table, and not behind a pointer.
	mostSlot = 128
)

const becauseRoom = "the loop may leave the room unused, and even two elements may be large"

// A hint is the room to make for a loop.
type hint struct {
	loopSize
	exact bool  // the loop is sure to fill it
	limit int64 // the most elements to make room for, or 0 if the size needs no limit
}

// hintFor sizes v for a loop in which stmt adds a value of each type. If adds is
// false, stmt may run and add nothing.
func hintFor(fn *facts.Func, size loopSize, v *types.Var, loop, stmt ast.Stmt, adds bool, each ...types.Type) hint {
	h := hint{loopSize: size}
	mayPanic := fn.Effects(facts.LoopBody(loop))&^(facts.Varies|facts.Stores) != 0
	// Every level of a recursion would hold its room before any had filled it.
	isRecursive := recurs(fn, loop)
	riskIsSmall := !mayPanic || size.affords(fn, each...)
	h.exact = adds && !isRecursive && size.isReachedBy(fn, stmt, loop) && riskIsSmall
	if h.exact {
		return h
	}
	room, bytes, isMap := float64(mostRoom), 0.0, len(each) > 1
	if isRecursive || endsEarlyWith(fn, loop, v) {
		room = briefRoom
	}
	for _, t := range each {
		switch {
		case size.bounds(fn, t):
			bytes += roughSize(t)
		case isMap:
			bytes += mostSlot
		default:
			h.limit = 1
			return h
		}
	}
	if isMap {
		bytes = math.Ceil(bytes/8) * 8 // a key and its value are aligned together
	}
	h.limit = max(int64(room/max(bytes, 1)), 1)
	if size.varying == nil && size.portable(fn) && size.factor <= h.limit {
		h.limit = 0
	}
	return h
}

// isReachedBy reports whether stmt runs as often as the size says, short of a
// panic that the code does not ask for.
func (s loopSize) isReachedBy(fn *facts.Func, stmt, loop ast.Stmt) bool {
	for inner := stmt; inner != loop; inner = fn.Loop(inner) {
		if fn.Parent(fn.Statement(inner)) != facts.LoopBody(fn.Loop(inner)) {
			return false
		}
	}
	over, ranges := loop.(*ast.RangeStmt)
	readOnce := ranges && over.X == s.varying && isSlice(fn, over.X)
	boundHolds := readOnce || s.keptBy(fn, loop)
	return s.stride == 0 && !facts.MayStopEarly(loop) && !panicsOnPurpose(fn, loop) && boundHolds
}

// endsEarlyWith reports whether loop may be left early with v still wanted.
func endsEarlyWith(fn *facts.Func, loop ast.Stmt, v *types.Var) bool {
	return breaks(fn, loop) || facts.Any(loop, func(ret *ast.ReturnStmt) bool { return givesBack(fn, ret, v) })
}

// affords reports whether a value of each type for every run is in proportion to
// the loop's data, which the old code holds too.
func (s loopSize) affords(fn *facts.Func, each ...types.Type) bool {
	room, unit := 0.0, 0.0
	for _, t := range each {
		if !s.bounds(fn, t) {
			return false
		}
		room += float64(s.factor) * roughSize(t)
	}
	for _, t := range s.elementParts(fn) {
		unit += roughSize(t)
	}
	if s.varying == nil {
		return room <= mostRoom
	}
	return s.inMemory && room <= maxRoomRatio*unit
}

// elementParts returns the types in one element of the loop's data.
func (s loopSize) elementParts(fn *facts.Func) []types.Type {
	if s.varying == nil {
		return nil
	}
	switch t := fn.Underlying(measured(fn, s.varying)).(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Basic:
		return []types.Type{types.Typ[types.Byte]}
	}
	return nil
}

// bounds reports whether the size of t is known, or grows only as that of the
// loop's own elements does.
func (s loopSize) bounds(fn *facts.Func, t types.Type) bool {
	inData := unsizedParts(s.elementParts(fn)...)
	return every(unsizedParts(t), func(part types.Type) bool { return slices.Contains(inData, part) })
}

// unsizedParts returns the type parameters that values of the types hold in place,
// and that may be of any size.
func unsizedParts(all ...types.Type) (parts []types.Type) {
	for _, t := range all {
		if param, ok := types.Unalias(t).(*types.TypeParam); ok && !facts.Always(param, isSmallKind) {
			parts = append(parts, param)
		}
		switch t := t.Underlying().(type) {
		case *types.Array:
			parts = append(parts, unsizedParts(t.Elem())...)
		case *types.Struct:
			for field := range t.Fields() {
				parts = append(parts, unsizedParts(field.Type())...)
			}
		}
	}
	return parts
}

// isSmallKind reports whether every type of the kind of t takes a few words at most.
func isSmallKind(t types.Type) bool {
	switch t.(type) {
	case *types.Basic, *types.Pointer, *types.Slice, *types.Map:
		return true
	}
	return false
}

// String describes the hint for a title.
func (h hint) String() string {
	if h.limit == 0 {
		return abridged(h.code)
	}
	return fmt.Sprintf("%s, up to %d", abridged(h.code), h.limit)
}

// isExpression reports whether the hint can be written without statements.
func (h hint) isExpression(fn *facts.Func) bool {
	hasMin := fn.File.Allows("go1.21") && !fn.Hides("min")
	return h.limit == 0 || hasMin
}

// expression returns code for the hint, given code for the size.
func (h hint) expression(size string) string {
	return choice(h.limit == 0, size, "min("+size+", "+strconv.FormatInt(h.limit, 10)+")")
}

// variable returns a new variable and statements, each ending a line, that put the hint in it.
func (h hint) variable(c *change, of *types.Var) (name, lines string) {
	name = c.local("room", camel(of.Name(), "room"))
	if h.isExpression(c.fn) {
		return name, name + " := " + h.expression(h.code) + "\n"
	}
	return name, fmt.Sprintf("%[1]s := %[2]s\nif %[1]s > %[3]d {\n%[1]s = %[3]d\n}\n", name, h.code, h.limit)
}
