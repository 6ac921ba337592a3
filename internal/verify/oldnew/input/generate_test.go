package input

import (
	"reflect"
	"slices"
	"testing"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

func TestGeneratedProgramsAreWellFormedAndCallTheFunction(t *testing.T) {
	forEachFunction(t, func(t *testing.T, g *Generator) {
		programs := generate(g, 500)
		for _, n := range []int{9, 101, 4097} {
			programs = append(programs, g.Sized(programs, n, true)...)
		}
		for _, program := range programs {
			requireWellFormed(t, g.Plan, program)
			if !g.IsValid(program) {
				t.Fatalf("%+v does not call the function", program)
			}
		}
	})
}

func TestEveryRunGeneratesTheSamePrograms(t *testing.T) {
	forEachFunction(t, func(t *testing.T, g *Generator) {
		if !reflect.DeepEqual(generate(g, 100), generate(generatorOf(t, source, g.Key.Name, ""), 100)) {
			t.Error("two generators disagree")
		}
	})
}

func TestARefusedOrBannedOpIsNeverUsed(t *testing.T) {
	isPush := func(op *Op) bool { return op.Key.Name == "Stack.Push" }
	plan, err := planOf(t, source, "Stack.Pop", func(op *Op) bool { return !isPush(op) })
	if err != nil || slices.ContainsFunc(plan.Ops(), isPush) {
		t.Fatalf("the plan has a refused op, or fails: %v", err)
	}

	g := generatorOf(t, source, "Stack.Pop", "")
	corpus := generate(g, 100)
	if !g.Ban(g.Ops()[slices.IndexFunc(g.Ops(), isPush)]) {
		t.Fatal("Push could not be banned")
	}
	for range 300 {
		if program := g.Next(corpus); g.Has(program, isPush) {
			t.Fatalf("%+v has the banned op", program)
		}
	}
}

func TestTheLastWayToCallTheFunctionCannotBeBanned(t *testing.T) {
	g := generatorOf(t, source, "Stack.Pop", "")
	for _, op := range g.Ops() {
		if op.Key.Name != "" {
			g.Ban(op)
		}
	}
	for _, op := range g.Ops() {
		if op.RawLiteral && g.Ban(op) {
			t.Error("the literal was banned, though the constructor is too")
		}
	}
	if program := g.Next(nil); !g.IsValid(program) {
		t.Errorf("%+v is not valid", program)
	}
}

func TestAPlanNamesTheTypeThatCannotBeBuilt(t *testing.T) {
	for want, source := range map[string]string{
		"chan int":     `func F(c chan int) {}`,
		"*http.Client": `import "net/http"; func F(c *http.Client) {}`,
	} {
		if _, err := planOf(t, source, "F", admitAll); err == nil || err.Error() != "whet cannot build a "+want {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

// callsWith reports whether any program calls the function with arguments that pass a test.
func callsWith(programs []probe.Program, test func(args []probe.Value) bool) bool {
	return slices.ContainsFunc(programs, func(program probe.Program) bool { return test(program[0].Items) })
}

func TestARowOfATableTestIsTriedWhole(t *testing.T) {
	g := generatorOf(t, `func F(s string, n int) {}`, "F", `var tests = []row{{"needle", 987654321}}`)
	if !callsWith(generate(g, 50), func(args []probe.Value) bool { return args[0].Text == "needle" && args[1].Bits == 987654321 }) {
		t.Error("no program has the row")
	}
}

func TestAStringThatTheCodeComparedWithIsTriedNext(t *testing.T) {
	g := generatorOf(t, `func F(s string) {}`, "F", "")
	program := Numbered(probe.Program{{Op: g.instances[0].ID, Items: []probe.Value{{Text: "key=guess"}}}})
	g.Learn(program, probe.Trace{Mismatches: [][2]string{{"guess", "computed"}}})
	if !callsWith(generate(g, 50), func(args []probe.Value) bool { return args[0].Text == "key=computed" }) {
		t.Error("no program has the string")
	}
}

func TestAPrivateFunctionGetsOnlyTheConstantsThatItsCallersPass(t *testing.T) {
	g := generatorOf(t, `func pad(s string, n int) {}; func F(s string) { pad(s, 8); pad(s, 16) }`, "pad", "")
	if callsWith(generate(g, 300), func(args []probe.Value) bool { return args[1].Bits != 8 && args[1].Bits != 16 }) {
		t.Error("a program passes another width")
	}
}

func TestANamedSizeIsGivenToEachArgument(t *testing.T) {
	const n = 1001
	programs := generatorOf(t, `func F(s string, list []int, count int) {}`, "F", "").Sized(nil, n, false)
	for what, test := range map[string]func([]probe.Value) bool{
		"string":          func(args []probe.Value) bool { return len(args[0].Text) == n },
		"list":            func(args []probe.Value) bool { return args[1].Times == n },
		"integer":         func(args []probe.Value) bool { return args[2].Bits == n },
		"string and list": func(args []probe.Value) bool { return len(args[0].Text) == n && args[1].Times == n },
	} {
		if !callsWith(programs, test) {
			t.Errorf("no program gives the size to the %s", what)
		}
	}
}
