package fixture

import (
	"bytes"
	"encoding/binary"
	"io"
)

type ratio float32

func NotOneNumber(n int, words []uint16, p *uint16, r Record, v uint8) (string, error) {
	var b bytes.Buffer
	binary.Write(&b, binary.BigEndian, words)                // want "other than one fixed-size number"
	binary.Write(&b, binary.BigEndian, r)                    // want "other than one"
	binary.Write(&b, binary.BigEndian, p)                    // want "other than one"
	binary.Write(&b, binary.BigEndian, any(v))               // want "other than one"
	binary.Write(&b, binary.BigEndian, ratio(r.Range))       // want "NaNs"
	return b.String(), binary.Write(&b, binary.BigEndian, n) // want "other than one"
}

func ReadLater(n uint16) string {
	var b bytes.Buffer
	func() {
		defer binary.Write(&b, binary.BigEndian, &n) // want "read later"
		n++
	}()
	return b.String()
}

func ChangedByAnArgument(n uint16) string {
	var b bytes.Buffer
	next := func() io.Writer { n++; return &b }
	binary.Write(next(), binary.BigEndian, &n) // want "order"
	return b.String()
}

func TwoPanics(words []uint16) error {
	writers := []io.Writer{io.Discard}
	return binary.Write(writers[len(words)%2], binary.BigEndian, words[3]) // want "order"
}
