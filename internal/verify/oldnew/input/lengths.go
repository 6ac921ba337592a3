package input

import (
	"go/constant"
	"slices"
	"strings"
)

const (
	// These are longer than a bufio.Reader's buffer, and than a line that a bufio.Scanner takes.
	pastBuffer, pastScanner = 4<<10 + 1, 64<<10 + 1
	// These are the longest random lists, of scalars and of other things: a little past the usual
	// thresholds of 1,024 and 128.
	maxScalars, maxCompounds = 1100, 130
)

// threshold returns a length at or beside one at which code may switch to another path:
// a number that it mentions, or else one of some usual ones. It is at most limit.
func (g *Generator) threshold(limit int, usual ...int) int {
	const shortest = 8 // below which ordinary inputs have every length
	var mentioned []int
	for _, number := range g.funcDict.numbers {
		if n, exact := constant.Int64Val(constant.ToInt(number)); exact && shortest <= n && n < int64(limit) {
			mentioned = append(mentioned, int(n))
		}
	}
	if len(mentioned) == 0 || g.oneIn(3) {
		return pick(g, usual)
	}
	n := pickEarly(g, mentioned)
	return min(pick(g, []int{n - 1, n, n + 1, n + 1, 2 * n, 2*n + 1}), limit)
}

// listLength is mostly short, as long lists cost much and show the same.
func (g *Generator) listLength(s *shape, depth int) int {
	if g.MaxLen < 3 || depth > 2 || !g.mayBeLong || g.oneIn(2) {
		return 1 + g.rand.IntN(g.MaxLen)
	}
	g.mayBeLong = false
	limit := maxCompounds
	if s.elem.isScalar() && g.oneIn(2) {
		limit = maxScalars
	}
	// Go's sort is an insertion sort, and so stable, up to 12 elements.
	return g.threshold(limit, 13+g.rand.IntN(8), 13+g.rand.IntN(57))
}

// stretched repeats or cuts a text to a telling length.
func (g *Generator) stretched(text string) string {
	atOrPast := func(n int) int { return n + g.rand.IntN(3) }
	n := g.threshold(pastScanner, atOrPast(16), atOrPast(32), atOrPast(64), atOrPast(256), 1025, pastBuffer)
	lines := 1
	if g.readsStreams() && g.oneIn(2) {
		// A second long line finds what the first left in a buffer.
		n, lines = pick(g, []int{pastBuffer, pastBuffer, pastScanner}), 1+g.rand.IntN(2)
	}
	if text == "" || g.oneIn(3) {
		text = "a"
	}
	return strings.Join(slices.Repeat([]string{strings.Repeat(text, n/len(text)+1)[:n]}, lines), "\n")
}

func (p *Plan) readsStreams() bool {
	return slices.ContainsFunc(p.shapes, func(s *shape) bool { return strings.HasPrefix(s.name, "‹io›.Read") })
}
