package agent

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// startDelay lets a program that profiles itself from main have the CPU profiler first.
	startDelay = 200 * time.Millisecond
	// firstWindow is cut from the first turn, so that there is soon something to see.
	firstWindow = 2 * time.Second
)

// An Agent profiles this process. Its methods are safe for concurrent use, and
// do nothing if it is nil.
type Agent struct {
	config  Config
	client  *client
	outbox  *outbox
	cpu     cpuProfiler
	heap    heapProfiler
	waits   []waitProfiler
	work    atomic.Int64
	counted atomic.Bool // whether work means anything

	stop, abandon context.CancelFunc
	done          chan struct{}
}

// Start starts an agent, and returns without waiting for the server. It fails
// only if the configuration is wrong.
func Start(config Config) (*Agent, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, fmt.Errorf("whet agent: %w", err)
	}
	a := &Agent{config: config, client: newClient(config), outbox: newOutbox(), waits: waitProfilers(config), done: make(chan struct{})}
	a.heap.mayCollect = !config.NoForcedGC

	var profiling, sending context.Context
	profiling, a.stop = context.WithCancel(context.Background())
	sending, a.abandon = context.WithCancel(context.Background())
	go func() {
		defer a.outbox.close()
		a.guard(func() { a.takeTurns(profiling) })
	}()
	go func() {
		defer close(a.done)
		defer a.client.http.CloseIdleConnections()
		a.guard(func() { a.deliver(sending) })
	}()
	return a, nil
}

// Stop ends a turn that is under way, and sends what has not been sent. It
// returns within [Config.StopTimeout], and may be called again.
func (a *Agent) Stop() {
	if a == nil {
		return
	}
	a.stop()
	defer a.abandon()
	timeout := time.NewTimer(a.config.StopTimeout)
	defer timeout.Stop()
	select {
	case <-a.done:
	case <-timeout.C:
	}
}

// AddWork counts n requests, or other units of work, as done. The server
// divides costs by the work that was done in the same time.
func (a *Agent) AddWork(n int) {
	if a == nil || n < 0 {
		return
	}
	if !a.counted.Load() {
		a.counted.Store(true)
	}
	a.work.Add(int64(n))
}

// Middleware counts each request that next has served as work. Those for
// net/http/pprof don't count, and the agent yields to one for a CPU profile.
func (a *Agent) Middleware(next http.Handler) http.Handler {
	if a == nil {
		return next
	}
	a.AddWork(0)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, name, isPprof := strings.Cut(r.URL.Path, "/debug/pprof/"); {
		case !isPprof:
			defer a.work.Add(1)
		case name == "profile":
			defer a.Yield()()
		}
		next.ServeHTTP(w, r)
	})
}

// Yield frees the CPU profiler, of which a process has one, until resume is
// called. A turn that is under way ends early.
//
// The agent never disturbs a profile that started first. But during its turn,
// pprof.StartCPUProfile fails unless Yield is called before it.
func (a *Agent) Yield() (resume func()) {
	if a == nil {
		return func() {}
	}
	return a.cpu.yield()
}

// guard keeps a fault in the agent from ending the program.
func (a *Agent) guard(f func()) {
	defer func() {
		if fault := recover(); fault != nil {
			defer func() { _ = recover() }() // The logger may be what panicked.
			a.warn("stopped by a panic", fmt.Errorf("%v", fault))
		}
	}()
	f()
}

func (a *Agent) warn(what string, err error) {
	if a.config.Logger != nil {
		a.config.Logger.Warn("whet agent: "+what, "error", err)
	}
}

// takeTurns asks the server when to profile, and does so, until ctx ends.
func (a *Agent) takeTurns(ctx context.Context) {
	sleep(ctx, startDelay)
	a.recordGauges()
	var (
		asker = standing{isNew: true}
		retry backoff
	)
	for ctx.Err() == nil {
		turn, err := a.client.ask(ctx, asker)
		if err != nil {
			if ctx.Err() == nil {
				a.warn("cannot ask for a turn", err)
			}
			sleep(ctx, retry.next())
			continue
		}
		retry = backoff{}
		again := time.Now().Add(turn.wait())
		if length := turn.length(); length > 0 {
			a.takeTurn(ctx, length, asker.isNew)
			asker = standing{}
		} else {
			asker.refusals++
			a.heap.findBase()
		}
		sleep(ctx, time.Until(again))
	}
}

func (a *Agent) takeTurn(ctx context.Context, length time.Duration, isFirst bool) {
	if isFirst && length >= 2*firstWindow {
		a.record(ctx, firstWindow)
		length -= firstWindow
	}
	if ctx.Err() == nil {
		a.record(ctx, length)
	}
}

func sleep(ctx context.Context, d time.Duration) {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
	case <-timer.C:
	}
}
