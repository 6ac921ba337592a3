package fixture

import (
	"encoding/binary"
	"slices"
)

func Framed(ns []int) []byte {
	var frame []byte
	for _, n := range ns {
		frame = append(frame, byte(n)) // want "depend on the slice's capacity"
	}
	return binary.BigEndian.AppendUint32(frame, 7)
}

func Rooted(ns []int) []int {
	var path []int
	for _, n := range ns {
		path = append(path, n+1) // want "depend on the slice's capacity"
	}
	return slices.Insert(path, 0, 0)
}

func Distinct(ns []int) int {
	var halves []int
	for _, n := range ns {
		halves = append(halves, n/2) // want "capacity of len(ns)"
	}
	return len(slices.Compact(halves))
}

func folders(ns []int) []int {
	var path []int
	for _, n := range ns {
		path = append(path, n+1) // want "depend on the slice's capacity"
	}
	return path
}

func CallerGrowsAndReturns(ns []int) []int {
	path := folders(ns)
	path = append(path, 9)
	return path
}

func successors(ns []int) []int {
	var next []int
	for _, n := range ns {
		next = append(next, n+1) // want "capacity of len(ns)"
	}
	return next
}

func CallerGrowsAndDrops(ns []int) int {
	next := successors(ns)
	next = append(next, 9)
	return next[len(next)/2]
}
