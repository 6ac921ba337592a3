package rules

// This file writes the code for join-builder.

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// A joiner writes the code that takes over from a list.
type joiner struct {
	*change
	list    *joinedList
	buffer  string
	asBytes bool   // the buffer is a []byte, not a Builder
	started string // true once there is an element; "" if there always is, or it doesn't matter
	counter string // counts the elements, or is ""
}

// rewrite builds the string in bytes that start on the stack, or in a Builder.
func (l *joinedList) rewrite(fn *facts.Func, asBytes bool) *change {
	j := joiner{change: newChange(fn), list: l, asBytes: asBytes}
	j.buffer = j.local("b", choice(asBytes, "buf", "sb"), "joined")
	j.trackStart()
	if l.room != nil {
		j.remove(l.room)
	}
	for _, length := range l.lengths {
		j.replace(length, j.counter)
	}
	j.replace(l.join, choice(asBytes, "string("+j.buffer+")", j.buffer+".String()"))
	for i, add := range l.adds[1:] {
		isFirst := i == 0 && len(l.adds[0].elements) == 0 && fillingLoop(fn, l.v, add.stmt) == nil
		j.replaceStatements(nil, add.stmt, append(j.add(add.elements, isFirst), j.count(add.elements)...))
	}
	j.replaceStatements(nil, l.def.Stmt, append(j.declaration(), j.add(l.adds[0].elements, true)...))
	if index := l.adds[len(l.adds)-1].index(); index != nil && j.started == "" {
		j.dropCounter(fn.Var(index))
	}
	j.winsIf(false) // Join copies each byte once, and a growing buffer several times
	return j.titled("build the join of %s in %s", l.v.Name(), choice(asBytes, "a []byte", "a strings.Builder"))
}

// dropCounter blanks a range loop's index if only the addition used it.
func (j *joiner) dropCounter(counter *types.Var) {
	loop, ok := j.fn.Next(j.list.def.Stmt).(*ast.RangeStmt)
	switch {
	case !ok || len(j.fn.Uses(counter)) > 1:
	case loop.Value != nil && !facts.IsBlank(loop.Value):
		j.replace(loop.Key, "_")
	default:
		j.replaceSpan(loop.Key.Pos(), loop.Range, "")
	}
}

// trackStart picks the cheapest way to know whether a separator is due.
func (j *joiner) trackStart() {
	fn, l := j.fn, j.list
	last := l.adds[len(l.adds)-1].stmt
	addsAgain := len(l.adds) > 2 || fillingLoop(fn, l.v, last) != nil
	matters := len(l.adds[0].elements) == 0 && !isEmptyLiteral(fn, l.separator()) && addsAgain
	turn := l.counterAt(fn, last)
	switch {
	case !matters:
	case turn != nil:
		j.started = turn.Name() + " > 0"
	case !slices.ContainsFunc(l.adds[1:], func(a addition) bool { return mayBeEmpty(fn, a.elements[0]) }):
		j.started = choice(j.asBytes, "len("+j.buffer+") > 0", j.buffer+".Len() > 0")
	}
	needsCount := matters && j.started == ""
	if l.lengths != nil || needsCount {
		j.counter = j.local("n", "count", camel("num", l.v.Name()))
	}
	if needsCount {
		j.started = j.counter + " > 0"
	}
}

// counterAt returns a loop's counter that is the number of elements when the addition stmt starts, or nil.
func (l *joinedList) counterAt(fn *facts.Func, stmt ast.Stmt) *types.Var {
	loop := fn.Loop(stmt)
	if loop == nil || !l.addsEveryTurn(fn, loop) {
		return nil
	}
	turn, _ := turnCounter(fn, loop)
	if turn == nil || fn.Lookup(turn.Name(), stmt.Pos()) != turn {
		return nil
	}
	return turn
}

func (j *joiner) declaration() []string {
	lines := []string{j.buffer + " := " + stackBytes(textRoom)}
	if !j.asBytes {
		lines[0] = "var " + j.buffer + " " + j.pkg("strings") + ".Builder"
	}
	if j.counter != "" {
		lines = append(lines, j.counter+" := "+strconv.Itoa(len(j.list.adds[0].elements)))
	}
	return lines
}

// add returns statements that add elements, which may be sure to be the first.
func (j *joiner) add(elements []ast.Expr, isFirst bool) (lines []string) {
	separator := merged([]piece{stringPiece(j.list.separator())})
	var pieces []piece
	for i, e := range elements {
		followsAnother := !isFirst && j.started == ""
		if i > 0 || followsAnother {
			pieces = append(pieces, separator...)
		} else if !isFirst {
			lines = append(lines, "if "+j.started+" {\n"+strings.Join(j.put(separator), "")+"\n}")
		}
		pieces = append(pieces, piecesOf(j.fn, e)...)
	}
	return append(lines, j.put(merged(pieces))...)
}

func (j *joiner) count(elements []ast.Expr) []string {
	if j.counter == "" {
		return nil
	}
	return []string{j.counter + choice(len(elements) == 1, "++", " += "+strconv.Itoa(len(elements)))}
}

func (j *joiner) put(pieces []piece) []string {
	if j.asBytes {
		return j.appends(j.buffer, pieces)
	}
	return j.writes(j.buffer, pieces, true)
}
