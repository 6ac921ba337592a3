package advice

// A goroutine for each item of some data:
//
//	for _, item := range items {
//		go func() { … }() // or wg.Go, or an errgroup's Go
//	}

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
)

// mostWorkers is the largest constant that is taken for a number of workers.
const mostWorkers = 64

var likeWorkerCount = lazy.Regexp(`(?i)worker|cpu|procs|thread|parallel|concurren|shard|chunk|batch`)

func workerPools(c code) (found []Opening) {
	var seen []ast.Stmt
	for call := range facts.All[*ast.CallExpr](c.Body) {
		start, ok := c.starter(call)
		loop := c.Loop(call)
		if !ok || loop == nil || slices.Contains(seen, loop) {
			continue
		}
		s := Suggestion{Kind: WorkerPool, Before: sketch(c.header(loop), "\t"+start, "}")}
		s.Title, s.After = c.workersFor(loop)
		if s.Title != "" {
			s.Caution = c.needing("go1.25",
				"Items no longer all run at once, so none may wait for another. If they wait for I/O, "+
					"use more workers than cores. If all of the work is brief, a plain loop is faster still.")
			seen, found = append(seen, loop), append(found, c.opening(s, call, loop))
		}
	}
	return found
}

// starter abridges a call that starts a goroutine.
func (c code) starter(call *ast.CallExpr) (string, bool) {
	switch {
	case c.calls(call, "(*sync.WaitGroup).Go", "(*golang.org/x/sync/errgroup.Group).Go"):
		return c.quote(call.Fun) + "(…)", true
	case !is[*ast.GoStmt](c.Parent(call)):
		return "", false
	case is[*ast.FuncLit](call.Fun):
		return "go func() { … }()", true
	}
	return "go " + c.quote(call), true
}

// workersFor returns no title for a loop that is not over items.
func (c code) workersFor(loop ast.Stmt) (title, after string) {
	counter, count := c.Counter(loop)
	if count != nil {
		if c.countsWorkers(count) {
			return "", ""
		}
		index := "i"
		if counter != nil {
			index = counter.Name()
		}
		title = "share the " + c.quote(count) + " items among a few workers, not a goroutine each"
		return title, dealtOut(index, c.quote(count), "…")
	}
	ranged, ok := loop.(*ast.RangeStmt)
	if !ok || c.countsWorkers(ranged.X) {
		return "", ""
	}
	items := c.quote(ranged.X)
	title = "share " + items + " among a few workers, not a goroutine each"
	switch c.Underlying(ranged.X).(type) {
	case *types.Slice:
		index, body := c.nameOf(ranged.Key, "i"), "…"
		if c.variable(ranged.Value) != nil {
			body = c.quote(ranged.Value) + " := " + items + "[" + index + "]; …"
		}
		return title, dealtOut(index, "len("+items+")", body)
	case *types.Chan:
		return title, sketch("for range runtime.GOMAXPROCS(0) {", "\twg.Go(func() {",
			"\t\t"+c.header(loop)+" … }", "\t})", "}")
	}
	return title, sketch("// First collect "+items+" into a slice, items.", dealtOut("i", "len(items)", "…"))
}

func (c code) countsWorkers(count ast.Expr) bool {
	n, constant := c.Int(count)
	isFew := constant && n <= mostWorkers
	return isFew || likeWorkerCount().MatchString(c.File.Text(count)+" "+c.quote(c.Resolve(count)))
}

// dealtOut gives each worker a run of items, so that they need no channel.
func dealtOut(index, count, body string) string {
	return sketch(
		"total, workers := "+count+", runtime.GOMAXPROCS(0)",
		"for w := range workers {",
		"\twg.Go(func() {",
		"\t\tfor "+index+" := w * total / workers; "+index+" < (w+1)*total/workers; "+index+"++ {",
		"\t\t\t"+body,
		"\t\t}",
		"\t})",
		"}")
}
