package suite

import (
	"bufio"
	"encoding/json"
	"flag"
	"io"
	"math"
	"net"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/whet/whet/routerbench/adapter"
	"github.com/whet/whet/routerbench/routes"
	"github.com/whet/whet/routerbench/stack"
)

var planFile = flag.String("plan", "", "the `file` in which routerbench says what to run")

func BenchmarkClassic(b *testing.B)    { runSuite(b) }
func BenchmarkDepth(b *testing.B)      { runSuite(b) }
func BenchmarkParams(b *testing.B)     { runSuite(b) }
func BenchmarkGenerated(b *testing.B)  { runSuite(b) }
func BenchmarkFiles(b *testing.B)      { runSuite(b) }
func BenchmarkPlain(b *testing.B)      { runSuite(b) }
func BenchmarkSpecial(b *testing.B)    { runSuite(b) }
func BenchmarkMisses(b *testing.B)     { runSuite(b) }
func BenchmarkRegexp(b *testing.B)     { runSuite(b) }
func BenchmarkMiddleware(b *testing.B) { runSuite(b) }
func BenchmarkParallel(b *testing.B)   { runSuite(b) }
func BenchmarkRegister(b *testing.B)   { runSuite(b) }
func BenchmarkSockets(b *testing.B)    { runSuite(b) }

// runSuite sets a cell up when its turn comes, once for all its samples, and then
// lets go of it: a larger live heap would spare the next router collections.
func runSuite(b *testing.B) {
	plan := readPlan(b)
	s := All()[slices.IndexFunc(All(), func(s Suite) bool { return "Benchmark"+s.Name == b.Name() })]
	for _, c := range s.cases(plan.Tables) {
		requests := sync.OnceValue(func() stack.Tape { return stack.Record(c.sample(tapeLength())) })
		for _, r := range adapter.All() {
			name := Cell{Suite: s.Name, Case: c.Name, Router: r.Name}.Benchmark()
			if !plan.Passed[name] {
				continue
			}
			var run func(*testing.B)
			b.Run(strings.TrimPrefix(name, b.Name()+"/"), func(leaf *testing.B) {
				if run == nil {
					run = prepare(leaf, b.Cleanup, c, r, requests)
				}
				leaf.ResetTimer()
				run(leaf)
			})
			run = nil
		}
	}
}

// tapeLength is cut by -short, for a trial run whose figures mean nothing.
func tapeLength() int {
	if testing.Short() {
		return 100
	}
	return routes.Many
}

func readPlan(b *testing.B) (plan Plan) {
	if *planFile == "" {
		b.Skip("go run ./routerbench checks the routers, and then runs this")
	}
	data, err := os.ReadFile(*planFile)
	must(b, err)
	must(b, json.Unmarshal(data, &plan))
	return plan
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func prepare(b *testing.B, cleanup func(func()), c Case, r adapter.Router, requests func() stack.Tape) func(*testing.B) {
	blueprint, err := r.Convert(c.setup)
	must(b, err)
	if c.load == registration {
		return registering(b, blueprint, stack.Record(firstOfEachKind(c)))
	}
	built, err := blueprint.Build()
	must(b, err)
	switch c.load {
	case parallel:
		return inParallel(built, requests())
	case sockets:
		return overSockets(b, cleanup, built, requests())
	}
	p := built.Player(requests())
	if p.Fresh(1); c.load == repeated {
		return func(b *testing.B) { p.Repeat(b.N) }
	}
	return func(b *testing.B) { p.Fresh(b.N) }
}

func inParallel(built stack.Stack, requests stack.Tape) func(*testing.B) {
	var players []stack.Player
	return func(b *testing.B) {
		for procs := runtime.GOMAXPROCS(0); len(players) < procs; {
			players = append(players, built.Player(requests.From(requests.Len()/2*len(players)/procs)))
		}
		var taken atomic.Int32
		b.ResetTimer()
		b.RunParallel(func(pb *testing.PB) {
			for p := players[taken.Add(1)-1]; pb.Next(); {
				p.Fresh(1)
			}
		})
	}
}

// firstOfEachKind returns a static and a dynamic request for each method, so that
// a router that puts work off until its first requests pays for that too.
func firstOfEachKind(c Case) []routes.Request {
	type kind struct {
		method string
		static bool
	}
	seen := map[kind]bool{}
	return slices.DeleteFunc(c.sample(len(c.setup.Routes)), func(r routes.Request) bool {
		k := kind{r.Method, c.setup.Routes[r.Route].Values(r.Path) == nil}
		again := seen[k]
		seen[k] = true
		return again
	})
}

func registering(b *testing.B, blueprint *adapter.Blueprint, first stack.Tape) func(*testing.B) {
	build := func(b *testing.B) stack.Stack {
		built, err := blueprint.Build()
		if err != nil {
			b.Fatal(err)
		}
		built.Player(first).Fresh(first.Len())
		return built
	}
	build(b) // pays for what a library makes only once
	before := liveHeap()
	built := build(b)
	retained := max(liveHeap()-before, 0)
	runtime.KeepAlive(built)
	return func(b *testing.B) {
		for range b.N {
			build(b)
		}
		b.ReportMetric(math.Round(retained/102.4)/10, "retained-KiB")
	}
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // a sync.Pool empties in two
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// overSockets uses the lightest client that still parses each response, so that
// routing gets as large a share of the time as it can have.
func overSockets(b *testing.B, cleanup func(func()), built stack.Stack, requests stack.Tape) func(*testing.B) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(b, err)
	cleanup(func() { listener.Close() })
	go func() { _ = built.Serve(listener) }() // the client sees any failure
	conn, err := net.Dial("tcp", listener.Addr().String())
	must(b, err)
	cleanup(func() { conn.Close() })
	responses, sent := bufio.NewReader(conn), 0
	return func(b *testing.B) {
		for range b.N {
			method, _, target := requests.At(sent % requests.Len())
			sent++
			if status, err := roundTrip(conn, responses, stack.Wire(method, target)); err != nil || status != http.StatusOK {
				b.Fatalf("%s %s: status %d, error %v", method, target, status, err)
			}
		}
	}
}

func roundTrip(conn net.Conn, responses *bufio.Reader, request string) (status int, err error) {
	if _, err := io.WriteString(conn, request); err != nil {
		return 0, err
	}
	response, err := http.ReadResponse(responses, nil)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}
