package rules

// This file works out how much a buffer is sure to hold, so that buffer-grow makes
// no room that a sparse input would leave unused.

import (
	"go/ast"
	"math"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// keepsAll reports whether the buffer is never emptied, nor read before it is filled
// by loop or, if that is nil, by all its writes. An early string would hold all the room.
func (g growingBuffer) keepsAll(fn *facts.Func, loop ast.Stmt) bool {
	readEarly := slices.ContainsFunc(fn.Uses(g.v), func(id *ast.Ident) bool {
		isEarly := id.Pos() < g.writes[len(g.writes)-1].call.End()
		if loop != nil {
			isEarly = facts.Contains(loop, id)
		}
		return isEarly && takesString(fn, id)
	})
	return !readEarly && onlyUsedFor(fn, g.v, nil, "Write", "String", "Len", "Bytes", "Grow")
}

// takesString reports whether a mention of a buffer may call String, there or in a function of the package.
func takesString(fn *facts.Func, id *ast.Ident) bool {
	if param := fn.Parameter(pointerTo(fn, id)); param != nil {
		return !onlyUsedFor(fn, param, nil, "Write", "Len", "Grow")
	}
	use, _ := bufferUse(fn, id)
	return use == "String"
}

// spareRoom returns the bytes to make room for beyond what is sure to be written
// from first on. A Builder's string holds all of its room, however short it is.
func (g growingBuffer) spareRoom(fn *facts.Func, first ast.Stmt) int {
	list, i := fn.Siblings(first)
	fillsEnough := g.keepsAll(fn, g.firstLoop(fn)) && maxRoomRatio*g.leastWritten(fn, list[i:], 0) >= smallBuffer
	if g.typ != builderType || fillsEnough {
		return smallBuffer
	}
	return maxRoomRatio * leastBuilder
}

// leastWritten returns the fewest bytes that a run of the statements writes, if
// the code after them writes at least after. Nothing counts past a jump.
func (g growingBuffer) leastWritten(fn *facts.Func, list []ast.Stmt, after int) int {
	for _, stmt := range slices.Backward(list) {
		switch stmt := stmt.(type) {
		case *ast.BlockStmt:
			after = g.leastWritten(fn, stmt.List, after)
		case *ast.IfStmt:
			otherwise := after
			if stmt.Else != nil {
				otherwise = g.leastWritten(fn, []ast.Stmt{stmt.Else}, after)
			}
			after = min(g.leastWritten(fn, stmt.Body.List, after), otherwise)
		case *ast.SwitchStmt:
			after = g.leastOfCases(fn, stmt.Body, after)
		case *ast.TypeSwitchStmt:
			after = g.leastOfCases(fn, stmt.Body, after)
		default:
			after += g.leastOf(fn, stmt)
			if facts.MayStopEarly(stmt) {
				after = 0
			}
		}
	}
	return after
}

func (g growingBuffer) leastOfCases(fn *facts.Func, body *ast.BlockStmt, after int) int {
	least, noMatch := math.MaxInt, after
	for _, stmt := range body.List {
		clause := stmt.(*ast.CaseClause)
		if clause.List == nil {
			noMatch = math.MaxInt
		}
		least = min(least, g.leastWritten(fn, clause.Body, after))
	}
	return min(least, noMatch)
}

// leastOf returns the fewest bytes that stmt writes, if it is one of the writes.
func (g growingBuffer) leastOf(fn *facts.Func, stmt ast.Stmt) (least int) {
	for _, w := range g.writes {
		if w.statement(fn) != stmt {
			continue
		}
		for _, p := range w.pieces(fn) {
			if p.neverEmpty(fn) {
				least += max(len(p.text), 1)
			}
		}
	}
	return least
}
