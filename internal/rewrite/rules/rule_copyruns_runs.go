package rules

// This file has the part of copy-runs that writes neighbours at once.
//
// The characters that are due are text[start:end]. They are written before the loop does
// anything else with the buffer, and after it. The buffer is a local variable that only has
// its methods called, so nothing can see it in between, even if the loop returns or panics.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

const (
	runCopierTemplate = `// A $name writes characters of text to out, a run of neighbours at a time.
type $name struct {
	out        *$$out
	text       string
	start, end int // of the run that is not yet written
}

func $new(out *$$out, text string) $name { return $name{out: out, text: text} }

// flush writes the run, and returns out for other uses.
func (c *$name) flush() *$$out {
	c.out.WriteString(c.text[c.start:c.end])
	c.start = c.end
	return c.out
}

// startAt writes the run, and starts another at i.
func (c *$name) startAt(i int) {
	c.flush()
	c.start = i
}

`
	keepByte = `// keep stands for out.WriteByte(text[i]).
func (c *$name) keep(i int) {
	if i != c.end {
		c.startAt(i)
	}
	c.end = i + 1
}`
	keepRune = `// keep stands for out.WriteRune(r), where r is the rune at i. It is short enough to inline.
func (c *$name) keep(i int, r rune) {
	if i == c.end && r < $utf8.RuneSelf {
		c.end++
	} else {
		c.keepAny(i, r)
	}
}

func (c *$name) keepAny(i int, r rune) {
	if r == $utf8.RuneError { // the text may be invalid here
		c.flush().WriteRune(r)
		return
	}
	if i != c.end {
		c.startAt(i)
	}
	c.end = i + $utf8.RuneLen(r)
}`
)

// A copyingLoop walks over a string, and writes some of its characters as they are.
type copyingLoop struct {
	walk
	loop  ast.Stmt
	keeps []loopWrite // all to one buffer
}

// writeInRuns returns nil unless loop copies characters of a string to a buffer that only it can see.
func writeInRuns(fn *facts.Func, loop ast.Stmt, writes []loopWrite) (*change, []loopWrite) {
	w, ok := asWalk(fn, loop)
	if !ok || !hasType(fn, w.source, "string") || fn.Local(w.source) == nil || !fn.Region(loop).Keeps(w.source) {
		return nil, nil
	}
	l := copyingLoop{walk: w, loop: loop}
	for _, write := range writes {
		if l.copies(fn, write) && (l.keeps == nil || fn.Same(write.out, l.keeps[0].out)) {
			l.keeps = append(l.keeps, write)
		}
	}
	if l.keeps == nil || l.orphansElement(fn) || !l.canWait(fn) {
		return nil, nil
	}
	return l.rewrite(fn), l.keeps
}

// copies reports whether the write is of the loop's own character.
func (l copyingLoop) copies(fn *facts.Func, w loopWrite) bool {
	over, ranges := l.loop.(*ast.RangeStmt)
	goesByRunes := ranges && fn.IsBasic(over.X, types.IsString)
	if l.element != nil && !fn.Fixed(l.element) || w.isRune != goesByRunes {
		return false
	}
	if l.index != nil && (fn.Lookup(l.index.Name(), w.Pos()) != l.index || goesByRunes && !fn.Fixed(l.index)) {
		return false
	}
	return l.isElement(fn, w.Args[0])
}

// orphansElement reports whether the variable of a byte would be left unused.
func (l copyingLoop) orphansElement(fn *facts.Func) bool {
	return l.element != nil && !l.keeps[0].isRune && every(fn.Uses(l.element), func(use *ast.Ident) bool {
		return slices.ContainsFunc(l.keeps, func(w loopWrite) bool { return facts.Contains(w.CallExpr, use) })
	})
}

// canWait reports whether nothing can tell that the writes come late.
func (l copyingLoop) canWait(fn *facts.Func) bool {
	out := fn.Local(l.keeps[0].out)
	if out == nil || isPointer(out.Type()) || out.Kind() != types.LocalVar || fn.Captured(out) || facts.Contains(l.loop, fn.Declarer(out)) {
		return false
	}
	def, ok := fn.Definition(out)
	literal, _ := def.Value.(*ast.CompositeLit)
	if startsEmpty := ok && (declaresZero(fn, def) || literal != nil); !startsEmpty {
		return false
	}
	hidesRoom := func(use *ast.Ident) bool {
		call := methodOn(fn, use)
		if call == nil || fn.IsPostponed(call) {
			return false
		}
		methods := []string{"Grow", "Len", "Reset", "String", "Write", "WriteByte", "WriteRune", "WriteString"}
		inHeader := facts.Contains(l.loop, use) && !facts.Contains(facts.LoopBody(l.loop), use)
		return slices.Contains(methods, ast.Unparen(call.Fun).(*ast.SelectorExpr).Sel.Name) && !inHeader
	}
	return every(fn.Uses(out), hidesRoom) && !fn.HasGoto() && !jumpsOut(fn, l.loop) && fn.Visible(l.source, fn.Statement(l.loop).Pos())
}

func (l copyingLoop) rewrite(fn *facts.Func) *change {
	c, first := newChange(fn).winsIf(false), l.keeps[0]
	template := strings.ReplaceAll(runCopierTemplate, "$out", first.outType) + choice(first.isRune, keepRune, keepByte)
	constructor := c.helperType(template, choice(first.isRune, "runeCopier", "byteCopier"))
	runs, index := c.local("runs", "copier"), l.indexName(c)
	for _, use := range fn.Uses(fn.Local(first.out)) {
		if facts.Contains(l.loop, use) {
			c.replace(use, runs+".flush()")
		}
	}
	for _, w := range l.keeps {
		c.replace(w.CallExpr, runs+".keep("+index+choice(w.isRune, ", "+c.text(w.Args[0]), "")+")")
	}
	c.above(l.loop, runs+" := "+constructor+"(&"+fn.File.Text(first.out)+", "+c.text(l.source)+")")
	c.insert(c.endWithComment(l.loop), "\n"+runs+".flush()")
	return c.titled("write %s to %s in runs", fn.File.Text(l.source), fn.File.Text(first.out))
}

// indexName returns the name of the loop's index, and gives it one if it has none.
func (l copyingLoop) indexName(c *change) string {
	if l.index != nil {
		return l.index.Name()
	}
	name := c.local("i", "at", "offset")
	c.replace(l.loop.(*ast.RangeStmt).Key, name)
	return name
}
