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

// pick returns the verdicts that match. An empty scenario or pattern matches all.
func pick(results []result, machine string, t tool, scenario, bench string) (verdicts []verdict) {
	re := regexp.MustCompile(bench)
	for _, r := range results {
		for _, v := range r.verdicts {
			if r.machine == machine && r.tool == t && (scenario == "" || r.scenario == scenario) && re.MatchString(v.Name) {
				verdicts = append(verdicts, v)
			}
		}
	}
	return verdicts
}

func tables(results []result) string {
	var out strings.Builder
	row := func(cells ...string) { fmt.Fprintf(&out, "| %s |\n", strings.Join(cells, " | ")) }

	row("", "target", "whet, quiet", "whet, noisy", "interleaved, quiet", "interleaved, noisy", "plain, quiet", "plain, noisy")
	row(slices.Repeat([]string{"---"}, 8)...)
	for _, m := range measures {
		cells := []string{m.title, m.target}
		for _, t := range []tool{whetTool, interleavedTool, plainTool} {
			for _, machine := range []string{"quiet", "noisy"} {
				cells = append(cells, m.rate(t, pick(results, machine, t, m.scenario, m.bench)))
			}
		}
		row(cells...)
	}

	out.WriteString("\n")
	row("on the quiet machine", "target", "measured")
	row("---", "---", "---")
	row("unrelated code: time a benchmark", "", secondsEach(pick(results, "quiet", whetTool, "unrelated", "")))
	row("a harmless edit: time a benchmark", "at most 5 s", secondsEach(pick(results, "quiet", whetTool, "harmless", "")))
	row("computing +3%: time a benchmark", "median 0.5 s", secondsEach(pick(results, "quiet", whetTool, "small", "Computing")))
	row("whole command, unrelated code", "2x and 20x", wholeCommand(results, "unrelated"))
	row("whole command, a harmless edit to all nine", "2x", wholeCommand(results, "harmless"))
	row("whole command, all nine worse", "2x", wholeCommand(results, "small"))
	row("ns/op against `go test -count=10`, compared in full", "within 10%", accuracy(results, "harmless"))
	row("that, where the change cannot reach", "", accuracy(results, "unrelated"))
	return out.String()
}

func (m measure) rate(t tool, verdicts []verdict) string {
	if len(verdicts) == 0 || t != whetTool && (m.counts[0] == "unsure" || m.counts[0] == "same") {
		return ""
	}
	n := len(slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool { return !slices.Contains(m.counts, v.Verdict) }))
	return fmt.Sprintf("%.3g%% (%d of %d)", math.Round(1000*float64(n)/float64(len(verdicts)))/10, n, len(verdicts))
}

func secondsEach(verdicts []verdict) string {
	var seconds []float64
	for _, v := range verdicts {
		seconds = append(seconds, v.Seconds)
	}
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
