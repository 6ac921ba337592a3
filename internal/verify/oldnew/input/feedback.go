package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// A parser rejects most of what is made up. Once a constructor has rejected more than
	// manyRejections calls, it mostly gets one of up to maxAccepted that it has accepted.
	manyRejections = 8
	maxAccepted    = 512
	// These keep hints from crowding out other programs.
	maxHinted    = 64 // programs in the queue
	maxHintTries = 4  // programs for one wanted string
)

// feedback is what a generator has learnt from runs of its programs.
type feedback struct {
	accepted   map[*Op][]probe.Value // calls of constructors that gave a value
	rejections map[*Op]int
	hinted     []probe.Program // made by applyHint, and yet to be tried
	known      map[string]int  // how often each call, or wanted string, has come up
}

// Learn takes in what the versions did with a program.
func (g *Generator) Learn(program probe.Program, traces ...probe.Trace) {
	if len(program) == 1 {
		g.learnConstructors(program, traces[0].Events)
	}
	for _, trace := range traces {
		for _, pair := range trace.Mismatches {
			g.applyHint(program, pair[0], pair[1])
			g.applyHint(program, pair[1], pair[0])
		}
	}
}

// learnConstructors notes which accepted their arguments. The program has one root, so a
// constructor whose call was the last event has ended it with an error or a panic.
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

// construct calls a maker. One that rejects many calls mostly gets arguments that worked before.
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
	if got == "" || want == "" || len(g.hinted) >= maxHinted || g.known[want] >= maxHintTries {
		return
	}
	for i, s := range g.slots(original) {
		if !strings.Contains(s.Text, got) {
			continue
		}
		text := strings.Replace(s.Text, got, want, 1)
		if s.format.accepts(text) && !s.isClosed() && g.countSeen(want) <= maxHintTries {
			program := probe.Program(clone(original))
			g.slots(program)[i].Text = text
			g.hinted = append(g.hinted, program)
		}
	}
}
