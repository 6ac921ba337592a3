package input

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// Shrink yields programs that are one step simpler, the boldest steps first.
func (p *Plan) Shrink(original probe.Program) iter.Seq[probe.Program] {
	return func(yield func(probe.Program) bool) {
		for roots := range WithoutChunks(original, 1) {
			if len(roots) > 0 && !yield(Numbered(roots)) {
				return
			}
		}
		program := probe.Program(clone(original))
		for _, s := range p.slots(program) {
			was := *s.Value
			for _, *s.Value = range p.shrinkValue(was, s.param) {
				if !yield(Numbered(program)) {
					return
				}
			}
			*s.Value = was
		}
	}
}

// WithoutChunks yields a list with a chunk left out: all of it, each half, and so on down to each
// row. A row is width elements that belong together, such as a key and its value.
func WithoutChunks[S ~[]E, E any](list S, width int) iter.Seq[S] {
	return func(yield func(S) bool) {
		for rows := len(list) / width; rows > 0; rows /= 2 {
			for at := 0; at < len(list); at += rows * width {
				if !yield(slices.Concat(list[:at], list[min(at+rows*width, len(list)):])) {
					return
				}
			}
		}
	}
}

// shrinkValue returns the values that are one step simpler than v, and could take its place. It
// leaves v's parts as they are, since those have slots of their own.
func (p *Plan) shrinkValue(v probe.Value, at param) (all []probe.Value) {
	try := func(change func(*probe.Value)) {
		changed := v
		change(&changed)
		all = append(all, changed)
	}
	for calls := range WithoutChunks(v.Then, 1) {
		try(func(v *probe.Value) { v.Then = calls })
	}
	for cut := v.Times - 1; cut > 0; cut /= 2 {
		try(func(v *probe.Value) { v.Times -= cut })
	}
	if v.Label != 0 {
		try(func(v *probe.Value) { v.Label, v.Keeps = 0, 0 })
	}
	if v.Later {
		try(func(v *probe.Value) { v.Later = false })
	}
	if at.shape == nil || v.Nil || v.Ref != 0 {
		return all
	}
	if at.mayBeNil() {
		all = append(all, probe.Value{Nil: true})
	}
	switch {
	case at.isClosed():
	case at.isText():
		for _, text := range shrinkText(v.Text) {
			if at.format.accepts(text) {
				all = append(all, probe.Value{Text: text, Counts: v.Counts, Label: v.Label})
			}
		}
	case at.isScalar():
		for _, bits := range at.shrinkNumber(v.Bits) {
			all = append(all, probe.Value{Bits: bits, Counts: v.Counts})
		}
	case at.isCollection():
		for items := range WithoutChunks(v.Items, len(at.parts())) {
			try(func(v *probe.Value) { v.Items = items })
		}
	case at.kind == funcKind && len(at.outputs) > 0:
		// A fake keeps at least one row of results. Each row alone is tried first.
		rows := slices.Chunk(v.Items, len(at.outputs))
		for _, items := range slices.AppendSeq(slices.Collect(rows), WithoutChunks(v.Items, len(at.outputs))) {
			if len(items) > 0 && len(items) < len(v.Items) {
				try(func(v *probe.Value) { v.Items = items })
			}
		}
	case v.Op != 0 && !v.Recorded && at.kind == madeKind && !p.Op(v.Op).watched:
		// The first maker is the plainest, such as a reader that never falls short.
		plain := at.makers[0]
		if plain.ID != v.Op && p.allowed[plain] && startsWith(p.Op(v.Op).params, plain.params) {
			try(func(v *probe.Value) { v.Op, v.Items = plain.ID, v.Items[:len(plain.params)] })
		}
	}
	return all
}

func startsWith(params, prefix []param) bool {
	sameShape := func(a, b param) bool { return a.shape == b.shape }
	return len(prefix) <= len(params) && slices.EqualFunc(params[:len(prefix)], prefix, sameShape)
}

