package bench

import (
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/driver"
)

// Notes says which benchmarks skip themselves, and what makes the figures less sure:
// packages that had to run one process at a time or with no padding, and an untested Go.
func (s *Suite) Notes() []Note {
	notes := slices.Concat(s.skipped, s.LeftOutNotes(), s.commandNotes())
	for _, pkg := range slices.Sorted(maps.Keys(s.alone)) {
		what := "fails while another copy of it runs, or while it waits for its turn, so each sample got a process of its own, which is slower and less sure"
		if s.command != nil {
			what = "fails while another copy of it runs, so its runs took no turns, which is less sure"
		}
		notes = append(notes, Note{Benchmark: Benchmark{Package: pkg}, Message: what + ". Side by side, " + s.alone[pkg].Summary()})
	}
	for _, pkg := range slices.Sorted(maps.Keys(s.unpadded)) {
		cause := strings.Join(strings.Fields(s.Tree.UserText(s.unpadded[pkg].Error())), " ")
		notes = append(notes, Note{
			Benchmark: Benchmark{Package: pkg},
			Message:   "could not be padded to put both versions' functions at the same addresses, so a change of a few percent in time is less sure: " + cause,
		})
	}
	if text := s.ReleaseNote(); text != "" {
		notes = append(notes, Note{Message: text})
	}
	return notes
}

// ReleaseNote is the one of [Suite.Notes] that bears on profiles too. It is "" unless
// the toolchain is newer than any that whet was tested with.
func (s *Suite) ReleaseNote() string { return driver.ReleaseNote(s.Tree.Workspace().GoVersion()) }
