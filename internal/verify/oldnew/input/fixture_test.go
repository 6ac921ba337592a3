package input

import (
	"fmt"
	"go/types"
	"slices"
	"testing"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/codetest"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// source has a function for each way to build a value.
const source = `
import ("io"; "net/http"; "time")

type Level int8
const Low, High Level = 1, 2

type Point struct{ X, Y float64; Next *Point }

type Stack struct{ items []int }
func NewStack(n uint8) *Stack { return nil }
func (s *Stack) Push(n int) {}
func (s *Stack) Pop() (int, bool) { return s.items[0], true }
func (s *Stack) With(n int) *Stack { return s }

type Store interface{ Get(key string) (string, error) }

var Verbose bool
var hits int
func Reset() { hits = 0 }

func Scalars(b bool, n int16, u uint32, f float32, r rune, s string, l Level) string { return "^a+[0-9]{2}$" }
func Collections(b []byte, s [][]string, a [3]int, m map[string]float64, c <-chan int, p *int) int { return 100 }
func Structs(p Point, s *Stack) {}
func Callbacks(less func(a, b int) bool, each func(string), next func() (int, error), s Store) {}
func Standard(r io.Reader, w io.Writer, t time.Time, v any, err error) {}
func Handler(w http.ResponseWriter, r *http.Request) { r.Header.Get("Token") }
func Generic[K comparable, S ~[]K](s S) (k K) { return }
func Stateful(key string) bool { hits++; return Verbose }
`

var functions = []string{"Scalars", "Collections", "Structs", "Callbacks", "Standard", "Handler", "Generic", "Stateful", "Stack.Pop", "Stack.With"}

func admitAll(*Op) bool { return true }

func planOf(t *testing.T, source, name string, admit func(*Op) bool) (*Plan, error) {
	t.Helper()
	pair, keys := codetest.Pair(t, source), []code.Key{codetest.Key(name)}
	fn := pair.New.Decl(keys[0])
	state := pair.State(fn, [2]*code.Reach{pair.Old.Reach().With(keys), pair.New.Reach().With(keys)})
	return NewCatalog(pair, codetest.Path).Plan(fn, state, admit)
}

// generatorOf returns a generator whose dictionary has the function's constants and some tests.
func generatorOf(t *testing.T, source, name, tests string) *Generator {
	t.Helper()
	plan, err := planOf(t, source, name, admitAll)
	if err != nil {
		t.Fatal(err)
	}
	var near, far Dictionary
	fn := plan.pair.New.Decl(plan.Key)
	near.Add(fn.Constants()...)
	near.AddKeys(fn.RequestKeys()...)
	far.AddTests([]byte("package p; " + tests))
	return NewGenerator(plan, &near, &far)
}

// generate returns programs of every size and scale, each of which may be mutated later.
func generate(g *Generator, n int) (programs []probe.Program) {
	for i := range n {
		g.MaxLen, g.Scale = 2+i%7, Scale(i%3)
		programs = append(programs, g.Next(programs))
	}
	return programs
}

// forEachFunction runs a property test on each function of source. The seed is the function's name.
func forEachFunction(t *testing.T, test func(t *testing.T, g *Generator)) {
	for _, name := range functions {
		t.Run(name, func(t *testing.T) { test(t, generatorOf(t, source, name, "")) })
	}
}

// requireWellFormed checks what the probe relies on when it builds a program's values.
func requireWellFormed(t *testing.T, p *Plan, program probe.Program) {
	t.Helper()
	ids := map[int]bool{}
	for _, s := range p.slots(program) {
		problem := problemOf(p, s)
		if s.ID == 0 || ids[s.ID] {
			problem = "has no ID of its own"
		}
		if problem != "" {
			t.Fatalf("value %d %s in %.2000s", s.ID, problem, fmt.Sprintf("%+v", program))
		}
		ids[s.ID] = true
	}
}

func problemOf(p *Plan, s slot) string {
	if s.Op != 0 {
		switch op := p.Op(s.Op); {
		case !p.Allows(op):
			return "uses an op that is not allowed"
		case len(s.Items) != len(op.params):
			return "has the wrong number of arguments"
		case s.shape != nil && !types.AssignableTo(op.results[0], s.typ):
			return "has the wrong type"
		case slices.ContainsFunc(s.Then, func(call probe.Value) bool { return !p.Op(call.Op).IsMethod() }):
			return "is followed by a call that is no method"
		}
		return ""
	}
	switch {
	case s.shape == nil:
		return "is a root but no call"
	case s.Nil, s.Type != nil && len(s.Items) == 1:
	case s.kind == madeKind:
		return "has no constructor"
	case s.kind == intKind && s.wrap(s.Bits) != s.Bits:
		return "does not fit its integer type"
	case s.kind == mapKind && len(s.Items)%2 != 0:
		return "has a key with no value"
	case s.kind == arrayKind && len(s.Items) > s.length:
		return "is longer than its array"
	case s.kind == pointerKind && len(s.Items) != 1:
		return "does not point to one value"
	case s.kind == funcKind && len(s.outputs) > 0 && len(s.Items)%len(s.outputs) != 0:
		return "lacks a result"
	case !s.format.accepts(s.Text):
		return "is malformed text"
	}
	return ""
}
