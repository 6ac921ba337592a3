package propose

// This file splits a proposal into the parts that may be left out by themselves.
//
// The judge checks whatever is left, but no check sees everything. A proposal that is right
// as a whole may be wrong in a rare case without the hunk that clears its cache or takes its
// lock, and such a hunk earns nothing. So hunks stay together wherever the syntax hints at a tie.

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/rewrite/rules/edit"
)

// A hunk is the change to one declaration. A diff of lines would not do, as it may join the
// end of one function to the start of another.
type hunk struct {
	file  string
	edit  edit.Edit
	title string
	// serves marks one that is there for the others of its file, as an import is. It is in no group.
	serves bool
	// isCosmetic marks one that changes only comments and layout.
	isCosmetic bool

	names    []string // that it declares, before or after
	reshapes bool     // it adds or removes them, or changes their type, value or signature
	words    []string // in the lines that it changes
	mentions []string // anywhere in the declaration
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

// splitProposal gives no group if some file is not Go that parses, or if a build constraint
// changes, as other platforms may then need any hunk.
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
	changesConstraint := func(h *hunk) bool { return h.title == packageTitle && !h.isCosmetic && !h.serves }
	if slices.ContainsFunc(s.hunks, changesConstraint) {
		return s
	}
	for _, h := range s.hunks {
		if !h.serves {
			s.add(h)
		}
	}
	return s
}

// hunksOf matches the declarations of two versions in order. One that has moved is removed and added.
func hunksOf(c workspace.Change, before, after outline) (hunks []*hunk) {
	if c.New == nil {
		return []*hunk{removalOf(c, before)}
	}
	left := before.declarations
	for _, now := range after.declarations {
		old := declaration{start: len(c.Old)}
		if i := slices.IndexFunc(left, func(d declaration) bool { return d.title == now.title }); i >= 0 {
			for _, removed := range left[:i] {
				hunks = append(hunks, newHunk(c, removed, declaration{}))
			}
			old, left = left[i], left[i+1:]
		} else if len(left) > 0 {
			old.start = left[0].start
		}
		if old.text != now.text {
			hunks = append(hunks, newHunk(c, old, now))
		}
	}
	if !slices.ContainsFunc(hunks, func(h *hunk) bool { return !h.serves }) {
		for _, h := range hunks {
			h.serves = false
		}
	}
	return hunks
}

// newHunk takes a declaration with no text for one that a version lacks.
func newHunk(c workspace.Change, old, now declaration) *hunk {
	h := &hunk{
		file: c.File, edit: edit.Edit{Start: old.start, End: old.end(), Text: now.text}, title: cmp.Or(now.title, old.title),
		isCosmetic: codeOf(old.text) == codeOf(now.text),
	}
	h.serves = h.title == importTitle || c.Old == nil && (h.title == packageTitle || h.title == endTitle)
	if h.isCosmetic {
		return h
	}
	h.names, h.reshapes = slices.Concat(old.names, now.names), old.shape != now.shape
	h.mentions, h.state = wordsIn(codeOf(old.text)+codeOf(now.text)), slices.Concat(old.state, now.state)
	for _, e := range udiff.Lines(old.text, now.text) {
		h.words = append(h.words, wordsIn(old.text[e.Start:e.End]+"\n"+e.New)...)
	}
	return h
}

// removalOf returns the one hunk of a file that is deleted.
func removalOf(c workspace.Change, before outline) *hunk {
	whole := declaration{text: string(c.Old), title: filepath.Base(c.File), shape: string(c.Old)}
	for _, d := range before.declarations {
		whole.names, whole.state = append(whole.names, d.names...), append(whole.state, d.state...)
	}
	return newHunk(c, whole, declaration{})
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
	if h.isCosmetic || other.isCosmetic {
		return h.isCosmetic == other.isCosmetic // they are not worth a measurement each
	}
	return h.title == other.title || overlap(h.state, other.state) || h.needs(other) || other.needs(h)
}

func (h *hunk) needs(other *hunk) bool {
	return other.reshapes && overlap(h.mentions, other.names) || overlap(h.words, other.names)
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
				edits, isNeeded = append(edits, h.edit), isNeeded || !h.serves
			}
		}
		if isCut && !isNeeded {
			continue
		}
		if isCut {
			text, err := edit.Splice(string(c.Old), edits)
			if err == nil {
				c.New, err = edit.File([]byte(text), nil, s.imports[c.File])
			}
			if err != nil {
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
		if !slices.Contains(titles, h.title) {
			titles = append(titles, h.title)
		}
	}
	return titles
}
