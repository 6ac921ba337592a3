package fixture

import "unsafe"

type point struct{ x, y int32 }

// The size of a shape shows, so its field stays a pointer. Its bytes may be cast, so they keep their own allocation.
type shape struct {
	corner *point
	raw    []byte
}

func Size(x int32) (uintptr, int32) {
	s := &shape{corner: &point{x: x}, raw: make([]byte, 8)} // want "allocate the shape and its corner at once"
	shapes := []*shape{s}
	return unsafe.Offsetof(shapes[0].raw), shapes[0].corner.x
}
