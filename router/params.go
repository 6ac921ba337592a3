package router

import (
	"encoding/binary"
	"iter"
	"net/http"
	"slices"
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
	// A hash table of the wildcards that cuts can locate. The rest, and any that
	// lost its slot, are found by searching params.
	multiplier uint64
	slots      *[16]nameSlot

	params []param
	outer  *Params // the values in the prefix of a mount
}

type nameSlot struct {
	head, tail uint64 // edges(name)
	size       int    // len(name)
	high       bool   // which word of cuts to read
	shift      uint8
	suffix     uint8
	catchAll   bool
}

type param struct {
	name     string
	segment  int
	suffix   int // bytes to drop from the segment's end
	catchAll bool
}

// cuts holds a byte for each of a path's first segments: the offset of the
// slash before it, or of the path's end. It is two words and not an array, so
// that Params travels in registers. They overlap, so that one word has both
// ends of a segment. If it is zero, the path must be searched.
type cuts struct{ low, high uint64 }

const (
	cutsPerWord  = 7
	maxCuts      = 2 * cutsPerWord
	maxCutOffset = 255
)

// offsets is cuts in the making. It wraps round if there are too many.
type offsets [16]byte

func (at *offsets) cuts(count uint, pathSize int) cuts {
	if count >= uint(len(at)) || pathSize > maxCutOffset {
		return cuts{}
	}
	return cuts{word(at[:]), word(at[cutsPerWord:])}
}

// Get returns the unescaped value of the named wildcard, or "" if the route
// has none of that name.
func (p Params) Get(name string) string {
	if p.cuts.low != 0 && name != "" && len(name) <= edgeBytes {
		head, tail := edges(name)
		if v := p.layout.slot(head, tail); v.head == head && v.tail == tail && v.size == len(name) {
			at := p.cuts.low
			if v.high {
				at = p.cuts.high
			}
			at >>= v.shift % 64
			end := int(byte(at>>8) - v.suffix)
			if v.catchAll {
				end = len(p.path)
			}
			return string(p.path[int(byte(at))+1 : end])
		}
	}
	return p.layout.search(p.path, name)
}

func nameKey(head, tail uint64) uint64 { return head + 2*tail }

func (l *layout) slot(head, tail uint64) *nameSlot {
	return &l.slots[slot(nameKey(head, tail), l.multiplier, len(l.slots))]
}

func (l *layout) search(path requestPath, name string) string {
	if l == nil {
		return ""
	}
	for i := range l.params {
		if v := &l.params[i]; v.name == name {
			return path.value(v, skipSegments(string(path), v.segment+1))
		}
	}
	if l.outer != nil {
		return l.outer.Get(name)
	}
	return ""
}

// All yields each wildcard's name and value, from left to right.
func (p Params) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) { p.each(yield) }
}

func (p *Params) each(yield func(name, value string) bool) bool {
	return p == nil || p.layout == nil || p.layout.outer.each(yield) && p.path.values(p.layout.params, yield)
}

func (p Params) isEmpty() bool {
	return p.layout == nil || len(p.layout.params) == 0 && p.layout.outer == nil
}

// setPathValues makes the route's own values readable with req.PathValue.
func (p Params) setPathValues(req *http.Request) {
	switch {
	case p.layout == nil:
	case p.cuts.low != 0:
		for i := range p.layout.params {
			name := p.layout.params[i].name
			req.SetPathValue(name, p.Get(name))
		}
	default:
		p.path.values(p.layout.params, func(name, value string) bool {
			req.SetPathValue(name, value)
			return true
		})
	}
}

func newLayout(segments []segment) *layout {
	l := &layout{}
	for i, seg := range segments {
		if seg.kind == literal || seg.text == "" {
			continue
		}
		v := param{name: seg.text, segment: i, catchAll: seg.kind == catchAll}
		if seg.constraint != nil {
			v.suffix = len(seg.constraint.suffix)
		}
		l.params = append(l.params, v)
	}
	return l
}

// hashNames fills the hash table.
func (l *layout) hashNames() {
	hashed := slices.DeleteFunc(slices.Clone(l.params), func(v param) bool {
		return v.segment >= maxCuts || len(v.name) > edgeBytes || v.suffix > maxCutOffset
	})
	keys := make([]uint64, len(hashed))
	for i, v := range hashed {
		keys[i] = nameKey(edges(v.name))
	}
	l.slots = new([16]nameSlot)
	l.multiplier, _ = chooseMultiplier(keys, len(l.slots))
	for _, v := range hashed {
		head, tail := edges(v.name)
		*l.slot(head, tail) = nameSlot{
			head: head, tail: tail, size: len(v.name),
			high: v.segment >= cutsPerWord, shift: uint8(v.segment % cutsPerWord * 8),
			suffix: uint8(v.suffix), catchAll: v.catchAll,
		}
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
