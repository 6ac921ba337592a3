package prof

import (
	"fmt"
	"iter"
)

// A Frame is one call in a stack. Where the profile has no symbols for it,
// Function is its address in hexadecimal, and File and Line are zero.
type Frame struct {
	Function, File string
	Line           int
	Inlined        bool // into the next frame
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

// Samples yields the samples in the order of the file. Several can have the
// same stack.
func (p *Profile) Samples() iter.Seq[Sample] {
	return func(yield func(Sample) bool) {
		out := Sample{Values: make([]int64, len(p.types)), strings: p.strings}
		for i, s := range p.samples {
			out.Stack = out.Stack[:0]
			for _, id := range p.stacks.at(s.stack) {
				out.Stack = p.appendFrames(out.Stack, p.locations[id])
			}
			copy(out.Values, p.values[i*len(p.types):])
			out.labels = p.labels.at(s.labels)
			if !yield(out) {
				return
			}
		}
	}
}

func (p *Profile) appendFrames(frames []Frame, loc location) []Frame {
	lines := p.lines.at(loc.lines)
	if len(lines) == 0 {
		return append(frames, Frame{Function: fmt.Sprintf("%#x", loc.address)})
	}
	for i, l := range lines {
		fn := &p.functions[l.function]
		frames = append(frames, Frame{
			Function: p.strings[fn.name],
			File:     p.strings[fn.file],
			Line:     int(l.number),
			Inlined:  i < len(lines)-1,
		})
	}
	return frames
}
