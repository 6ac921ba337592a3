package input

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

func countValues(program probe.Program) (n int) {
	for range Walk(program) {
		n++
	}
	return n
}

func countBytes(program probe.Program) (n int) {
	for v := range Walk(program) {
		n += len(v.Text)
	}
	return n
}

func TestAShrinkingStepIsWellFormedAndNoLargerAndLeavesTheOriginal(t *testing.T) {
	forEachFunction(t, func(t *testing.T, g *Generator) {
		for _, program := range generate(g, 12) {
			original, steps := clone(program), 0
			for simpler := range g.Shrink(program) {
				requireWellFormed(t, g.Plan, simpler)
				if countValues(simpler) > countValues(program) || countBytes(simpler) > countBytes(program) || reflect.DeepEqual(simpler, program) {
					t.Fatalf("%+v is no simpler than %+v", simpler, program)
				}
				steps++
				if steps == 300 {
					break
				}
			}
			if !reflect.DeepEqual(probe.Program(original), program) {
				t.Fatal("shrinking changed its input")
			}
		}
	})
}

// A cycle of steps would make the shrinker spend all its time and gain nothing.
func TestAnyOrderOfShrinkingStepsComesToAnEnd(t *testing.T) {
	forEachFunction(t, func(t *testing.T, g *Generator) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, program := range generate(g, 6) {
			seen := map[string]bool{}
			for program != nil {
				text := fmt.Sprint(program)
				if seen[text] {
					t.Fatalf("shrinking came back to %s", text)
				}
				seen[text] = true
				steps := g.Shrink(program)
				program = nil
				for program = range steps {
					if random.IntN(4) == 0 {
						break
					}
				}
			}
		}
	})
}

func TestShrinkingFindsTheSmallestInputThatStillFails(t *testing.T) {
	g := generatorOf(t, `func F(words []string, n int) {}`, "F", "")
	words := []probe.Value{{Text: "one"}, {Text: "tw\u017fo"}, {Text: "three"}}
	program := Numbered(probe.Program{{Op: g.instances[0].ID, Items: []probe.Value{{Items: words}, {Bits: 4000}}}})
	fails := func(program probe.Program) bool {
		args := program[0].Items
		return args[1].Bits >= 37 && slices.ContainsFunc(args[0].Items, func(v probe.Value) bool { return strings.Contains(v.Text, "\u017f") })
	}
	for again := true; again; {
		again = false
		for simpler := range g.Shrink(program) {
			if fails(simpler) {
				program, again = simpler, true
				break
			}
		}
	}
	got, _ := g.Line(Example{Program: program, Ran: []int{1}})
	if want := `F([]string{"\u017f"}, 37)`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func ExampleWithoutChunks() {
	for shorter := range WithoutChunks([]int{1, 2, 3, 4}, 1) {
		fmt.Print(shorter)
	}
	// Output: [][3 4][1 2][2 3 4][1 3 4][1 2 4][1 2 3]
}
