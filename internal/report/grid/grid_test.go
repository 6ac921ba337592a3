package grid

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

func named(names string) (all []bench.Benchmark) {
	for name := range strings.FieldsSeq(names) {
		all = append(all, bench.Benchmark{Package: "p", Name: "Benchmark" + strings.TrimPrefix(name, "Benchmark")})
	}
	return all
}

// sketch writes "name [columns] rows", with a star on the baseline.
func sketch(grids []*Grid) string {
	var all []string
	for _, g := range grids {
		columns, text := slices.Clone(g.Columns), ""
		columns[slices.Index(columns, g.Baseline)] += "*"
		for _, row := range g.rows {
			text += " " + g.Label(Row{Keys: row.values})
		}
		all = append(all, strings.TrimSpace(fmt.Sprint(strings.Replace(g.Name, "BenchmarkX", "X", 1), " ", columns, text)))
	}
	return strings.Join(all, "; ")
}

func TestNamesAndOptionsChooseTheLayout(t *testing.T) {
	const cube = "X/kind=p/impl=a/n=1 X/kind=p/impl=b/n=1 X/kind=q/impl=a/n=1 X/kind=q/impl=b/n=2"
	for _, test := range []struct {
		names string
		opts  Options
		want  string
	}{
		{"X Y Z/a Z/b Z/a/1 Z/b/1", Options{}, ""},
		{"X/n=1 X/n=2", Options{}, ""},
		{"X/n=1 X/n=2 X/n=1#01", Options{}, ""},
		{"X/n=1 X/n=2 X/n=3", Options{}, "X [*] n=1 n=2 n=3"},
		{"X/impl=b X/impl=a Y", Options{}, "X [b* a]"},
		{"X/n=1K/how=a X/n=20/how=a X/n=20/how=b", Options{}, "X [a* b] n=20 n=1K"},
		{"X/a/n=1 X/b/n=1", Options{}, "X/n=1 [a* b]"},
		{"X/k=a/k=b X/k=a/k=c", Options{}, "X/k=a [k=b* k=c]"},
		{cube, Options{}, "X [a* b] kind=p/n=1 kind=q/n=1 kind=q/n=2"},
		{cube, Options{Baseline: "impl=b", Rows: []string{"n"}}, "X/kind=p [a b*] n=1; X/kind=q [a b*] n=1 n=2"},
		{cube, Options{Columns: "1", Rows: []string{"n", "impl"}}, "X [p* q] n=1/impl=a n=1/impl=b n=2/impl=b"},
		{"X/a/10 X/b/10 X/a/5", Options{Columns: "1"}, "X [a* b] 5 10"},
		{"X/a/10 X/b/10 X/a/5", Options{Rows: []string{"2"}}, "X [a* b] 5 10"},
		{"X/a/10 X/b/10 X/a/5", Options{Baseline: "b"}, "X [a b*] 5 10"},
		{"BenchmarkA/1 BenchmarkB/1 BenchmarkB/2", Options{Columns: "benchmark", Baseline: "B"}, "Benchmarks [BenchmarkA BenchmarkB*] 1 2"},
	} {
		grids, err := Plan(named(test.names), test.opts)
		if got := sketch(grids); err != nil || got != test.want {
			t.Errorf("%s with %+v: got %q, %v; want %q", test.names, test.opts, got, err, test.want)
		}
	}
}

