package rules

// buffer-grow makes room in a new Builder or Buffer for what will be written:
//
//	var b strings.Builder        or a bytes.Buffer, or a pointer to a new one
//	for … range data {           or "i < len(data)"
//		b.WriteByte(c)
//	}
//
//	var b strings.Builder
//	b.WriteString(key)           three writes or more

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var bufferGrow = newRule("buffer-grow", "grow the buffer once, before it is written", findGrowingBuffers,
	mayLose("where the room is left unused").except("where the room is sure to be filled"))

// Sizes, in bytes.
const (
	guessedOperand = 8  // for a string or a number of unknown length
	smallBuffer    = 64 // what a bytes.Buffer starts with
	leastBuilder   = 8  // what a strings.Builder starts with
	maxTurnSize    = 64 // the most to guess that one turn of a loop writes
)

// A growingBuffer is a new Builder or Buffer and its function's writes to it.
type growingBuffer struct {
	v      *types.Var
	typ    string
	writes []write
}

const becauseUnsure = "the room could go unused; " +
	"growing by the input's length is safe only if most of the input is always written"

func findGrowingBuffers(fn *facts.Func) (found []finding) {
	for id := range facts.All[*ast.Ident](fn.Body) {
		g, ok := asGrowingBuffer(fn, fn.Declared(id))
		if !ok {
			continue
		}
		changes := g.changes(fn)
		if changes == nil && loopData(fn, g.firstLoop(fn)) == nil {
			continue
		}
		var costly []ast.Node
		for _, w := range g.writes {
			costly = append(costly, w.call)
		}
		if why := cmp.Or(g.whyNot(fn, g.v, nil), choice(changes == nil, becauseUnsure, "")); why != "" {
			found = append(found, refuse(g.v.Name(), costly[0], why))
		} else {
			found = append(found, offer(g.v.Name(), costly, changes...))
		}
	}
	return found
}

// asGrowingBuffer matches a new buffer that its function writes to and never grows.
func asGrowingBuffer(fn *facts.Func, v *types.Var) (growingBuffer, bool) {
	g := growingBuffer{v: v}
	if !isFreshBuffer(fn, v) || fn.Captured(v) {
		return g, false
	}
	for _, id := range fn.Uses(v) {
		switch use, call := bufferUse(fn, id); use {
		case "Grow":
			return g, false
		case "Write":
			w, _ := writeOf(fn, call)
			g.typ, g.writes = w.typ, append(g.writes, w)
		}
	}
	return g, g.writes != nil
}

// whyNot checks that no use of v, which is the buffer or a parameter that gets it,
// can tell that it has grown.
func (g growingBuffer) whyNot(fn *facts.Func, v *types.Var, seen []*types.Var) string {
	for _, id := range fn.Uses(v) {
		use, _ := bufferUse(fn, id)
		pointer := pointerTo(fn, id)
		switch param := fn.Parameter(pointer); {
		case slices.Contains(opaqueUses(), use):
		case use == "Bytes" && v == g.v && g.filledBefore(fn, id) && returnedBytes(fn, id) != nil:
		case use == "Bytes":
			return "Bytes could become empty where it was nil, or share what it did not"
		case param != nil && fn.IsPostponed(fn.Parent(pointer)), param != nil && fn.Captured(param):
			return "another goroutine may be using " + g.v.Name()
		case param == v || slices.Contains(seen, param):
		case param != nil && isPointer(param.Type()):
			if why := g.whyNot(fn, param, append(seen, v)); why != "" {
				return why
			}
		default:
			return g.v.Name() + " may be copied, or its capacity read"
		}
	}
	return ""
}

// returnedBytes returns the call "b.Bytes()" that id is in, if a return statement
// holds it and the package does not depend on its capacity.
func returnedBytes(fn *facts.Func, id *ast.Ident) *ast.CallExpr {
	_, returns := fn.Statement(id).(*ast.ReturnStmt)
	if use, call := bufferUse(fn, id); use == "Bytes" && returns && valueCapacityUnseen(fn, call) {
		return call
	}
	return nil
}

// filledBefore reports whether a byte is sure to be written before n runs.
func (g growingBuffer) filledBefore(fn *facts.Func, n ast.Node) bool {
	return !fn.HasGoto() && slices.ContainsFunc(g.writes, func(w write) bool {
		stmt := w.statement(fn)
		return stmt != nil && stmt.End() <= n.Pos() && facts.Contains(fn.Parent(stmt), n) &&
			slices.ContainsFunc(w.pieces(fn), func(p piece) bool { return p.neverEmpty(fn) })
	})
}

