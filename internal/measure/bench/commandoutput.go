package bench

// This file holds what two versions of a command did against each other.

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

// behaviours holds what a version's runs have done, by the name of each part in a message.
type behaviours map[string]*behaviour

// A behaviour is one part of that, such as the standard output.
type behaviour struct {
	digests map[string]bool // that it has had
	lines   steadyLines
}

const (
	statusPart = "exit status"
	namesPart  = "list of written files"
	// contentPart is all that the files hold. It stands in for files whose names vary.
	contentPart = "written files' content"
)

func (b behaviours) haveStatus(status int) bool {
	return b[statusPart] != nil && b[statusPart].digests[strconv.Itoa(status)]
}

// add takes a run that has just ended. It must have been on the first stage, as a command
// may print its folder.
func (b behaviours) add(run commandRun) {
	isFirst := len(b) == 0
	var reader textReader
	b.addPart("standard output", workspace.DigestFile(run.Stdout()), reader.read(run.Stdout()))
	b.addPart("standard error", workspace.DigestFile(run.Stderr()), reader.read(run.Stderr()))
	status := strconv.Itoa(run.Cmd.ProcessState.ExitCode())
	b.addPart(statusPart, status, textOf([]byte(status)))

	written := run.stage.Written()
	names := slices.Sorted(maps.Keys(written))
	b.addPart(namesPart, strings.Join(names, "\x00"), textOf([]byte(strings.Join(names, "\n")+"\n")))
	content, isWhole := text{}, true
	for _, name := range names {
		lines := reader.read(run.stage.WrittenPath(name))
		content, isWhole = append(content, lines...), isWhole && lines != nil
		if part := "file " + name; isFirst || b[part] != nil {
			b.addPart(part, written[name], lines)
		}
	}
	if !isWhole {
		content = nil
	}
	b.addPart(contentPart, strings.Join(slices.Sorted(maps.Values(written)), "\x00"), content)
}

func (b behaviours) addPart(name, digest string, lines text) {
	if b[name] == nil {
		b[name] = &behaviour{digests: map[string]bool{}}
	}
	if part := b[name]; !part.digests[digest] {
		part.digests[digest] = true
		part.lines.add(lines)
	}
}

func (b *behaviour) varies() bool { return len(b.digests) > 1 }

// keeps reports whether all that is always the same in the base is so here too.
func (b *behaviour) keeps(base *behaviour) bool {
	if base.varies() {
		return b.lines.keep(&base.lines)
	}
	return maps.Equal(b.digests, base.digests)
}

// parts returns the names of those to compare.
func (b behaviours) parts() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b)), func(name string) bool {
		return name == contentPart && !b[namesPart].varies()
	})
}

// against returns the parts in which the head has changed what is steady in the base. A file
// that only one of them wrote shows in the list of written files.
func (b behaviours) against(base behaviours) []string {
	return slices.DeleteFunc(base.parts(), func(name string) bool { return b[name] == nil || b[name].keeps(base[name]) })
}

// noteUnsteady remembers the parts in which a base differs from itself.
func (c *command) noteUnsteady(base behaviours) {
	for _, name := range base.parts() {
		switch part := base[name]; {
		case part.varies() && part.lines.isTooLarge:
			c.unchecked[name] = true
			delete(c.unsteady, name)
		case part.varies() && !c.unchecked[name]:
			c.unsteady[name] = true
		}
	}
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
	differing := s.behaviours.against(base.behaviours)
	for start, runs := time.Now(), 0; len(differing) > 0 && !slices.Equal(differing, s.command.differing); runs++ {
		if runs == mostRepeats || runs >= fewestRepeats && time.Since(start) > repeatTime {
			break
		}
		if _, err := base.commandSubject(b).run(ctx, driver.Run{N: 1}); err != nil {
			return err
		}
		differing = s.behaviours.against(base.behaviours)
	}
	s.command.noteUnsteady(base.behaviours)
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
func (s *Suite) SteadyOutput() bool {
	return s.command != nil && len(s.command.unsteady)+len(s.command.unchecked) == 0
}

func (s *Suite) commandNotes() (notes []Note) {
	c := s.command
	if c == nil {
		return nil
	}
	b := Benchmark{Package: s.Packages[0].ImportPath, Name: c.name}
	if len(c.differing) > 0 {
		notes = append(notes, Note{Benchmark: b, Message: "differs between the two sides in its " + listParts(c.differing) + ", so they may not do the same work"})
	}
	noteVarying := func(parts map[string]bool, so string) {
		if len(parts) > 0 && s.SameOutput {
			notes = append(notes, Note{Benchmark: b, Message: "differs from run to run in its " + listParts(slices.Sorted(maps.Keys(parts))) + so})
		}
	}
	noteVarying(c.unsteady, ", so a change to the lines that vary went unchecked")
	noteVarying(c.unchecked, fmt.Sprintf(", and at over %d MiB its output is not compared by line, so any change to that went unchecked", maxLineBytes>>20))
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
