package input

import (
	"go/types"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// Past maxDepth, or about maxParts values in a program, the smallest values are taken. That
	// ends recursive types.
	maxDepth = 5
	maxParts = 400
	// maxRows bounds the rows of tests that are tried, so that they leave time for other programs.
	maxRows = 1200
	// maxCallsInARow keeps a program short, as every call is observed.
	maxCallsInARow = 6
	// Of an array, only the first maxArrayItems are filled in.
	maxArrayItems = 64
)

// A Generator makes programs for one function, the same ones in every run.
type Generator struct {
	*Plan
	MaxLen int // of an ordinary list; runs of calls and random texts grow with it too
	Scale  Scale
	// EditedAlone says that the change edits no other function of the package.
	EditedAlone bool

	rand                  *rand.Rand
	funcDict, packageDict *Dictionary
	rows                  []literal // of the tests, yet to be tried
	feedback

	// These come from the seeds.
	seeds         int
	documents     []string
	isDocument    map[string]bool
	shortened     int                   // how often the longest document has been halved
	recordedCalls map[int][]probe.Value // by op
	derived       []probe.Program       // from them, and yet to be tried
	dynamicOrder  []*probe.Type
	dynamicTypes  map[string]*probe.Type // the same, by their names

	// The rest is of the program being made.
	row   []literal // what is left of the row that it follows
	used  []string  // its texts so far, which later ones may repeat
	parts int       // its values so far
	// fewValues makes it take few distinct values and many calls, so that they meet in a container.
	fewValues bool
	mayBeLong bool // whether it may yet get its one long list
}

// NewGenerator draws on the values in the function's own code, and less often on those in the
// rest of its package and in the tests.
func NewGenerator(plan *Plan, funcDict, packageDict *Dictionary) *Generator {
	g := &Generator{
		Plan:          plan,
		MaxLen:        2,
		rand:          rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(plan.Key.Name))), 0)),
		funcDict:      funcDict,
		packageDict:   packageDict,
		rows:          slices.Clone(packageDict.rows),
		isDocument:    map[string]bool{},
		recordedCalls: map[int][]probe.Value{},
		dynamicTypes:  map[string]*probe.Type{},
		feedback:      feedback{accepted: map[*Op][]probe.Value{}, rejections: map[*Op]int{}, known: map[string]int{}},
	}
	// The arguments of calls of this function come first, then rows of tables, then other calls.
	name := plan.Key.Name[strings.LastIndex(plan.Key.Name, ".")+1:]
	rank := func(row literal) int { return slices.Index([]string{"", name}, row.call) }
	g.rand.Shuffle(len(g.rows), func(i, j int) { g.rows[i], g.rows[j] = g.rows[j], g.rows[i] })
	slices.SortStableFunc(g.rows, func(a, b literal) int { return rank(b) - rank(a) })
	g.rows = g.rows[:min(len(g.rows), maxRows)]
	return g
}

func (g *Generator) oneIn(n int) bool { return g.rand.IntN(n) == 0 }

func pick[T any](g *Generator, list []T) T { return list[g.rand.IntN(len(list))] }

// pickEarly picks half the time from the first 12, 24 or 48 of a list, however long that is. A
// dictionary has its most telling values there.
func pickEarly[T any](g *Generator, list []T) T {
	const front = 12
	if g.oneIn(2) {
		list = list[:min(len(list), front<<g.rand.IntN(3))]
	}
	return pick(g, list)
}

// Next returns a valid program: a hinted one, one that follows a row of the tests, a mutation of
// one from the corpus, or a fresh one.
func (g *Generator) Next(corpus []probe.Program) (program probe.Program) {
	g.row, g.used, g.parts = nil, nil, 0
	g.fewValues = g.oneIn(4)
	g.mayBeLong = g.oneIn(6)
	switch {
	case len(g.hinted) > 0 && g.oneIn(6):
		program, g.hinted = g.hinted[0], g.hinted[1:]
	case len(g.derived) > 0 && g.oneIn(3):
		program, g.derived = g.derived[0], g.derived[1:]
	case len(g.rows) > 0 && g.oneIn(g.freshOdds()):
		g.row, g.rows = slices.Clone(g.rows[0].items), g.rows[1:]
		if len(g.row) > 1 && g.oneIn(3) {
			g.row = g.row[1:] // the name of the case, perhaps
		}
		program = g.program()
	case len(corpus) > 0 && !g.oneIn(g.freshOdds()):
		program = g.mutated(smaller(pick(g, corpus), pick(g, corpus)))
	}
	if !g.IsValid(program) { // there is none yet, or it has lost its call or has a banned op
		program = g.program()
	}
	return Numbered(program)
}

// freshOdds says how rarely a program is made from nothing. With seeds, those reach much less.
func (g *Generator) freshOdds() int {
	if g.seeds > 0 {
		return 8
	}
	return 3
}

