package interop

import (
	"math"
	"net/http"
	"net/http/httptest"
	_ "net/http/pprof"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/grafana/pyroscope-go"

	"github.com/whet/whet/agent"
	"github.com/whet/whet/internal/server/collect"
	"github.com/whet/whet/internal/server/store"
)

func allSamples() []string {
	return []string{"cpu", "goroutine", "alloc_space", "alloc_objects", "inuse_space", "inuse_objects", "mutex_delay", "mutex_contentions", "block_delay", "block_contentions"}
}

func TestTheAgentSendsEveryKind(t *testing.T) {
	s := serve(t, collect.Options{Period: 300 * time.Millisecond, Duration: 200 * time.Millisecond})
	labels := map[string]string{"version": "4", "zone": `a,b={"c"} &%;`}
	a, err := agent.Start(agent.Config{Server: s.url + "/", Token: token, Service: "shop", Labels: labels, Mutex: true, Block: true, Logger: s.logger()})
	must(t, err)
	defer a.Stop()
	s.workUntilSeen(labels, allSamples()...)
}

// The run is shorter than a turn, and allocates too little for the runtime to
// collect. What it allocated before the turn must not count.
func TestTheAgentGivesBytesARequestInAShortRun(t *testing.T) {
	const size, requests = 64 << 10, 500
	for cause, gcPercent := range map[string]int{"allocate": 10_000, "": -1} {
		func() {
			defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))
			runtime.GC()
			s := serve(t, collect.Options{Period: time.Hour, Duration: time.Minute})
			a, err := agent.Start(agent.Config{Server: s.url, Token: token, Service: "shop", Logger: s.logger()})
			must(t, err)
			defer a.Stop()
			sink = make([]byte, 100<<20)
			s.awaitProfiles("cpu", time.Minute) // of the first, short window
			time.Sleep(200 * time.Millisecond)
			for range requests {
				allocate(size)
				a.AddWork(1)
			}
			a.Stop()
			own, all := s.cost(store.Selection{Sample: "alloc_space", Mode: store.PerRequest}, cause)
			if math.Abs(all/size-1) > 0.25 || cause != "" && own < 0.75*all {
				t.Errorf("with GOGC=%d, %d bytes a request show as %.0f, and %.0f of them in %q", gcPercent, size, all, own, cause)
			}
		}()
	}
}

func (s *server) awaitProfiles(sample string, limit time.Duration) {
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if _, _, err := s.Profile(s.t.Context(), store.Selection{Service: "shop", Sample: sample}); err == nil {
			return
		}
	}
	s.t.Fatalf("no %s profile has arrived", sample)
}

func profileWaits(t *testing.T) {
	runtime.SetMutexProfileFraction(1)
	runtime.SetBlockProfileRate(1)
	t.Cleanup(func() {
		runtime.SetMutexProfileFraction(0)
		runtime.SetBlockProfileRate(0)
	})
}

func TestPyroscopeGoSendsEveryType(t *testing.T) {
	profileWaits(t)
	s := serve(t, collect.Options{})
	client, err := pyroscope.Start(pyroscope.Config{
		ApplicationName: "shop", ServerAddress: s.url, BasicAuthUser: "anyone", BasicAuthPassword: token, UploadRate: 300 * time.Millisecond,
		Tags: map[string]string{"service_version": "4", "k8s.zone": "a b"},
		ProfileTypes: append([]pyroscope.ProfileType{
			pyroscope.ProfileGoroutines, pyroscope.ProfileMutexCount, pyroscope.ProfileMutexDuration, pyroscope.ProfileBlockCount, pyroscope.ProfileBlockDuration,
			pyroscope.ProfileGoroutineLeak,
		}, pyroscope.DefaultProfileTypes...),
	})
	must(t, err)
	defer func() { must(t, client.Stop()) }()
	s.workUntilSeen(map[string]string{"version": "4", "k8s.zone": "a b", "__session_id__": ""}, allSamples()...)
	if rate, _ := s.cost(store.Selection{Sample: "alloc_space", Mode: store.Rate}, "allocate"); rate == 0 {
		t.Error("allocations have no window")
	}
}

