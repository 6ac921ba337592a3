package prof

import (
	"fmt"
	"iter"

	"github.com/whet/whet/internal/gocode/symbol"
)

// A Frame is one call in a stack. Where the profile has no name for it,
// Function is its address in hexadecimal.
type Frame struct {
	Function, File string
	Line           int
	Inlined        bool // into the next frame
}

// Call returns the frame as packages that know nothing of profiles take it.
func (f Frame) Call() symbol.Frame {
	return symbol.Frame{Function: f.Function, File: f.File, Line: f.Line}
}

// A Sample is a stack and what was measured there. Its slices are valid until
// the next sample is produced.
type Sample struct {
	Stack  []Frame // leaf first; may be empty
	Values []int64 // one for each of [Profile.Types]

	labels  []label
	strings []string
}

// Label returns the first text value of the label key, or "" if there is none.
func (s Sample) Label(key string) string {
	for _, l := range s.labels {
		if l.text != 0 && s.strings[l.key] == key {
			return s.strings[l.text]
		}
	}
	return ""
}

// Samples yields the samples with their values as they were read. Those with
// the same stack and labels may have been added up.
func (p *Profile) Samples() iter.Seq[Sample] {
	return func(yield func(Sample) bool) {
		out := Sample{Values: make([]int64, len(p.types)), strings: p.strings}
		for i, s := range p.samples {
			out.Stack = out.Stack[:0]
			for id := s.stack; id != 0; id = p.stacks[id].caller {
				loc := p.locations[p.stacks[id].leaf]
				for l := loc.first; l < loc.end; l++ {
					out.Stack = append(out.Stack, p.frame(loc, l))
				}
			}
			copy(out.Values, p.valuesOf(i))
			out.labels = p.labels.at(s.labels)
			if !yield(out) {
				return
			}
		}
	}
}

// frame describes one of a location's lines.
func (t *tables) frame(loc location, id lineID) Frame {
	l := t.lines[id]
	fn := &t.functions[l.function]
	frame := Frame{Function: t.strings[fn.name], File: t.strings[fn.file], Line: int(l.number), Inlined: id+1 < loc.end}
	if frame.Function == "" {
		frame.Function = fmt.Sprintf("%#x", loc.address)
	}
	return frame
}

// Where returns p with only the samples for which keep holds.
func (p *Profile) Where(keep func(Sample) bool) *Profile {
	kept := &Profile{header: p.header, tables: p.tables}
	i := 0
	for s := range p.Samples() {
		if keep(s) {
			kept.samples, kept.values = append(kept.samples, p.samples[i]), append(kept.values, p.valuesOf(i)...)
		}
		i++
	}
	return kept
}
