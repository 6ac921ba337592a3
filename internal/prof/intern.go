package prof

import (
	"hash/maphash"
	"math/bits"
	"slices"
)

// A set numbers distinct values from 0, in the order first seen.
type set[ID ~uint32, T comparable] struct {
	items []T
	ids   map[T]ID
}

func newSet[ID ~uint32, T comparable](sizeHint int) set[ID, T] {
	return set[ID, T]{items: make([]T, 0, sizeHint), ids: make(map[T]ID, sizeHint)}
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

// A listSet builds lists in which no two are equal.
type listSet[T comparable] struct {
	lists[T]
	hash func(maphash.Seed, []T) uint64
	seed maphash.Seed
	ids  map[uint64]listID // by hash; after a collision, by the next free number
}

func newListSet[T comparable](sizeHint int, hash func(maphash.Seed, []T) uint64) listSet[T] {
	return listSet[T]{
		lists: lists[T]{ends: make([]uint32, 1, 1+sizeHint)},
		hash:  hash,
		seed:  maphash.MakeSeed(),
		ids:   make(map[uint64]listID, sizeHint),
	}
}

// intern returns the id of list, which it copies if it is new.
func (s *listSet[T]) intern(list []T) listID {
	if len(list) == 0 {
		return 0
	}
	for key := s.hash(s.seed, list); ; key++ {
		id, taken := s.ids[key]
		if !taken {
			id = listID(len(s.ends))
			s.ids[key] = id
			s.items = append(s.items, list...)
			s.ends = append(s.ends, uint32(len(s.items)))
			return id
		}
		if slices.Equal(s.at(id), list) {
			return id
		}
	}
}

func hashList[T comparable](seed maphash.Seed, list []T) uint64 {
	var hash uint64
	for _, item := range list {
		hash = mix(hash, maphash.Comparable(seed, item))
	}
	return hash
}

// hashStack spares hashList's call for each item: frames are most of a profile.
func hashStack(seed maphash.Seed, stack []locationID) uint64 {
	hash := maphash.Comparable(seed, len(stack))
	for _, id := range stack {
		hash = mix(hash, uint64(id))
	}
	return hash
}

func mix(hash, value uint64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(hash^value, goldenRatio)
	return high ^ low
}
