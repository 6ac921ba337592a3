package prof

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A shortcut remembers where some bytes of a sample's packed location ids lead
// from a stack. Stacks share their outer calls, so most frames of a large
// profile are never decoded.
type shortcut struct {
	bytes    [2]uint64
	from, to stackID
}

const shortcutBytes = 16

// resetShortcuts forgets those of the last file, whose ids meant something else.
func (d *decoder) resetShortcuts(samples int) {
	size := 1 << min(bits.Len(uint(samples)), 15) // to stay in the processor's cache
	d.shortcuts = slices.Grow(d.shortcuts[:0], size)[:size]
	clear(d.shortcuts)
}

// stack returns the stack of some packed location ids, which come leaf first.
func (d *decoder) stack(packed []byte) (id stackID, err error) {
	if len(packed) > maxDepth*binary.MaxVarintLen64 {
		return 0, errTooDeep
	}
	tree := &d.b.tree
	known, mayBeDeep := len(tree.stacks), len(packed)*d.mostLines > maxDepth
	for len(packed) > shortcutBytes && err == nil {
		packed, id, err = d.takeOuter(packed, id)
	}
	if err == nil {
		id, err = d.extend(id, packed)
	}
	if err != nil {
		return 0, err
	}
	for _, added := range tree.stacks[known:] {
		d.frames += len(d.b.linesOf(added.leaf))
	}
	if d.frames > d.frameLimit {
		return 0, tooManyFrames(d.frameLimit)
	}
	if mayBeDeep && d.depth(id) > maxDepth {
		return 0, errTooDeep
	}
	return id, nil
}

// takeOuter extends a stack by the ids that lie wholly in the last bytes of
// packed, and returns the rest.
func (d *decoder) takeOuter(packed []byte, from stackID) (rest []byte, to stackID, err error) {
	start := len(packed) - shortcutBytes
	last := [2]uint64{binary.LittleEndian.Uint64(packed[start:]), binary.LittleEndian.Uint64(packed[start+8:])}
	// An id starts after a byte whose top bit is clear.
	for start++; packed[start-1] >= 0x80 && start < len(packed); {
		start++
	}
	if start == len(packed) {
		return nil, 0, errEncoding
	}
	s := &d.shortcuts[mix(mix(d.b.pair(0, uint32(from)), last[0]), last[1])&uint64(len(d.shortcuts)-1)]
	if s.to == 0 || s.from != from || s.bytes != last {
		to, err = d.extend(from, packed[start:])
		*s = shortcut{last, from, to}
	}
	return packed[:start], s.to, err
}

func (d *decoder) extend(id stackID, packed []byte) (_ stackID, err error) {
	if d.ids, err = appendVarints(d.ids[:0], packed, shortcutBytes); err != nil {
		return 0, err
	}
	for i := len(d.ids) - 1; i >= 0; i-- {
		leaf, ok := d.locationIDs.lookup(d.ids[i])
		if !ok {
			return 0, d.locationIDs.missing(d.ids[i])
		}
		id = d.b.tree.call(id, leaf)
	}
	return id, nil
}

func (d *decoder) depth(id stackID) (frames int) {
	for stacks := d.b.tree.stacks; id != 0; id = stacks[id].caller {
		frames += len(d.b.linesOf(stacks[id].leaf))
	}
	return frames
}
