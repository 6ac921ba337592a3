package rules

// This file makes one site of the small edits in a function.

import (
	"cmp"
	"go/ast"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// A batch gathers small rewrites in one function into one site, where their
// gains add up to something that can be measured.
type batch struct {
	fn       *facts.Func
	steps    []batchStep
	refusals []finding
}

type batchStep struct {
	at   ast.Node
	edit func(*change)
}

func (b *batch) add(at ast.Node, edit func(*change)) { b.steps = append(b.steps, batchStep{at, edit}) }

func (b *batch) refuse(at ast.Node, why string) {
	b.refusals = append(b.refusals, refuse(b.fn.File.Text(at), at, why))
}

// findings returns the refusals and the one site. The title has a %s for what is
// rewritten: the code if it is in one place, or else a count of the noun.
func (b *batch) findings(title, noun string) []finding {
	if len(b.steps) == 0 {
		return b.refusals
	}
	var costly []ast.Node
	for _, step := range b.steps {
		costly = append(costly, step.at)
	}
	slices.SortStableFunc(b.steps, func(x, y batchStep) int {
		return cmp.Or(cmp.Compare(x.at.End(), y.at.End()), cmp.Compare(y.at.Pos(), x.at.Pos())) // inner ones first
	})
	c := newChange(b.fn)
	for _, step := range b.steps {
		step.edit(c)
	}
	what := choice(len(costly) == 1, abridged(b.fn.File.Text(costly[0])), count(len(costly), noun))
	return append(b.refusals, offer("", costly, c.titled(title, what)))
}
