package fixture

import "encoding/binary"

type sizer interface{ size() int }

type header struct{ kind uint32 }

var early = sizer(header{}).size()

func (h header) size() int {
	return binary.Size(h) // want "package variables"
}

func Early() int { return early }
