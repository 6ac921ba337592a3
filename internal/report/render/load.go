package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/measure/load"
	"github.com/whet/whet/internal/profile/prof"
)

const (
	shownHotFunctions = 5
	exampleWidth      = 160
)

// Load writes a load run for a reader, and if asked, its rounds as LoadText does.
func Load(w io.Writer, r *load.Result, withRounds bool) error {
	var p page
	p.line("%s", bold(oneLine(r.Target)))
	p.line("%s in %s, %s", unit.Plural(int(r.Requests), "request"), spanText(r.Elapsed), loadMode(r))
	p.gap()
	p.table("l", loadFigures(r))
	p.gap()
	p.table("rl", loadOutcomes(r))
	if c := r.Cost; c != nil {
		p.hotFunctions("CPU", unit.Time, c.HotCPU)
		p.hotFunctions("bytes", unit.Bytes, c.HotBytes)
		p.hotFunctions("allocations", unit.Allocs, c.HotAllocs)
	}
	p.gap()
	for _, note := range r.Notes {
		p.line("%s %s", doubt("note:"), oneLine(note))
	}
	if withRounds {
		p.gap()
		p.loadRounds(r)
	}
	_, err := io.WriteString(w, strings.TrimRight(p.String(), "\n")+"\n")
	return err
}

// LoadProgress returns one line on a run so far.
func LoadProgress(p load.Progress, rounds int) string {
	line := fmt.Sprintf("round %d/%d  %s req/s", min(p.Round, rounds), rounds, unit.Count(p.PerSecond))
	if p.Latency != nil {
		line += fmt.Sprintf("  p50 %s  p99 %s", spanText(p.Latency.P50), spanText(p.Latency.P99))
	}
	return line + "  " + unit.Plural(int(p.Failed), "error")
}

func loadMode(r *load.Result) string {
	switch {
	case r.Rate > 0:
		return fmt.Sprintf("due at %s a second", unit.Count(r.Rate))
	case r.Concurrency > 1:
		return fmt.Sprintf("%d at a time", r.Concurrency)
	}
	return "one at a time"
}

func loadFigures(r *load.Result) [][]string {
	failures := good("none")
	if r.Failed > 0 {
		failures = bad(fmt.Sprintf("%d (%s%%)", r.Failed, unit.Count(100*r.FailedShare())))
	}
	rows := [][]string{{"requests/s", bold(unit.Count(r.PerSecond))}}
	if l := r.Latency; l != nil {
		rows = append(rows, []string{"latency", labelled("mean", l.Mean) + labelled("p50", l.P50) + labelled("p90", l.P90) +
			labelled("p99", l.P99) + labelled("p99.9", l.P999) + labelled("max", l.Max)})
	}
	rows = append(rows, []string{"errors", failures})
	if c := r.Cost; c != nil {
		rows = append(rows, []string{"CPU/request", costText(c.CPU, unit.Time)},
			[]string{"bytes/request", costText(c.Bytes, unit.Bytes)}, []string{"allocs/request", costText(c.Allocs, unit.Allocs)})
	}
	return rows
}

func labelled(label string, d time.Duration) string { return faint(label) + " " + spanText(d) + "  " }

func spanText(d time.Duration) string { return unit.Duration(float64(d)) }

func costText(value *float64, name string) string {
	if value == nil {
		return doubt("not measured")
	}
	return bold(unit.Format(*value, name))
}

func loadOutcomes(r *load.Result) (rows [][]string) {
	for _, status := range slices.Sorted(maps.Keys(r.Statuses)) {
		rows = append(rows, []string{strconv.FormatInt(r.Statuses[status], 10), status})
	}
	for _, f := range r.Errors {
		rows = append(rows, []string{strconv.FormatInt(f.Count, 10), bad(f.Kind), faint(ansi.Truncate(oneLine(f.Example), exampleWidth, "…"))})
	}
	return rows
}

func (p *page) hotFunctions(what, name string, functions []prof.Row) {
	if len(functions) == 0 {
		return
	}
	p.gap()
	p.line("%s %s", bold("Most "+what+" a request"), faint("(sampled)"))
	rows := [][]string{header("self", "total", "function")}
	for _, f := range functions[:min(len(functions), shownHotFunctions)] {
		rows = append(rows, []string{unit.Format(f.Self, name), unit.Format(f.Total, name), oneLine(symbol.Short(f.Name))})
	}
	p.table("rrl", rows)
}

// LoadText writes a line for each round, as go test -bench does.
func LoadText(w io.Writer, r *load.Result) error {
	var p page
	p.loadRounds(r)
	return p.writeTo(w)
}

// loadRounds names the benchmark by its load and not its target, so that two
// servers can be compared, and two loads can't. The target and variant lines let
// compare keep apart the reports in one file.
func (p *page) loadRounds(r *load.Result) {
	name := fmt.Sprintf("BenchmarkLoad/concurrency=%d", r.Concurrency)
	if r.Rate > 0 {
		name = "BenchmarkLoad/rate=" + number(&r.Rate)
	}
	p.line("target: %s\nvariant: %s\nUnit req/s better=higher", oneLine(r.Target), r.Variant)
	for _, round := range r.Rounds {
		line := fmt.Sprintf("%s\t%8d", name, round.Requests)
		add := func(value *float64, name string) {
			if value != nil {
				line += fmt.Sprintf("\t%s %s", number(value), name)
			}
		}
		if l := round.Latency; l != nil {
			add(new(float64(l.Mean)), unit.Time)
			add(new(float64(l.P50)), "p50-ns")
			add(new(float64(l.P99)), "p99-ns")
		}
		add(&round.PerSecond, "req/s")
		add(new(round.FailedShare()), "errors/op")
		if c := round.Cost; c != nil {
			add(c.CPU, "cpu-ns/op")
			add(c.Bytes, unit.Bytes)
			add(c.Allocs, unit.Allocs)
		}
		p.line("%s", line)
	}
}
