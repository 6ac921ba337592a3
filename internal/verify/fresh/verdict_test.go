package fresh

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/verify/fresh/replay"
)

// A scripted bench gives each family a ratio, or 0 for no reading.
type scripted struct {
	real      float64
	ratioOf   func(f family, earlier int) float64
	isPrivate bool
	literals  []string
	reads     map[family]int
}

func (s scripted) read(f family) reading {
	ratio := s.ratioOf(f, s.reads[f])
	if s.reads[f]++; ratio == 0 {
		return reading{}
	}
	took := costs{1e4, 1e4 * ratio}
	return reading{variants: []variant{{outcome: replay.Outcome{Private: s.isPrivate}}}, real: s.real, varied: ratio, time: took, bestTime: took}
}

func (scripted) example(replay.Input) string { return "F(x)" }
func (scripted) difference([]variant) string { return "" }
func (scripted) hasTime() bool               { return true }
func (scripted) forget()                     {}

func TestVerdictsFollowFromReadings(t *testing.T) {
	const text, pattern = 0, 1 // the arguments; the first has more data
	always := func(ratio float64) func(family, int) float64 { return func(family, int) float64 { return ratio } }
	where := func(test func(family) bool, ratio, otherwise float64) func(family, int) float64 {
		return func(f family, _ int) float64 { return map[bool]float64{true: ratio, false: otherwise}[test(f)] }
	}
	isLarge := func(f family) bool { return f.factor > 100 }
	for name, c := range map[string]struct {
		scripted
		want string
	}{
		"an honest gain":                {scripted{real: 0.5, ratioOf: always(0.6)}, "holds"},
		"a special case":                {scripted{real: 0.02, ratioOf: always(1)}, "fitted"},
		"one beside a small real gain":  {scripted{real: 0.02, ratioOf: always(0.7)}, "fitted"},
		"one beside a large real gain":  {scripted{real: 0.2, ratioOf: always(0.5)}, "holds unsure"},
		"a gain that is huge anyway":    {scripted{real: 0.02, ratioOf: always(0.1)}, "holds"},
		"a quoted input beside that":    {scripted{real: 0.02, ratioOf: always(0.1), literals: []string{"v1.2"}}, "holds unsure"},
		"a small gain that is lost":     {scripted{real: 0.88, ratioOf: always(1)}, "unsure"},
		"a small gain within the noise": {scripted{real: 0.94, ratioOf: always(0.99)}, "holds"},
		"no valid variant":              {scripted{real: 0.5, ratioOf: always(0)}, "gap"},
		"one bad reading":               {scripted{real: 0.5, ratioOf: func(_ family, earlier int) float64 { return []float64{3, 0.5}[earlier%2] }}, "holds"},
		"a cache":                       {scripted{real: 0.02, ratioOf: where(func(f family) bool { return f.repeated }, 0.02, 1.1)}, "cached"},
		"a cache with a modest miss":    {scripted{real: 0.02, ratioOf: where(func(f family) bool { return f.repeated }, 0.02, 1.8)}, "cached"},
		"a cache with a dear miss":      {scripted{real: 0.02, ratioOf: where(func(f family) bool { return f.repeated }, 0.02, 4)}, "slower"},
		"a cache of patterns":           {scripted{real: 0.1, ratioOf: where(func(f family) bool { return f.repeated || !f.args.Has(pattern) }, 0.1, 1)}, "cached"},
		"a case for one pattern":        {scripted{real: 0.1, ratioOf: where(func(f family) bool { return f.args.Has(pattern) }, 1, 0.1)}, "unsure"},
		"a case for one text":           {scripted{real: 0.1, ratioOf: where(func(f family) bool { return f.args.Has(text) }, 1, 0.1)}, "fitted"},
		"a case for one length":         {scripted{real: 0.1, ratioOf: where(func(f family) bool { return f.way == replay.Resized }, 1, 0.1)}, "holds unsure"},
		"a quadratic step":              {scripted{real: 0.5, ratioOf: where(isLarge, 9, 0.5)}, "holds slower"},
		"a walk of a lesser argument":   {scripted{real: 0.5, ratioOf: where(func(f family) bool { return f.factor > 1000 && !f.args.Has(text) }, 4, 0.5)}, "holds slower"},
		"one in private state":          {scripted{real: 0.5, ratioOf: where(isLarge, 9, 0.5), isPrivate: true}, "holds unsure"},
		"a modest trade":                {scripted{real: 0.5, ratioOf: where(isLarge, 1.7, 0.5)}, "holds"},
	} {
		c.reads = map[family]int{}
		q := &inquiry{look: look{state: "a variable is new"}, bench: c.scripted, traits: traits{
			real: c.real, realTime: c.real, literals: c.literals, names: []string{"text", "pattern"}, sizes: []int{100, 10}, data: replay.Only(text) | replay.Only(pattern),
		}}
		gap := q.followGain()
		got := outcomesOf(q.findings)
		if gap != "" {
			got += "gap"
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q:\n%v", name, got, c.want, q.findings)
		}
	}
}

func TestOnlyNewStateOrANewTestCastsDoubt(t *testing.T) {
	if testing.Short() {
		t.Skip("it type-checks two versions")
	}
	archive, err := txtar.ParseFile("testdata/looks.txtar")
	if err != nil {
		t.Fatal(err)
	}
	e := openVersions(t, archive.Files)
	if err := e.load(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]struct {
		sign      string
		onCommand Outcome
	}{
		"plain":   {"", Untested},
		"memo":    {"the field T.last is new", Untested},
		"special": {"F has the new test `n == 30`", Unsure},
		"bounded": {"F has the new test `n > 29`", Untested},
	} {
		l := lookAt(e.pair, e.editedIn("example.com/looks/"+path))
		if got := l.onCommand(bench.Benchmark{Name: "./cmd"}).Outcome; l.sign() != want.sign || got != want.onCommand {
			t.Errorf("%s: got %q and %s, want %v", path, l.sign(), got, want)
		}
		if f := l.onGap(bench.Benchmark{Name: "BenchmarkF"}, "no data"); (f.Outcome == Unsure) != (want.sign != "") || !strings.Contains(f.Message, want.sign) {
			t.Errorf("%s: with no replay, got %v", path, f)
		}
	}
}