// Flush rounds its window's end down: to before its start, to the start itself,
// or, with no automatic uploads, to before 1970.
func TestPyroscopeGosFlushDeliversAJobsLastAllocations(t *testing.T) {
	const size = 32 << 20
	for name, config := range map[string]pyroscope.Config{
		"after a tick":    {UploadRate: 500 * time.Millisecond},
		"before any tick": {UploadRate: time.Hour},
		"with no ticks":   {DisableAutomaticResets: true},
	} {
		t.Run(name, func(t *testing.T) {
			s, began := serve(t, collect.Options{}), time.Now()
			config.ApplicationName, config.ServerAddress, config.BasicAuthUser, config.BasicAuthPassword = "shop", s.url, "anyone", token
			config.ProfileTypes = []pyroscope.ProfileType{pyroscope.ProfileAllocSpace, pyroscope.ProfileCPU} // Flush hangs with no CPU profile.
			client, err := pyroscope.Start(config)
			must(t, err)
			defer func() { must(t, client.Stop()) }()
			if name == "after a tick" {
				s.awaitProfiles("alloc_space", time.Minute)
			}
			sel := store.Selection{Sample: "alloc_space", From: began.Add(-time.Second), To: began.Add(time.Hour)}
			before, _ := s.cost(sel, "allocate")
			allocate(size)
			runtime.GC()
			client.Flush(true)
			if after, _ := s.cost(sel, "allocate"); after-before < size {
				t.Errorf("%d bytes show as %.0f", size, after-before)
			}
		})
	}
}

func TestScrapingAFunctionThatSpansFilesGivesWhatItAllocatedInTheTurn(t *testing.T) {
	const size, earlier = 16 << 20, 20
	for range earlier {
		generated(size, false)
	}
	process := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/goroutine") { // It is read once, within a turn.
			generated(size, true)
		}
		http.DefaultServeMux.ServeHTTP(w, r)
	}))
	t.Cleanup(process.Close)
	target, err := collect.ParseTarget("shop=" + process.URL + "?gc=1")
	must(t, err)
	s := serve(t, collect.Options{Period: time.Hour, Duration: time.Second, Targets: []collect.Target{target}})
	s.awaitProfiles("alloc_space", time.Minute)
	if own, _ := s.cost(store.Selection{Sample: "alloc_space", Mode: store.Mean}, "generated"); math.Abs(own/size-1) > 0.01 {
		t.Errorf("%d bytes show as %.0f", size, own)
	}
}

func TestScrapingReadsEveryKind(t *testing.T) {
	profileWaits(t)
	process := httptest.NewServer(http.DefaultServeMux)
	t.Cleanup(process.Close)
	target, err := collect.ParseTarget("shop{version=4}=" + process.URL + "?gc=1")
	must(t, err)
	s := serve(t, collect.Options{Period: 2 * time.Second, Duration: time.Second, Targets: []collect.Target{target}})
	s.workUntilSeen(map[string]string{"version": "4"}, allSamples()...)
}

func TestTheAgentsOwnWaitingIsLeftOut(t *testing.T) {
	profileWaits(t)
	s := serve(t, collect.Options{Period: 300 * time.Millisecond, Duration: 200 * time.Millisecond})
	a, err := agent.Start(agent.Config{Server: s.url, Token: token, Service: "shop", Mutex: true, Block: true})
	must(t, err)
	defer a.Stop()
	samples := []string{"block_delay", "mutex_delay", "goroutine"}
	s.workUntilSeen(nil, samples...)
	for _, sample := range samples {
		p, _, err := s.Profile(t.Context(), store.Selection{Service: "shop", Sample: sample})
		must(t, err)
		if own, all := p.SumThrough(p.DefaultType().Name, func(name string) bool { return strings.Contains(name, "/agent.") }); own != 0 {
			t.Errorf("the agent has %v of %v in %s", own, all, sample)
		}
	}
}
