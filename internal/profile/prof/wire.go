package prof

import (
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"
)

var (
	errTruncated = errors.New("the profile is truncated; fetch or write it again")
	errEncoding  = errors.New("invalid protocol buffer")
)

// A scanner steps through the fields of one protocol buffer message. The first
// error sticks, and ends the scan.
type scanner struct {
	data []byte
	at   int // the end of the current field
	err  error

	// The current field.
	number protowire.Number
	kind   protowire.Type
	value  uint64 // an integer, or the length of a payload
}

// shortVarint reads a varint of one or two bytes, as nearly all in a profile are,
// without the cost of a call. For any other it returns a size of 0.
func shortVarint(data []byte, at int) (value uint64, size int) {
	if at < len(data) && data[at] < 0x80 {
		return uint64(data[at]), 1
	}
	if at+1 < len(data) && data[at+1] < 0x80 {
		return uint64(data[at]&0x7f) | uint64(data[at+1])<<7, 2
	}
	return 0, 0
}

func (s *scanner) next() bool {
	data, at := s.data, s.at
	if at >= len(data) || s.err != nil {
		return false
	}
	// Tags below 16 take a byte; the mask leaves integers and payloads.
	tag := data[at]
	value, size := shortVarint(data, at+1)
	if tag&0x85 != 0 || tag < 8 || size == 0 {
		return s.nextLong()
	}
	s.number, s.kind, s.value, s.at = protowire.Number(tag>>3), protowire.Type(tag&7), value, at+1+size
	if s.kind == protowire.BytesType {
		if s.at += int(value); s.at > len(data) {
			s.err = errTruncated
			return false
		}
	}
	return true
}

// nextLong reads any field.
func (s *scanner) nextLong() bool {
	var size int
	s.number, s.kind, size = protowire.ConsumeTag(s.data[s.at:])
	if !s.advance(size) {
		return false
	}
	switch rest := s.data[s.at:]; s.kind {
	case protowire.VarintType:
		s.value, size = protowire.ConsumeVarint(rest)
	case protowire.BytesType:
		rest, size = protowire.ConsumeBytes(rest)
		s.value = uint64(len(rest))
	case protowire.Fixed32Type, protowire.Fixed64Type:
		size = protowire.ConsumeFieldValue(s.number, s.kind, rest)
	default:
		s.err = errEncoding
		return false
	}
	return s.advance(size)
}

// advance takes what a protowire.Consume function returned.
func (s *scanner) advance(size int) bool {
	if size < 0 {
		s.err = wireError(size)
		return false
	}
	s.at += size
	return true
}

func wireError(code int) error {
	if errors.Is(protowire.ParseError(code), io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return errEncoding
}

func (s *scanner) wrongType() {
	s.err = fmt.Errorf("%w: field %d has the wrong type", errEncoding, s.number)
}

// integer returns the current field, which must be an integer.
func (s *scanner) integer() uint64 {
	if s.kind != protowire.VarintType {
		s.wrongType()
	}
	return s.value
}

// isMessage reports whether the current field has a payload, as it must.
func (s *scanner) isMessage() bool {
	if s.kind != protowire.BytesType {
		s.wrongType()
	}
	return s.err == nil
}

// payload returns the current field, for which isMessage holds.
func (s *scanner) payload() []byte { return s.data[s.at-int(s.value) : s.at] }

// appendPacked appends the current field, which must be a repeated integer,
// packed or not, as varints.
func (s *scanner) appendPacked(packed []byte) []byte {
	if s.kind == protowire.VarintType {
		return protowire.AppendVarint(packed, s.value)
	}
	if !s.isMessage() {
		return packed
	}
	if packed = append(packed, s.payload()...); len(packed) > 0 && packed[len(packed)-1] >= 0x80 {
		s.err = errTruncated
	}
	return packed
}

// appendVarints stops early once dst is longer than limit.
func appendVarints(dst []uint64, packed []byte, limit int) ([]uint64, error) {
	for at := 0; at < len(packed) && len(dst) <= limit; {
		value, size := shortVarint(packed, at)
		if size == 0 {
			if value, size = protowire.ConsumeVarint(packed[at:]); size < 0 {
				return dst, wireError(size)
			}
		}
		dst, at = append(dst, value), at+size
	}
	return dst, nil
}

// A record holds the first fields of a message of integers, by field number.
type record [7]uint64

// read reads fields 1 to last of message, and skips the others.
func (r *record) read(message []byte, last protowire.Number) error {
	s := scanner{data: message}
	for s.next() {
		if s.number <= last {
			r[s.number] = s.integer()
		}
	}
	return s.err
}
