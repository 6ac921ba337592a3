package input

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// MaxSize is the longest text that is made: one more than a round number that code may name.
	MaxSize = 16<<20 + 1
	// MaxCalls is the same for a run of calls or a list of numbers.
	MaxCalls = 2<<20 + 1
	// Each element of another list is described and sent, and each word is spelled out in a test.
	maxElements, maxWords = probe.LongestListed, 10_001
	// These bound the programs of one size that are made from one, with a large value and with many calls.
	maxVariants, maxMethodsTried = 8, 6
	// mixedText has what fast paths tend to leave out.
	mixedText = "aZ 9é\"<"
)

// Sized returns variants of one of the corpus's programs, in each of which something has
// a size of n: a text, a list, a map, a number, or the count of calls on one value. If the
// function has state of its own, the count of its calls is one more.
func (g *Generator) Sized(corpus []probe.Program, n int, stateful bool) (variants []probe.Program) {
	// All else in these programs is as small as can be.
	g.row, g.used, g.parts = nil, nil, 0
	g.fewValues, g.mayBeLong = false, false
	g.MaxLen, g.Scale = 2, Tiny
	base := probe.Program{g.root()}
	if len(corpus) > 0 {
		if known := smaller(pick(g, corpus), pick(g, corpus)); g.IsValid(known) {
			base = known
		}
	}
	variants = g.withOneGrown(base, n, stateful)
	if root := slices.IndexFunc(base, func(v probe.Value) bool { return g.IsValid(probe.Program{v}) }); root >= 0 {
		for _, value := range g.withManyCalls(base[root], n) {
			variants = append(variants, append(slices.Clone(base[:root]), value))
		}
	}
	t := pick(g, g.instances)
	if stateful && t.receiver == nil && n <= MaxCalls {
		variants = append(variants, g.callsUpTo(n, t.Op, t.Op))
	}
	for i, program := range variants {
		variants[i] = Numbered(program)
	}
	return variants
}

// withOneGrown returns a few copies of a program, in each of which one value has the size n.
func (g *Generator) withOneGrown(base probe.Program, n int, stateful bool) (variants []probe.Program) {
	for i, s := range g.slots(base) {
		for _, grown := range g.grown(s, n) {
			program := probe.Program(clone(base))
			*g.slots(program)[i].Value = grown
			if stateful && grown.Text != "" {
				// Two texts that differ only at the end meet in a cache that goes by the start.
				twin := probe.Program(clone(program))
				g.slots(twin)[i].Text = grown.Text[:len(grown.Text)-1] + "~"
				program = append(program, twin...)
			}
			variants = append(variants, program)
		}
	}
	g.rand.Shuffle(len(variants), func(i, j int) { variants[i], variants[j] = variants[j], variants[i] })
	most := maxVariants
	if len(g.documents) > 0 && n <= maxWords {
		most *= 3 // few of a document's are still well formed
	}
	return variants[:min(len(variants), most)]
}

// grown returns the values of size n that could take a slot.
func (g *Generator) grown(s slot, n int) (values []probe.Value) {
	switch {
	case s.shape == nil: // a root, whose calls are seen to apart
		return g.withGrownArguments(*s.Value, n)
	case s.Op != 0:
		return append(g.withGrownArguments(*s.Value, n), g.withManyCalls(*s.Value, n)...)
	case s.Type != nil && n <= maxFields:
		return g.withFields(*s.Value, s.shape, n)
	case s.isClosed() || !g.canBuild(s.shape):
	case s.kind == intKind && s.wrap(uint64(n)) == uint64(n) && n <= MaxCalls:
		values = append(values, probe.Value{Bits: uint64(n)})
	case s.isFreeText():
		for _, text := range append(g.textsOfSize(s.Text, n), g.documentsOfSize(s.Text, n)...) {
			values = append(values, probe.Value{Text: text})
		}
	case s.isCollection() && n <= maxElements, s.isNumberList() && n <= MaxCalls:
		values = append(values, g.listOfSize(s.shape, n))
	}
	return values
}

// textsOfSize returns texts of n bytes, and one of n different words.
func (g *Generator) textsOfSize(seed string, n int) (texts []string) {
	const longestSeed = 32 // which quotePeriodic can still print as a repetition
	seed = seed[:min(len(seed), longestSeed)]
	if seed == "" {
		seed = "a"
	}
	for _, unit := range []string{seed, mixedText} {
		texts = append(texts, strings.Repeat(unit, n/len(unit)+1)[:n])
	}
	if n <= maxWords {
		words := make([]string, n)
		for i := range words {
			words[i] = "w" + strconv.Itoa(i)
		}
		texts = append(texts, strings.Join(words, pick(g, []string{" ", "\n", ","})))
	}
	return texts
}

