package input

import (
	"hash/fnv"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/codetest"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const seededSource = `
type Doc struct{ at int; text string }
func NewDoc(text string) *Doc { return &Doc{text: text} }
func (d *Doc) Skip(n int) { d.at += n }
func (d *Doc) Decode(keys []string, into any) string { return d.text[d.at:] }
`

// seededGenerator has had one call with a history, and one on a state that no call made.
func seededGenerator(t *testing.T) (*Generator, []probe.Program) {
	t.Helper()
	g := generatorOf(t, seededSource, "Doc.Decode", "")
	g.EditedAlone = true
	structure := probe.Type{Kind: reflect.Struct, Name: "p.config", Parts: []probe.Type{{Kind: reflect.Int8, Field: "N", Tag: `k:"n"`}}}
	decode := probe.Call{Func: 2, Args: []probe.Sample{
		{Items: []probe.Sample{{Text: "n"}}},
		{
			Type:  &probe.Type{Kind: reflect.Pointer, Parts: []probe.Type{structure}},
			Items: []probe.Sample{{Items: []probe.Sample{{Field: "N", Bits: 7}}}},
		},
	}}
	return g, g.Seeds(Recording{
		Functions: []code.Key{codetest.Key("NewDoc"), codetest.Key("Doc.Skip"), codetest.Key("Doc.Decode")},
		Roots: []probe.Sample{
			{Maker: &probe.Call{Args: []probe.Sample{{Text: "n = [1, 2]\n"}}}, Then: []probe.Call{{Func: 1, Args: []probe.Sample{{Bits: 4}}}, decode}},
			{Items: []probe.Sample{{Items: []probe.Sample{{Field: "at", Bits: 1}, {Field: "text", Text: "ab"}}}}, Then: []probe.Call{decode}},
		},
	})
}

func TestARecordedCallIsMadeAsTheTestMadeIt(t *testing.T) {
	g, seeds := seededGenerator(t)
	const call = `v.Decode([]string{"n"}, &struct{N int8 "k:\"n\""}{N: 7})`
	for i, want := range []string{`v := NewDoc("n = [1, 2]\n"); v.Skip(4); ` + call, `v := &Doc{at: 1, text: "ab"}; ` + call} {
		e := Example{Program: seeds[i]}
		for v := range Walk(seeds[i]) {
			e.Ran = append(e.Ran, v.ID)
		}
		if got, _ := g.Line(e); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestMutationsOfSeedsAreWellFormedAndLeaveARecordedStateReal(t *testing.T) {
	g, corpus := seededGenerator(t)
	state := corpus[1][0]
	if !state.Recorded || g.Has(corpus[1], func(op *Op) bool { return op.RawLiteral }) {
		t.Fatal("the recorded state counts as a raw literal")
	}
	programs := slices.Concat(slices.Collect(g.Sweep(corpus[0])), slices.Collect(g.Shrink(corpus[1])), g.Sized(corpus[:1], 65, false))
	for range 2000 {
		programs = append(programs, g.Next(corpus))
	}
	for _, program := range programs {
		requireWellFormed(t, g.Plan, program)
		for v := range Walk(program) {
			if v.Recorded && (v.Items[0].Bits != 1 || v.Items[1].Text != "ab") {
				t.Fatalf("a recorded state was changed to %+v", v.Items)
			}
		}
	}
	for _, wanted := range []string{"\r\n", "n\t=", "9223372036854775808", "\xff", strings.Repeat("[", 33)} {
		has := func(s slot) bool { return strings.Contains(s.Text, wanted) }
		if !slices.ContainsFunc(programs, func(p probe.Program) bool { return slices.ContainsFunc(g.slots(p), has) }) {
			t.Errorf("no program has %q", wanted)
		}
	}
}

func TestCollidingWordsDifferAndHaveOneHash(t *testing.T) {
	for i, hash := range hashes {
		words := colliding(hash, "x=")
		if words[0] == words[1] || hash([]byte("x="+words[0]+";")) != hash([]byte("x="+words[1]+";")) {
			t.Errorf("hash %d: %q do not collide", i, words)
		}
	}
	a, b := fnv.New64a(), fnv.New64a()
	a.Write([]byte(fnv64Collision[0]))
	b.Write([]byte(fnv64Collision[1]))
	if a.Sum64() != b.Sum64() {
		t.Errorf("%q do not collide", fnv64Collision)
	}
}
