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
	rest []byte
	err  error

	// The current field.
	number  protowire.Number
	kind    protowire.Type
	varint  uint64
	payload []byte
}

func (s *scanner) next() bool {
	if len(s.rest) == 0 || s.err != nil {
		return false
	}
	var size int
	s.number, s.kind, size = protowire.ConsumeTag(s.rest)
	if !s.advance(size) {
		return false
	}
	switch s.kind {
	case protowire.VarintType:
		s.varint, size = protowire.ConsumeVarint(s.rest)
	case protowire.BytesType:
		s.payload, size = protowire.ConsumeBytes(s.rest)
	case protowire.Fixed32Type, protowire.Fixed64Type:
		size = protowire.ConsumeFieldValue(s.number, s.kind, s.rest)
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
	s.rest = s.rest[size:]
	return true
}

func wireError(code int) error {
	if errors.Is(protowire.ParseError(code), io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return errEncoding
}

func (s *scanner) expect(kind protowire.Type) bool {
	if s.kind != kind {
		s.err = fmt.Errorf("%w: field %d has the wrong type", errEncoding, s.number)
	}
	return s.kind == kind
}

// integer returns the current field, which must be an integer.
func (s *scanner) integer() uint64 {
	if !s.expect(protowire.VarintType) {
		return 0
	}
	return s.varint
}

// nested passes the current field, which must be a message, to decode.
func (s *scanner) nested(decode func(message []byte) error) {
	if s.expect(protowire.BytesType) {
		s.err = decode(s.payload)
	}
}

// appendIntegers appends the current field, which must be a repeated integer,
// packed or not. It stops early once dst is longer than limit.
func (s *scanner) appendIntegers(dst []uint64, limit int) []uint64 {
	if len(dst) > limit {
		return dst
	}
	if s.kind == protowire.VarintType {
		return append(dst, s.varint)
	}
	if !s.expect(protowire.BytesType) {
		return dst
	}
	for packed := s.payload; len(packed) > 0 && len(dst) <= limit; {
		value, size := protowire.ConsumeVarint(packed)
		if size < 0 {
			s.err = wireError(size)
			break
		}
		dst, packed = append(dst, value), packed[size:]
	}
	return dst
}

// A record holds the first fields of a message of integers, by field number.
type record [7]uint64

// readRecord reads fields 1 to last of message, and skips the others.
func readRecord(message []byte, last protowire.Number) (record, error) {
	var r record
	s := scanner{rest: message}
	for s.next() {
		if s.number <= last {
			r[s.number] = s.integer()
		}
	}
	return r, s.err
}
