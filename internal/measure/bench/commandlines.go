package bench

// This file finds what is steady in an output that varies, such as one with a timestamp.

import (
	"bytes"
	"hash/fnv"
	"os"
)

// maxLineBytes bounds how much of one run's output is compared by line.
const maxLineBytes = 8 << 20

// A text is a hash of each line of an output, and then one for its end. It is nil if the
// output is too large.
type text []uint64

// These stand in for hashes. Chance gives either once in 2^64 lines.
const (
	varyingLine = iota
	endOfText
)

func textOf(content []byte) (t text) {
	for line := range bytes.Lines(content) {
		hash := fnv.New64a()
		hash.Write(line)
		t = append(t, hash.Sum64())
	}
	return append(t, endOfText)
}

// A textReader reads the outputs of one run, while they come to at most maxLineBytes.
type textReader struct{ used int64 }

// read gives no lines for what is no ordinary file.
func (r *textReader) read(name string) text {
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return textOf(nil)
	}
	if r.used+info.Size() > maxLineBytes {
		return nil
	}
	r.used += info.Size()
	content, err := os.ReadFile(name)
	if err != nil {
		return nil
	}
	return textOf(content)
}

// steadyLines is what all texts of one output have had in common.
type steadyLines struct {
	byPlace    text           // with varyingLine where they differ
	counts     map[uint64]int // how often a line came at least, wherever it was
	isTooLarge bool
}

func (s *steadyLines) add(t text) {
	if t == nil || s.isTooLarge {
		*s = steadyLines{isTooLarge: true}
		return
	}
	counts := map[uint64]int{}
	for _, line := range t {
		counts[line]++
	}
	if s.counts == nil {
		s.byPlace, s.counts = t, counts
		return
	}
	for i, line := range s.byPlace {
		if i >= len(t) || t[i] != line {
			s.byPlace[i] = varyingLine
		}
	}
	for line, n := range s.counts {
		s.counts[line] = min(n, counts[line])
	}
}

// keep reports whether all that is steady in the base is so here too. That holds for the
// number of lines as well, as the end is a line.
func (s *steadyLines) keep(base *steadyLines) bool {
	for i, line := range base.byPlace {
		if line != varyingLine && (i >= len(s.byPlace) || s.byPlace[i] != line) {
			return false
		}
	}
	for line, n := range base.counts {
		if s.counts[line] < n {
			return false
		}
	}
	return true
}
