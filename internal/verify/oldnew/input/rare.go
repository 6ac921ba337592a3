package input

import (
	"go/constant"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// Hand-written scanning goes wrong on one byte of 256, on two bytes that it only compares with each
// other, or on a few characters inside a range that it takes as a whole. Mutations seldom meet
// those, so they are tried in order, the likeliest first.

const (
	// Bytes are changed at up to maxSweptBytes places of a text, from its start and its end.
	maxSweptBytes = 48
	// Each of the 256 values is tried at so many of them, which shows a wrong entry in a table.
	placesOfEachByte = 2
	// The sweep of every character puts runesAtOnce into one text.
	runesAtOnce = 64
	// lastSweptRune ends the planes whose characters differ in more than their meaning, but for
	// the tags and selectors, which are at the edges of their classes.
	lastSweptRune = 0x1ffff
)

// ByteSweep yields a program with bytes of a text replaced: all that are equal, two that are equal,
// two neighbours swapped, and then one at a time.
func (p *Plan) ByteSweep(original probe.Program) iter.Seq[probe.Program] {
	return p.withTexts(original, func(text string, yield func(string) bool) bool {
		places := sweptPlaces(text)
		return replaceEqual(text, places, yield) && replaceEach(text, places, yield)
	})
}

// withTexts yields a program with each variant of its longest text. vary returns false once yield has.
func (p *Plan) withTexts(original probe.Program, vary func(text string, yield func(string) bool) bool) iter.Seq[probe.Program] {
	return func(yield func(probe.Program) bool) {
		program := probe.Program(clone(original))
		slots := p.slots(program)
		if longest := longestTexts(slots); len(longest) > 0 {
			s := slots[longest[0]]
			vary(s.Text, func(text string) bool {
				s.Text = text
				return yield(Numbered(program))
			})
		}
	}
}

func sweptPlaces(text string) (places []int) {
	for i := range len(text) {
		if min(i, len(text)-1-i) < maxSweptBytes/2 {
			places = append(places, i)
		}
	}
	return places
}

func withBytes(text string, b byte, places ...int) string {
	changed := []byte(text)
	for _, at := range places {
		changed[at] = b
	}
	return string(changed)
}

func replaceEqual(text string, places []int, yield func(string) bool) bool {
	// Beyond a few, equal bytes are filling and no part of a format.
	const mostPartners = 3
	for n, i := range places {
		var partners []int
		for _, j := range places[n+1:] {
			if text[j] == text[i] && len(partners) < mostPartners {
				partners = append(partners, j)
			}
		}
		for _, b := range []byte{'x', '0', text[i] ^ 0x80} {
			isFirst := strings.IndexByte(text, text[i]) == i
			if isFirst && !yield(strings.ReplaceAll(text, text[i:i+1], string([]byte{b}))) {
				return false
			}
			if slices.ContainsFunc(partners, func(j int) bool { return !yield(withBytes(text, b, i, j)) }) {
				return false
			}
		}
		if i > 0 && !yield(withBytes(withBytes(text, text[i], i-1), text[i-1], i)) {
			return false
		}
	}
	return true
}

// replaceEach gives every place the neighbours of its byte and of the usual ranges. Then the 256
// values go round the places.
func replaceEach(text string, places []int, yield func(string) bool) bool {
	for _, at := range places {
		b := text[at]
		for _, other := range append([]byte{b + 1, b - 1, b ^ 0x10, b ^ 0x20, b ^ 0x40, b ^ 0x80}, "/:@G[`g{"...) {
			if !yield(withBytes(text, other, at)) {
				return false
			}
		}
	}
	for turn := range min(len(places), placesOfEachByte) {
		for b := range 256 {
			if !yield(withBytes(text, byte(b), places[(b+turn)%len(places)])) {
				return false
			}
		}
	}
	return true
}

// RuneSweep yields a program with characters put into a text, or in the place of a rune. First come
// those at the bounds that the code names, then one of each class between two bounds, and then, for
// a text, every character.
func (p *Plan) RuneSweep(original probe.Program, named *Dictionary) iter.Seq[probe.Program] {
	bounds := named.runeBounds()
	if at := slices.IndexFunc(p.slots(original), isRune); at >= 0 {
		return func(yield func(probe.Program) bool) {
			program := probe.Program(clone(original))
			for _, r := range slices.Concat(tellingRunes(bounds), classEdges()) {
				if p.slots(program)[at].Bits = uint64(r); !yield(Numbered(program)) {
					return
				}
			}
		}
	}
	return p.withTexts(original, func(text string, yield func(string) bool) bool {
		before, after := cutAfterLetter(text)
		for _, r := range tellingRunes(bounds) {
			// Twice, since some join only with their like, as the halves of a flag do.
			if !yield(before + string(r) + string(r) + after) {
				return false
			}
		}
		for run := range runsOfRunes(bounds) {
			if !yield(before + run + after) {
				return false
			}
		}
		return true
	})
}

func isRune(s slot) bool { return s.shape != nil && s.name == "rune" && !s.isClosed() }

// cutAfterLetter cuts a text after its first letter, or else at its end.
func cutAfterLetter(text string) (before, after string) {
	at := strings.IndexFunc(text, unicode.IsLetter)
	if at < 0 {
		return text, ""
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	return text[:at+size], text[at+size:]
}

// runeBounds returns, in order, the first few of the numbers that could be characters beyond ASCII.
func (d *Dictionary) runeBounds() (bounds []rune) {
	const most = 32 // the rest are those of tables
	for _, number := range d.numbers {
		n, exact := constant.Int64Val(constant.ToInt(number))
		if exact && utf8.RuneSelf <= n && n <= unicode.MaxRune && len(bounds) < most {
			bounds = append(bounds, rune(n))
		}
	}
	slices.Sort(bounds)
	return bounds
}

// tellingRunes returns those at some bounds, and the first of each category between two bounds. Then
// comes the first of each category in each script.
func tellingRunes(bounds []rune) (runes []rune) {
	for _, bound := range bounds {
		runes = append(runes, bound-1, bound, bound+1)
	}
	type group struct {
		class
		interval int
	}
	seen := map[group]bool{}
	// Marks, format characters and spaces most often break a rule that holds for their neighbours.
	odd := subset.Where(classRuns(), func(run classRun) bool { return unicode.In(run.first, unicode.M, unicode.Cf, unicode.Z) })
	for _, byScript := range []bool{false, true} {
		for _, run := range slices.Concat(odd, classRuns()) {
			g := group{class: run.class}
			if g.interval, _ = slices.BinarySearch(bounds, run.first+1); !byScript {
				g.script = 0
			}
			if !seen[g] {
				seen[g], runes = true, append(runes, run.first)
			}
		}
	}
	return slices.DeleteFunc(runes, func(r rune) bool { return !utf8.ValidRune(r) })
}

// runsOfRunes yields texts of consecutive characters. None crosses a bound, as a fast path gives up
// on a text for one character outside its range.
func runsOfRunes(bounds []rune) iter.Seq[string] {
	return func(yield func(string) bool) {
		var run []rune
		for r := rune(utf8.RuneSelf); r <= lastSweptRune; r++ {
			if utf8.ValidRune(r) {
				run = append(run, r)
			}
			if len(run) == runesAtOnce || slices.Contains(bounds, r) || slices.Contains(bounds, r+1) {
				if len(run) > 0 && !yield(string(run)) {
					return
				}
				run = run[:0]
			}
		}
	}
}

// A class is a general category and a script, each by its number from 1, or 0 for none.
type class struct{ category, script uint8 }

// A classRun is a range of characters of one class.
type classRun struct {
	class
	first, last rune
}

var classRuns = sync.OnceValue(func() (runs []classRun) {
	classes := make([]class, unicode.MaxRune+1)
	for i, name := range slices.Sorted(maps.Keys(unicode.Categories)) {
		if len(name) == 2 && name != "LC" { // the others are unions
			eachRune(unicode.Categories[name], func(r rune) { classes[r].category = uint8(i + 1) })
		}
	}
	for i, name := range slices.Sorted(maps.Keys(unicode.Scripts)) {
		eachRune(unicode.Scripts[name], func(r rune) { classes[r].script = uint8(i + 1) })
	}
	for r, c := range classes {
		if r == 0 || c != classes[r-1] {
			runs = append(runs, classRun{class: c, first: rune(r)})
		}
		runs[len(runs)-1].last = rune(r)
	}
	return runs
})

func eachRune(table *unicode.RangeTable, visit func(rune)) {
	ranges := slices.Clone(table.R32)
	for _, r := range table.R16 {
		ranges = append(ranges, unicode.Range32{Lo: uint32(r.Lo), Hi: uint32(r.Hi), Stride: uint32(r.Stride)})
	}
	for _, r := range ranges {
		for c := r.Lo; c <= r.Hi; c += r.Stride {
			visit(rune(c))
		}
	}
}

// classEdges returns the first and last character of every run of one class.
func classEdges() (edges []rune) {
	for _, run := range classRuns() {
		edges = append(edges, run.first, run.last)
	}
	return slices.Compact(edges)
}

// HasCharacters reports whether a program has a text or a rune that can be swept.
func (p *Plan) HasCharacters(program probe.Program) bool {
	slots := p.slots(program)
	return len(longestTexts(slots)) > 0 || slices.ContainsFunc(slots, isRune)
}
