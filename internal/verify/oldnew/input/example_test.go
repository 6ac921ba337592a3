package input

import (
	"go/parser"
	"go/token"
	"testing"

	"github.com/whet/whet/internal/verify/oldnew/codetest"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// exampleOf takes every call of a program as made.
func exampleOf(program probe.Program) Example {
	e := Example{Program: program, Claim: "KeepsBehaviour"}
	for v := range Walk(program) {
		e.Ran = append(e.Ran, v.ID)
	}
	return e
}

func requireCompiles(t *testing.T, g *Generator, test string) {
	t.Helper()
	if err := codetest.Compile(g.pair.Old, map[string][]byte{"printed_test.go": []byte(test)}); err != nil {
		t.Fatalf("%v in\n%.4000s", err, test)
	}
}

func TestPrintedTestsCompile(t *testing.T) {
	forEachFunction(t, func(t *testing.T, g *Generator) {
		programs := generate(g, 40)
		for _, program := range append(programs, g.Sized(programs, 101, true)...) {
			requireCompiles(t, g, g.Test("F", exampleOf(program)))
		}
	})
}

func TestPrintedRaceTestsCompile(t *testing.T) {
	forEachFunction(t, func(t *testing.T, g *Generator) {
		for _, program := range generate(g, 5) {
			for _, pair := range g.Pairs(program) {
				requireCompiles(t, g, g.PairTest("F", pair))
			}
		}
	})
}

func TestTheHarnessParses(t *testing.T) {
	forEachFunction(t, func(t *testing.T, g *Generator) {
		harness := g.Harness(g.allowed, []string{"hits"}, []string{"hits"}, 0)
		if _, err := parser.ParseFile(token.NewFileSet(), "", harness, 0); err != nil {
			t.Errorf("%v in\n%s", err, harness)
		}
	})
}

func TestAPrintedTestExpectsWhatTheOldCodeGaveAndShadowsNothing(t *testing.T) {
	g := generatorOf(t, `var result, fmt int; func F(s string) int { return 0 }`, "F", "")
	e := exampleOf(Numbered(probe.Program{{Op: g.instances[0].ID, Items: []probe.Value{{Text: "a"}}}}))
	e.Variable = probe.ResultName(1, 0)
	e.Fact = probe.Fact{Expr: e.Variable, Value: "7"}
	const want = `package p

import (
	fmtpkg "fmt"
	"testing"
)

func TestFKeepsBehaviour(t *testing.T) {
	result2 := F("a")
	if got, want := fmtpkg.Sprint(result2), "7"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
`
	if got := g.Test("F", e); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
