package web

import (
	"fmt"
	"strings"
	"testing"
)

// absent stands for a figure that a version lacks.
const absent = -1

// costing returns a version with those costs of a request, from many samples.
func costing(cpu, bytes float64) *breakdownRow { return sampled(cpu, bytes, 100_000) }

func sampled(cpu, bytes, samples float64) *breakdownRow {
	row := &breakdownRow{PerRequest: map[string]float64{}, Samples: samples, Types: []string{cpuSample, bytesSample}}
	for sample, cost := range map[string]float64{cpuSample: cpu, bytesSample: bytes} {
		if cost != absent {
			row.PerRequest[sample] = cost
		}
	}
	return row
}

func ofTypes(row *breakdownRow, types ...string) *breakdownRow {
	row.Types = types
	return row
}

func unmatched(row *breakdownRow, types ...string) *breakdownRow {
	row.Unmatched = types
	return row
}

// A verdictCase has the start of the outcome and reason that are wanted.
type verdictCase struct {
	before, after *breakdownRow
	want          string
}

func wantVerdicts(t *testing.T, cases []verdictCase) {
	t.Helper()
	for i, c := range cases {
		v := judge(c.before, c.after)
		if got := fmt.Sprintf("%s: %s", v.Outcome, v.Reason); !strings.HasPrefix(got, c.want) {
			t.Errorf("case %d: got %q, want %q", i, got, c.want)
		}
	}
}

func TestAVersionIsJudgedByTheCostOfARequestBeyondNoise(t *testing.T) {
	wantVerdicts(t, []verdictCase{
		{costing(100, 100), costing(60, 100), "better: 40% less CPU for each request"},
		{costing(100, 0), costing(100, 8), "worse: more allocation"},
		{costing(100, 100), costing(60, 300), "mixed"},
		{costing(100, 0), costing(105, 0), "similar: a request costs the same, within 10%"},
		{costing(100, 100), sampled(75, 100, 50), "unsure: there are too few CPU samples"},
		{costing(absent, absent), costing(60, 100), "unsure"},
	})
}

func TestAVerdictPointsToTheTypeThatItRestsOnTheWorseFirst(t *testing.T) {
	for i, c := range []verdictCase{
		{costing(100, 100), costing(100, 300), bytesSample},
		{costing(100, 100), costing(100, 50), bytesSample},
		{costing(100, 100), costing(60, 300), bytesSample},
		{costing(100, 100), costing(200, 50), cpuSample},
		{costing(absent, absent), costing(60, 100), ""},
	} {
		if got := judge(c.before, c.after).Sample; got != c.want {
			t.Errorf("case %d: got %q, want %q", i, got, c.want)
		}
	}
}

func TestFewerBytesAreNotBetterWhileCPUMayHaveRisen(t *testing.T) {
	const fewerBytes = "unsure: 50% less allocation for each request, but "
	heapOnly := func(bytes float64) *breakdownRow { return ofTypes(costing(absent, bytes), bytesSample) }
	wantVerdicts(t, []verdictCase{
		{sampled(5, 100, 25), sampled(900, 50, 4500), "mixed: 180× as much CPU and 50% less allocation"},
		{sampled(900, 100, 4500), sampled(5, 100, 25), "better: 99% less CPU"},
		{sampled(5, 100, 5), sampled(25, 50, 25), fewerBytes + "there are too few CPU"},
		{sampled(0, 100, 0), sampled(900, 50, 4500), fewerBytes + "there are too few CPU"},
		{sampled(100, 100, 100), sampled(130, 50, 130), fewerBytes + "there are too few CPU"},
		{sampled(100, 100, 100), sampled(100, 50, 100), "better"},
		{costing(100, 100), costing(absent, 50), fewerBytes + "the CPU profiles do not count"},
		{costing(100, 100), heapOnly(50), fewerBytes + "it has no CPU profiles"},
		{heapOnly(100), heapOnly(50), "better"},
	})
}

func TestFiltersThatMatchNothingOfAVersionGiveNoVerdict(t *testing.T) {
	all, none := costing(100, 100), unmatched(costing(absent, absent), cpuSample, bytesSample)
	cpuOnly := func(cpu float64) *breakdownRow { return unmatched(costing(cpu, absent), bytesSample) }
	folded := costing(10, 10)
	folded.Folded = []string{"span"}
	wantVerdicts(t, []verdictCase{
		{all, none, "none: the filters match no CPU or allocation of this version"},
		{cpuOnly(200), all, "none: the filters match no allocation of that version"},
		{none, none, "none: the filters match no CPU or allocation of either version"},
		{cpuOnly(100), cpuOnly(100), "similar: a request costs the same CPU, within 10%"},
		{all, folded, "none: the label span"},
	})
}

func TestAVerdictSaysWhyNothingWasJudged(t *testing.T) {
	uncounted, other, idle := costing(absent, absent), ofTypes(costing(absent, absent)), costing(absent, absent)
	idle.Requests = new(0.0)
	wantVerdicts(t, []verdictCase{
		{other, other, "unsure: only CPU and allocation are judged"},
		{uncounted, uncounted, "unsure: requests were not counted"},
		{costing(1, 1), idle, "unsure: it served no requests"},
		{idle, costing(1, 1), "unsure: that version served no requests"},
	})
}

func TestAChangeIsNeverRoundedToAll(t *testing.T) {
	for after, want := range map[float64]string{
		0: "100% less", 1: "over 99% less", 600: "40% less", 1004: "the same", 1994: "99% more",
		1996: "2.0× as much", 5000: "5.0× as much", 12_500: "13× as much",
	} {
		if got := changeInWords(1000, after); got != want {
			t.Errorf("1000 to %v: got %q, want %q", after, got, want)
		}
	}
}

func TestBreakdownServesTheVerdict(t *testing.T) {
	address := serveSent(t,
		sent{version: "1", samples: "main 1000 10000", seconds: 10, work: 10},
		sent{version: "2", samples: "main 3000 30000", seconds: 10, work: 50},
	)
	rows := replyOf[struct{ Rows []map[string]any }](t, address, "breakdown?").Rows
	for field, want := range map[string]string{
		"verdict": "map[directions:map[cpu:less] outcome:better reason:40% less CPU for each request sample:cpu]",
		"changes": "map[level:map[] per_request:map[cpu:40% less] per_second:map[cpu:3.0× as much] " +
			"requests_per_second:5.0× as much]",
	} {
		if got := fmt.Sprint(rows[0][field]); got != want || rows[1][field] != nil {
			t.Errorf("%s: got %s, want %s; the first version has %v", field, got, want, rows[1][field])
		}
	}
}
