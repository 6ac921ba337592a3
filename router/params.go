package router

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
	"net/http"
)

// Params holds the values of a route's wildcards. It is immutable and refers
// to nothing that is reused, so it may be kept, and shared between goroutines.
// The zero Params has no values.
type Params struct {
	path   requestPath
	layout *layout
	cuts   cuts
}

// A layout says where in a path the values are. Like routes share one.
type layout struct {
	// A hash table of params. Any that lost its slot is found by a search.
	multiplier uint64
	slots      []param

	params []param
	outer  *Params // the values in the prefix of a mount
}

type param struct {
	sample   sample // of the name
	name     string
	segment  int
	suffix   int // bytes to drop from the segment's end
	catchAll bool
}

// cuts holds the offsets of a path's first slashes, and then of its end. Where
// it is zero, the path must be scanned.
type cuts [36]uint16

// cutsOf is for a path that the automaton has not walked. It stops after the last value.
func cutsOf(path requestPath, params []param) (at cuts) {
	if len(params) == 0 || len(path) > math.MaxUint16 {
		return at
	}
	_, rest := cutSegment(string(path))
	for i := range min(len(at), params[len(params)-1].segment+2) {
		if at[i] = uint16(len(path) - len(rest)); rest == "" {
			break
		}
		_, rest = cutSegment(rest[1:])
	}
	return at
}

// Get returns the unescaped value of the named wildcard, or "" if the route
// has none of that name.
func (p Params) Get(name string) string {
	if l := p.layout; l != nil && name != "" && len(name) <= sampleBytes {
		s := sampleOf([]byte(name))
		v := &l.slots[slot(s.key(), l.multiplier, len(l.slots))]
		if v.sample == s && len(v.name) == len(name) {
			if p.cuts.locate(v) { // saves a call
				return p.slice(v)
			}
			return p.value(v)
		}
	}
	return p.search(name)
}

// search is Get with no hash table.
func (p *Params) search(name string) string {
	for ; p != nil && p.layout != nil; p = p.layout.outer {
		for i := range p.layout.params {
			if v := &p.layout.params[i]; v.name == name {
				return p.value(v)
			}
		}
	}
	return ""
}

// locate reports whether at has both ends of v, in a path that is not escaped.
func (at *cuts) locate(v *param) bool {
	return uint(v.segment) < uint(len(at)-1) && at[v.segment+1] != 0 && at[0] == 0
}

// slice returns a value that the cuts locate.
func (p *Params) slice(v *param) string {
	end := int(p.cuts[v.segment+1]) - v.suffix
	if v.catchAll {
		end = len(p.path)
	}
	return string(p.path[int(p.cuts[v.segment])+1 : end])
}

// value returns any value. It scans only what the cuts do not reach.
func (p *Params) value(v *param) string {
	if p.cuts.locate(v) {
		return p.slice(v)
	}
	known := min(v.segment, len(p.cuts)-1)
	if p.cuts[known] == 0 {
		known = 0
	}
	text := skipSegments(string(p.path[p.cuts[known]:]), v.segment-known+1)
	if !v.catchAll {
		text, _ = cutSegment(text)
	}
	text = p.path.decode(text)
	return text[:max(0, len(text)-v.suffix)]
}

// All yields each wildcard's name and value, from left to right.
func (p Params) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) { p.each(yield) }
}

func (p *Params) each(yield func(name, value string) bool) bool {
	if p == nil || p.layout == nil {
		return true
	}
	more := p.layout.outer.each(yield)
	for i := 0; more && i < len(p.layout.params); i++ {
		v := &p.layout.params[i]
		more = yield(v.name, p.value(v))
	}
	return more
}

func (p *Params) isEmpty() bool {
	return p.layout == nil || len(p.layout.params) == 0 && p.layout.outer == nil
}

// setPathValues makes the route's own values readable with req.PathValue.
func (p *Params) setPathValues(req *http.Request) {
	for i := 0; p.layout != nil && i < len(p.layout.params); i++ {
		v := &p.layout.params[i]
		req.SetPathValue(v.name, p.value(v))
	}
}

func newLayout(segments []segment) *layout {
	l := &layout{}
	for i, seg := range segments {
		if seg.kind == literal || seg.text == "" {
			continue
		}
		v := param{sample: sampleOf([]byte(seg.text)), name: seg.text, segment: i, catchAll: seg.kind == catchAll}
		if seg.constraint != nil {
			v.suffix = len(seg.constraint.suffix)
		}
		l.params = append(l.params, v)
	}
	return l
}

// hashNames fills the hash table.
func (l *layout) hashNames() {
	keys := make([]uint64, len(l.params))
	for i, v := range l.params {
		keys[i] = v.sample.key()
	}
	const mostSlots = 32 // as a table may have thousands of layouts
	l.slots = make([]param, min(1<<bits.Len(2*uint(len(keys))), mostSlots))
	l.multiplier, _ = chooseMultiplier(keys, len(l.slots))
	for i, v := range l.params {
		l.slots[slot(keys[i], l.multiplier, len(l.slots))] = v
	}
}

// key returns a text that equal layouts share.
func (l *layout) key() string {
	var key []byte
	for _, v := range l.params {
		key = append(append(key, v.name...), '/', flag(v.catchAll))
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(v.segment)), uint64(v.suffix))
	}
	return string(key)
}
