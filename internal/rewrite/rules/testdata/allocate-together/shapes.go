package fixture

import (
	"fmt"
	"strings"
)

type printer struct {
	width int
	out   *strings.Builder
	tabs  []int
}

func newPrinter(width int) *printer {
	return &printer{ // want "have the printer hold its out by value"
		width: width,
		out:   &strings.Builder{}, // what has been printed
		tabs:  make([]int, 1, 4),
	}
}

func Print(words []string, width int) (string, int, int) {
	p := newPrinter(width)
	for _, word := range words {
		fmt.Fprintf(p.out, "%d ", p.tabs[len(p.tabs)-1])
		p.out.WriteString(word)
		p.tabs = append(p.tabs, p.out.Len())
	}
	return p.out.String(), len(p.tabs), cap(p.tabs)
}

type position struct{ line, column int }

func newPosition(line int) *position { return &position{line: line, column: 1} }

func (p *position) advance() { p.column++ }

type scanner struct {
	start, at *position
	names     []string
}

func newScanner(line int, name string) *scanner {
	start := &position{line: line}
	s := &scanner{start: start, names: []string{name, "end"}} // want "its start, names and at at once"
	start.advance()
	s.at = newPosition(line + start.column)
	return s
}

func Scan(line int, name string) (int, int, string) {
	s := []*scanner{newScanner(line, name)}[0]
	s.at.advance()
	s.names = append(s.names, "more")
	return s.start.column, s.at.line + s.at.column, s.names[0] + s.names[2]
}

type Range struct{ low *int }

func Ranges(numbers []int) (sum int) {
	var ranges []*Range
	for _, n := range numbers {
		r := new(Range) // want "allocate the Range and its low at once; assumes"
		r.low = new(int)
		*r.low += n
		ranges = append(ranges, r)
	}
	for i, r := range ranges {
		sum += i * *r.low
	}
	return sum
}

type link struct{ next *link }

type chain struct {
	count *int
	head  *link
}

func newChain() *chain {
	return &chain{count: new(int), head: &link{}} // want "allocate the chain and its count at once"
}

func Chain(n uint8) int {
	c := []*chain{newChain()}[0]
	for range int(n) {
		c.head.next = &link{}
		c.head = c.head.next
		*c.count++
	}
	return *c.count
}

// A cursor may be made without its positions, so its fields stay pointers.
type cursor struct {
	serial       int
	origin, here *position
}

var noCursor cursor

func newOrigin() *position { return &position{line: 1, column: 1} }

func newCursor(n *int) *cursor {
	return &cursor{serial: bump(n), here: newPosition(*n), origin: newOrigin()} // want "the cursor and its origin at once"
}

func Cursor(n int) (int, int, int) {
	c := []*cursor{newCursor(&n)}[0]
	return c.serial, c.here.line, c.origin.line
}

type span struct {
	from *position
	to   *position
	mark *position
}

var _ any = new(span)

func newSpan(line int) *span {
	return &span{from: &position{line: line}, to: newPosition(line + 1), mark: new(position)} // want "its from, to and mark by value"
}

func columns(a, b *position) int { return b.column - a.column }

func Span(line int, missing bool) (int, int) {
	s := newSpan(line)
	if missing {
		s = nil
	}
	s.to.advance()
	*s.mark = *s.to
	return columns(s.from, s.mark), s.mark.line
}

// Each of these keeps a field from being a value.
type (
	zeroed   struct{ zAt *position }
	elided   struct{ eAt *position }
	compared struct{ cAt *position }
)

func Pointers(n int) []any {
	all := []any{
		&zeroed{zAt: new(position)}, // want "allocate the zeroed and its zAt at once; assumes"
		&zeroed{},
	}
	list := []*elided{{}, &elided{eAt: new(position)}} // want "allocate the elided"
	c := &compared{cAt: new(position)}                 // want "allocate the compared and its cAt at once; assumes"
	all = append(all, c)
	return []any{all[1].(*zeroed).zAt == nil, list[n&1].eAt.line, c.cAt != nil}
}

type exposed struct{ xAt *position }

func Exposed(line int) *exposed {
	return &exposed{xAt: &position{line: line}} // want "allocate the exposed and its xAt at once; assumes"
}

type shown struct{ sAt *position }

type holder struct{ shown *shown }

func Shown(line int) bool {
	s := &shown{sAt: &position{line: line}} // want "assumes that no other package looks into the shown"
	return fmt.Sprint(holder{shown: s}) != ""
}

type lendsStart struct {
	start position
	count *int
}

var lent *position

func LendsStart(line int) int {
	all := []*lendsStart{&lendsStart{start: position{line: line}, count: new(int)}} // want "assumes that no other package sets a finalizer"
	lent = &all[0].start
	return lent.line + *all[0].count
}
