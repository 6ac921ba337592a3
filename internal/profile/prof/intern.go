package prof

import (
	"hash/maphash"
	"math/bits"
)

// A set numbers distinct values in the order first seen. The zero value is number 0.
type set[ID ~uint32, T comparable] struct {
	items []T
	ids   map[T]ID
}

func newSet[ID ~uint32, T comparable]() set[ID, T] {
	var zero T
	return set[ID, T]{items: []T{zero}, ids: map[T]ID{zero: 0}}
}

func (s *set[ID, T]) intern(item T) ID {
	id, ok := s.ids[item]
	if !ok {
		id = ID(len(s.items))
		s.ids[item] = id
		s.items = append(s.items, item)
	}
	return id
}

// An index finds the entries of a table by their hash. It is two to three times
// as fast as a map, as it stores no keys and its callers hash a word or two.
// Entry 0 is never indexed.
type index[ID ~uint32] struct {
	slots []slot[ID] // open addressing; at most half are used
	used  int
}

type slot[ID ~uint32] struct {
	hash uint32
	id   ID
}

// intern returns the entry that has this hash and satisfies equal. If there is
// none, it records and returns next, which the caller must then append.
func (x *index[ID]) intern(hash uint64, next int, equal func(ID) bool) ID {
	if 2*x.used >= len(x.slots) {
		x.grow(x.used + 1)
	}
	short, mask := uint32(hash), uint32(len(x.slots)-1)
	for i := short & mask; ; i = (i + 1) & mask {
		switch s := &x.slots[i]; {
		case s.id == 0:
			*s = slot[ID]{short, ID(next)}
			x.used++
			return s.id
		case s.hash == short && equal(s.id):
			return s.id
		}
	}
}

// find returns the entry that has this hash and satisfies equal, or 0.
func (x *index[ID]) find(hash uint64, equal func(ID) bool) ID {
	short, mask := uint32(hash), uint32(len(x.slots)-1)
	for i := short & mask; len(x.slots) > 0 && x.slots[i].id != 0; i = (i + 1) & mask {
		if s := x.slots[i]; s.hash == short && equal(s.id) {
			return s.id
		}
	}
	return 0
}

// grow makes room for a number of entries.
func (x *index[ID]) grow(entries int) {
	old := x.slots
	x.slots = newTable[slot[ID]](max(256, len(old), 2<<bits.Len(uint(entries-1))))
	mask := uint32(len(x.slots) - 1)
	for _, s := range old {
		if s.id == 0 {
			continue
		}
		i := s.hash & mask
		for x.slots[i].id != 0 {
			i = (i + 1) & mask
		}
		x.slots[i] = s
	}
}

// A hasher has a random seed, so that no input can be made to collide.
type hasher struct {
	seed  maphash.Seed
	start uint64
}

func newHasher() hasher {
	seed := maphash.MakeSeed()
	return hasher{seed, maphash.String(seed, "start")}
}

func (h hasher) pair(high, low uint32) uint64 { return mix(h.start, pack(high, low)) }

func pack(high, low uint32) uint64 { return uint64(high)<<32 | uint64(low) }

func mix(hash, value uint64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(hash^value, goldenRatio)
	return high ^ low
}

// lists holds many short lists in one slice. List 0 is the empty one.
type lists[T any] struct {
	items []T
	ends  []uint32 // list i is items[ends[i-1]:ends[i]]
}

func (l *lists[T]) at(id listID) []T {
	if id == 0 {
		return nil
	}
	return l.items[l.ends[id-1]:l.ends[id]]
}

// A stackTree numbers distinct stacks. Most are the first to extend the one
// just before them; those are found by looking there, and stay out of the index.
type stackTree struct {
	hasher
	stacks   []stack
	branches index[stackID]
}

func newStackTree() stackTree { return stackTree{hasher: newHasher(), stacks: []stack{{}}} }

// call returns the stack that extends caller by leaf.
func (t *stackTree) call(caller stackID, leaf locationID) stackID {
	wanted, id := stack{caller, leaf}, caller+1
	if int(id) < len(t.stacks) && t.stacks[id] != wanted {
		id = t.branches.intern(t.pair(uint32(caller), uint32(leaf)), len(t.stacks), func(id stackID) bool { return t.stacks[id] == wanted })
	}
	if int(id) == len(t.stacks) {
		t.stacks = append(doubled(t.stacks, 1), wanted)
	}
	return id
}

// doubled makes room for more items. Append alone grows a large slice by a
// quarter at a time, which copies it five times over.
func doubled[T any](items []T, more int) []T {
	if cap(items)-len(items) < more {
		return append(newTable[T](2*len(items) + more)[:0], items...)
	}
	return items
}
