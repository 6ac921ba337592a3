package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/oldnew/probe"
)

const (
	maxAccepted    = 512 // calls of one constructor that are kept
	manyRejections = 8   // the refusals after which they are used
	maxHinted      = 64
)

// feedback are what a generator has learnt from runs of its programs.
type feedback struct {
	accepted   map[*Op][]probe.Value // calls of constructors that gave a value
	rejections map[*Op]int
	hinted     []probe.Program // yet to be tried
	known      map[string]int  // how often each call, or wanted string, has come up
}

// Learn takes in what the versions did with a program.
func (g *Generator) Learn(program probe.Program, outcomes ...probe.Trace) {
	if len(program) == 1 {
		g.learnConstructors(program, outcomes[0].Events)
	}
	for _, outcome := range outcomes {
		for _, pair := range outcome.Mismatches {
			g.applyHint(program, pair[0], pair[1])
			g.applyHint(program, pair[1], pair[0])
		}
	}
}

// learnConstructors notes which went on to another call. A parser refuses most of what is made up.
func (g *Generator) learnConstructors(program probe.Program, events []probe.Event) {
	for v := range Walk(program) {
		at := slices.IndexFunc(events, func(e probe.Event) bool { return e.ID == v.ID })
		if at < 0 || g.Op(v.Op).IsMethod() || g.Op(v.Op).Key == g.Key {
			continue
		}
		if op := g.Op(v.Op); at == len(events)-1 {
			g.rejections[op]++
		} else if g.rejections[op] > 0 && len(g.accepted[op]) < maxAccepted {
			call := Numbered(probe.Program{{Op: v.Op, Items: v.Items}})[0]
			if g.countSeen(fmt.Sprint(call)) == 1 {
				g.accepted[op] = append(g.accepted[op], call)
			}
		}
	}
}

func (g *Generator) countSeen(text string) (times int) {
	g.known[text]++
	return g.known[text]
}

// construct calls a maker, mostly as has worked before if it is fussy.
func (g *Generator) construct(op *Op, depth int) probe.Value {
	if calls := g.accepted[op]; g.rejections[op] > manyRejections && len(calls) > 0 && !g.oneIn(8) {
		if call := clone([]probe.Value{pick(g, calls)}); !g.usesBanned(call) {
			return call[0]
		}
	}
	return g.call(op, depth)
}

// applyHint queues the program with one string put for another, which the code compared it with.
// That gets past a test against something computed, such as "Bearer "+token.
func (g *Generator) applyHint(original probe.Program, got, want string) {
	const tries = 4
	if got == "" || want == "" || len(g.hinted) >= maxHinted || g.known[want] >= tries {
		return
	}
	for i, s := range g.slots(original) {
		if !strings.Contains(s.Text, got) {
			continue
		}
		if text := strings.Replace(s.Text, got, want, 1); s.format.accepts(text) && !s.isClosed() && g.countSeen(want) <= tries {
			program := probe.Program(clone(original))
			g.slots(program)[i].Text = text
			g.hinted = append(g.hinted, program)
		}
	}
}