// pieces describes what is written, well enough to guess its size.
func (w write) pieces(fn *facts.Func) []piece {
	switch {
	case w.method == "":
		if pieces, why := printed(fn, w.call); why == "" {
			return pieces
		}
		return []piece{{operand: w.call, form: formBytes}} // of unknown length
	case w.text(fn) != nil:
		return piecesOf(fn, w.text(fn))
	case w.method != "Write":
		return []piece{{operand: w.arg, form: formRune}}
	}
	return []piece{{operand: w.call.Args[len(w.call.Args)-1], form: formBytes}}
}

// firstLoop returns the first outermost loop that writes to the buffer, or nil.
func (g growingBuffer) firstLoop(fn *facts.Func) ast.Stmt {
	for _, w := range g.writes {
		if loop := fillingLoop(fn, g.v, w.call); loop != nil {
			return loop
		}
	}
	return nil
}

// changes returns a candidate for each estimate of the size, best first.
func (g growingBuffer) changes(fn *facts.Func) (changes []*change) {
	loop, first := g.firstLoop(fn), g.firstStatement(fn)
	switch {
	case loop == nil && len(g.writes) < 3:
		return nil
	case !g.keepsAll(fn, loop):
	case loop != nil:
		changes = g.forLoop(fn, loop)
	case first != nil:
		size := sizeOfWrites(fn, g.writes, first)
		list, i := fn.Siblings(first)
		least := g.leastWritten(fn, list[i:], 0)
		size.rest = min(size.rest, least+g.spareRoom(fn, first))
		if size.lengths != nil {
			changes = append(changes, g.grow(newChange(fn), first, size.code()).winsIf(size.rest <= least))
		}
	}
	if g.typ == builderType && first != nil {
		changes = append(changes, g.grow(newChange(fn), first, strconv.Itoa(g.spareRoom(fn, first))).winsIf(false))
	}
	return changes
}

// firstStatement returns the statement that first uses the buffer, in the block that declares it, or nil.
func (g growingBuffer) firstStatement(fn *facts.Func) ast.Stmt {
	def, _ := fn.Definition(g.v)
	list, i := fn.Siblings(def.Stmt)
	for _, stmt := range list[i+1:] {
		if fn.Mentions(stmt, g.v) {
			return stmt
		}
	}
	return nil
}

func (g growingBuffer) grow(c *change, stmt ast.Stmt, size string) *change {
	c.above(stmt, fmt.Sprintf("%s.Grow(%s)", g.v.Name(), size))
	for _, id := range c.fn.Uses(g.v) {
		if call := returnedBytes(c.fn, id); call != nil {
			c.replace(call, c.clipped(g.v.Name()+".Bytes()", g.v.Name()+".Len()"))
		}
	}
	return c.titled("grow %s by %s first", g.v.Name(), abridged(size))
}

// forLoop has no estimate unless every turn is sure to run, and to write a fair share of it.
func (g growingBuffer) forLoop(fn *facts.Func, loop ast.Stmt) (changes []*change) {
	data, least := loopData(fn, loop), g.leastWritten(fn, facts.LoopBody(loop).List, 0)
	if data == nil || breaks(fn, loop) || mayLeave(fn, loop) || recurs(fn, loop) {
		return nil
	}
	length := "len(" + fn.File.Text(data) + ")"
	if isText := fn.IsBasic(data, types.IsString) || fn.HoldsBytes(data); isText && least > 0 {
		// The output is about as long as the input, or has escapes.
		over, ranges := loop.(*ast.RangeStmt)
		byBytes := !ranges || !fn.IsBasic(over.X, types.IsString)
		changes = []*change{g.grow(newChange(fn), loop, length).winsIf(byBytes)}
		if byBytes {
			changes = append(changes, g.grow(newChange(fn), loop, "2 * "+length).winsIf(least >= 2))
		}
		return changes
	}
	inLoop := slices.DeleteFunc(slices.Clone(g.writes), func(w write) bool { return !facts.Contains(loop, w.call) })
	if c := g.measured(fn, loop, inLoop, least); c != nil {
		changes = append(changes, c)
	}
	if container, ok := fn.Underlying(data).(interface{ Elem() types.Type }); ok {
		inProportion := int(maxRoomRatio * roughSize(container.Elem()))
		each := min(sizeOfWrites(fn, inLoop, nil).rest, maxTurnSize, maxRoomRatio*least, inProportion)
		if each > 0 {
			factor := choice(each > 1, strconv.Itoa(each)+" * ", "")
			changes = append(changes, g.grow(newChange(fn), loop, factor+length).winsIf(each <= least))
		}
	}
	return changes
}

