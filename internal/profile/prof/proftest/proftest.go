// Package proftest writes small profiles for tests.
package proftest

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
)

// Encode returns a gzipped profile. Types are as in "samples/count cpu/nanoseconds",
// and a sample is its functions from the root, its values and any labels: "main;f 1 10 route=/".
// A function is at line 1 of f.go, unless it is written as "main.f@main.go:7".
func Encode(t testing.TB, types string, duration time.Duration, samples ...string) []byte {
	t.Helper()
	p := &profile.Profile{DurationNanos: int64(duration)}
	for text := range strings.FieldsSeq(types) {
		name, unit, _ := strings.Cut(text, "/")
		p.SampleType = append(p.SampleType, &profile.ValueType{Type: name, Unit: unit})
	}
	for _, text := range samples {
		fields, s := strings.Fields(text), &profile.Sample{}
		for _, name := range slices.Backward(strings.Split(fields[0], ";")) {
			name, file, line := splitFrame(name)
			fn := &profile.Function{ID: uint64(len(p.Function) + 1), Name: name, Filename: file}
			loc := &profile.Location{ID: fn.ID, Line: []profile.Line{{Function: fn, Line: line}}}
			p.Function, p.Location, s.Location = append(p.Function, fn), append(p.Location, loc), append(s.Location, loc)
		}
		s.Label = map[string][]string{}
		for _, field := range fields[1:] {
			if key, text, isLabel := strings.Cut(field, "="); isLabel {
				s.Label[key] = append(s.Label[key], text)
				continue
			}
			value, err := strconv.ParseInt(field, 10, 64)
			if err != nil {
				t.Fatal(err)
			}
			s.Value = append(s.Value, value)
		}
		p.Sample = append(p.Sample, s)
	}
	var file bytes.Buffer
	if err := p.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func splitFrame(frame string) (function, file string, line int64) {
	function, place, _ := strings.Cut(frame, "@")
	file, number, _ := strings.Cut(place, ":")
	line, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return frame, "f.go", 1
	}
	return function, file, line
}
