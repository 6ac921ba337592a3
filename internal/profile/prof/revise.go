package prof

import (
	"cmp"
	"slices"
)

// A Revision is a set of changes to a profile. Any may be left out.
type Revision struct {
	// Rename gives each function its new name and file.
	Rename func(function, file string) (string, string)
	// Reweigh may change each sample's values, one for each of [Profile.Types].
	Reweigh func(values []int64)
	// TrimLeaf says which functions to take off the end of a stack, unless it has no others.
	TrimLeaf func(function string) bool
	// Omit says which calls to take out of every stack, by the function that holds the code.
	Omit func(Frame) bool
	// Types names the only sample types to keep.
	Types []string
	// DropLabel is the key of a label to take off the samples.
	DropLabel string
}

// Revised returns p with the changes. Samples that become alike are added up.
func (p *Profile) Revised(r Revision) *Profile {
	draft := *p
	if r.Rename != nil {
		draft.rename(r.Rename)
	}
	if r.Reweigh != nil {
		draft.values = slices.Clone(p.values)
		for values := range slices.Chunk(draft.values, len(p.types)) {
			r.Reweigh(values)
		}
	}
	draft.samples = slices.Clone(p.samples)
	if r.Omit != nil {
		draft.omit(r.Omit)
	}
	if r.TrimLeaf != nil {
		for i, s := range draft.samples {
			draft.samples[i].stack = cmp.Or(draft.trimmed(s.stack, r.TrimLeaf), s.stack)
		}
	}
	draft.labels = lists[label]{ends: []uint32{0}}
	for id := 1; id < len(p.labels.ends); id++ {
		kept := slices.DeleteFunc(slices.Clone(p.labels.at(listID(id))), func(l label) bool { return p.strings[l.key] == r.DropLabel })
		draft.labels.items = append(draft.labels.items, kept...)
		draft.labels.ends = append(draft.labels.ends, uint32(len(draft.labels.items)))
	}
	b := newBuilder()
	_ = b.add(&draft) // the first profile always fits
	for i, t := range p.types {
		b.lacking[i] = r.Types != nil && !slices.Contains(r.Types, t.Name)
	}
	return b.profile()
}

// trimmed takes off whole locations, by the function that holds the code.
func (t *tables) trimmed(id stackID, unwanted func(function string) bool) stackID {
	for ; id != 0; id = t.stacks[id].caller {
		if !unwanted(t.holder(id).Function) {
			break
		}
	}
	return id
}

// holder returns the outermost frame of a stack's last call.
func (t *tables) holder(id stackID) Frame {
	loc := t.locations[t.stacks[id].leaf]
	return t.frame(loc, loc.end-1)
}

// omit changes the samples in place, and leaves equal stacks for a builder to join.
func (p *Profile) omit(unwanted func(Frame) bool) {
	p.stacks = slices.Clone(p.stacks)
	rest := make([]stackID, len(p.stacks)) // what is left of each
	for id := stackID(1); int(id) < len(p.stacks); id++ {
		p.stacks[id].caller = rest[p.stacks[id].caller]
		if rest[id] = id; unwanted(p.holder(id)) {
			rest[id] = p.stacks[id].caller
		}
	}
	for i, s := range p.samples {
		p.samples[i].stack = rest[s.stack]
	}
}

// rename leaves equal strings in the table, for a builder to join.
func (t *tables) rename(rename func(function, file string) (string, string)) {
	t.strings, t.functions = slices.Clone(t.strings), slices.Clone(t.functions)
	for id := 1; id < len(t.functions); id++ {
		fn, next := &t.functions[id], stringID(len(t.strings))
		name, file := rename(t.strings[fn.name], t.strings[fn.file])
		t.strings = append(t.strings, name, file)
		fn.name, fn.systemName, fn.file = next, next, next+1
	}
}

// Functions returns a frame for each, at the line where it starts, or 0 if the
// profile does not say.
func (p *Profile) Functions() []Frame {
	frames := make([]Frame, 0, len(p.functions))
	for _, fn := range p.functions[1:] {
		frames = append(frames, Frame{Function: p.strings[fn.name], File: p.strings[fn.file], Line: int(fn.startLine)})
	}
	return frames
}

// Check finds what is wrong with q whatever the profile, before one is taken.
func (q *Query) Check() error {
	empty, general := newBuilder(), *q
	empty.types, general.Sample = []SampleType{{}}, ""
	_, err := NewView(empty.profile(), nil, general)
	return err
}
