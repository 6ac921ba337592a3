package compiler

import (
	"os"
	"slices"
)

// A collector gathers the notes of many logs, without repeats.
type collector struct {
	notes *Notes
	// Variables moved in inlined calls. Which of them are parameters is known
	// only once the logs of their own packages have been read.
	inlinedVariables []sitedNote
}

type sitedNote struct {
	Note
	site site
}

func newCollector() *collector {
	return &collector{notes: &Notes{
		byLine:    make(map[sourceLine][]placedNote),
		functions: make(map[sourceLine]function),
	}}
}

func (c *collector) addFile(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return c.addLog(data)
}

func (c *collector) addLog(data []byte) error {
	entries, err := parseLog(data)
	if err != nil {
		return err
	}
	for _, e := range entries {
		switch e.code {
		case "isInBounds", "isSliceInBounds":
			c.add(e.site, Note{Kind: BoundsCheck})
		case "canInlineFunction", "cannotInlineFunction":
			c.addFunction(e)
		}
	}
	c.addEscapes(newEscapeLog(entries))
	return nil
}

func (c *collector) addEscapes(log *escapeLog) {
	for _, e := range log.all {
		note, ok := log.note(e)
		if !ok {
			continue
		}
		c.add(e.site, note)
		if e.variable && e.site.inlined() {
			c.inlinedVariables = append(c.inlinedVariables, sitedNote{note, e.site})
		}
	}
}

// finish repeats the notes of inlined parameters and named results at their
// calls, since the caller allocates those.
func (c *collector) finish() *Notes {
	for _, v := range c.inlinedVariables {
		declared, call := v.site.innermost().sourceLine, v.site.calls().innermost().sourceLine
		// The wrapper of a generic function calls it from its own line.
		if c.notes.functions[declared].topLevel() && call != declared {
			v.Subject = "the inlined call's " + v.Subject
			c.add(v.site.calls(), v.Note)
		}
	}
	return c.notes
}

// add files note at the line where its code was written. Each inlined copy of
// that code repeats the note, in terms that fit the line less well, so a copy
// counts only if there is nothing better.
func (c *collector) add(at site, note Note) {
	pos := at.innermost()
	placed := placedNote{Note: note, column: pos.column, inlined: at.inlined()}
	notes := c.notes.byLine[pos.sourceLine]
	if slices.ContainsFunc(notes, func(old placedNote) bool { return old.covers(placed) }) {
		return
	}
	c.notes.byLine[pos.sourceLine] = append(slices.DeleteFunc(notes, placed.covers), placed)
}

// covers reports whether other adds nothing to p.
func (p placedNote) covers(other placedNote) bool {
	switch {
	case p.column != other.column || p.Kind != other.Kind:
		return false
	case p.inlined != other.inlined:
		return other.inlined
	default:
		addsReason := p.Reason == "" && other.Reason != ""
		return p.Subject == other.Subject && p.Boxed == other.Boxed && !addsReason
	}
}