// smaller keeps mutation from drifting towards the programs that cost most.
func smaller(a, b probe.Program) probe.Program {
	if Size(b) < Size(a) {
		return b
	}
	return a
}

// program makes one root or two, among calls of the functions that share its package variables.
func (g *Generator) program() probe.Program {
	program := probe.Program{g.root()}
	if g.oneIn(5) {
		program = append(program, g.root())
	} else if g.oneIn(8) {
		program = append(program, program[0]) // a cache gives the same memory twice
	}
	for peers := g.usable(g.peers); len(peers) > 0 && g.oneIn(3); {
		program = slices.Insert(program, g.rand.IntN(len(program)+1), g.call(pick(g, peers), 0))
	}
	return program
}

// root calls the function, and methods before and after it that set and show hidden state.
func (g *Generator) root() probe.Value {
	t := pick(g, g.instances)
	if t.receiver != nil {
		return g.methodRoot(t)
	}
	v := g.call(t.Op, 0)
	if t.result != nil {
		v.Then = g.calls(t.result, g.rand.IntN(g.MaxLen+2), 0)
	}
	return v
}

// methodRoot makes a receiver, and calls the method on it once or more, among its other methods.
func (g *Generator) methodRoot(t instance) probe.Value {
	v := g.value(param{shape: t.receiver}, 0)
	if v.Op == 0 {
		v = probe.Value{Op: t.identity.ID, Items: []probe.Value{v}}
	}
	for again := true; again; {
		v.Then = slices.Concat(v.Then, g.calls(t.receiver, g.rand.IntN(3), 0), []probe.Value{g.call(t.Op, 0)})
		wantsMoreCalls := g.fewValues && len(v.Then) < 3*g.MaxLen
		again = g.oneIn(4) || wantsMoreCalls
	}
	v.Then = append(v.Then, g.calls(t.receiver, g.rand.IntN(3), 0)...)
	if t.result != nil && len(t.result.methods) > 0 && g.oneIn(2) {
		givesItsOwnType := slices.ContainsFunc(t.result.methods, func(m *Op) bool { return m.Key == t.Key })
		if givesItsOwnType && g.oneIn(2) {
			v.Then = append(v.Then, g.derivedValues(t)...)
		} else {
			v.Then = append(v.Then, g.callsOnBoth(t)...)
		}
	}
	return v
}

// derivedValues derives values from one another, as With and Child methods do, until a slice in
// them may have spare capacity. Then it derives two from the last, and looks at the first of
// those, which the second may have written over:
//
//	a := v.With(1); b := a.With(2); c := b.With(3); b.With(4); c.String()
func (g *Generator) derivedValues(t instance) (calls []probe.Value) {
	for range 2 + g.rand.IntN(6) {
		calls = append(calls, g.call(t.Op, 1))
	}
	sibling := len(calls) - 1
	calls = append(calls, g.calls(t.result, 2, 0)...)
	for i := range calls {
		calls[i].OnResult = true
		if i >= sibling {
			calls[i].Back = 1
		}
	}
	return calls
}

// callsOnBoth calls methods of a result and of the receiver that gave it, by turns. That shows
// private memory which the two share, as after a shallow copy.
func (g *Generator) callsOnBoth(t instance) (calls []probe.Value) {
	for range 1 + g.rand.IntN(3) {
		calls = append(calls, g.calls(t.receiver, g.rand.IntN(3), 0)...)
		for _, call := range g.calls(t.result, 1+g.rand.IntN(2), 0) {
			call.OnResult = true
			calls = append(calls, call)
		}
	}
	return append(calls, g.calls(t.receiver, 1, 0)...)
}

// usable returns the ops that are allowed, and whose arguments can be built.
func (p *Plan) usable(ops []*Op) []*Op {
	return slices.DeleteFunc(slices.Clone(ops), func(op *Op) bool { return p.minDepthOf(op) == 0 })
}

// calls makes up to n calls of a shape's methods.
func (g *Generator) calls(s *shape, n, depth int) (calls []probe.Value) {
	if n == 0 {
		return nil
	}
	for methods := g.usable(s.methods); len(methods) > 0 && len(calls) < min(n, maxCallsInARow); {
		calls = append(calls, g.call(pick(g, methods), depth+1))
	}
	return calls
}

func (g *Generator) call(op *Op, depth int) probe.Value {
	v := probe.Value{Op: op.ID}
	for _, p := range op.params {
		v.Items = append(v.Items, g.value(p, depth+1))
	}
	return v
}

