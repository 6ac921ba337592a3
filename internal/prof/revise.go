package prof

import "slices"

// A Revision is a set of changes to a profile. Any may be left out.
type Revision struct {
	// Rename gives each function its new name and file.
	Rename func(function, file string) (string, string)
	// Reweigh may change each sample's values, one for each of [Profile.Types].
	Reweigh func(values []int64)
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

// StartLines returns the line at which each function starts, where the profile says.
func (p *Profile) StartLines() map[string]int {
	starts := make(map[string]int, len(p.functions))
	for _, fn := range slices.Backward(p.functions) {
		starts[p.strings[fn.name]] = int(fn.startLine)
	}
	return starts
}

// Check finds what is wrong with q whatever the profile, before one is taken.
func (q *Query) Check() error {
	empty, general := newBuilder(), *q
	empty.types, general.Sample = []SampleType{{}}, ""
	_, err := NewView(empty.profile(), nil, general)
	return err
}
