package fixture

import "encoding/binary"

type Header struct {
	Kind  uint8
	Spans [3]int32
}

type flag bool

func Words(words []uint64, n int) int {
	return binary.Size(uint64(0)) + binary.Size(words[:n]) // want "2 binary.Size calls"
}

func Scalars(x int16, data []byte, n int) ([]byte, int, any) {
	item := make([]byte, binary.Size(x)) // want "5 binary.Size calls"
	return item, n*binary.Size(&x) + 100/(1+binary.Size(data)) + n/binary.Size(1.5), binary.Size(x) / 4.0
}

func Named(h Header, all []Header, on bool) int {
	return binary.Size(h) + 1000%(1+binary.Size(all)) + binary.Size(flag(on)) // want "3 binary.Size calls"
}
