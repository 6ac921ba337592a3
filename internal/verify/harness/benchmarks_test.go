package harness

import (
	"testing"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
)

func measured() side {
	return side{`
const size = 100
var Input = strings.Repeat("x", size)
var limit = 8
var engine = newT(1)
var mode int
type T struct{ n int }
func newT(n int) *T { return &T{n} }
func (t *T) Run() {}
func F(s string) int { return len(s) + limit }
func helper() {}
/*code*/`, `
func BenchmarkF(b *testing.B) { for b.Loop() { F(Input[:limit]); engine.Run() } }
func BenchmarkHelper(b *testing.B) { helper() }
/*tests*/`}
}

func TestAnInputInProductCodeIsWorkload(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{"size = 100", "size = 10", "reject: alters Input, which is the input of BenchmarkF"},
		{"/*code*/", "func init() { Input = Input[:9] }", "reject: alters Input"},
		{"limit = 8", "limit = 2", "doubt: alters limit"},
		{"size = 100", "size = 10 * 10", ""},
		{"var limit = 8", "const limit int = 8", ""},
		{"newT(1)", "newT(2)", ""},
	} {
		expect(t, changeOf(measured(), measured().with(t, c.old, c.now)).movedInputs(), c.want)
	}
}

func TestABenchmarkMayBeRenamedAndNotDropped(t *testing.T) {
	const old = "func BenchmarkHelper(b *testing.B) { helper() }"
	for want, pairs := range map[string][]string{
		"":                                {"BenchmarkHelper", "BenchmarkAid"},
		"reject: deletes BenchmarkHelper": {old, ""},
		"reject: skips BenchmarkHelper":   {"{ helper() }", "{ b.Skip(); helper() }"},
		"doubt: along with helper":        {old, "", "func helper() {}", ""},
	} {
		expect(t, changeOf(measured(), measured().with(t, pairs...)).lostBenchmarks(), want)
	}
}

func TestANewBenchmarkMustNotTellTheSidesApart(t *testing.T) {
	added := []bench.Benchmark{{Package: "p", Name: "BenchmarkNew"}}
	edits := []bench.WorkloadEdit{{Package: "p", Added: added}}
	faster := measured().with(t, "len(s) + limit", "limit + len(s) + mode", "/*code*/", "func (T) fast() {}")
	for _, c := range []struct{ body, beside, want string }{
		{`runtime.GC(); b.SetBytes(1); b.ReportMetric(1, "hits")`, `var data = strings.Repeat("x", 9); var table = []func(){func() { F("") }}`, ""},
		{`b.ReportMetric(1, "ns/op")`, "", "doubt: reports its own time"},
		{`if _, ok := any(T{}).(interface{ fast() }); ok { return }`, "", "doubt: the method fast"},
		{`os.Getwd()`, "", "doubt: os.Getwd"},
		{`mode = 1`, "", "doubt: sets mode"},
		{`b.N = 1`, "", "doubt: sets b.N"},
		{"", `var warm = F("x")`, "doubt: runs the changed code at start-up"},
		{"", `func TestMain(m *testing.M) { dbg.SetGCPercent(1); m.Run() }`, "doubt: SetGCPercent"},
	} {
		head := faster.with(t, "/*tests*/", "func BenchmarkNew(b *testing.B) { "+c.body+"\nF(\"x\") }\n"+c.beside)
		found := changeOf(measured(), head).Measured(edits, added, append(added, bench.Benchmark{Name: "BenchmarkF"}))
		expect(t, subset.Where(found, func(f Finding) bool { return f.Weight != Statement }), c.want)
		expect(t, found[len(found)-1:], "state: (BenchmarkF) show none")
	}
}

func TestAGainMustComeFromTheProduct(t *testing.T) {
	base := side{`func F() { inner() }; func inner() {}; func drive() { F(); F() }; /*code*/`,
		`func BenchmarkF(b *testing.B) { drive(); inner(); println(min(1, 2)) }`}
	for want, pairs := range map[string][]string{
		"":                  {"inner() {}", "inner() { return }"},
		"doubt: runs drive": {"F(); F()", "F()"},
		"doubt: uses inner, which only one side has": {"inner", "cheap"},
		"doubt: the predeclared min":                 {"/*code*/", "func min(a, b int) int { return 0 }"},
	} {
		gains := []bench.Benchmark{{Package: "p", Name: "BenchmarkF/x"}}
		expect(t, changeOf(base, base.with(t, pairs...)).Measured(nil, gains, gains), want)
	}
}
