package bench

// This file holds what two versions of a command did against each other.

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

// behaviours holds what a version's runs have done: for each part of that, by its name in
// a message, the digests that it has had.
type behaviours map[string]map[string]bool

const statusPart = "exit status"

func (b behaviours) haveStatus(status int) bool { return b[statusPart][strconv.Itoa(status)] }

// add takes a run that has just ended. It must have been on the first stage, as a command
// may print its folder.
func (b behaviours) add(run commandRun) {
	written := run.stage.Written()
	parts := map[string]string{
		"standard output":       workspace.DigestFile(run.Stdout()),
		"standard error":        workspace.DigestFile(run.Stderr()),
		statusPart:              strconv.Itoa(run.Cmd.ProcessState.ExitCode()),
		"list of written files": strings.Join(slices.Sorted(maps.Keys(written)), "\x00"),
	}
	for name, digest := range written {
		parts["file "+name] = digest
	}
	for part, digest := range parts {
		if b[part] == nil {
			b[part] = map[string]bool{}
		}
		b[part][digest] = true
	}
}

// against returns the parts in which the base is always the same and the head is not so,
// and those in which the base differs from itself. A file that only one of them wrote
// shows in the list of written files.
func (b behaviours) against(base behaviours) (differing, unsteady []string) {
	for _, part := range slices.Sorted(maps.Keys(base)) {
		switch {
		case len(base[part]) > 1:
			unsteady = append(unsteady, part)
		case b[part] != nil && !maps.Equal(b[part], base[part]):
			differing = append(differing, part)
		}
	}
	return differing, unsteady
}

const (
	// Before a difference counts, the base runs again to see whether it varies as well. The
	// order of a small map is the same in seven runs of eight, so it gets up to this many.
	mostRepeats = 40
	// It gets at least this many, and more only for this long.
	fewestRepeats = 2
	repeatTime    = 2 * time.Second
)

// compareBehaviour holds the runs so far against the base's. With Options.SameOutput a
// difference is a failure, and otherwise it gets a note.
func (s *Suite) compareBehaviour(ctx context.Context, base *Suite, b Benchmark) error {
	differing, unsteady := s.behaviours.against(base.behaviours)
	for start, runs := time.Now(), 0; len(differing) > 0 && !slices.Equal(differing, s.command.differing); runs++ {
		if runs == mostRepeats || runs >= fewestRepeats && time.Since(start) > repeatTime {
			break
		}
		if _, err := base.commandSubject(b).run(ctx, driver.Run{N: 1}); err != nil {
			return err
		}
		differing, unsteady = s.behaviours.against(base.behaviours)
	}
	s.command.unsteady = slices.Compact(slices.Sorted(slices.Values(append(s.command.unsteady, unsteady...))))
	switch {
	case len(differing) == 0:
	case s.SameOutput:
		return s.commandSubject(b).blame(&driver.Failure{Benchmark: b.Name, What: "differs from the original in its " + listParts(differing)})
	default:
		s.command.differing = differing
	}
	return nil
}

// SteadyOutput reports whether Options.SameOutput has held for all that the command does.
// If not, [Suite.Notes] names the parts in which the original differs from itself.
func (s *Suite) SteadyOutput() bool { return s.command != nil && len(s.command.unsteady) == 0 }

func (s *Suite) commandNotes() (notes []Note) {
	c := s.command
	if c == nil {
		return nil
	}
	b := Benchmark{Package: s.Packages[0].ImportPath, Name: c.name}
	if len(c.differing) > 0 {
		notes = append(notes, Note{Benchmark: b, Message: "differs between the two sides in its " + listParts(c.differing) + ", so they may not do the same work"})
	}
	if len(c.unsteady) > 0 && s.SameOutput {
		notes = append(notes, Note{Benchmark: b, Message: "differs from run to run in its " + listParts(c.unsteady) + ", so a change to that went unchecked"})
	}
	return notes
}

func listParts(parts []string) string {
	const most = 4 // a command may write thousands of files
	if len(parts) > most {
		parts = append(slices.Clone(parts[:most-1]), strconv.Itoa(len(parts)-most+1)+" more")
	}
	last := len(parts) - 1
	return strings.TrimPrefix(strings.Join(parts[:last], ", ")+" and "+parts[last], " and ")
}
