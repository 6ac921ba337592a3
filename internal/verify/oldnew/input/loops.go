package input

import (
	"fmt"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// loopBody prints statements that all run, apart from those printed so far.
func (p *printer) loopBody(last func(inner *printer) string) string {
	inner := &printer{Catalog: p.Catalog, brief: p.brief, allRan: true, hints: p.hints}
	final := last(inner)
	p.support = append(p.support, inner.support...)
	return strings.TrimSuffix(strings.Join(append(inner.lines(final), final), "; "), "; ")
}

// repeatedCall prints a call that has [probe.Value.Times].
func (p *printer) repeatedCall(v probe.Value, receiver string) string {
	times := v.Times
	v.Times = 0
	return fmt.Sprintf("for i := 0; i < %d; i++ { %s }", times, p.loopBody(func(inner *printer) string {
		inner.call(v, receiver)
		return ""
	}))
}

// repeatedItems prints a list, map or channel that has [probe.Value.Times].
func (p *printer) repeatedItems(v probe.Value, s *shape) string {
	body := p.loopBody(func(inner *printer) string {
		var items []string
		for i, item := range v.Items {
			items = append(items, inner.value(item, p.partOf(v, s, i)))
		}
		if s.kind == mapKind {
			return fmt.Sprintf("x[%s] = %s", items[0], items[1])
		}
		return "x = append(x, " + strings.Join(items, ", ") + ")"
	})
	switch s.kind {
	case mapKind:
		return fmt.Sprintf("func() %[1]s { x := %[1]s{}; for i := 0; i < %d; i++ { %s }; return x }()", s.name, v.Times, body)
	case chanKind:
		return fmt.Sprintf("func() %s { var x []%s; for i := 0; len(x) < %d; i++ { %s }; c := make(chan %[2]s, %[3]d); for i := range x[:%[3]d] { c <- x[i] }; close(c); return c }()", s.name, s.elem.name, v.Times, body)
	}
	return fmt.Sprintf("func() (x %s) { for i := 0; len(x) < %d; i++ { %s }; return x[:%[2]d:%[2]d] }()", s.name, v.Times, body)
}

// counted prints a value that has [probe.Value.Counts].
func counted(v probe.Value, s *shape) string {
	convert := func(expr, natural string) string {
		if s.name == natural {
			return expr
		}
		return s.name + "(" + expr + ")"
	}
	switch {
	case s.isFreeText():
		return convert(strings.TrimPrefix(quote(v.Text)+" + ‹strconv›.Itoa(i)", `"" + `), "string")
	case v.Bits == 0:
		return convert("i", "int")
	}
	return scalar(v, s) + " + " + convert("i", "int")
}

// quotePeriodic spells a long text that mostly repeats a short one.
func quotePeriodic(text string) (_ string, ok bool) {
	const shortest, longestUnit = 96, 32
	for size := 1; size <= longestUnit && len(text) >= shortest; size++ {
		unit, rest := text[:size], text
		for strings.HasPrefix(rest, unit) {
			rest = rest[size:]
		}
		if len(rest) <= longestUnit {
			return strings.TrimSuffix(fmt.Sprintf("‹strings›.Repeat(%+q, %d)+%+q", unit, (len(text)-len(rest))/size, rest), `+""`), true
		}
	}
	return "", false
}