// listOfSize repeats a few elements, which count up. In a list that gives disorder and some
// equal elements, and in a map n different keys.
func (g *Generator) listOfSize(s *shape, n int) probe.Value {
	width := 1
	if s.kind != mapKind {
		width += g.rand.IntN(3)
	}
	g.parts = 0
	list := probe.Value{Times: n, Items: g.items(width, nestedDepth, s.parts()...)}
	for i := range list.Items {
		markCounting(g.slotsOf(&list.Items[i], g.partOf(list, s, i)))
	}
	return list
}

// withGrownArguments grows all of a call's lists and texts together, as some must be of one length.
func (g *Generator) withGrownArguments(call probe.Value, n int) []probe.Value {
	call.Items = clone(call.Items)
	grown := 0
	for i, p := range g.Op(call.Op).params {
		hasLength := p.isFreeText() || p.isCollection()
		if call.Items[i].Op == 0 && hasLength {
			if values := g.grown(slot{&call.Items[i], p}, n); len(values) > 0 {
				call.Items[i], grown = values[0], grown+1
			}
		}
	}
	if grown < 2 {
		return nil
	}
	return []probe.Value{call}
}

// withManyCalls returns a made value after n calls of each of its methods.
func (g *Generator) withManyCalls(made probe.Value, n int) (values []probe.Value) {
	op := g.Op(made.Op)
	if op.IsMethod() || op.result == nil || n > MaxCalls {
		return nil
	}
	methods := g.usable(op.result.methods)
	for _, call := range made.Then {
		if target := g.Op(call.Op); target.Key == g.Key && !call.OnResult && !slices.Contains(methods, target) {
			methods = append(methods, target)
		}
	}
	// The edited methods come first. Any that gives something may show what the calls did.
	g.rand.Shuffle(len(methods), func(i, j int) { methods[i], methods[j] = methods[j], methods[i] })
	edited := slices.DeleteFunc(slices.Clone(methods), func(m *Op) bool { return !g.isEdited(m) })
	methods = slices.Concat(edited, slices.DeleteFunc(methods, g.isEdited))
	getters := slices.DeleteFunc(slices.Clone(methods), func(m *Op) bool { return len(m.results) == 0 })
	getters = getters[:min(len(getters), maxMethodsTried)]
	// The first few of the value's own calls follow, and its call of the function in any case.
	const kept = 2
	for _, method := range methods[:min(len(methods), maxMethodsTried)] {
		value := made
		value.Then = append(g.callsUpTo(n, method, getters...), made.Then[:min(len(made.Then), kept)]...)
		if i := slices.IndexFunc(made.Then, func(v probe.Value) bool { return g.Op(v.Op).Key == g.Key }); i >= kept {
			value.Then = append(value.Then, made.Then[i])
		}
		values = append(values, value)
	}
	return values
}

// callsUpTo makes n calls with different arguments, and watches the last. Then it gives some
// getters the first and the last of those arguments. For a cache that is:
//
//	for i := range n - 1 { c.Put(i) }; c.Put(n - 1); c.Get(0); c.Get(n - 1)
func (g *Generator) callsUpTo(n int, op *Op, getters ...*Op) []probe.Value {
	many := g.countingCall(op)
	calls := []probe.Value{many, g.inTurn(many, n-1)}
	calls[0].Times = n - 1
	for _, getter := range getters {
		get := g.countingCall(getter)
		calls = append(calls, g.inTurn(get, 0))
		if len(get.Items) > 0 {
			calls = append(calls, g.inTurn(get, n-1))
		}
	}
	return calls
}

// countingCall has the same arguments in a turn as any other op's, where their types agree.
func (g *Generator) countingCall(op *Op) probe.Value {
	g.parts = 0
	call := g.call(op, 1)
	slots := g.slotsOf(&call, param{})
	markCounting(slots)
	for _, s := range slots {
		if s.Counts && s.isFreeText() {
			s.Text = "k"
		} else if s.Counts {
			s.Bits = 0
		}
	}
	return call
}

// markCounting makes every number and text that is free to vary go up with each turn.
func markCounting(slots []slot) {
	for _, s := range slots {
		isFree := s.Op == 0 && !s.isClosed() && len(s.named) == 0
		if !isFree {
			continue
		}
		if s.isNumber() || s.isFreeText() {
			s.Nil, s.Counts = false, true
		}
	}
	// A fake's results are worked out when it is called, which may be in a later turn.
	for _, s := range slots {
		if s.Op == 0 && s.kind == funcKind {
			for v := range Walk(s.Items) {
				v.Counts = false
			}
		}
	}
}

// inTurn returns what a counting call is in one turn.
func (g *Generator) inTurn(call probe.Value, turn int) probe.Value {
	call = clone([]probe.Value{call})[0]
	for _, s := range g.slotsOf(&call, param{}) {
		switch {
		case !s.Counts:
		case s.kind == intKind:
			s.Bits = s.wrap(uint64(turn))
		case s.kind == floatKind:
			s.Bits = s.round(float64(turn))
		default:
			s.Text += strconv.Itoa(turn)
		}
		s.Counts = false
	}
	return call
}
