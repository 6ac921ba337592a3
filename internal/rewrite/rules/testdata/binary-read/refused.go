package fixture

import (
	"bytes"
	"encoding/binary"
)

type metres float32

func NotScalars(data []byte) (x Record, n int, err error) {
	r := bytes.NewReader(data)
	binary.Read(r, binary.BigEndian, &x)       // want "other than one fixed-size number"
	err = binary.Read(r, binary.BigEndian, &n) // want "other than one fixed-size number"
	return x, n, err
}

func Named(data []byte, temp *celsius) (m metres) {
	r := bytes.NewReader(data)
	binary.Read(r, binary.BigEndian, &m)   // want "NaN"
	binary.Read(r, binary.BigEndian, temp) // want "may be nil"
	return m
}

func concurrent(r *bytes.Reader, n *uint16) {
	go binary.Read(r, binary.BigEndian, n) // want "goroutine"
}

func TwoPanics(data []byte, words []uint16) error {
	readers := []*bytes.Reader{bytes.NewReader(data)}
	return binary.Read(readers[len(words)%2], binary.BigEndian, &words[3]) // want "order"
}
