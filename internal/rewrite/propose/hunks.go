package propose

// This file splits a proposal into the parts that may be left out by themselves.
//
// The judge checks whatever is left, but no check sees everything. A proposal that is right
// as a whole may be wrong in a rare case without the hunk that clears its cache or takes its
// lock, and such a hunk earns nothing. So hunks stay together wherever the syntax hints at a tie.

import (
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/rewrite/rules/edit"
)

// A hunk is a run of changed lines.
type hunk struct {
	file string
	edit edit.Edit
	// ofImports marks one that only serves the others of its file, and is in no group.
	ofImports bool

	titles   []string // of the declarations that it is in, before or after
	reshapes []string // the names that it adds or removes, or whose type, value or signature it changes
	names    []string // those of its declarations
	words    []string // in the lines that it changes
	mentions []string // anywhere in its declarations
	state    []string // as for a declaration
}

// A group is hunks that stay or go together.
type group []*hunk

// A split is a proposal in groups.
type split struct {
	edits   patch
	hunks   []*hunk
	imports map[string][]edit.Import // by file, of both its versions
	groups  []group
}

// splitProposal gives no group if some file is not Go that parses.
func splitProposal(edits patch) *split {
	s := &split{edits: edits, imports: map[string][]edit.Import{}}
	for _, c := range edits {
		before, errBefore := outlineOf(c.Old)
		after, errAfter := outlineOf(c.New)
		if filepath.Ext(c.File) != ".go" || errBefore != nil || errAfter != nil {
			return s
		}
		s.imports[c.File] = slices.Concat(before.imports, after.imports)
		s.hunks = append(s.hunks, hunksOf(c, before, after)...)
	}
	for _, h := range s.hunks {
		if !h.ofImports {
			s.add(h)
		}
	}
	return s
}

func hunksOf(c workspace.Change, before, after outline) (hunks []*hunk) {
	shift := 0
	for _, e := range udiff.Lines(string(c.Old), string(c.New)) {
		h := &hunk{file: c.File, edit: edit.Edit{Start: e.Start, End: e.End, Text: e.New}}
		h.words = wordsIn(string(c.Old[e.Start:e.End]) + "\n" + e.New)
		h.describe(before.within(e.Start, e.End), after)
		h.describe(after.within(e.Start+shift, e.Start+shift+len(e.New)), before)
		h.ofImports = h.ofImports && len(h.titles) == 0
		hunks, shift = append(hunks, h), shift+len(e.New)-(e.End-e.Start)
	}
	if !slices.ContainsFunc(hunks, func(h *hunk) bool { return !h.ofImports }) {
		for _, h := range hunks {
			h.ofImports = false
		}
	}
	return hunks
}

// describe takes the hunk's declarations in one version of its file, and the other version.
func (h *hunk) describe(declarations []declaration, other outline) {
	for _, d := range declarations {
		if d.isImport {
			h.ofImports = true
			continue
		}
		h.titles, h.names = append(h.titles, d.title), append(h.names, d.names...)
		h.mentions, h.state = append(h.mentions, d.mentions...), append(h.state, d.state...)
		if !other.hasShapeOf(d) {
			h.reshapes = append(h.reshapes, d.names...)
		}
	}
}

// add puts a hunk in one group with all that it is tied to.
func (s *split) add(h *hunk) {
	var joined group
	s.groups = slices.DeleteFunc(s.groups, func(g group) bool {
		isTied := slices.ContainsFunc(g, h.isTiedTo)
		if isTied {
			joined = append(joined, g...)
		}
		return isTied
	})
	s.groups = append(s.groups, append(joined, h))
}

func (h *hunk) isTiedTo(other *hunk) bool {
	// Such as comments and blank lines, which are not worth a measurement each.
	areLoose := len(h.titles) == 0 && len(other.titles) == 0
	return areLoose || overlap(h.titles, other.titles) || overlap(h.state, other.state) || h.needs(other) || other.needs(h)
}

func (h *hunk) needs(other *hunk) bool {
	return overlap(h.mentions, other.reshapes) || overlap(h.words, other.names)
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// without returns the proposal less some of its groups.
func (s *split) without(dropped []group) (rest patch, _ error) {
	gone := slices.Concat(dropped...)
	for _, c := range s.edits {
		var edits []edit.Edit
		isCut, isNeeded := false, false
		for _, h := range s.hunks {
			switch {
			case h.file != c.File:
			case slices.Contains(gone, h):
				isCut = true
			default:
				edits, isNeeded = append(edits, h.edit), isNeeded || !h.ofImports
			}
		}
		if isCut && !isNeeded {
			continue
		}
		if isCut {
			var err error
			if c.New, err = edit.File(c.Old, edits, s.imports[c.File]); err != nil {
				return nil, err
			}
		}
		rest = append(rest, c)
	}
	return rest, nil
}

// titlesOf returns those of the declarations that some groups edit, each once.
func titlesOf(groups []group) (titles []string) {
	for _, h := range slices.Concat(groups...) {
		edited := h.titles
		if len(edited) == 0 {
			edited = []string{filepath.Base(h.file)}
		}
		for _, title := range edited {
			if !slices.Contains(titles, title) {
				titles = append(titles, title)
			}
		}
	}
	return titles
}
