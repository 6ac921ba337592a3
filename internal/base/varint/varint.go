// Package varint writes and reads the runs of integers that stored data is made of.
package varint

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// A Writer is the bytes so far.
type Writer []byte

// Uint appends unsigned varints.
func (w *Writer) Uint(values ...uint64) {
	for _, value := range values {
		*w = binary.AppendUvarint(*w, value)
	}
}

// Int appends a zigzag varint.
func (w *Writer) Int(value int64) { *w = binary.AppendVarint(*w, value) }

// Float appends a float's bytes in reverse as a varint, which is short for round numbers.
func (w *Writer) Float(value float64) { w.Uint(bits.ReverseBytes64(math.Float64bits(value))) }

// Bytes appends a length and the bytes.
func (w *Writer) Bytes(data []byte) {
	w.Uint(uint64(len(data)))
	*w = append(*w, data...)
}

// A Reader reads what a Writer wrote. Once it meets damage it returns zeros, and
// is never [Reader.Done].
type Reader struct {
	data    []byte
	at      int
	damaged bool
}

// NewReader returns a reader of data.
func NewReader(data []byte) *Reader { return &Reader{data: data} }

// Done reports whether all was read, and was sound.
func (r *Reader) Done() bool { return !r.damaged && r.at == len(r.data) }

func (r *Reader) fail() int {
	r.at, r.damaged = len(r.data), true
	return 0
}

// Uint reads an unsigned varint.
func (r *Reader) Uint() uint64 {
	if r.at < len(r.data) && r.data[r.at] < 0x80 {
		r.at++
		return uint64(r.data[r.at-1])
	}
	value, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 {
		return uint64(r.fail())
	}
	r.at += size
	return value
}

// Int reads a zigzag varint.
func (r *Reader) Int() int64 { return Signed(r.Uint()) }

// Signed undoes the zigzag.
func Signed(value uint64) int64 { return int64(value>>1) ^ -int64(value&1) }

// Float reads a float.
func (r *Reader) Float() float64 { return math.Float64frombits(bits.ReverseBytes64(r.Uint())) }

// Below reads an index into a table of some length.
func (r *Reader) Below(length int) int {
	if value := r.Uint(); value < uint64(length) {
		return int(value)
	}
	return r.fail()
}

// Count reads the number of things that follow, which take a byte or more each.
func (r *Reader) Count() int {
	if value := r.Uint(); value <= uint64(len(r.data)-r.at) {
		return int(value)
	}
	return r.fail()
}

// Bytes reads a length, and returns that much of the reader's data.
func (r *Reader) Bytes() []byte {
	size := r.Count()
	r.at += size
	return r.data[r.at-size : r.at]
}

// DecodeAll replaces the contents of dst by the unsigned varints in data, and
// reports whether there are exactly count.
func DecodeAll(dst []uint64, data []byte, count int) ([]uint64, bool) {
	dst = slices.Grow(dst[:0], count)[:count]
	at := 0
	for i := range dst {
		if at < len(data) && data[at] < 0x80 {
			dst[i], at = uint64(data[at]), at+1
			continue
		}
		if at+1 < len(data) && data[at+1] < 0x80 {
			dst[i], at = uint64(data[at]&0x7f)|uint64(data[at+1])<<7, at+2
			continue
		}
		value, size := binary.Uvarint(data[at:])
		if size <= 0 {
			return dst[:0], false
		}
		dst[i], at = value, at+size
	}
	return dst, at == len(data)
}