// loopData returns the string, slice or map that loop takes a turn for each element
// of, if its length can be taken just before.
func loopData(fn *facts.Func, loop ast.Stmt) (data ast.Expr) {
	over, ranges := loop.(*ast.RangeStmt)
	switch _, limit := fn.Counter(loop); {
	case fn.Call(limit, "len") == nil && ranges:
		data = over.X
	case fn.Call(limit, "len") == nil:
		return nil
	case ranges, fn.Harmless(limit) && fn.Region(loop).Keeps(limit):
		data = measured(fn, limit)
	}
	_, isSlice := fn.Underlying(data).(*types.Slice)
	_, isMap := fn.Underlying(data).(*types.Map)
	if isMap && !fn.Region(loop).Keeps(data) {
		return nil
	}
	hasLength := isSlice || isMap || fn.IsBasic(data, types.IsString)
	if !hasLength || !fn.PortableType(data) || !isCheap(fn, data) || !fn.Visible(data, loop.Pos()) {
		return nil
	}
	return data
}

// measured adds up the lengths in a loop of its own, if each turn writes parts of its element.
func (g growingBuffer) measured(fn *facts.Func, stmt ast.Stmt, writes []write, least int) *change {
	loop, ok := stmt.(*ast.RangeStmt)
	if !ok || facts.MayStopEarly(loop) || fn.HasGoto() {
		return nil
	}
	if !fn.Fixed(fn.Declared(loop.Value)) || !onlyWrites(fn, loop.Body, writes) {
		return nil
	}
	element := fn.Declared(loop.Value)
	size := estimateSize(fn, writes, func(e ast.Expr) bool {
		onlyElement := !facts.Any(e, func(id *ast.Ident) bool { return fn.Local(id) != nil && fn.Local(id) != element })
		everyTurn := fn.Parent(fn.Statement(e)) == loop.Body && fn.RunsWithStatement(e)
		return fn.Mentions(e, element) && onlyElement && fn.Visible(e, loop.Body.Pos()+1) && everyTurn
	})
	if size.lengths == nil {
		return nil
	}
	size.rest = min(size.rest, maxRoomRatio*least)
	c := newChange(fn).winsIf(size.rest <= least)
	total := c.local("size", "total")
	const sum = "%[1]s := 0\nfor _, %[2]s := range %[3]s {\n%[1]s += %[4]s\n}"
	c.above(loop, fmt.Sprintf(sum, total, element.Name(), c.text(loop.X), size.code()))
	return g.grow(c, loop, total).titled("grow %s by the sum of the lengths first", g.v.Name())
}

// onlyWrites reports whether the writes are all that body does to the outside, so
// that it can't be waiting for another goroutine to fill the elements.
func onlyWrites(fn *facts.Func, body *ast.BlockStmt, writes []write) bool {
	return !facts.Any(body, func(n ast.Node) bool {
		isWrite := func(w write) bool { return facts.Contains(n, w.call) }
		return !slices.ContainsFunc(writes, isWrite) && !fn.Pure(n)
	})
}

// A textSize is an estimate: some lengths, and a number of bytes for the rest.
type textSize struct {
	lengths []string
	rest    int
}

func (s textSize) code() string {
	return strings.Join(s.lengths, " + ") + choice(s.rest > 0, " + "+strconv.Itoa(s.rest), "")
}

// sizeOfWrites uses the lengths that can be taken before stmt and are sure to be
// written, or none if it is nil.
func sizeOfWrites(fn *facts.Func, writes []write, stmt ast.Stmt) textSize {
	return estimateSize(fn, writes, func(e ast.Expr) bool {
		if stmt == nil || !fn.Visible(e, stmt.Pos()) || fn.Parent(fn.Statement(e)) != fn.Parent(stmt) || fn.HasGoto() {
			return false
		}
		earlier := fn.Before(e, stmt)
		putsOff := func(n ast.Node) bool { return mayLeave(fn, n) || recurs(fn, n) }
		return fn.RunsWithStatement(e) && fn.Region(earlier...).Keeps(e) && !slices.ContainsFunc(earlier, putsOff)
	})
}

// isAtHand reports whether e can be read anywhere that its names are visible.
func isAtHand(fn *facts.Func, e ast.Expr) bool {
	return isCheap(fn, e) && fn.Harmless(e) && fn.Speculable(e, fn.Statement(e))
}

// estimateSize uses the lengths of the operands that are known, and safe to read early.
func estimateSize(fn *facts.Func, writes []write, known func(ast.Expr) bool) (size textSize) {
	for _, w := range writes {
		for _, p := range w.pieces(fn) {
			text, constant := fn.String(p.operand)
			hasLength := p.form == formString || fn.HoldsBytes(p.operand)
			switch {
			case p.operand == nil || constant:
				size.rest += len(p.text) + len(text)
			case p.form == formRune:
				size.rest++
			case hasLength && isAtHand(fn, p.operand) && known(p.operand):
				size.lengths = append(size.lengths, "len("+fn.File.Text(p.operand)+")")
			default:
				size.rest += guessedOperand
			}
		}
	}
	return size
}
