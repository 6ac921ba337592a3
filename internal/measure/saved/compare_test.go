package saved

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/measure/bench"
)

func mustCompare(t *testing.T, oldText, newText string, gate bench.Gate) *bench.Report {
	t.Helper()
	report, err := Compare(mustRead(t, "old", oldText), mustRead(t, "new", newText), gate)
	if err != nil {
		t.Fatal(err)
	}
	checkBounds(t, report)
	return report
}

func hasNote(report *bench.Report, text string) bool {
	return slices.ContainsFunc(report.Notes, func(n bench.Note) bool { return strings.Contains(n.String(), text) })
}

// named writes a result for each word, and for "v:Name" the line that -v adds.
func named(words string) (text string) {
	for word := range strings.FieldsSeq(words) {
		if name, ok := strings.CutPrefix(word, "v:"); ok {
			text += "Benchmark" + name + "\n"
		} else {
			text += "Benchmark" + word + " \t 1\t 5 ns/op\n"
		}
	}
	return text
}

// samples writes a result for each value.
func samples(unit string, values ...float64) (text string) {
	for _, v := range values {
		text += fmt.Sprintf("BenchmarkX 1 %v %s\n", v, unit)
	}
	return text
}

// around returns n values within 0.2% of a centre.
func around(centre float64, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = centre * (1 + 0.001*float64(i%5-2))
	}
	return values
}

