package render

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/measure/load"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
)

const (
	// shownHotFunctions points the way, and the profile flags give the rest.
	shownHotFunctions = 5
	// exampleWidth is enough for an error's cause, and keeps a reply's body from filling the screen.
	exampleWidth = 160
)

// Load returns the report of a load run.
func Load(r *load.Result) doc.Report {
	extent := doc.Plain.Sprintf("%s in %s, %s",
		unit.Plural(int(r.Requests), "request"), spanText(r.Elapsed), loadMode(r))
	blocks := []doc.Block{
		doc.Stack(doc.Paragraph(doc.Strong.Of(doc.OneLine(r.Target))), doc.Paragraph(extent)),
		loadFigures(r),
		loadOutcomes(r),
	}
	if c := r.Cost; c != nil {
		blocks = append(blocks,
			hotFunctions("CPU", unit.Time, c.HotCPU),
			hotFunctions("bytes", unit.Bytes, c.HotBytes),
			hotFunctions("allocations", unit.Allocs, c.HotAllocs))
	}
	return doc.Untitled(append(blocks, notesOf(r.Notes...))...)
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

// loadFigures has a row for each figure: its name, and its value.
func loadFigures(r *load.Result) doc.Table {
	t := doc.Table{Header: make([]doc.Header, 2)}
	add := func(name string, value doc.Phrase) { t.Add(doc.Plain.Of(name), value) }
	add("requests/s", doc.Strong.Of(unit.Count(r.PerSecond)))
	if l := r.Latency; l != nil {
		named := func(name string, d time.Duration) doc.Phrase { return doc.Faint.Of(name).And(doc.Plain, spanText(d)) }
		add("latency", named("mean", l.Mean).Apart(named("p50", l.P50)).Apart(named("p90", l.P90)).
			Apart(named("p99", l.P99)).Apart(named("p99.9", l.P999)).Apart(named("max", l.Max)))
	}
	if r.Failed > 0 {
		add("errors", doc.Bad.Sprintf("%d (%s%%)", r.Failed, unit.Count(100*r.FailedShare())))
	} else {
		add("errors", doc.Good.Of("none"))
	}
	if c := r.Cost; c != nil {
		add("CPU/request", costText(c.CPU, unit.Time))
		add("bytes/request", costText(c.Bytes, unit.Bytes))
		add("allocs/request", costText(c.Allocs, unit.Allocs))
	}
	return t
}

func spanText(d time.Duration) string { return unit.Duration(float64(d)) }

func costText(value *float64, name string) doc.Phrase {
	if value == nil {
		return doc.Doubt.Of("not measured")
	}
	return doc.Strong.Of(unit.Format(*value, name))
}

// A loadOutcome is a status or a kind of error, and how many requests had it.
type loadOutcome struct {
	count   int64
	name    doc.Phrase
	example string
}

func loadOutcomes(r *load.Result) doc.Table {
	var outcomes []loadOutcome
	for _, status := range slices.Sorted(maps.Keys(r.Statuses)) {
		outcomes = append(outcomes, loadOutcome{count: r.Statuses[status], name: doc.Plain.Of(status)})
	}
	for _, f := range r.Errors {
		outcomes = append(outcomes, loadOutcome{f.Count, doc.Bad.Of(f.Kind), f.Example})
	}
	return doc.TableOf(outcomes, loadOutcomeColumns())
}

func loadOutcomeColumns() []doc.Column[loadOutcome] {
	return []doc.Column[loadOutcome]{
		{Layout: doc.Right, Cell: func(o loadOutcome) doc.Phrase { return doc.Plain.Sprintf("%d", o.count) }},
		{Cell: func(o loadOutcome) doc.Phrase { return o.name }},
		{Cell: func(o loadOutcome) doc.Phrase { return doc.Faint.Of(doc.Clip(doc.OneLine(o.example), exampleWidth)) }},
	}
}

func hotFunctions(what, unitName string, functions []prof.Row) doc.Block {
	if len(functions) == 0 {
		return nil
	}
	shown, _ := limited(functions, shownHotFunctions)
	heading := doc.Heading(doc.Plain.Of("Most "+what+" a request").And(doc.Faint, "(sampled)"))
	return doc.Stack(heading, doc.TableOf(shown, hotFunctionColumns(unitName)))
}

func hotFunctionColumns(unitName string) []doc.Column[prof.Row] {
	figure := func(value float64) doc.Phrase { return doc.Plain.Of(unit.Format(value, unitName)) }
	return []doc.Column[prof.Row]{
		{Name: "self", Layout: doc.Right, Cell: func(f prof.Row) doc.Phrase { return figure(f.Self) }},
		{Name: "total", Layout: doc.Right, Cell: func(f prof.Row) doc.Phrase { return figure(f.Total) }},
		{Name: "function", Cell: func(f prof.Row) doc.Phrase { return doc.Code.Of(doc.OneLine(symbol.Short(f.Name))) }},
	}
}
