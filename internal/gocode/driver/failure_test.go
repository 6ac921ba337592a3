package driver

import (
	"testing"

	"github.com/whet/whet/internal/gocode/symbol"
)

func TestACrashIsExplainedByTheFramesOfItsCulprit(t *testing.T) {
	const parent = `
goroutine 1 [chan receive]:
testing.(*B).Run(0x1)
	/go/src/testing/benchmark.go:1 +0x1
a.io/p.BenchmarkF(0x1)
	/p/p_test.go:2 +0x1
`
	const child = `
goroutine 2 [select]:
runtime.gopark()
	/go/src/runtime/proc.go:3 +0x1
a.io/p.BenchmarkF.func1(0x1)
	/p/p_test.go:4 +0x1
`
	const worker = `
goroutine 3 [running]:
internal/runtime/maps.fatal({0x1, 0x2})
	/go/src/runtime/panic.go:5 +0x1
mytesting.(*Pool).work(...)
	/p/pool.go:6
created by mytesting.(*Pool).Start in goroutine 2
	/p/pool.go:7 +0x1
`
	const started = `
goroutine 4 [select]:
a.io/p.Serve()
	/p/p.go:8 +0x1
created by a.io/p.BenchmarkF in goroutine 1
	/p/p_test.go:9 +0x1
`
	const fatal, quit = "fatal error: concurrent map writes\n", "SIGQUIT: quit\n"
	const deadlock = "fatal error: all goroutines are asleep - deadlock!\n"
	for output, want := range map[string]string{
		fatal + worker + parent + child: "/p/pool.go:6: mytesting.(*Pool).work",
		deadlock + parent + child:       "/p/p_test.go:4: p.BenchmarkF.func1",
		deadlock + parent + started:     "/p/p.go:8: p.Serve",
		deadlock + parent:               "/p/p_test.go:2: p.BenchmarkF",
		quit + worker + parent + child:  "/p/p_test.go:4: p.BenchmarkF.func1",
		quit + worker + parent:          "",
	} {
		if got := userFrames(culprit(symbol.ParseCrash(output))); got != want {
			t.Errorf("got %q, want %q, for\n%s", got, want, output)
		}
	}
}