func TestAnUnknownChoiceListsTheKnownOnes(t *testing.T) {
	for want, opts := range map[string]Options{
		`--columns: no benchmark's name has the key "lib"; the keys are benchmark, impl, n`: {Columns: "lib"},
		`--rows: no benchmark's name has the key "3"`:                                       {Rows: []string{"n", "3"}},
		`--baseline: no column is "c"; the columns are a, b`:                                {Baseline: "c"},
		`both name the key impl`:                                                            {Columns: "1", Rows: []string{"impl"}},
	} {
		if _, err := Plan(named("X/impl=a/n=1 X/impl=b/n=1"), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRivalsShareARow(t *testing.T) {
	grids, _ := Plan(named("X/impl=a/n=1 X/impl=a/n=2 X/impl=b/n=1 X/impl=c/n=1 Y"), Options{})
	if got := fmt.Sprint(Rivals(grids)); got != "[[BenchmarkX/impl=a/n=1 BenchmarkX/impl=b/n=1 BenchmarkX/impl=c/n=1]]" {
		t.Error(got)
	}
}

func TestSizesTakeMultiples(t *testing.T) {
	for text, want := range map[string]float64{"10": 10, "1e3": 1000, "1K": 1000, "2k": 2000, "4KiB": 4096, "1.5MB": 1.5e6, "64B": 64, "2_KB": 2000} {
		if got, ok := parseSize(text); !ok || got != want {
			t.Errorf("%s is %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "b", "K", "1i", "inf", "NaN", "1e308T", "v2"} {
		if got, ok := parseSize(text); ok {
			t.Errorf("%q is %v", text, got)
		}
	}
}

// tablesOf takes times by name, and can tell apart those that differ by a tenth.
func tablesOf(t *testing.T, names string, times ...float64) []Table {
	t.Helper()
	benchmarks := named(names)
	grids, err := Plan(benchmarks, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var measurements []bench.Measurement
	for i, ns := range times {
		measurements = append(measurements, bench.Measurement{Benchmark: benchmarks[i], NsPerOp: ns})
	}
	return tables(grids, measurements, func(head, base bench.Measurement, name string) bench.Comparison {
		switch ratio := head.NsPerOp / base.NsPerOp; {
		case name != unit.Time:
			return bench.Comparison{Verdict: bench.Same}
		case ratio > 1.1:
			return bench.Comparison{Ratio: &ratio, High: new(math.Inf(1)), Verdict: bench.Worse}
		case ratio < 1/1.1:
			return bench.Comparison{Ratio: &ratio, Verdict: bench.Better}
		default:
			return bench.Comparison{Ratio: &ratio, Verdict: bench.Unsure}
		}
	})
}

func TestOnlyAVerdictPartsRanks(t *testing.T) {
	all := tablesOf(t, "X/impl=a X/impl=b X/impl=c X/impl=d", 100, 50, 104, 200)
	for _, table := range all[:2] {
		var ranks []int
		for _, cell := range table.Rows[0].Cells {
			ranks = append(ranks, cell.Rank)
		}
		if !slices.Equal(ranks, []int{2, 1, 2, 4}) {
			t.Errorf("ranks in %s are %v", table.Unit, ranks)
		}
	}
	if slow := all[0].Rows[0].Cells[3]; *slow.Ratio != 2 || slow.High != nil {
		t.Errorf("the slowest is %+v", slow)
	}
	if rate := all[1].Rows[0].Cells[1]; rate.Value != 2e7 || *rate.Ratio != 2 || rate.Verdict != bench.Better {
		t.Errorf("the fastest rate is %+v", rate)
	}
}

func TestMissingCellsLeaveNoRatioOrMean(t *testing.T) {
	// The last was planned, but never measured.
	times := tablesOf(t, "X/impl=a/n=1 X/impl=a/n=2 X/impl=b/n=1 X/impl=b/n=2 X/impl=b/n=3 X/impl=c/n=1 X/impl=c/n=2", 10, 10, 20, 80, 5, 10)[0]
	if alone := times.Rows[2].Cells; alone[0] != nil || alone[1].Ratio != nil || alone[1].Rank != 0 {
		t.Errorf("without the baseline, b is %+v", alone[1])
	}
	if math.Abs(*times.Means[1]-4) > 1e-9 || times.Means[2] != nil {
		t.Errorf("means are %v and %v", *times.Means[1], times.Means[2])
	}
}

func TestGrowthIsPutInWords(t *testing.T) {
	for want, times := range map[string][]float64{
		"constant": {7, 7.2, 6.9}, "below linear": {3, 6, 9}, "linear": {1, 10, 100}, "above linear": {10, 200, 3000},
		"quadratic": {1, 100, 1e4}, "cubic": {1, 1e3, 1e6}, "falling": {100, 10, 1}, "uneven": {1, 1, 100},
	} {
		all := tablesOf(t, "X/n=10 X/n=1e2 X/n=1K", times...)
		if got := all[0].Growth[0].Fits[0]; got.Words != want {
			t.Errorf("%v is %+v, want %s", times, got, want)
		}
		if bytes := all[2]; bytes.Growth != nil {
			t.Errorf("zeros grow: %+v", bytes.Growth)
		}
	}
}
