// Package compiler reads what the Go compiler decided about escapes, inlining
// and bounds checks, and puts it in plain words.
//
// The source is the log that -gcflags=-json=0,DIR writes. The log has no types,
// only printed expressions, so whatever it leaves open is left unsaid.
package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
)

// A Kind is what a note is about.
type Kind int

// The kinds of note.
const (
	Escape      Kind = iota // the result of an expression is put on the heap
	Moved                   // a variable is moved to the heap
	BoundsCheck             // an index or slice expression is checked at run time
)

// A Note is one decision of the compiler. It does not say that the code ever
// runs, or allocates when it does: a profile says that.
type Note struct {
	Kind Kind
	// Subject is short, and as in the source: "buf", "make([]byte, n)".
	// It is empty for a bounds check.
	Subject string
	// Boxed means that the allocation is the copy that an interface holds.
	// It is false where the log cannot tell, as for x.f, a + b or T{...}.
	Boxed bool
	// Reason completes "SUBJECT escapes because …". It is empty if unclear.
	Reason string
}

// Notes holds the notes of one build by source line. A nil *Notes is empty.
type Notes struct {
	byLine    map[sourceLine][]placedNote
	functions map[sourceLine]function
}

type sourceLine struct {
	file string
	line int
}

type placedNote struct {
	Note
	column  int
	inlined bool // seen only in a copy of the code that was inlined somewhere
}

// Read reads the logs below dir. An empty or missing dir gives empty notes, as
// does a build that came wholly from the cache.
func Read(dir string) (*Notes, error) {
	logs, err := findLogs(dir)
	if err != nil {
		return nil, fmt.Errorf("list compiler notes: %w", err)
	}
	c := newCollector()
	for _, path := range logs {
		if err := c.addFile(path); err != nil {
			return nil, fmt.Errorf("read compiler notes %s: %w", path, err)
		}
	}
	return c.finish(), nil
}

func findLogs(dir string) ([]string, error) {
	var logs []string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) == ".json" {
			logs = append(logs, path)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return logs, err
}

// At returns the notes of a line, from left to right. The file is named as the
// compiler and profiles name it: absolute, or module/path/file.go under -trimpath.
//
// Notes of inlined code are at the callee's own line. One about a parameter or
// named result is also at the call, where a profile charges it.
func (n *Notes) At(file string, line int) []Note {
	if n == nil {
		return nil
	}
	placed := slices.Clone(n.byLine[sourceLine{filepath.ToSlash(file), line}])
	slices.SortStableFunc(placed, func(a, b placedNote) int { return cmp.Compare(a.column, b.column) })
	var notes []Note
	for _, p := range placed {
		notes = append(notes, p.Note)
	}
	return notes
}
