package input

import (
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// maxVariedAlone bounds the values of a program that are each varied with the rest held still.
const maxVariedAlone = 5

// closers are the methods by which a caller is expected to say that it is done with a value.
var closers = []string{"Close", "Stop", "Shutdown", "Release", "Cancel"}

// Parts cuts a program into one for each root that calls the function, with the calls of other
// functions that came before it. Each comes whole, and also without the methods that follow the
// call. It leaves out loops of calls, as a soak is one itself.
func (p *Plan) Parts(program probe.Program) (parts []probe.Program) {
	isLoop := func(v probe.Value) bool { return v.Times > 0 }
	var setup probe.Program
	for _, root := range slices.DeleteFunc(clone(program), isLoop) {
		root.Then = slices.DeleteFunc(root.Then, isLoop)
		if part := append(slices.Clone(setup), root); p.IsValid(part) {
			parts = append(parts, part)
			if short := p.UpToCall(part).Calls; len(short[len(short)-1].Then) < len(root.Then) {
				parts = append(parts, short)
			}
		} else {
			setup = part
		}
	}
	return parts
}

// Dropping returns a step that runs a program, closes what it made, and drops it.
func (p *Plan) Dropping(program probe.Program) probe.Step {
	program = clone(program)
	for i, root := range program {
		result := p.Op(root.Op).result
		if result == nil {
			continue
		}
		isCloser := func(op *Op) bool {
			return len(op.params) == 0 && slices.Contains(closers, op.Key.Name[strings.LastIndex(op.Key.Name, ".")+1:])
		}
		methods := p.usable(result.methods)
		at := slices.IndexFunc(methods, isCloser)
		if at >= 0 && !slices.ContainsFunc(root.Then, func(v probe.Value) bool { return isCloser(p.Op(v.Op)) && !v.OnResult }) {
			program[i].Then = append(program[i].Then, probe.Value{Op: methods[at].ID})
		}
	}
	return probe.Step{Calls: Numbered(program)}
}

// UpToCall returns a step that runs a program as far as its first call of the function, so that
// no later call waits for what that one started.
func (p *Plan) UpToCall(program probe.Program) probe.Step {
	root, call := p.firstCall(program)
	if root < 0 {
		return probe.Step{Calls: program}
	}
	program = clone(program[:root+1])
	program[root].Then = program[root].Then[:call+1]
	return probe.Step{Calls: program}
}

// firstCall returns the index of the first root that calls the function, and the index of that
// call among the root's methods, which is -1 if it is the root itself. root is -1 if the function
// is called only to make an argument.
func (p *Plan) firstCall(program probe.Program) (root, call int) {
	isTarget := func(v probe.Value) bool { return p.Op(v.Op).Key == p.Key && !v.OnResult }
	for i, v := range program {
		if isTarget(v) {
			return i, -1
		}
		if call := slices.IndexFunc(v.Then, isTarget); call >= 0 {
			return i, call
		}
	}
	return -1, -1
}

// Soaks returns the ways to repeat a program with other values each time. The first drops all that
// it makes. The others keep one value alive: the receiver, the result or an argument. Each has a
// step for every way of varying its calls.
func (p *Plan) Soaks(program probe.Program) (soaks []probe.Soak) {
	soaks = append(soaks, probe.Soak{Steps: p.variations(p.Dropping(program).Calls)})
	at, call := p.firstCall(program)
	if at < 0 {
		return soaks
	}
	keep := func(kept probe.Value, argument int, calls ...probe.Value) {
		soaks = append(soaks, probe.Soak{Setup: program[:at], Kept: []probe.Value{kept}, Argument: argument, Steps: p.variations(calls)})
	}
	root, bare := program[at], program[at]
	bare.Then = nil
	if call >= 0 {
		receiver := root
		receiver.Then = root.Then[:call]
		keep(receiver, 0, root.Then[call])
	} else if i := slices.IndexFunc(p.Op(root.Op).params, p.mayHoldState); i >= 0 {
		emptied := clone([]probe.Value{bare})[0]
		emptied.Items[i] = probe.Value{Nil: true}
		keep(root.Items[i], i+1, emptied)
	}
	// All the calls together may balance, as an Add and a Remove do.
	calls := slices.DeleteFunc(slices.Clone(root.Then), func(v probe.Value) bool { return v.OnResult })
	if isOnlyCall := call >= 0 && len(calls) == 1; len(calls) > 0 && !isOnlyCall {
		keep(bare, 0, calls...)
	}
	return soaks
}

// mayHoldState reports whether an argument is a pointer to one of the user's types.
func (p *Plan) mayHoldState(at param) bool {
	_, isPointer := at.typ.(*types.Pointer)
	named := code.NamedOf(at.typ)
	return isPointer && named != nil && named.Obj().Pkg() != nil && p.pair.New.IsOwn(named.Obj().Pkg().Path())
}

// variations returns steps that vary all the free values of some calls at once, and then each
// alone with those that equal it. With no free value there is one step, which varies nothing.
func (p *Plan) variations(calls probe.Program) (steps []probe.Step) {
	free := slices.DeleteFunc(p.slots(calls), func(s slot) bool { return !s.isFree() })
	// The function's own arguments go first.
	own := map[int]bool{}
	for call := range Walk(calls) {
		if call.Op != 0 && p.Op(call.Op).Key == p.Key {
			for v := range Walk(call.Items) {
				own[v.ID] = true
			}
		}
	}
	isOwn := func(s slot) bool { return own[s.ID] }
	free = slices.Concat(subset.Where(free, isOwn), slices.DeleteFunc(slices.Clone(free), isOwn))
	groups := [][]slot{free}
	for rest := slices.Clone(free); len(rest) > 0 && len(groups) <= maxVariedAlone; {
		first := rest[0]
		isEqual := func(s slot) bool { return s.kind == first.kind && s.Text == first.Text && s.Bits == first.Bits }
		if group := subset.Where(rest, isEqual); len(group) < len(free) {
			groups = append(groups, group)
		}
		rest = slices.DeleteFunc(rest, isEqual)
	}
	for _, group := range groups {
		for _, way := range waysFor(group) {
			steps = append(steps, probe.Step{Calls: calls, Varied: varied(group), Way: way})
		}
	}
	return steps
}

// isFree reports whether a slot has a text or a number that callers may choose freely.
func (s slot) isFree() bool {
	if s.shape == nil || s.Op != 0 || s.isClosed() {
		return false
	}
	isEnum := len(s.named) > 1 && s.typ.String() != "time.Duration"
	return !isEnum && !s.Nil && (s.isText() || s.isNumber())
}

func varied(group []slot) (all []probe.Varied) {
	const turnBits = 24 // which count further than any soak goes
	shift := 0
	for _, s := range group {
		v := probe.Varied{ID: s.ID, Text: s.isText(), IsFloat: s.kind == floatKind}
		if s.kind == intKind && s.bits < turnBits {
			v.Shift, shift = shift, (shift+s.bits)%turnBits
		}
		all = append(all, v)
	}
	return all
}

// waysFor leaves out the ways that would give some values the same texts as another way does, or
// never change them.
func waysFor(group []slot) (ways []probe.Way) {
	const sampleTurns = 8 // enough for a redrawn letter to show
	sample := func(apply func(string, int) string) (texts string) {
		for _, s := range subset.Where(group, func(s slot) bool { return s.isText() }) {
			for turn := range sampleTurns {
				texts += apply(s.Text, turn) + "\x00"
			}
		}
		return texts
	}
	seen := map[string]bool{sample(func(text string, _ int) string { return text }): true}
	for way := range probe.Ways {
		if texts := sample(way.Apply); !seen[texts] || way == probe.LastWord {
			seen[texts], ways = true, append(ways, way)
		}
	}
	return ways
}

// SoakLine returns one turn of a soak's first step on one line, after the making of what it keeps.
func (c *Catalog) SoakLine(soak probe.Soak, turn int) string {
	step := soak.Steps[0]
	step.Calls = clone(step.Calls)
	step.Vary(turn)
	program := step.Calls
	switch {
	case soak.Argument > 0:
		program[0].Items[soak.Argument-1] = soak.Kept[0]
	case len(soak.Kept) > 0:
		kept := soak.Kept[0]
		kept.Then = slices.Concat(kept.Then, program)
		program = probe.Program{kept}
	}
	program = Numbered(slices.Concat(soak.Setup, program))
	p := &printer{Catalog: c, brief: true, allRan: true, hints: map[string]string{probe.Calls: "calls"}}
	for _, root := range program {
		p.value(root, param{})
	}
	return c.inBrief(p, strings.Join(p.lines(""), "; "))
}
