package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

const (
	variadicSlice = "... argument"
	funcLiteral   = "func literal"
)

// An escapeLog holds the escapes of one log, since some explain others.
type escapeLog struct {
	all       []escape
	byValue   map[value]escape
	boxes     map[value]bool // values seen to be an interface's copy
	qualifier qualifier
}

// A value identifies the memory of one expression.
type value struct{ expr, site string }

func valueAt(expr string, at site) value {
	return value{expr, fmt.Sprint(at)}
}

func newEscapeLog(entries []entry) *escapeLog {
	log := &escapeLog{byValue: make(map[value]escape), boxes: make(map[value]bool)}
	for _, entry := range entries {
		log.qualifier.learn(entry)
		if e, ok := parseEscape(entry); ok {
			log.add(e)
		}
	}
	return log
}

func (log *escapeLog) add(e escape) {
	log.all = append(log.all, e)
	if !e.converted() {
		log.byValue[valueAt(e.subject, e.site)] = e
	}
	for _, s := range e.steps {
		if box, _ := s.container(); s.entersBox() {
			log.boxes[valueAt(box, s.site)] = true
		}
	}
}

// converted reports whether e's subject goes straight into an interface. The
// compiler prints a box as it prints its content, and this tells them apart.
func (e escape) converted() bool {
	return len(e.steps) > 1 && e.steps[1].why == "interface-converted"
}

// note reports false for an escape that never allocates.
func (log *escapeLog) note(e escape) (Note, bool) {
	if needsNoMemory(e) {
		return Note{}, false
	}
	e.steps = log.followHiddenContainers(e.steps)
	note := Note{Kind: Escape, Subject: log.subject(e), Boxed: log.boxed(e), Reason: log.reason(e)}
	if e.variable {
		note.Kind = Moved
	}
	if e.site.inlined() && strings.HasPrefix(note.Subject, "make(") {
		note = forAnySize(note)
	}
	return note, true
}

var constantSize = lazy.Regexp(`, \d+\b`)

// forAnySize words the note of an inlined make so that it holds for every call,
// since the compiler has put in the constants of this one.
func forAnySize(note Note) Note {
	note.Subject = constantSize().ReplaceAllString(note.Subject, ", …")
	if note.Reason == tooLarge {
		note.Reason = "its size is not constant, or is too large for the stack"
	}
	return note
}

// noMemory matches what an interface can hold without allocating: constants,
// and the values of size zero that are common.
var noMemory = lazy.Regexp(`^("(\\.|[^"\\])*"|'(\\.|[^'\\])+'|-?\d[\w.+-]*|true|false|nil|` +
	`struct \{\}\{\}|binary\.(Little|Big|Native)Endian)$`)

func needsNoMemory(e escape) bool {
	isFree := !e.variable && noMemory().MatchString(e.subject)
	return isFree || e.steps[len(e.steps)-1].why == "zero-sized element"
}

// followHiddenContainers extends a flow that ends in a box or a variadic slice.
// The source shows neither, so what matters is where they go in turn.
func (log *escapeLog) followHiddenContainers(steps []step) []step {
	const maxNesting = 4 // Real flows need two; the bound stops a cycle.
	for range maxNesting {
		last := steps[len(steps)-1]
		expr, _ := last.container()
		outer, known := log.byValue[valueAt(expr, last.site)]
		isContained := expr == variadicSlice || last.entersBox()
		if !known || !isContained {
			break
		}
		steps = slices.Concat(steps, outer.steps)
	}
	return steps
}

func (log *escapeLog) subject(e escape) string {
	switch {
	case e.subject == variadicSlice:
		return "the argument list"
	case isResult(e.subject):
		return "a call's result"
	case isTemporary(e.subject):
		return "a value"
	case e.variable:
		return unqualified(e.subject)
	default:
		return plainExpr(log.qualifier.strip(e.subject, e.site))
	}
}
