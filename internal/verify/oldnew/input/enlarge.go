package input

import (
	"go/constant"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// elementSize is the bytes of text that an element of a list, or one more call, counts as.
	elementSize = 16
	// These bound the values of one program that are enlarged, the separators that are tried for
	// each text, and how much of the text is repeated.
	maxEnlarged, maxSeparators, longestUnit = 6, 8, 256
)

// An Enlargement is a program with a part that can have any length.
type Enlargement struct {
	At   func(length int) probe.Program
	Unit int // the bytes that one of that length counts as
}

// OfSize returns the program whose part has about so many bytes.
func (e Enlargement) OfSize(bytes int) probe.Program { return e.At(bytes / e.Unit) }

// A growth gives a slot's value a length.
type growth func(v *probe.Value, length int)

// Enlargements returns the ways to make a program large: by its texts and lists, all at once and each
// alone, and by the calls of the function on one value. The plainest come first.
func (g *Generator) Enlargements(program probe.Program) (all []Enlargement) {
	g.MaxLen, g.Scale = 2, Tiny
	enlarge := func(unit int, growths map[int]growth) {
		all = append(all, Enlargement{Unit: unit, At: func(length int) probe.Program {
			large := probe.Program(clone(program))
			slots := g.slots(large)
			for i, grow := range growths {
				grow(slots[i].Value, length)
			}
			return Numbered(large)
		}})
	}
	slots := g.slots(program)
	unitOf := func(i int) int {
		if slots[i].isText() {
			return 1
		}
		return elementSize
	}
	var places []int
	growths, together, unit := map[int][]growth{}, map[int]growth{}, 1
	for i, s := range slots {
		if ways := g.growthsOf(s); len(ways) > 0 && len(places) < maxEnlarged {
			places, growths[i], together[i], unit = append(places, i), ways, ways[0], max(unit, unitOf(i))
		}
	}
	if len(places) > 1 {
		enlarge(unit, together)
	}
	all = append(all, g.byCalls(program)...)
	for way, more := 0, true; more; way++ {
		more = false
		for _, i := range places {
			if way < len(growths[i]) {
				enlarge(unitOf(i), map[int]growth{i: growths[i][way]})
				more = true
			}
		}
	}
	return all
}

// byCalls puts a run of calls with different arguments before a method's own call.
func (g *Generator) byCalls(program probe.Program) []Enlargement {
	root, call := g.firstCall(program)
	if call < 0 {
		return nil
	}
	many := g.countingCall(g.Op(program[root].Then[call].Op))
	return []Enlargement{{Unit: elementSize, At: func(length int) probe.Program {
		large := probe.Program(clone(program))
		large[root].Then = slices.Insert(large[root].Then, call, many)
		large[root].Then[call].Times = length
		return Numbered(large)
	}}}
}

func (g *Generator) growthsOf(s slot) (growths []growth) {
	switch {
	case s.shape == nil || s.Op != 0 || s.Recorded || s.isClosed() || !g.canBuild(s.shape):
	case s.isText():
		for _, pump := range g.pumpsOf(s.Text) {
			growths = append(growths, func(v *probe.Value, length int) { *v = probe.Value{Text: pump(length)} })
		}
	case s.isCollection():
		list := g.listOfSize(s.shape, 1)
		growths = append(growths, func(v *probe.Value, length int) { *v = probe.Value{Times: length, Items: list.Items} })
	}
	return growths
}

// pumpsOf returns the ways to bring a text to about a length. Nothing is known of its grammar, so
// they repeat it, a letter of it or one of its items, or join words, with each likely separator.
func (g *Generator) pumpsOf(text string) (pumps []func(length int) string) {
	repeating := func(before, unit, after string) {
		pumps = append(pumps, func(length int) string { return before + strings.Repeat(unit, length/len(unit)+1) + after })
	}
	whole := text[:min(len(text), longestUnit)]
	if whole == "" {
		whole = "a"
	}
	repeating("", whole, "")
	if i := strings.LastIndexFunc(text, isAlphanumeric); i >= 0 && len(text) > 1 {
		repeating(text[:i], text[i:i+1], text[i:])
	}
	for _, separator := range g.separatorsFor(text) {
		pumps = append(pumps, func(length int) string {
			var words []byte
			for i := int64(0); len(words) < length; i++ {
				words = append(strconv.AppendInt(append(words, 'w'), i, 10), separator...)
			}
			return string(words) + text
		})
		before, rest, _ := strings.Cut(text, separator)
		if item, _, isInner := strings.Cut(rest, separator); isInner {
			repeating(before, separator+item, separator+rest)
		} else {
			repeating("", whole+separator, text)
		}
	}
	return pumps
}

func isAlphanumeric(c rune) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// separatorsFor returns the punctuation that the code names, then that of a text, then the usual.
func (g *Generator) separatorsFor(text string) (separators []string) {
	const longestSet = 4 // of characters, as IndexAny takes
	var named []byte
	for _, word := range g.funcDict.words {
		if len(word) <= longestSet {
			named = append(named, word...)
		}
	}
	named = named[:min(len(named), maxSeparators)]
	for _, number := range g.funcDict.numbers {
		if n, exact := constant.Int64Val(constant.ToInt(number)); exact && '\n' <= n && n <= '~' {
			named = append(named, byte(n))
		}
	}
	for _, c := range string(named) + text + "\n ," {
		isPunctuation := c == '\n' || ' ' <= c && c <= '~' && !isAlphanumeric(c)
		if isPunctuation && !slices.Contains(separators, string(c)) && len(separators) < maxSeparators {
			separators = append(separators, string(c))
		}
	}
	return separators
}

// Bulk is as [Size], but counts the repetitions of lists and of calls.
func Bulk(program probe.Program) int {
	n := Size(program)
	for v := range Walk(program) {
		n += v.Times * Size(v.Items)
	}
	return n
}
