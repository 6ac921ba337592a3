package input

import (
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A story is a program whose later roots come back to the values of earlier ones, by their labels.
// Stale state shows only when several calls agree in just the right way, as random ones seldom do.
// So each kind of story fixes that agreement, and leaves the rest to chance.
type story struct {
	*Generator
	bases  []probe.Program
	words  []string // the few texts of the calls that it makes up
	labels int      // how many it has given out
}

// Stories says what [Generator.Story] starts from.
type Stories struct {
	Bases []probe.Program // each calls the function
	// OnlyOptions leaves out all stories but those that set an option.
	OnlyOptions bool
	// Sequential says that no goroutine calls a callback, so that it is certain which call is its last.
	Sequential bool
	Sizes      []int // at which the new code may begin to keep state
}

// Story returns a program that shows state which is kept between calls, or nil if this try gave none.
func (g *Generator) Story(from Stories) (program probe.Program) {
	g.row, g.used, g.parts = nil, nil, 0
	g.fewValues, g.mayBeLong, g.MaxLen, g.Scale = false, false, 2, Tiny
	s := &story{Generator: g, bases: from.Bases, words: []string{"a", "b"}}
	if slices.ContainsFunc(g.shapes, func(s *shape) bool { return s.format == httpTarget }) {
		s.words = []string{"/a", "/b", "/{a}"}
	}
	switch kind := g.rand.IntN(13); {
	case from.OnlyOptions || kind < 3:
		program = s.afterChange(from.OnlyOptions || s.HasOptions() && s.oneIn(3))
	case kind < 5:
		program = s.withTwin()
	case kind < 8:
		program = s.amongRelatives()
	case kind < 10:
		program = s.inCrowd(from.Sizes)
	case kind < 12 && from.Sequential:
		program = s.keepingArguments()
	default:
		program = s.withDrift()
	}
	if !g.IsValid(program) || g.Has(program, func(op *Op) bool { return op.RawLiteral }) {
		return nil
	}
	return Numbered(program)
}

func (s *story) base() probe.Program {
	return clone(smaller(pick(s.Generator, s.bases), pick(s.Generator, s.bases)))
}

func (s *story) label(v *probe.Value) int {
	if v.Label == 0 {
		s.labels++
		v.Label = s.labels
	}
	return v.Label
}

// upToCall returns a base whose last root is a call of the function and nothing more, or nil.
func (s *story) upToCall() probe.Program {
	base := s.base()
	for i, root := range slices.Backward(base) {
		if s.Op(root.Op).Key == s.Key {
			root.Then = nil
			return append(base[:i], root)
		}
		for j, call := range slices.Backward(root.Then) {
			if s.Op(call.Op).Key == s.Key && !call.OnResult {
				root.Then, call.On = root.Then[:j:j], s.label(&root)
				return append(base[:i], root, call)
			}
		}
	}
	return nil
}

// repeated returns a call once more. An argument that has a label is the very same.
func repeated(call probe.Value) probe.Value {
	again := clone([]probe.Value{call})
	for v := range Walk(again) {
		v.Label = 0
	}
	for i, item := range call.Items {
		if item.Label != 0 {
			again[0].Items[i] = probe.Value{Ref: item.Label}
		}
	}
	return again[0]
}

// afterChange makes a call, changes something, looks at the result, and makes the call again.
//
//	e := c.Check(v); v.Set("b"); e.Error(); c.Check(v)
func (s *story) afterChange(onlyOptions bool) probe.Program {
	program := s.upToCall()
	if program == nil {
		return nil
	}
	last := len(program) - 1
	var first, change []probe.Value
	globals := s.usable(s.settings)
	if !onlyOptions {
		globals = append(globals, s.usable(s.peers)...)
	}
	subjects := subset.Where(s.slots(program), func(at slot) bool { return len(s.changers(at, onlyOptions)) > 0 })
	switch {
	case len(globals) > 0 && (len(subjects) == 0 || s.oneIn(2)):
		op := pick(s.Generator, globals)
		change = []probe.Value{s.related(op, program)}
		if s.oneIn(2) {
			first = []probe.Value{s.related(op, program)}
		}
	case len(subjects) > 0:
		change = s.changeOf(pick(s.Generator, subjects), program, onlyOptions)
	default:
		return nil
	}
	for _, at := range s.slotsOf(&program[last], param{})[1:] {
		if at.Label != 0 {
			s.labelHolder(&program[last], at.Label)
		}
	}
	again := repeated(program[last])
	if result := s.Op(again.Op).result; result != nil {
		for _, look := range s.calls(result, s.rand.IntN(2), 0) {
			look.On = s.label(&program[last])
			change = append(change, look)
		}
	}
	return slices.Concat(first, program, change, probe.Program{again})
}

// labelHolder gives a label to the argument of a call that holds a labelled value.
func (s *story) labelHolder(call *probe.Value, label int) {
	for i := range call.Items {
		for v := range Walk(call.Items[i : i+1]) {
			if v.Label == label {
				s.label(&call.Items[i])
			}
		}
	}
}

// shapeAt returns that of the value in a slot, or nil for a call whose result goes nowhere.
func (s *story) shapeAt(at slot) *shape {
	isReceiver := at.Label != 0
	if at.Op != 0 && (at.shape != nil || isReceiver) {
		return s.Op(at.Op).result
	}
	return at.shape
}

// changers returns the ops that may change the value in a slot.
func (s *story) changers(at slot, onlyOptions bool) []*Op {
	of := s.shapeAt(at)
	switch {
	case of == nil || at.Nil || types.IsInterface(of.typ):
		return nil
	case onlyOptions || !s.growsByCalls(of) || len(s.setters[of]) > 0 && s.oneIn(2):
		return s.usable(s.setters[of])
	}
	return s.usable(slices.Concat(s.setters[of], subset.Where(of.methods, (*Op).mayChange)))
}

// mayChange is false for a method that takes nothing and gives something, which is mostly a getter.
func (op *Op) mayChange() bool { return len(op.params) > 0 || len(op.results) == 0 }

// changeOf returns calls that change a value of a program. An option may also get a first value.
func (s *story) changeOf(subject slot, program probe.Program, onlyOptions bool) []probe.Value {
	changers := s.changers(subject, onlyOptions)
	if len(changers) == 0 {
		return nil
	}
	op := pick(s.Generator, changers)
	change := s.related(op, program)
	isData := s.shapeAt(subject).isText() || s.shapeAt(subject).isCollection()
	if getsFirst := onlyOptions && !s.oneIn(4) || s.oneIn(3); getsFirst && !isData {
		subject.Then = append(subject.Then, s.related(op, program))
	}
	change.On = s.label(subject.Value)
	if op.result == nil || s.oneIn(2) {
		return []probe.Value{change}
	}
	// The method may only lead to a part of the value, which can be changed in turn.
	var further []probe.Value
	for _, call := range s.calls(op.result, 1, 0) {
		call = s.related(s.Op(call.Op), program)
		call.On = s.label(&change)
		further = append(further, call)
	}
	return append([]probe.Value{change}, further...)
}

// related makes a call whose texts mostly occur in a program, or in another like it. Its callbacks
// give the same for the same arguments, however often they are called.
func (s *story) related(op *Op, program probe.Program) probe.Value {
	if s.oneIn(2) {
		program = pick(s.Generator, s.bases)
	}
	var texts []string
	for v := range Walk(program) {
		if v.Text != "" {
			texts = append(texts, v.Text)
		}
	}
	if s.oneIn(4) {
		texts = nil
	}
	return s.callWith(op, texts...)
}

// callWith makes a call whose own texts are among some words, if there are any.
func (s *story) callWith(op *Op, words ...string) probe.Value {
	s.parts = 0
	call := s.call(op, 1)
	for _, at := range s.slotsOf(&call, param{}) {
		switch {
		case at.Op != 0 && s.Op(at.Op).isLiteral && !s.oneIn(4):
			// Of many calls with random fields, one would mostly spoil the story.
			for i := range at.Items {
				at.Items[i] = probe.Value{Nil: true}
			}
		case at.shape == nil || at.Op != 0 || at.Nil || at.isClosed():
		case at.kind == funcKind:
			at.Bits &^= uint64(probe.FakeInTurn)
		case at.isText() && len(words) > 0:
			if word := pick(s.Generator, words); at.format.accepts(word) {
				at.Text = word
			}
		}
	}
	return call
}

// withDrift makes a call twice, and has its callbacks give other answers the second time.
func (s *story) withDrift() probe.Program {
	program := s.upToCall()
	subjects := subset.Where(s.slots(program), func(at slot) bool { return len(s.changers(at, true)) > 0 })
	if len(subjects) > 0 && s.oneIn(2) {
		subject := pick(s.Generator, subjects)
		if setter := pick(s.Generator, s.changers(subject, true)); setter.params[0].kind == funcKind {
			subject.Then = append(subject.Then, s.callWith(setter))
		}
	}
	drifts := false
	for _, at := range s.slots(program) {
		isFake := at.shape != nil && at.kind == funcKind && at.Op == 0
		if isFake && len(at.Items) > len(at.outputs) && probe.Fake(at.Bits)&(probe.FakeLogs|probe.FakeInTurn) == 0 {
			at.Bits, drifts = at.Bits|uint64(probe.FakeDrifts), true
		}
	}
	if !drifts {
		return nil
	}
	again := repeated(program[len(program)-1])
	again.Later = true
	return append(program, again)
}

// Drifts reports whether a callback of a program changes its answers.
func Drifts(program probe.Program) bool {
	return slices.ContainsFunc(program, func(root probe.Value) bool { return root.Later })
}

// withTwin follows a call with one that a key made of lengths, ends or some of the arguments cannot
// tell from it. It is made on the same receiver, or else on a twin of that.
func (s *story) withTwin() probe.Program {
	program := s.upToCall()
	if program == nil {
		return nil
	}
	from := len(program) - 1
	if s.oneIn(4) {
		from = 0
	}
	isLeaf := func(at slot) bool {
		return at.shape != nil && at.Op == 0 && !at.Nil && (at.isScalar() || at.isText())
	}
	leaves := subset.Where(s.slots(program[from:]), isLeaf)
	if len(leaves) == 0 {
		return nil
	}
	i, margin := s.rand.IntN(len(leaves)), ""
	if s.oneIn(2) {
		margin = strings.Repeat(pick(s.Generator, []string{"a", " ", "0", "a\n"}), pick(s.Generator, margins))
	}
	twin := probe.Program(clone(program[from:]))
	twinLeaves := subset.Where(s.slots(twin), isLeaf)
	s.nudge(twinLeaves[i])
	all := s.oneIn(2)
	for j, leaf := range slices.Concat(leaves, twinLeaves) {
		if leaf.isFreeText() && !leaf.isClosed() && (all || j%len(leaves) == i) {
			leaf.Text = margin + leaf.Text + margin
		}
	}
	return append(program, twin...)
}

// margins are the lengths of what goes around a text, to put it beyond the ends that a key samples.
var margins = []int{9, 33, 65, 257, 1025}

// nudge changes a value. A text keeps its length: two bytes change places, or one gives way to a
// neighbour, so that a digit stays a digit and a letter a letter.
func (s *story) nudge(leaf slot) {
	if !leaf.isText() || leaf.Text == "" || leaf.isClosed() {
		s.mutate(leaf)
		return
	}
	text := []byte(leaf.Text)
	switch i, j := s.rand.IntN(len(text)), s.rand.IntN(len(text)); {
	case s.oneIn(4):
		text[i], text[j] = text[j], text[i]
	case s.oneIn(3):
		text[i] ^= 'a' - 'A'
	default:
		text[i] ^= 1
	}
	if leaf.format.accepts(string(text)) {
		leaf.Text = string(text)
	}
}

// made makes a value with no calls on it, mostly in the plainest way. Its op is 0 if there is none.
func (s *story) made(of *shape) probe.Value {
	makers := subset.Where(s.usable(of.makers), func(op *Op) bool { return !op.RawLiteral })
	switch {
	case len(makers) == 0:
		return probe.Value{}
	case s.oneIn(4):
		return s.construct(pick(s.Generator, makers), nestedDepth)
	}
	v := s.construct(makers[0], nestedDepth)
	for i, p := range makers[0].params {
		if p.kind == sliceKind && s.oneIn(2) {
			v.Items[i] = probe.Value{Nil: true} // of options, mostly
		}
	}
	return v
}

// amongRelatives asks a value twice, and in between changes another from which it may inherit: the
// one that gave it, or one that its owner has under a shorter name.
//
//	a := o.Part("a"); b := o.Part("a.b"); a.Set("a"); b.Get("a"); a.Delete("a"); b.Get("a")
func (s *story) amongRelatives() (program probe.Program) {
	t := pick(s.Generator, s.instances)
	if t.receiver == nil {
		return nil
	}
	givesOne := func(op *Op) bool { return op.result == t.receiver }
	owners := subset.Where(s.shapes, func(of *shape) bool { return slices.ContainsFunc(s.usable(of.methods), givesOne) })
	changers := s.usable(slices.Concat(s.setters[t.receiver], subset.Where(t.receiver.methods, (*Op).mayChange)))
	if len(owners) == 0 || len(changers) == 0 {
		return nil
	}
	ownerShape := pick(s.Generator, owners)
	owner, give := s.made(ownerShape), pick(s.Generator, subset.Where(s.usable(ownerShape.methods), givesOne))
	if owner.Op == 0 {
		return nil
	}
	name := s.words[0]
	elder := s.callWith(give, name)
	heir := s.callWith(give, name+pick(s.Generator, []string{".", ".", "/", ":", "", "_"})+"b")
	elder.On = s.label(&owner)
	heir.On = elder.On
	if ownerShape == t.receiver {
		heir.On = s.label(&elder)
	}
	ask := s.callWith(t.Op, name)
	ask.On = s.label(&heir)
	onElder := func(op *Op) probe.Value {
		call := s.callWith(op, name)
		call.On = s.label(&elder)
		if last := len(op.params) - 1; last > 0 && op.params[last].isFreeText() && !op.params[last].isClosed() {
			call.Items[last].Text = pick(s.Generator, s.words) // the value that goes with the name
		}
		return call
	}
	// A method with a name and a value is the likeliest to give the heir something to inherit.
	fillers := subset.Where(changers, func(op *Op) bool { return len(op.params) > 1 })
	if len(fillers) == 0 || s.oneIn(3) {
		fillers = changers
	}
	steps := []probe.Value{onElder(pick(s.Generator, fillers)), ask}
	for range 1 + s.rand.IntN(3) {
		steps = append(steps, onElder(pick(s.Generator, changers)), ask)
	}
	return append(probe.Program{owner, elder, heir}, steps...)
}

// inCrowd puts many entries between some that may overlap, and then asks for them in any order. That
// shows a shortcut which only a large receiver takes, and which goes by what was asked before.
func (s *story) inCrowd(sizes []int) probe.Program {
	t := pick(s.Generator, s.instances)
	if t.receiver == nil {
		return nil
	}
	root := s.made(t.receiver)
	adders := subset.Where(s.usable(t.receiver.methods), func(op *Op) bool { return len(op.params) > 0 })
	if root.Op == 0 || len(adders) == 0 {
		return nil
	}
	add := pick(s.Generator, adders)
	root.Then = []probe.Value{s.callWith(add, s.words[0])}
	if len(sizes) > 0 {
		crowd := s.countingCall(add)
		crowd.Times = pick(s.Generator, sizes)
		root.Then = append(root.Then, crowd)
	}
	for _, word := range s.words[1:] {
		root.Then = append(root.Then, s.callWith(add, word))
	}
	for range maxCallsInARow {
		op := t.Op
		if s.oneIn(6) {
			op = pick(s.Generator, adders)
		}
		root.Then = append(root.Then, s.callWith(op, s.words...))
	}
	return probe.Program{root}
}

// keepingArguments has callbacks keep what they are given, and looks at that after the call and
// after another. The second call may be given it too, as when one handler passes on to the next.
func (s *story) keepingArguments() probe.Program {
	first, second := s.withCallback(s.words[0], s.words[len(s.words)-1]), s.withCallback(s.words[0])
	var kinds []*shape
	for _, at := range s.slots(first) {
		kinds = append(kinds, subset.Where(s.callbacks[at.shape], func(given *shape) bool { return len(s.usable(s.readers[given])) > 0 })...)
	}
	if len(kinds) == 0 {
		return nil
	}
	given := pick(s.Generator, kinds)
	look := func(label int) (looks probe.Program) {
		for _, reader := range s.usable(s.readers[given]) {
			looks = append(looks, probe.Value{Op: reader.ID, Items: []probe.Value{{Ref: label}}})
		}
		return looks
	}
	early, late := s.keep(first, given), s.keep(second, given)
	if s.oneIn(2) {
		for _, at := range slices.Backward(s.slots(second)) {
			if at.shape == given {
				*at.Value = probe.Value{Ref: early}
				break
			}
		}
	}
	return slices.Concat(first, look(early), second, look(late), look(early))
}

// withCallback returns a base, or a receiver that is given a callback under one of some names before
// the function is called. Its handlers are fakes.
func (s *story) withCallback(names ...string) probe.Program {
	program := s.base()
	if t := pick(s.Generator, s.instances); t.receiver != nil && !s.oneIn(3) {
		takers := subset.Where(s.usable(t.receiver.methods), func(op *Op) bool {
			return slices.ContainsFunc(op.params, func(p param) bool { return p.kind == funcKind || p.isHandler() })
		})
		if root := s.made(t.receiver); root.Op != 0 && len(takers) > 0 {
			root.Then = []probe.Value{s.callWith(pick(s.Generator, takers), names...), s.callWith(t.Op, s.words[0])}
			program = probe.Program{root}
		}
	}
	for _, at := range s.slots(program) {
		if at.shape != nil && at.isHandler() && at.Op != 0 && !s.Op(at.Op).watched && len(at.Then) == 0 {
			*at.Value = s.call(s.handler, 0)
		}
	}
	return program
}

// keep has each fake of a program keep its argument of a shape, under the label that it returns.
func (s *story) keep(program probe.Program, given *shape) int {
	s.labels++
	for _, at := range s.slots(program) {
		isLogged := probe.Fake(at.Bits)&probe.FakeLogs != 0
		if i := slices.Index(s.callbacks[at.shape], given); i >= 0 && at.Op == 0 && !at.Nil && isLogged {
			at.Label, at.Keeps = s.labels, i+1
		}
	}
	return s.labels
}