// shrinkText returns shorter texts, and then ones with plainer characters.
func shrinkText(text string) (all []string) {
	// Each is a copy, so a long text gets fewer: 256 KiB in all, but from 16 to 300 of them.
	most := min(max(256<<10/(len(text)+1), 16), 300)
	// The target of a request loses whole parameters, which keeps it well formed.
	if _, query, ok := strings.Cut(text, "?"); ok && strings.HasPrefix(text, "/") {
		for fewer := range WithoutChunks(strings.Split(query, "&"), 1) {
			all = append(all, "/?"+strings.Join(fewer, "&"))
		}
		all = slices.DeleteFunc(all, func(simpler string) bool { return len(simpler) >= len(text) })
	}
	if isRun(text) {
		for cut := len(text); cut > 0; cut /= 2 {
			all = append(all, text[cut:])
		}
		return all
	}
	if len(text) >= shortestRun {
		all = append(all, strings.Repeat("a", len(text)))
	}
	if len(text) > MaxCalls { // its characters would take too much memory
		return append(all, text[:len(text)/2], text[len(text)/2:])
	}
	// A document stays well formed if it loses whole lines or tokens.
	for _, units := range [][]string{lines(text), tokens(text)} {
		if isCoarser := 1 < len(units) && len(units) < len(text); isCoarser && len(text) >= shortestRun {
			all = appendShorter(all, units, len(all)+most)
		}
	}
	most += len(all)
	var chars []string
	for rest := text; rest != ""; {
		_, n := utf8.DecodeRuneInString(rest)
		chars, rest = append(chars, rest[:n]), rest[n:]
	}
	join := func(chars []string) string { return strings.Join(chars, "") }
	if all = appendShorter(all, chars, most); len(all) > most {
		return all
	}
	// There are two plainest texts, so that two arguments can stay different.
	if text != "" && text != "a" && text != "b" {
		all = append(all, "a", "b")
	}
	for i, c := range chars {
		isControl := c[0] < ' ' && c[0] != 0
		if isControl || c[0] > '~' {
			all = append(all, join(chars[:i])+"a"+join(chars[i+1:]))
		}
	}
	return all
}

// appendShorter adds texts with some units left out, until there are more than most.
func appendShorter(all, units []string, most int) []string {
	for fewer := range WithoutChunks(units, 1) {
		if all = append(all, strings.Join(fewer, "")); len(all) > most {
			break
		}
	}
	return all
}

// From shortestRun bytes on, it may be only a text's length that matters. Such a text is tried as
// one byte repeated, and is then printed with strings.Repeat.
const shortestRun = 24

// isRun reports whether a text is one byte, many times over.
func isRun(text string) bool {
	return len(text) >= shortestRun && strings.Count(text, text[:1]) == len(text)
}

// shrinkNumber returns numbers nearer to zero, the nearest first: for 100 they are 0, 1, 50, 75
// and so on up to 99. A negative one is first tried without its sign. A float loses its digits.
func (s *shape) shrinkNumber(bits uint64) (all []uint64) {
	if s.kind == floatKind {
		f := math.Float64frombits(bits)
		// Each is simpler than all that follow it.
		for _, simple := range []float64{0, 1, math.Trunc(f), math.Round(f*10) / 10, math.Round(f*1000) / 1000} {
			if s.round(simple) == bits || math.IsNaN(simple) || math.IsInf(simple, 0) {
				break
			}
			all = append(all, s.round(simple))
		}
		return all
	}
	size, sign := bits, uint64(1)
	if s.signed && int64(bits) < 0 {
		size, sign = -bits, math.MaxUint64
		if positive := s.wrap(size); positive != bits {
			all = append(all, positive)
		}
	}
	for step := size; step > 0; step /= 2 {
		all = append(all, (size-step)*sign)
		if step == size && size > 2 {
			all = append(all, sign)
		}
	}
	return all
}
