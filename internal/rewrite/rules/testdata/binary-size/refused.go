package fixture

import (
	"encoding/binary"
	"image/color"
)

func NoFixedSize(n int, names []string, p *uint16) int {
	size := binary.Size(n)       // want "no fixed size"
	size += binary.Size(names)   // want "no fixed size"
	return size + binary.Size(p) // want "no fixed size"
}

func DeclaredElsewhere() int {
	type Header struct{ kind uint16 }
	size := binary.Size(Header{})             // want "top of this package"
	return size + binary.Size(color.Gray16{}) // want "top of this package"
}

func OperandMatters(words []uint16, h *Header) int {
	var only uint32
	binary.Size(words)              // want "not used"
	size := binary.Size(words[2])   // want "cannot be dropped"
	size += binary.Size(&h.Kind)    // want "cannot be dropped"
	return size + binary.Size(only) // want "cannot be dropped"
}

func Unsettled(words []uint16) int {
	drop := func() int { words = nil; return 0 }
	return binary.Size(words) + drop() // want "order"
}

func ShiftThatWraps() uint8 {
	return 1 << binary.Size(uint64(0)) >> 1 // want "wrap round"
}
