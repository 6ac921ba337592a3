package prof

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers of the Profile message in pprof's profile.proto.
const (
	fieldSampleType  = 1
	fieldSample      = 2
	fieldMapping     = 3
	fieldLocation    = 4
	fieldFunction    = 5
	fieldString      = 6
	fieldDropFrames  = 7
	fieldKeepFrames  = 8
	fieldTime        = 9
	fieldDuration    = 10
	fieldPeriodType  = 11
	fieldPeriod      = 12
	fieldDefaultType = 14
)

var errConcatenated = errors.New("it holds several profiles, one after another; keep each in its own file")

// An outline locates the top-level fields of a profile. They come in any
// order, and refer to each other; with an outline each table can be decoded
// after those that it refers to, and nothing needs patching later.
type outline [fieldDefaultType + 1]section

// A section covers the occurrences of one field.
type section struct {
	number  protowire.Number
	count   int
	skipped int    // occurrences before the span
	span    []byte // from the first to the last, with any other fields between
	integer uint64 // the value, if it is an integer
}

func readOutline(data []byte) (*outline, error) {
	var o outline
	var starts [len(o)]int
	s := scanner{data: data}
	for start := 0; s.next(); start = s.at {
		switch s.number {
		case fieldDropFrames, fieldKeepFrames, fieldTime, fieldDuration, fieldPeriod, fieldDefaultType:
			o[s.number].integer = s.integer()
		case fieldSampleType, fieldSample, fieldMapping, fieldLocation, fieldFunction, fieldString, fieldPeriodType:
			s.isMessage()
		default:
			continue
		}
		sec := &o[s.number]
		if sec.count == 0 {
			sec.number, starts[s.number] = s.number, start
		}
		sec.count++
		sec.span = data[starts[s.number]:s.at]
	}
	switch {
	case s.err != nil:
		return nil, s.err
	case o[fieldTime].count > 1 || o[fieldPeriodType].count > 1:
		return nil, errConcatenated
	case o[fieldSampleType].count == 0:
		return nil, errNotProfile
	case o[fieldString].count == 0:
		return nil, errTruncated // Writers put the strings last.
	}
	return &o, nil
}

// each calls decode for each occurrence, and names the one that fails as what.
func (sec *section) each(what string, decode func(message []byte) error) error {
	s := scanner{data: sec.span}
	for n := sec.skipped + 1; s.next(); {
		if s.number != sec.number {
			continue
		}
		if err := decode(s.payload()); err != nil {
			return fmt.Errorf("invalid profile: %s %d: %w", what, n, err)
		}
		n++
	}
	return s.err
}

// split cuts the section into at most n with about as many occurrences each.
func (sec *section) split(n int) (parts []section) {
	rest := *sec
	for ; n > 1; n-- {
		part, s := section{number: sec.number, skipped: rest.skipped}, scanner{data: rest.span}
		for part.count < rest.count/n && s.next() {
			if s.number == sec.number {
				part.count++
			}
		}
		part.span, rest.span = rest.span[:s.at], rest.span[s.at:]
		rest.count, rest.skipped = rest.count-part.count, rest.skipped+part.count
		parts = append(parts, part)
	}
	return append(parts, rest)
}
