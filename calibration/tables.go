package main

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// A measure is a row of the table of rates.
type measure struct {
	title, scenario string
	bench           string
	counts          []string // the verdicts that count
	target          string
}

var measures = []measure{
	{"unrelated code: false `better` or `worse`", "unrelated", "", []string{"better", "worse"}, "at most 1%"},
	{"unrelated code: `unsure`", "unrelated", "", []string{"unsure"}, "at most 3%; 10% noisy"},
	{"a harmless edit to the code that runs: false `better` or `worse`", "harmless", "", []string{"better", "worse"}, "at most 1%"},
	{"that edit: `unsure`", "harmless", "", []string{"unsure"}, ""},
	{"computing +3%: `worse`", "small", "Computing", []string{"worse"}, "95%"},
	{"allocating +10%: `worse`", "small", "Allocating", []string{"worse"}, "95%"},
	{"parallel +10%: `worse`", "small", "Parallel", []string{"worse"}, "95%"},
	{"allocating +5%: `worse`", "smaller", "Allocating", []string{"worse"}, "80%"},
	{"parallel +5%: `worse`", "smaller", "Parallel", []string{"worse"}, "80%"},
	{"a sleep, a lock or a lost speed-up: `worse`", "hidden", "", []string{"worse"}, "95%"},
	{"those: `same` or `better`", "hidden", "", []string{"same", "better"}, "never"},
	{"rare costs of +5% and +7%: `worse`", "rare", "/[57]%", []string{"worse"}, ""},
	{"rare costs of +25% to +400%: `worse`", "rare", `/\d\d+%`, []string{"worse"}, "95%"},
	{"any rare cost: `same` or `better`", "rare", "", []string{"same", "better"}, "never"},
}

// A workloadMeasure is a row of the table of tests and settings.
type workloadMeasure struct {
	measure
	unit string
}

var (
	falseChange = []string{"better", "worse"}
	worse       = []string{"worse"}
)

var workloadMeasures = []workloadMeasure{
	{measure{"tests, a harmless edit: false `better` or `worse`", "tests-harmless", "", falseChange, "at most 1%"}, timeUnit},
	{measure{"tests, that edit: `unsure`", "tests-harmless", "", []string{"unsure"}, ""}, timeUnit},
	{measure{"tests, computing +3%: `worse`", "tests-small", "Computing", worse, "90%"}, timeUnit},
	{measure{"tests, allocating +10%: `worse`", "tests-small", "Allocating", worse, "90%"}, timeUnit},
	{measure{"commands, a harmless edit: false verdict on CPU time", ".*ms-harmless", "", falseChange, "at most 1%"}, cpuUnit},
	{measure{"commands, either edit: false verdict on peak memory", ".*ms-.*", "", falseChange, "at most 1%"}, peakUnit},
	{measure{"commands, +3%: CPU time `worse`", ".*ms-small", "", worse, ""}, cpuUnit},
	{measure{"a variable that changes nothing: false verdict on time", "idle", "", falseChange, "at most 1%"}, timeUnit},
	{measure{"that variable: false verdict on CPU time", "idle", "", falseChange, "at most 1%"}, cpuUnit},
	{measure{"a variable that adds 3% of work: `worse`", "variable", "", worse, "90%"}, timeUnit},
	{measure{"`GOGC=400` on allocating code: CPU time `better`", "gogc", "", []string{"better"}, "90%"}, cpuUnit},
	{measure{"that setting: peak memory `worse`", "gogc", "", worse, "90%"}, peakUnit},
	{measure{"every function moved: false verdict on time", "scattered", "", falseChange, "at most 1%"}, timeUnit},
	{measure{"that setting: false verdict on CPU time", "scattered", "", falseChange, "at most 1%"}, cpuUnit},
	{measure{"that setting: time `unsure`", "scattered", "", []string{"unsure"}, ""}, timeUnit},
	{measure{"every function moved, and 10% more work: `worse`", "scattered-work", "", worse, "90%"}, timeUnit},
	{measure{"settings that allocate alike: false verdict on peak memory", "idle|variable|scattered.*", "", falseChange, "at most 1%"}, peakUnit},
}

// pick returns the verdicts on time that match.
func pick(results []result, machine string, t tool, scenario, bench string) []verdict {
	return pickIn(timeUnit, results, machine, t, scenario, bench)
}

// pickIn takes patterns for a scenario's whole name, and for part of a workload's.
func pickIn(unit string, results []result, machine string, t tool, scenario, bench string) (verdicts []verdict) {
	scenarios, workloads := regexp.MustCompile("^("+scenario+")$"), regexp.MustCompile(bench)
	for _, r := range results {
		for _, v := range r.in(unit) {
			if r.machine == machine && r.tool == t && scenarios.MatchString(r.scenario) && workloads.MatchString(v.Name) {
				verdicts = append(verdicts, v)
			}
		}
	}
	return verdicts
}

// A table is Markdown. With no rows it is empty.
type table struct{ lines []string }

func (t *table) head(names ...string) {
	t.row(names...)
	t.row(slices.Repeat([]string{"---"}, len(names))...)
}

func (t *table) row(cells ...string) { t.lines = append(t.lines, "| "+strings.Join(cells, " | ")+" |") }

