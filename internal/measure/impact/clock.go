package impact

import (
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/workspace"
)

// clockNames are the standard functions by which code learns that time has passed.
var clockNames = strings.Fields(`
	time.After time.AfterFunc time.NewTicker time.NewTimer time.Now time.Since time.Tick time.Until
	context.WithDeadline context.WithDeadlineCause context.WithTimeout context.WithTimeoutCause`)

// ClockReaders returns the benchmark functions whose work may depend on the wall clock,
// as that of a rate limiter or a periodic flush does.
func ClockReaders(p workspace.Program) (map[string]bool, error) {
	g, err := newGraph(p)
	if err != nil {
		return nil, err
	}
	libraries := librariesWithTime(p)
	usesOf := func(roots []name) (uses timeUses) {
		seen := map[name]bool{}
		for _, root := range roots {
			g.walk(root, seen, func(_ name, d *node) { uses.add(d, libraries) })
		}
		return uses
	}
	var startUp []name
	for n, d := range g.nodes {
		if d.runsAtStartUp {
			startUp = append(startUp, n)
		}
	}
	ticksInBackground := usesOf(startUp).ticksInBackground()
	readers := map[string]bool{}
	for function, declared := range g.benchmarks {
		uses := usesOf(declared)
		readers[function] = uses.readsClock || uses.ticksInBackground() || ticksInBackground
	}
	return readers, nil
}

// timeUses are what some declarations do, taken together.
type timeUses struct{ readsClock, sleeps, startsGoroutine bool }

func (u *timeUses) add(d *node, libraries map[string]bool) {
	u.startsGoroutine = u.startsGoroutine || d.startsGoroutine || slices.Contains(d.mentions, name{"time", "AfterFunc"})
	u.sleeps = u.sleeps || slices.Contains(d.mentions, name{"time", "Sleep"})
	u.readsClock = u.readsClock || slices.ContainsFunc(d.mentions, func(n name) bool {
		isStandard := n.pkg == "time" || n.pkg == "context"
		if isStandard && slices.Contains(clockNames, n.pkg+"."+n.id) {
			return true
		}
		return libraries[n.pkg]
	})
}

func (u timeUses) ticksInBackground() bool {
	keepsTime := u.readsClock || u.sleeps
	return u.startsGoroutine && keepsTime
}

// librariesWithTime returns the dependencies that import package time, themselves or
// through another. Their source is not read.
func librariesWithTime(p workspace.Program) map[string]bool {
	found := map[string]bool{}
	for before := -1; len(found) > before; {
		before = len(found)
		for path, pkg := range p.Packages {
			hasTime := slices.ContainsFunc(pkg.Imports, func(imported string) bool {
				return imported == "time" || found[imported]
			})
			if hasTime && !pkg.Own && !pkg.Standard {
				found[path] = true
			}
		}
	}
	return found
}
