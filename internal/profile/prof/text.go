package prof

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/google/pprof/profile"

	"github.com/whet/whet/internal/base/lazy"
)

// The rows that Go writes with debug=1. A heading and a stack start alike: with
// a count, or in a heap profile with what is in use and then "[count:".
var (
	headingRow = lazy.Regexp(`^(?:heap profile:[\d\s:]+\[\s*(\d+):|\S+ profile: total (\d+)|--- (?:mutex|contention):)`)
	stackRow   = lazy.Regexp(`^(?:[\d\s:]+\[\s*(\d+):.*|(\d+)[\d\s]*)@`)
	symbolRow  = lazy.Regexp(`^#\s+0x([0-9a-f]+)\s+(\S.*)\+0x[0-9a-f]+\s+(\S.*):(\d+)$`)
	labelPair  = lazy.Regexp(`("(?:\\.|[^"\\])*"):("(?:\\.|[^"\\])*")`)
)

// marginalia are what google/pprof passes over in Go's text profiles.
type marginalia struct {
	headings        int
	stated, counted uint64 // by the heading, and in the stacks
	stacks          []stackNotes
	lines           map[uint64]profile.Line // by address
	functions       []*profile.Function
	known           map[[2]string]*profile.Function
}

type stackNotes struct {
	leaf   uint64 // the first address that is named
	labels map[string][]string
}

func readMarginalia(text []byte) *marginalia {
	m := &marginalia{lines: map[uint64]profile.Line{}, known: map[[2]string]*profile.Function{}}
	for row := range bytes.Lines(text) {
		switch row = bytes.TrimSpace(row); {
		case !bytes.HasPrefix(row, []byte("#")):
			m.addCount(row)
		case len(m.stacks) == 0:
		case bytes.HasPrefix(row, []byte("# labels:")):
			m.stacks[len(m.stacks)-1].labels = labelsIn(string(row))
		default:
			m.addSymbol(row)
		}
	}
	return m
}

func (m *marginalia) addCount(row []byte) {
	countIn := func(match [][]byte) uint64 {
		count, _ := strconv.ParseUint(string(match[1])+string(match[2]), 10, 64) // 0 if there is none
		return count
	}
	if match := stackRow().FindSubmatch(row); match != nil {
		m.stacks, m.counted = append(m.stacks, stackNotes{}), m.counted+countIn(match)
	} else if match := headingRow().FindSubmatch(row); match != nil {
		m.headings, m.stated = m.headings+1, countIn(match)
	}
}

func labelsIn(row string) map[string][]string {
	labels := map[string][]string{}
	for _, pair := range labelPair().FindAllStringSubmatch(row, -1) {
		key, keyErr := strconv.Unquote(pair[1])
		if value, err := strconv.Unquote(pair[2]); err == nil && keyErr == nil {
			labels[key] = append(labels[key], value)
		}
	}
	return labels
}

func (m *marginalia) addSymbol(row []byte) {
	match := symbolRow().FindSubmatch(row)
	if match == nil {
		return
	}
	key := [2]string{string(match[2]), string(match[3])}
	if m.known[key] == nil {
		m.known[key] = &profile.Function{ID: uint64(len(m.functions) + 1), Name: key[0], SystemName: key[0], Filename: key[1]}
		m.functions = append(m.functions, m.known[key])
	}
	address, _ := strconv.ParseUint(string(match[1]), 16, 64) // One too large matches no location.
	number, _ := strconv.ParseInt(string(match[4]), 10, 32)
	m.lines[address] = profile.Line{Function: m.known[key], Line: number}
	stack := &m.stacks[len(m.stacks)-1]
	stack.leaf = cmp.Or(stack.leaf, address)
}

// check refuses text that is not one whole profile. Only Go's have symbols, and
// only there must the stacks add up.
func (m *marginalia) check() error {
	switch {
	case m.headings > 1:
		return errConcatenated
	case m.counted < m.stated && (len(m.lines) > 0 || len(m.stacks) == 0):
		return errTruncated
	}
	return nil
}

// addTo gives p its labels, and the symbols that pprof would need the binary for.
// Frames that a stack does not name are the runtime's own, and are dropped.
func (m *marginalia) addTo(p *profile.Profile) {
	if len(m.lines) == 0 || len(m.stacks) != len(p.Sample) {
		return
	}
	p.Function = m.functions
	for _, loc := range p.Location {
		if l, ok := m.lines[loc.Address]; ok {
			loc.Line = []profile.Line{l}
		}
	}
	for i, s := range p.Sample {
		s.Label = m.stacks[i].labels
		leaf := slices.IndexFunc(s.Location, func(loc *profile.Location) bool { return loc.Address == m.stacks[i].leaf })
		s.Location = slices.DeleteFunc(s.Location[max(leaf, 0):], func(loc *profile.Location) bool { return len(loc.Line) == 0 })
	}
	p.DropFrames, p.KeepFrames = "", "" // The runtime has done that.
}