// rates adds a measure's row, unless none of it was measured.
func (t *table) rates(m measure, cells []string) {
	if strings.Join(cells, "") != "" {
		t.row(append([]string{m.title, m.target}, cells...)...)
	}
}

func (t *table) String() string {
	if len(t.lines) <= 2 {
		return ""
	}
	return strings.Join(t.lines, "\n") + "\n\n"
}

func tables(results []result) string {
	return benchmarkTables(results) + workloadTable(results) + commandTables(results)
}

func workloadTable(results []result) string {
	var rates table
	rates.head("", "target", "quiet", "noisy", "median time a workload, quiet")
	for _, m := range workloadMeasures {
		var cells []string
		for _, machine := range machines {
			cells = append(cells, rate(pickIn(m.unit, results, machine, whetTool, m.scenario, m.bench), m.counts...))
		}
		rates.rates(m.measure, append(cells, medianSeconds(secondsOf(pick(results, "quiet", whetTool, m.scenario, m.bench)))))
	}
	return rates.String()
}

func benchmarkTables(results []result) string {
	var rates, times table
	rates.head("", "target", "whet, quiet", "whet, noisy", "interleaved, quiet", "interleaved, noisy", "plain, quiet", "plain, noisy")
	for _, m := range measures {
		var cells []string
		for _, t := range []tool{whetTool, interleavedTool, plainTool} {
			for _, machine := range machines {
				cells = append(cells, m.rate(t, pick(results, machine, t, m.scenario, m.bench)))
			}
		}
		rates.rates(m, cells)
	}
	if rates.String() == "" {
		return ""
	}
	times.head("on the quiet machine", "target", "measured")
	row := times.row
	row("unrelated code: time a benchmark", "", secondsEach(pick(results, "quiet", whetTool, "unrelated", "")))
	row("a harmless edit: time a benchmark", "at most 5 s", secondsEach(pick(results, "quiet", whetTool, "harmless", "")))
	row("computing +3%: time a benchmark", "median 0.5 s", secondsEach(pick(results, "quiet", whetTool, "small", "Computing")))
	row("whole command, unrelated code", "2x and 20x", wholeCommand(results, "unrelated"))
	row("whole command, a harmless edit to all nine", "2x", wholeCommand(results, "harmless"))
	row("whole command, all nine worse", "2x", wholeCommand(results, "small"))
	row("ns/op against `go test -count=10`, compared in full", "within 10%", accuracy(results, "harmless"))
	row("that, where the change cannot reach", "", accuracy(results, "unrelated"))
	return rates.String() + times.String()
}

func (m measure) rate(t tool, verdicts []verdict) string {
	if t != whetTool && (m.counts[0] == "unsure" || m.counts[0] == "same") {
		return ""
	}
	return rate(verdicts, m.counts...)
}

// rate says how many of the verdicts are one of those that count. It is "" for none at all.
func rate(verdicts []verdict, counts ...string) string {
	if len(verdicts) == 0 {
		return ""
	}
	return fmt.Sprintf("%.3g%% (%d of %d)", math.Round(1000*share(verdicts, counts...))/10, count(verdicts, counts), len(verdicts))
}

func share(verdicts []verdict, counts ...string) float64 {
	return float64(count(verdicts, counts)) / float64(max(len(verdicts), 1))
}

func count(verdicts []verdict, counts []string) int {
	return len(slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool { return !slices.Contains(counts, v.Verdict) }))
}

func secondsOf(verdicts []verdict) (seconds []float64) {
	for _, v := range verdicts {
		seconds = append(seconds, v.Seconds)
	}
	return seconds
}

func secondsEach(verdicts []verdict) string {
	seconds := secondsOf(verdicts)
	return fmt.Sprintf("median %.2f s, longest %.1f s", quantile(seconds, 0.5), quantile(seconds, 1))
}

func wholeCommand(results []result, scenario string) string {
	seconds := map[tool][]float64{}
	for _, r := range results {
		if r.machine == "quiet" && r.scenario == scenario {
			seconds[r.tool] = append(seconds[r.tool], r.took.Seconds())
		}
	}
	own := quantile(seconds[whetTool], 0.5)
	text := fmt.Sprintf("median %.1f s", own)
	for _, t := range []tool{interleavedTool, plainTool} {
		if rival := quantile(seconds[t], 0.5); rival > 0 {
			text += fmt.Sprintf("; %.1fx as soon as %s (%.0f s)", rival/own, t, rival)
		}
	}
	return text
}

// accuracy compares the base's time in each run of whet with its median in ten
// runs of a second.
func accuracy(results []result, scenario string) string {
	var all []float64
	for _, long := range pick(results, "quiet", plainTool, "unrelated", "") {
		for _, v := range pick(results, "quiet", whetTool, scenario, long.Name+"$") {
			all = append(all, math.Abs(v.Base/long.Base-1))
		}
	}
	within := len(slices.DeleteFunc(slices.Clone(all), func(e float64) bool { return e > 0.1 }))
	return fmt.Sprintf("within 10%% in %d of %d; median error %.1f%%", within, len(all), 100*quantile(all, 0.5))
}

// quantile is 0 for no values.
func quantile(xs []float64, q float64) float64 {
	if len(xs) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(xs))[int(math.Round(q*float64(len(xs)-1)))]
}
