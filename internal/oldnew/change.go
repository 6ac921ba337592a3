package oldnew

import (
	"cmp"
	"go/constant"
	"slices"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/input"
)

// These bound the callers that are run for one function, and those that are looked at.
const maxCallers, maxVisited = 3, 24

// A change is a changed function, and the trials that can speak for it.
type change struct {
	*subject
	decl    *code.Decl // nil where the package could not be read
	direct  *trial
	callers []*trial
}

func (s *subject) newChange(d *code.Decl) *change {
	c := &change{subject: s, decl: d, direct: s.trialOf(d)}
	c.direct.wanted = true
	// The callers of a function that may do harm may do it too.
	if !c.direct.needsTrust && (c.direct.obstacle != "" || !isPublic(d)) {
		c.callers = s.callersOf(d)
	}
	for _, t := range c.callers {
		t.wanted = true
	}
	return c
}

// callersOf returns the trials of the nearest public callers, or else of the farthest private ones.
func (s *subject) callersOf(d *code.Decl) []*trial {
	var public, private []*trial
	queue := []*code.Decl{d}
	for i := 0; i < min(len(queue), maxVisited) && len(public) < maxCallers; i++ {
		if t := s.trialOf(queue[i]); i > 0 && t.obstacle == "" {
			if isPublic(t.decl) {
				public = append(public, t)
				continue
			}
			private = slices.Insert(private, 0, t)
		}
		queue = distinct(append(queue, s.pair.Callers(queue[i])...))
	}
	// A private caller adds nothing where a public one leads to it.
	private = slices.DeleteFunc(private, func(t *trial) bool {
		return !s.pair.Edited(t.decl.Key) && slices.ContainsFunc(public, func(p *trial) bool { return p.own[after].Has(t.decl.Key) })
	})
	return append(public, private[:min(len(private), maxCallers)]...)
}

func (c *change) firstTrials() []*trial {
	if c.decl == nil {
		return nil
	}
	return []*trial{c.direct}
}

// secondTrials returns the callers if the function alone was not shown to be the same,
// and tells them the values that it differed on.
func (c *change) secondTrials() []*trial {
	if c.decl == nil || c.sameIn(c.direct) && !c.direct.leavesDoubt() {
		return nil
	}
	if d := cmp.Or(c.direct.found, c.direct.doubtful, c.direct.forged); d != nil {
		for v := range input.Walk(d.program) {
			for _, t := range c.callers {
				t.near.Prefer(constant.MakeString(v.Text), constant.MakeInt64(int64(v.Bits)))
			}
		}
	}
	return c.callers
}
