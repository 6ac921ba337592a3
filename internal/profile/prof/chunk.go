package prof

import (
	"errors"
	"slices"

	"github.com/whet/whet/internal/base/varint"
)

// A chunk holds what a dictionary gained. Stores keep chunks, so the format,
// which the comment of package store gives, must stay readable.

// Chunk returns what was added since the last call, or nil if nothing was.
func (d *Dictionary) Chunk() []byte {
	now, old := d.b.snapshot(), d.saved
	// A profile with no new sample can still name a new binary.
	if d.savedSamples == len(d.b.samples) && len(now.mappings) == len(old.mappings) && len(now.strings) == len(old.strings) {
		return nil
	}
	var w varint.Writer
	writeAll(&w, now.strings[len(old.strings):], func(s string) { w.Bytes([]byte(s)) })
	writeAll(&w, now.mappings[len(old.mappings):], func(m mapping) { w.Uint(m.start, m.limit, m.offset, uint64(m.file), uint64(m.buildID)) })
	writeAll(&w, now.functions[len(old.functions):], func(f function) {
		w.Uint(uint64(f.name), uint64(f.systemName), uint64(f.file), uint64(uint32(f.startLine)))
	})
	writeAll(&w, now.locations[len(old.locations):], func(loc location) {
		w.Uint(loc.address, uint64(loc.mapping))
		writeAll(&w, now.lines[loc.first:loc.end], func(l line) { w.Uint(uint64(l.function), uint64(uint32(l.number))) })
	})
	w.Uint(uint64(len(now.labels.ends) - len(old.labels.ends)))
	for id := len(old.labels.ends); id < len(now.labels.ends); id++ {
		writeAll(&w, now.labels.at(listID(id)), func(l label) { w.Uint(uint64(l.key), uint64(l.text), uint64(l.unit), uint64(l.number)) })
	}
	d.writeStacks(&w, now.stacks, len(old.stacks))
	previous := int64(len(old.stacks))
	writeAll(&w, d.b.samples[d.savedSamples:], func(s sample) {
		w.Int(int64(s.stack) - previous)
		w.Uint(uint64(s.labels))
		previous = int64(s.stack)
	})
	d.saved, d.savedSamples = now, len(d.b.samples)
	return w
}

func writeAll[T any](w *varint.Writer, items []T, write func(T)) {
	w.Uint(uint64(len(items)))
	for _, item := range items {
		write(item)
	}
}

// writeStacks writes only surprises: most stacks extend the one before, by the
// same call that its last location made the last time.
func (d *Dictionary) writeStacks(w *varint.Writer, stacks []stack, first int) {
	d.lastCallee = reaching(d.lastCallee, key(len(d.b.locations)))
	w.Uint(uint64(len(stacks) - first))
	var expected uint64
	for id := first; id < len(stacks); id++ {
		s := stacks[id]
		last := &d.lastCallee[stacks[s.caller].leaf]
		switch {
		case int(s.caller) != id-1:
			w.Uint(expected<<1|1, uint64(s.caller), uint64(s.leaf))
		case *last != s.leaf:
			w.Uint(expected<<1, uint64(s.leaf))
		default:
			expected++
			continue
		}
		*last, expected = s.leaf, 0
	}
	w.Uint(expected << 1)
}

var errDamagedChunk = errors.New("the stored stacks are damaged")

// Load adds a chunk to a dictionary that holds those before it and nothing
// more. After an error the dictionary is of no use.
func (d *Dictionary) Load(chunk []byte) error {
	r, b := varint.NewReader(chunk), d.b
	text := func() stringID { return stringID(r.Below(len(b.strings))) }
	for range r.Count() {
		b.string(r.Bytes())
	}
	for range r.Count() {
		b.mappingSet.intern(mapping{r.Uint(), r.Uint(), r.Uint(), text(), text()})
	}
	for range r.Count() {
		b.function(function{text(), text(), text(), int32(r.Uint())})
	}
	for range r.Count() {
		address, m := r.Uint(), mappingID(r.Below(len(b.mappingSet.items)))
		lines := make([]line, r.Count())
		for i := range lines {
			lines[i] = line{functionID(r.Below(len(b.functions))), int32(r.Uint())}
		}
		b.location(address, m, lines)
	}
	for range r.Count() {
		list := make([]label, r.Count())
		for i := range list {
			list[i] = label{text(), text(), text(), int64(r.Uint())}
		}
		b.labelList(list)
	}
	previous := int64(len(b.tree.stacks))
	if !d.loadStacks(r) {
		return errDamagedChunk
	}
	for range r.Count() {
		if previous += r.Int(); previous < 0 || previous >= int64(len(b.tree.stacks)) {
			return errDamagedChunk
		}
		d.append(sample{stackID(previous), listID(r.Below(len(b.labels.ends)))})
	}
	added := b.locations[len(d.saved.locations):]
	if !r.Done() || slices.ContainsFunc(added, func(loc location) bool { return loc.first == loc.end }) {
		return errDamagedChunk
	}
	d.saved, d.savedSamples = b.snapshot(), len(b.samples)
	return nil
}

func (d *Dictionary) loadStacks(r *varint.Reader) bool {
	d.lastCallee = reaching(d.lastCallee, key(len(d.b.locations)))
	tree := &d.b.tree
	for left := r.Below(maxFrames); ; left-- {
		token := r.Below(2*left + 2)
		for range token >> 1 {
			caller := stackID(len(tree.stacks) - 1)
			leaf := d.lastCallee[tree.stacks[caller].leaf]
			if leaf == 0 {
				return false
			}
			tree.call(caller, leaf)
		}
		if left -= token >> 1; left == 0 {
			return true
		}
		caller := stackID(len(tree.stacks) - 1)
		if token&1 != 0 {
			caller = stackID(r.Below(len(tree.stacks)))
		}
		leaf := locationID(r.Below(len(d.b.locations)))
		if leaf == 0 {
			return false
		}
		d.lastCallee[tree.stacks[caller].leaf] = leaf
		tree.call(caller, leaf)
	}
}
