package input

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// Pairs returns the ways to make two of a program's calls at once: the function beside itself,
// beside the other methods of its receiver, and beside the functions that use its variables.
// What it returns, such as a handler, is called so too.
func (p *Plan) Pairs(program probe.Program) (pairs []probe.Pair) {
	isTarget := func(v probe.Value) bool { return p.Op(v.Op).Key == p.Key && v.Times == 0 }
	isPeer := func(v probe.Value) bool { return slices.Contains(p.peers, p.Op(v.Op)) }
	// An earlier call of the function would fill whatever it fills on first use.
	var setup probe.Program
	for _, root := range program {
		calls := slices.DeleteFunc(slices.Clone(root.Then), func(v probe.Value) bool { return v.OnResult })
		root.Then = nil
		switch {
		case isPeer(root) || root.Times > 0:
			setup = append(slices.Clip(setup), root)
		case isTarget(root):
			pairs = append(pairs, p.selfPairs(setup, nil, root)...)
			for _, peer := range program {
				if isPeer(peer) {
					pairs = append(pairs, probe.Pair{Setup: setup, Calls: [2]probe.Value{root, peer}})
				}
			}
			// A method that was edited is a fuzz target itself.
			if len(calls) > 0 && calls[0].Times == 0 && !p.isEdited(p.Op(calls[0].Op)) {
				pairs = append(pairs, p.selfPairs(setup, []probe.Value{root}, calls[0])...)
			}
		default:
			pairs = append(pairs, p.methodPairs(setup, root, calls, isTarget)...)
		}
	}
	return pairs
}

func (p *Plan) isEdited(op *Op) bool { return p.pair.EditedByUser(op.Key) }

// methodPairs takes the receiver as it is before each call of the function.
func (p *Plan) methodPairs(setup probe.Program, receiver probe.Value, calls []probe.Value, isTarget func(probe.Value) bool) (pairs []probe.Pair) {
	const most = 3 // calls of the function in one program, as each makes several pairs
	taken := 0
	for i, call := range calls {
		if !isTarget(call) || taken == most {
			continue
		}
		taken++
		receiver.Then = calls[:i]
		pairs = append(pairs, p.selfPairs(setup, []probe.Value{receiver}, call)...)
		for _, other := range calls[:min(len(calls), 2*most)] {
			if other.Op != call.Op && other.Times == 0 {
				pairs = append(pairs, probe.Pair{
					Setup:     setup,
					Receivers: []probe.Value{receiver},
					Calls:     [2]probe.Value{call, other},
					Common:    probe.CommonReceiver,
				})
			}
		}
	}
	return pairs
}

// selfPairs puts a call beside itself, with more and more in common. It has one receiver or none.
func (p *Plan) selfPairs(setup probe.Program, receiver []probe.Value, call probe.Value) []probe.Pair {
	pair := func(common probe.Common, receivers []probe.Value) probe.Pair {
		return probe.Pair{Setup: setup, Receivers: receivers, Calls: [2]probe.Value{call, call}, Common: common}
	}
	pairs := []probe.Pair{pair(probe.CommonPackage, slices.Repeat(receiver, 2))}
	if receiver != nil {
		pairs = append(pairs, pair(probe.CommonReceiver, receiver))
	}
	if slices.ContainsFunc(p.Op(call.Op).params, func(p param) bool { return !p.isScalar() }) {
		pairs = append(pairs, pair(probe.CommonArguments, receiver))
	}
	return pairs
}

// PairLine returns a pair on one line.
func (c *Catalog) PairLine(pair probe.Pair) string {
	p, calls := c.printPair(pair, true)
	last := fmt.Sprintf("go %s; %s", calls[0], calls[1])
	return c.inBrief(p, strings.Join(append(p.lines(last), last), "; "))
}

// PairTest returns a test file that fails under the race detector if a pair races.
func (c *Catalog) PairTest(name string, pair probe.Pair) string {
	p, calls := c.printPair(pair, false)
	if pair.Calls[0].Op != pair.Calls[1].Op {
		calls[1] = "if i%2 == 1 {\n‹time›.Sleep(‹time›.Millisecond) // so that each call goes first in turn\n}\n" + calls[1]
	}
	last := fmt.Sprintf("c := make(chan bool)\ngo func() {\ndefer close(c)\n%s\n}()\n%s\n<-c\n", calls[0], calls[1])
	// A sync.Pool on the way may order the calls by chance.
	body := "// Run this with -race.\nfor i := 0; i < 100; i++ {\n" + strings.Join(append(p.lines(last), last), "\n") + "}\n"
	return c.testFile(name, "IsSafeConcurrently", p.rename(body), p.support)
}

func (c *Catalog) printPair(pair probe.Pair, brief bool) (p *printer, calls [2]string) {
	p = &printer{Catalog: c, brief: brief, allRan: true, hints: map[string]string{}}
	all := Numbered(slices.Concat(pair.Setup, pair.Receivers, pair.Calls[:]))
	setup, receivers, both := all[:len(pair.Setup)], all[len(pair.Setup):len(all)-2], all[len(all)-2:]
	for _, root := range setup {
		p.value(root, param{})
	}
	var receiver, args []string
	for i, call := range both {
		if i < len(receivers) {
			name := probe.ResultName(receivers[i].ID, 0)
			if expr := p.value(receivers[i], param{}); expr != name {
				p.declare(name, "v", expr)
			}
			receiver, p.hints[name] = []string{name}, "v"
		}
		if i == 0 || pair.Common != probe.CommonArguments {
			args = p.pairArguments(call, pair.Common == probe.CommonArguments)
		}
		calls[i] = fill(c.Op(call.Op).template, slices.Concat(receiver, args))
	}
	return p, calls
}

// pairArguments gives names to those that two calls have in common.
func (p *printer) pairArguments(call probe.Value, common bool) (args []string) {
	for i, at := range p.Op(call.Op).params {
		expr := p.value(call.Items[i], at)
		if common && !at.isScalar() && expr != "nil" {
			expr = p.declare(probe.ArgName(call.Items[i].ID), at.name, expr)
		}
		args = append(args, expr)
	}
	return args
}

// maxObservers bounds the methods of each sort that are called after a pair, as that is done for
// every pause.
const maxObservers = 12

// Observers returns calls that show the state which a pair has left: the receiver's getters, its
// methods that take the first argument alone, as a lookup does, and the pair's own calls again.
func (p *Plan) Observers(pair probe.Pair) []probe.Value {
	candidates, first := p.peers, pair.Calls[0]
	if len(pair.Receivers) > 0 {
		candidates = nil
		if made := p.Op(pair.Receivers[0].Op).result; made != nil {
			candidates = made.methods
		}
	}
	var getters, lookups []probe.Value
	for _, op := range candidates {
		switch {
		case !p.allowed[op] || len(op.results) == 0 || !token.IsExported(op.Key.Name[strings.IndexByte(op.Key.Name, '.')+1:]):
		case len(op.params) == 0:
			getters = append(getters, probe.Value{Op: op.ID})
		case len(op.params) == 1 && len(first.Items) > 0 && op.params[0].shape == p.Op(first.Op).params[0].shape:
			lookups = append(lookups, probe.Value{Op: op.ID, Items: first.Items[:1]})
		}
	}
	return slices.Concat(getters[:min(len(getters), maxObservers)], lookups[:min(len(lookups), maxObservers)], pair.Calls[:])
}
