package interop

import (
	"math"
	"net/http"
	"net/http/httptest"
	_ "net/http/pprof"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/grafana/pyroscope-go"

	"github.com/whet/whet/agent"
	"github.com/whet/whet/internal/collect"
	"github.com/whet/whet/internal/store"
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

func TestScrapingReadsEveryKind(t *testing.T) {
	profileWaits(t)
	process := httptest.NewServer(http.DefaultServeMux)
	t.Cleanup(process.Close)
	target, err := collect.ParseTarget("shop{version=4}=" + process.URL + "?gc=1")
	must(t, err)
	s := serve(t, collect.Options{Period: 2 * time.Second, Duration: time.Second, Targets: []collect.Target{target}})
	s.workUntilSeen(map[string]string{"version": "4"}, allSamples()...)
}