// value makes a random value for a place. depth counts the values that it lies within.
func (g *Generator) value(p param, depth int) probe.Value {
	g.parts++
	// A program from the corpus may hold a shape whose makers have since been banned.
	if !g.canBuild(p.shape) {
		return probe.Value{Nil: true}
	}
	cramped := depth > maxDepth || g.parts > maxParts
	if p.mayBeNil() {
		if cramped || g.oneIn(8) {
			return probe.Value{Nil: true}
		}
	}
	if p.only != nil {
		return pick(g, p.only)
	}
	if v, ok := g.fromRow(p.shape); ok {
		return v
	}
	switch s := p.shape; s.kind {
	case boolKind:
		return probe.Value{Bits: g.rand.Uint64N(2)}
	case intKind:
		return probe.Value{Bits: g.integer(s)}
	case floatKind:
		return probe.Value{Bits: g.float(s)}
	case textKind:
		return probe.Value{Text: g.textFor(s)}
	case bytesKind:
		if g.oneIn(20) {
			return probe.Value{Nil: true}
		}
		return probe.Value{Text: g.textFor(s)}
	case arrayKind:
		return probe.Value{Items: g.items(min(s.length, maxArrayItems), depth, s.elem)}
	case sliceKind, chanKind, mapKind:
		return g.collection(s, cramped, depth)
	case pointerKind:
		return probe.Value{Items: g.items(1, depth, s.elem)}
	case funcKind:
		return g.fake(p, depth)
	case structKind:
		return g.call(&Op{params: s.fields}, depth)
	}
	if len(g.dynamicOrder) > 0 && p.isEmptyInterface() && depth <= nestedDepth && g.oneIn(2) {
		return g.dynamic(depth)
	}
	return g.made(p.shape, cramped, depth)
}

// items makes n rows, each with a value of each shape. Some rows repeat earlier ones, as equal
// elements matter to sorts and sets.
func (g *Generator) items(n, depth int, shapes ...*shape) (items []probe.Value) {
	for i := range n {
		if i > 0 && g.oneIn(6) {
			from := g.rand.IntN(i) * len(shapes)
			items = append(items, clone(items[from:from+len(shapes)])...)
			continue
		}
		for _, s := range shapes {
			items = append(items, g.value(param{shape: s}, depth+1))
		}
	}
	return items
}

func (g *Generator) collection(s *shape, cramped bool, depth int) probe.Value {
	if cramped || g.oneIn(10) {
		return probe.Value{Nil: s.kind != chanKind && g.oneIn(2)}
	}
	return probe.Value{Items: g.items(g.listLength(s, depth), depth, s.parts()...)}
}

// made makes a value with one of its makers, and may call some of its methods.
func (g *Generator) made(s *shape, cramped bool, depth int) probe.Value {
	makers := g.usable(s.makers)
	if cramped {
		makers = slices.DeleteFunc(makers, func(op *Op) bool { return g.minDepthOf(op) > g.minDepth[s] })
	}
	op := pick(g, makers)
	// These tell less than other makers, so they get a smaller share.
	isSecondRate := op.RawLiteral || op.Failing
	if isSecondRate && g.oneIn(2) {
		op = pick(g, makers)
	}
	v := g.construct(op, depth)
	if depth < 3 && !cramped && g.growsByCalls(s) && g.oneIn(2) {
		v.Then = g.calls(s, 1+g.rand.IntN(g.MaxLen), depth+1)
	}
	return v
}

// fake makes a function argument. One that returns something counts as pure, so
// calling it less often is no difference.
func (g *Generator) fake(p param, depth int) probe.Value {
	sig, name := p.typ.Underlying().(*types.Signature), strings.ToLower(p.name)
	params := tupleTypes(sig.Params())
	var fake probe.Fake
	for i, t := range params {
		if printsStably(t) {
			fake |= probe.FakeArgs << i
		}
	}
	result := ""
	if len(p.outputs) == 1 {
		result = p.outputs[0].name
	}
	compares := len(params) == 2 && types.Identical(params[0], params[1]) && fake.Reads(0)
	mayBeYield := name == "yield" || name == ""
	isYield := result == "bool" && mayBeYield
	isNamedCompare := strings.Contains(name, "cmp") || strings.Contains(name, "comp")
	switch {
	case len(p.outputs) == 0 || result == "error" || isYield: // it is called for its effect
		fake |= probe.FakeLogs
	case len(params) == 0:
		fake |= probe.FakeInTurn
	case compares && result == "bool" && strings.Contains(name, "eq"):
		return probe.Value{Bits: uint64(fake | probe.FakeEqual)}
	case compares && result == "bool":
		return probe.Value{Bits: uint64(fake | probe.FakeLess)}
	case compares && result == "int" && isNamedCompare:
		return probe.Value{Bits: uint64(fake | probe.FakeCompare)}
	}
	v := probe.Value{Bits: uint64(fake), Items: g.items(1+g.rand.IntN(g.MaxLen+1), depth, p.outputs...)}
	for i := range v.Items {
		// Most runs should get past the first call.
		if p.outputs[i%len(p.outputs)].name == "error" && !g.oneIn(4) {
			v.Items[i] = probe.Value{Nil: true}
		}
	}
	return v
}