func TestNamesLoseOnlyTheGOMAXPROCSSuffix(t *testing.T) {
	for _, c := range []struct{ older, newer, want string }{
		{"A-8 S/size-8-8", "", "A S/size-8"},
		{"A S/size-8", "", "A S/size-8"},
		{"S/size-8 S/size-16", "", "S/size-8 S/size-16"},
		{"S/size-4096", "", "S/size-4096"},
		{"S/a-8 S/b-8", "", "S/a S/b"},
		{"S/size-8 S/size-8-8", "", "S/size-8@1 S/size-8@8"},
		{"S/a S/a-4 S/n-4 S/n-4-4", "", "S/a@1 S/a@4 S/n-4@1 S/n-4@4"},
		{"A S/n S/n-4", "", "A S/n S/n-4"},
		{"A-2 A-4 S/n-4-2 S/n-4-4", "", "A@2 A@4 S/n-4@2 S/n-4@4"},
		{"v:S/size-8 S/size-8", "", "S/size-8"},
		{"v:S/size S/size-2 S/size-8", "", "S/size@2 S/size@8"},
		{"S/size-8", "S/size-8-4", "S/size-8"},
		{"A-8 S/size-8-8", "A-2 S/size-8-2", "A S/size-8"},
		{"A A-4", "A-4", "A@4"},
	} {
		if c.newer == "" {
			c.newer = c.older
		}
		var got []string
		for _, row := range mustCompare(t, named(c.older), named(c.newer), bench.Gate{}).Comparisons {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s@%d", strings.TrimPrefix(row.Name, "Benchmark"), row.Procs), "@0"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q against %q gives %q, want %q", c.older, c.newer, got, c.want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	noisy := []float64{100, 131, 104, 118, 97, 140, 109, 125, 101, 113}
	for _, c := range []struct {
		name, prelude, unit string
		olds, news          []float64
		want                bench.Verdict
	}{
		{"steady and equal", "", "ns/op", around(100, 10), around(100.5, 10), bench.Same},
		{"slower", "", "ns/op", around(100, 10), around(110, 10), bench.Worse},
		{"faster", "", "ns/op", around(100, 5), around(80, 5), bench.Better},
		{"within reach of drift", "", "ns/op", around(100, 1000), around(96, 1000), bench.Unsure},
		{"a calm moment after a noisy one", "", "ns/op", noisy, around(90, 10), bench.Unsure},
		{"far beyond the noise", "", "ns/op", noisy, around(500, 10), bench.Worse},
		{"one interrupted sample", "", "ns/op", append(around(100, 9), 900), around(130, 10), bench.Worse},
		{"too few times", "", "ns/op", around(100, 4), around(900, 4), bench.Unsure},
		{"too few on one side", "", "ns/op", around(100, 500), around(900, 1), bench.Unsure},
		{"a rate", "", "MB/s", around(100, 10), around(150, 10), bench.Better},
		{"a first allocation", "", "allocs/op", around(0, 3), []float64{1, 1, 1}, bench.Worse},
		{"one equal count", "", "allocs/op", []float64{2}, []float64{2}, bench.Same},
		{"one changed count", "", "allocs/op", []float64{2}, []float64{1}, bench.Unsure},
		{"a count that flickers", "", "allocs/op", []float64{1, 2, 2}, []float64{1, 1, 2}, bench.Unsure},
		{"a byte of rounding", "", "B/op", []float64{3, 3, 3}, []float64{4, 4, 4}, bench.Same},
		{"no direction", "", "hits", around(100, 10), around(150, 10), bench.Unsure},
		{"a declared direction", "Unit hits/op better=higher\n", "hits/op", around(100, 10), around(150, 10), bench.Better},
		{"declared exact", "Unit size better=lower assume=exact\n", "size", []float64{100}, []float64{103}, bench.Worse},
		{"negative values", "Unit gain better=higher\n", "gain", around(-100, 10), around(-50, 10), bench.Better},
	} {
		report := mustCompare(t, c.prelude+samples(c.unit, c.olds...), samples(c.unit, c.news...), bench.Gate{})
		if got := report.Comparisons[0].Verdict; got != c.want {
			t.Errorf("%s: the verdict is %s, want %s", c.name, got, c.want)
		}
	}
}

func TestTheUsersDirectionOverrulesTheFiles(t *testing.T) {
	gate := bench.Gate{Directions: map[string]bench.Direction{"hits": bench.Lower}}
	if !mustCompare(t, "Unit hits better=higher\n"+samples("hits", around(100, 10)...), samples("hits", around(150, 10)...), gate).Regressed() {
		t.Error("more hits are not worse")
	}
}

func TestNotesSayWhatWeakensAComparison(t *testing.T) {
	var many string
	for i := range 100 {
		many += named(fmt.Sprint("N", i))
	}
	for _, c := range []struct{ older, newer, want string }{
		{clean, clean, "unpaired runs are weaker evidence"},
		{clean, clean, "needs at least 5; run go test with -count=10"},
		{many, many, "100 benchmarks: each file needs at least 8"},
		{clean, strings.ReplaceAll(clean, "Sum-4", "Sum-16"), "GOMAXPROCS is 4 in old and 16 in new"},
		{clean, strings.ReplaceAll(clean, "Fast", "Slow"), "cpu is Fast One in old, but Slow One in new"},
		{samples("ns/op", around(9, 6)...), samples("ns/op", 9, 9, 9, 36, 36, 36), "in new whose halves lie far apart"},
		{named("A B"), named("A C"), "BenchmarkB is gone: only old has it"},
		{named("A B"), named("A C"), "BenchmarkC is new: only new has it"},
		{"BenchmarkX 1 5 ns/op 8 B/op", named("X"), "only in old; give go test -benchmem"},
		{named("X"), "BenchmarkX 1 5 ns/op 8 hits", "BenchmarkX has hits only in new"},
		{samples("hits", around(1, 9)...), samples("hits", around(2, 9)...), "give --better hits=higher"},
		{"Unit x better=lower\n" + clean, "Unit x better=higher\n" + clean, "x is better lower in old and higher in new"},
	} {
		if report := mustCompare(t, c.older, c.newer, bench.Gate{}); !hasNote(report, c.want) {
			t.Errorf("no note says %q: %q", c.want, report.Notes)
		}
	}
}

func TestAResultWithNoPackageMatchesItsOnlyNamesake(t *testing.T) {
	if got := mustCompare(t, sum, clean, bench.Gate{}).Comparisons[0].Package; got != "shop/cart" {
		t.Errorf("the package is %q", got)
	}
	two := mustRead(t, "new", clean+strings.ReplaceAll(clean, "cart", "till"))
	if _, err := Compare(mustRead(t, "old", sum), two, bench.Gate{}); err == nil || !strings.Contains(err.Error(), "old and new have no results in common") {
		t.Errorf("with two namesakes the error is %v", err)
	}
}

// Each block of samples is off by as much as its samples vary, which a plain
// rank test would take for a change about one time in three.
func TestDriftBetweenBlocksIsNotAChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	file := func() (text string) {
		for b := range 10 {
			level := 0.05 * random.NormFloat64()
			for range 10 {
				text += fmt.Sprintf("BenchmarkN%d 1 %v ns/op\n", b, 100*math.Exp(level+0.05*random.NormFloat64()))
			}
		}
		return text
	}
	alarms := 0
	for range 50 {
		for _, c := range mustCompare(t, file(), file(), bench.Gate{}).Comparisons {
			if c.Verdict == bench.Better || c.Verdict == bench.Worse {
				alarms++
			}
		}
	}
	if alarms > 5 {
		t.Errorf("%d of 500 comparisons found a change", alarms)
	}
}

// section writes n samples of one benchmark under some lines of configuration.
func section(lines string, ns float64, n int) string {
	return lines + "\n" + samples("ns/op", around(ns, n)...)
}

func TestSectionsOfConfigurationStayApart(t *testing.T) {
	runs := func(key string, first int) (text string) {
		for i := range 6 {
			text += section(fmt.Sprint(key, ": ", first+i), 100, 1)
		}
		return text
	}
	for _, c := range []struct{ name, older, newer, want, note string }{
		{
			"sections", section("db: memory", 100, 6) + section("db: disk", 900, 6), section("db: disk", 900, 6) + section("db: memory", 400, 6),
			"X/db=memory worse, X/db=disk same", "",
		},
		{
			"sections with a date each", section("date: 1\ndb: a", 100, 6) + section("date: 2\ndb: b", 900, 6), section("date: 3\ndb: a", 100, 6) + section("date: 4\ndb: b", 90, 6),
			"X/db=a same, X/db=b better", "",
		},
		{"a section that is gone", section("db: a", 100, 6) + section("db: b", 900, 6), section("db: a", 100, 6), "X/db=a same", "X/db=b is gone"},
		{"one value in each file", section("commit: a", 100, 6), section("commit: b", 400, 6), "X worse", ""},
		{"a value for each sample", runs("run", 0), runs("run", 0), "X same", `"run:" are pooled`},
		{"no value in common", runs("seed", 0), runs("seed", 10), "X same", `"seed:" are pooled`},
	} {
		report := mustCompare(t, c.older, c.newer, bench.Gate{})
		var got []string
		for _, row := range report.Comparisons {
			got = append(got, fmt.Sprint(strings.TrimPrefix(row.Name, "Benchmark"), " ", row.Verdict))
		}
		if strings.Join(got, ", ") != c.want || !hasNote(report, c.note) || c.note == "" && hasNote(report, "pooled") {
			t.Errorf("%s: got %q with the notes %q", c.name, got, report.Notes)
		}
	}
}

func TestLoadsOfSeveralTargetsStayApart(t *testing.T) {
	load := func(target, variant string, ns float64) string {
		rounds := strings.ReplaceAll(samples("ns/op", around(ns, 6)...), "BenchmarkX", "BenchmarkLoad/rate=9")
		return fmt.Sprintf("note: of %v\ntarget: %s\nvariant: %s\n%s", ns, target, variant, rounds)
	}
	for _, c := range []struct{ name, older, newer, want string }{
		{"one target each", load("GET http://old/a", "1", 100), load("GET http://new/b", "2", 400), " worse"},
		{
			"two paths, on another port", load("GET http://h:1/a", "1", 100) + load("GET http://h:1/b", "1", 900),
			load("GET http://h:2/b", "1", 900) + load("GET http://h:2/a", "1", 400), "/endpoint=GET_/a worse, /endpoint=GET_/b same",
		},
		{
			"two queries", load("GET http://h/a?…", "1", 100) + load("GET http://h/a?…", "2", 900),
			load("GET http://h/a?…", "1", 400) + load("GET http://h/a?…", "2", 900), "/variant=1 worse, /variant=2 same",
		},
		{
			"two servers", load("grpc://a/S/M", "1", 100) + load("grpc://b/S/M", "1", 900),
			load("grpc://a/S/M", "1", 400) + load("grpc://c/S/M", "1", 900), "/server=grpc://a worse",
		},
		{"one is gone", load("GET http://h:1/a", "1", 100) + load("PUT http://h:1/a", "1", 900), load("GET http://h:2/a", "1", 100), "/endpoint=GET_/a same"},
		{"one target twice", load("GET http://h/", "1", 100) + load("GET http://h/", "1", 101), load("GET http://h/", "1", 400) + load("GET http://h/", "1", 401), " worse"},
	} {
		report := mustCompare(t, c.older, c.newer, bench.Gate{})
		var got []string
		for _, row := range report.Comparisons {
			got = append(got, fmt.Sprint(strings.TrimPrefix(row.Name, "BenchmarkLoad/rate=9"), " ", row.Verdict))
		}
		if strings.Join(got, ", ") != c.want || hasNote(report, "pooled") {
			t.Errorf("%s: got %q with the notes %q", c.name, got, report.Notes)
		}
	}
}

func TestWhatShouldHaveHadAVerdictIsUncompared(t *testing.T) {
	in := func(pkg, words string) string { return "pkg: " + pkg + "\n" + named(words) }
	started := func(pkg, words string) string { return "goos: linux\n" + in(pkg, words) }
	damaged := named("A") + "BenchmarkB/x-4 \t 1\t 1,5 ns/op\n"
	for _, c := range []struct{ name, older, newer, want string }{
		{"new and gone", named("A B"), named("A C"), ""},
		{"a failing test", named("A"), "--- FAIL: TestA\n" + named("A"), ""},
		{"one sample lost", named("A B/x-4"), damaged + named("B/x-4"), ""},
		{"a renamed package", in("m", "A B"), in("m/v2", "A B"), ""},
		{"gone from a whole run", started("m", "A B") + "PASS\n", started("m", "A") + "PASS\n", ""},
		{"no closing lines in either", started("m", "A B"), started("m", "A"), ""},
		{"cut short", started("m", "A B") + "PASS\n", started("m", "A"), "BenchmarkB"},
		{"cut before a package", started("m", "A") + "PASS\n" + started("n", "B") + "PASS\n", started("m", "A"), "BenchmarkB"},
		{"the older cut short", started("m", "A"), started("m", "A B") + "ok  \tm\t1.0s\n", "BenchmarkB"},
		{"a failure", named("A B/x"), named("A") + "--- FAIL: BenchmarkB\n", "BenchmarkB/x"},
		{"a crash", named("A B"), named("A") + "panic: no\n", "BenchmarkB"},
		{"a package that does not build", in("m", "A") + in("n", "B"), in("m", "A") + "FAIL\tn [build failed]\n", "BenchmarkB"},
		{"damage in both files", damaged, damaged, "BenchmarkB/x-4"},
		{"no time", named("A B"), named("A") + "BenchmarkB 1 NaN ns/op 8 B/op\n", "BenchmarkB"},
		{"other units", named("A B"), named("A") + "BenchmarkB 1 8 hits\n", "BenchmarkB"},
		{"other CPUs", named("A-2 B-2 B-4"), named("A-2 B-8"), "BenchmarkB"},
		{"another package", in("m", "A B"), in("m", "A") + in("n", "B"), "BenchmarkB"},
	} {
		var got []string
		for _, gap := range mustCompare(t, c.older, c.newer, bench.Gate{}).Uncompared {
			got = append(got, gap.Name)
		}
		if strings.Join(slices.Compact(got), " ") != c.want {
			t.Errorf("%s: %q went uncompared, want %q", c.name, got, c.want)
		}
	}
}
