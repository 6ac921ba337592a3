package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/routerbench/adapter"
	"github.com/whet/whet/routerbench/conform"
	"github.com/whet/whet/routerbench/suite"
)

// A report is the summary of a run. whet bench's own reports have every figure.
type report struct {
	config
	cells       []suite.Cell
	conformance []trial
	measured    *survey           // nil if nothing was timed
	versions    map[string]string // by module
}

// A trial holds how the routers did in one behaviour.
type trial struct {
	behaviour string
	problems  []error // by router
}

func withoutHarnesses(routers []adapter.Router) []adapter.Router {
	return slices.DeleteFunc(slices.Clone(routers), func(r adapter.Router) bool { return r.Empty })
}

func tryBehaviours(routers []adapter.Router) (trials []trial) {
	for _, b := range conform.All() {
		t := trial{behaviour: b.Name}
		for _, r := range withoutHarnesses(routers) {
			t.problems = append(t.problems, b.Try(r))
		}
		trials = append(trials, t)
	}
	return trials
}

func (r report) markdown() string {
	var d document
	if r.measured != nil {
		r.writeFigures(&d)
	}
	r.writeProblems(&d)
	r.writeConformance(&d)
	r.writeVersions(&d)
	return d.String()
}

// writeProblems gives a row to each router and problem.
func (r report) writeProblems(d *document) {
	if len(r.cells) == 0 {
		return
	}
	d.block("### Not timed")
	rows := [][]string{{"router", "cases", "why"}}
	for _, router := range r.routers {
		rowOf := map[string]int{}
		for _, c := range r.cells {
			if c.Router != router.Name || c.Problem == nil {
				continue
			}
			why := explain(c.Problem)
			if rowOf[why] == 0 {
				rowOf[why], rows = len(rows), append(rows, []string{c.Router, r.casesWith(c.Router, why), why})
			}
		}
	}
	if len(rows) > 1 {
		d.table("lll", rows)
	} else {
		d.block("Every router passed the check in every case.")
	}
	for _, t := range r.tables.Files {
		if n := len(t.LeftOut); n > 0 {
			const listed = 10
			d.block("%s: no router gets the %d of its %d routes that ServeMux refuses beside the others, or would never run:", code(t.Name), n, n+len(t.Routes))
			lines := mapped(t.LeftOut[:min(n, listed)], code)
			if n > listed {
				lines = append(lines, fmt.Sprintf("and %d more", n-listed))
			}
			d.block("- %s", strings.Join(lines, "\n- "))
		}
	}
}

// casesWith names a whole suite where all its cases have the problem.
func (r report) casesWith(router, why string) string {
	var names []string
	for _, s := range r.suites {
		cells := r.cellsOf(s.Name, router)
		hit := slices.DeleteFunc(slices.Clone(cells), func(c suite.Cell) bool { return c.Problem == nil || explain(c.Problem) != why })
		if len(hit) > 0 && len(hit) == len(cells) {
			names = append(names, strings.ToLower(s.Name))
		} else {
			names = append(names, mapped(hit, caseLabel)...)
		}
	}
	return strings.Join(names, ", ")
}

func (r report) cellsOf(suiteName, router string) []suite.Cell {
	return slices.DeleteFunc(slices.Clone(r.cells), func(c suite.Cell) bool { return c.Suite != suiteName || c.Router != router })
}

func caseLabel(c suite.Cell) string {
	return strings.ToLower(c.Suite) + " " + code(strings.TrimPrefix(strings.TrimPrefix(c.Case, "case="), "table="))
}

func explain(err error) string {
	p, ok := errors.AsType[*adapter.Problem](err)
	switch {
	case !ok:
		return code(err.Error())
	case p.Fault == adapter.Lacks:
		return "lacks " + p.Detail
	}
	return string(p.Fault) + ": " + code(p.Detail)
}

func (r report) writeConformance(d *document) {
	if len(r.conformance) == 0 {
		return
	}
	routers := withoutHarnesses(r.routers)
	rows := [][]string{append([]string{""}, mapped(routers, func(r adapter.Router) string { return r.Name })...)}
	var details []string
	for i, t := range r.conformance {
		rows = append(rows, append([]string{fmt.Sprintf("%d. %s", i+1, t.behaviour)}, mapped(t.problems, mark)...))
		for j, problem := range t.problems {
			if mark(problem) == differs {
				details = append(details, fmt.Sprintf("- Row %d, %s %s", i+1, routers[j].Name, explain(problem)))
			}
		}
	}
	d.block("### Conformance")
	d.block("%s is as the row says, %s is not, and %s means that the router has no such feature.", conforms, differs, lacks)
	d.table("l"+strings.Repeat("c", len(routers)), rows)
	if len(details) > 0 {
		d.fold("What each "+differs+" did", func() { d.block("%s", strings.Join(details, "\n")) })
	}
}

const conforms, differs, lacks = "✓", "✗", "–"

func mark(err error) string {
	if err == nil {
		return conforms
	}
	if p, ok := errors.AsType[*adapter.Problem](err); ok && p.Fault == adapter.Lacks {
		return lacks
	}
	return differs
}

func (r report) writeVersions(d *document) {
	rows := [][]string{{"router", "module", "version", "reads a parameter by", "is given"}}
	for _, router := range withoutHarnesses(r.routers) {
		version := cmp.Or(r.versions[router.Module], "as in the clone")
		rows = append(rows, []string{router.Name, code(cmp.Or(router.Module, "net/http")), version, code(router.Reads), allowances(router)})
	}
	d.block("### Routers")
	d.table("lllll", rows)
}

// allowances says how a router's tables differ from those of the others.
func allowances(r adapter.Router) string {
	var given []string
	if r.OneName {
		given = append(given, "parameters named alike")
	}
	if r.InOrder {
		given = append(given, "literals first")
	}
	if !r.AutoHead {
		given = append(given, "HEAD routes")
	}
	return strings.Join(given, ", ")
}

func mapped[From, To any](list []From, f func(From) To) []To {
	out := make([]To, len(list))
	for i, item := range list {
		out[i] = f(item)
	}
	return out
}
