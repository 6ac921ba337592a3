package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
)

const (
	// comparableRounds is the fewest from which whet compare gives a verdict.
	comparableRounds = 5
	lateShare        = 0.01 // enough to move the 99th percentile
	busyShare        = 0.85 // of its cores, from which whet may be the limit and not the server
)

type noteList []string

func (l *noteList) add(holds bool, format string, args ...any) {
	if holds {
		*l = append(*l, fmt.Sprintf(format, args...))
	}
}

// notes returns the reasons to doubt a result.
func notes(r *Result, opts Options, cores int) (notes noteList) {
	of := func(n int64) float64 { return share(float64(n), float64(r.Requests+r.Unfinished)) }
	notes.add(r.Interrupted, "interrupted, with %s still waiting", unit.Plural(int(r.Unfinished), "request"))
	notes.add(r.Failed > 0 && r.Failed < r.Requests,
		"a failed request counts as no faster than the slowest success, and not in requests a second")
	notes.add(r.WarmupFailed > 0, "%s failed in the warm-up, which the figures leave out",
		unit.Plural(int(r.WarmupFailed), "request"))
	notes.add(slices.ContainsFunc(r.Errors, func(f Failure) bool { return f.Kind == refused }),
		"the server did not start on a refused stream, as when it retires a connection; "+
			"most clients would send it again, and whet does not")
	notes.add(of(r.Generator.Late) > lateShare,
		"whet could not keep up: it sent %s of the requests over %v late, "+
			"and their latency includes that; lower --rate, or use an idler machine",
		unit.Percent(of(r.Generator.Late)), lateAfter)
	notes.add(r.Generator.Queued > 0,
		"the server or whet could not keep up: %s of the requests queued behind the %d in flight, "+
			"and their latency includes that; lower --rate, or raise --concurrency",
		unit.Percent(of(r.Generator.Queued)), r.Concurrency)
	notes.add(r.Generator.Cores > busyShare*float64(cores),
		"whet kept its %s busy, so the server may be faster than this", unit.Plural(cores, "core"))
	notes.add(slices.ContainsFunc(slices.Collect(maps.Keys(r.Statuses)), isRedirect),
		"redirects are not followed; to load what they lead to, give its URL")
	notes.add(!r.Interrupted && len(r.Rounds) < comparableRounds && opts.Rounds >= comparableRounds,
		"the replies fill only %s, and whet compare needs %d; run for longer",
		unit.Plural(len(r.Rounds), "round"), comparableRounds)
	return notes
}

func isRedirect(status string) bool {
	return strings.HasPrefix(status, "3") && !strings.HasPrefix(status, "304")
}
