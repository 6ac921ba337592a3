package agent

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	httppprof "net/http/pprof"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"testing"
	"time"
)

func TestStopFlushesAPartialTurnWithItsLabelsAndWork(t *testing.T) {
	s := newFakeServer(t, time.Minute, time.Minute)
	a := start(t, Config{Server: s.URL, Token: "secret\n", Service: "a shop", Version: "4", Labels: map[string]string{"zone": "a,b={c}&d"}})
	handler := a.Middleware(http.NotFoundHandler())
	a.AddWork(1000) // before the window
	awaitTurn(t, a)
	spin()
	a.AddWork(2)
	for _, path := range []string{"/", "/debug/pprof/heap"} {
		handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil))
	}
	a.Stop()
	a.Stop()

	cpu := s.of(&s.taken, "cpu")[0]
	for name, want := range map[string]string{"service": "a shop", "label.version": "4", "label.zone": "a,b={c}&d", "work": "3", "turns": "true", "instance": processName()} {
		if got := cpu.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if cpu.authorization != "Bearer secret" || !mentions(t, cpu.profile, "agent.spin") {
		t.Errorf("the upload has the authorization %q, or lacks the function that ran", cpu.authorization)
	}
	if heap := s.of(&s.taken, "heap"); heap[0].Get("gauges") != "only" || heap[1].Get("work") != "3" || heap[1].prev == nil {
		t.Errorf("want gauges at once and then a window, got %v and %v", heap[0].Values, heap[1].Values)
	}
}

func TestARefusedAgentSendsOnlyGaugesAndCountsItsRefusals(t *testing.T) {
	s := newFakeServer(t, 0, time.Millisecond)
	a := start(t, Config{Server: s.URL})
	if ask := s.await(t, &s.asks, "", 3)[2]; ask.Get("refusals") != "2" || ask.Get("new") != "true" {
		t.Errorf("the third ask is %v", ask.Values)
	}
	a.Stop()
	if len(s.taken) != 2 || len(s.of(&s.taken, "cpu")) != 0 {
		t.Errorf("sent %d profiles, want the two gauges", len(s.taken))
	}
}

var sink []byte

func TestAllocationTotalsAreExactWithoutAnyCollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	collections := collectionCount()
	s := newFakeServer(t, time.Minute, time.Minute)
	a := start(t, Config{Server: s.URL})
	awaitTurn(t, a)
	const size, count = 1 << 20, 100
	for i := 0; i < count; i++ {
		sink = make([]byte, size)
	}
	a.Stop()
	heap := s.of(&s.taken, "heap")[1]
	if got := heap.number("alloc_space"); got < size*count || got > size*count*1.02 || heap.Has("work") {
		t.Errorf("sent %v for %d bytes and no counter of work", heap.Values, size*count)
	}
	if collectionCount() != collections {
		t.Error("forced a collection where the program has switched them off")
	}
}

func TestALargeHeapIsNeverCollectedByForce(t *testing.T) {
	pointers := make([]*int, maxCheapScan/4+1)
	runtime.GC()
	forced := metric("/gc/cycles/forced:gc-cycles")
	h := heapProfiler{mayCollect: true}
	h.snapshot()
	if metric("/gc/cycles/forced:gc-cycles") != forced {
		t.Error("forced a collection")
	}
	runtime.KeepAlive(pointers)
	runtime.GC()
	if !collectionIsCheap() {
		t.Error("a small heap counts as large")
	}
}

func TestAHeapProfileThatMayLackSetUpIsNoBase(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var h heapProfiler
	for collections, differ := range []bool{false, false, false, true} {
		h.snapshot()
		h.snapshot()
		if bytes.Equal(h.earlier, h.latest) == differ {
			t.Errorf("after %d collections, the profiles should differ: %v", collections, differ)
		}
		runtime.GC()
	}
}

func TestAProfilerThatStartedFirstIsLeftRunning(t *testing.T) {
	var theirs cpuOutput
	if err := pprof.StartCPUProfile(&theirs); err != nil {
		t.Skip("the tests are being profiled")
	}
	defer pprof.StopCPUProfile()
	s := newFakeServer(t, 20*time.Millisecond, time.Minute)
	a := start(t, Config{Server: s.URL})
	s.await(t, &s.taken, "heap", 2)
	a.Stop()
	if theirs.stopped.Load() || len(s.of(&s.taken, "cpu")) > 0 {
		t.Error("the agent took the profiler")
	}
}

func TestAProfilerThatTookOverIsLeftRunning(t *testing.T) {
	s := newFakeServer(t, time.Minute, time.Minute)
	a := start(t, Config{Server: s.URL})
	awaitTurn(t, a)
	pprof.StopCPUProfile()
	var theirs cpuOutput
	if err := pprof.StartCPUProfile(&theirs); err != nil {
		t.Fatal(err)
	}
	defer pprof.StopCPUProfile()
	a.Stop()
	if theirs.stopped.Load() || len(s.of(&s.taken, "cpu")) > 0 {
		t.Error("the agent stopped the profiler, or sent part of a window as the whole")
	}
}

func TestTheMiddlewareYieldsToThePprofHandler(t *testing.T) {
	s := newFakeServer(t, time.Minute, time.Minute)
	a := start(t, Config{Server: s.URL})
	awaitTurn(t, a)
	reply := httptest.NewRecorder()
	a.Middleware(http.HandlerFunc(httppprof.Profile)).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/debug/pprof/profile?seconds=1", nil))
	if reply.Code != http.StatusOK {
		t.Errorf("the handler replied %d: %s", reply.Code, reply.Body)
	}
	s.await(t, &s.taken, "cpu", 1)
	if err := a.cpu.start(func() {}); err != nil {
		t.Errorf("after the request: %v", err)
	}
	a.cpu.finish()
}

func TestTheMutexRateIsRestored(t *testing.T) {
	defer runtime.SetMutexProfileFraction(runtime.SetMutexProfileFraction(-1))
	for own, during := range map[int]int{0: mutexFraction, 3: 3} {
		runtime.SetMutexProfileFraction(own)
		s := newFakeServer(t, time.Minute, time.Minute)
		a := start(t, Config{Server: s.URL, Mutex: true, Block: true})
		awaitTurn(t, a)
		got := runtime.SetMutexProfileFraction(-1)
		a.Stop()
		if after := runtime.SetMutexProfileFraction(-1); got != during || after != own {
			t.Errorf("the program's rate of %d was %d in the turn, and %d after it", own, got, after)
		}
		if s.of(&s.taken, "mutex")[0].prev == nil || s.of(&s.taken, "block")[0].prev == nil {
			t.Error("a counter was sent without its earlier value")
		}
	}
}

func TestAnUploadIsRetriedUnchangedUntilTheServerRecovers(t *testing.T) {
	s := newFakeServer(t, 0, time.Minute)
	s.ingestStatus.Store(http.StatusServiceUnavailable)
	start(t, Config{Server: s.URL})
	first := s.await(t, &s.tries, "goroutine", 1)[0]
	s.ingestStatus.Store(0)
	s.await(t, &s.taken, "heap", 1)
	if got := s.of(&s.taken, "goroutine")[0]; got.Encode() != first.Encode() || !bytes.Equal(got.profile, first.profile) {
		t.Errorf("sent %v, and then %v", first.Values, got.Values)
	}
}

func TestARefusedUploadIsDroppedAndLoggedWithoutSecrets(t *testing.T) {
	s := newFakeServer(t, 0, time.Minute)
	s.ingestStatus.Store(http.StatusBadRequest)
	var log bytes.Buffer
	logger := slog.New(slog.NewTextHandler(&log, nil))
	start(t, Config{Server: s.URL, Token: "secret", Logger: logger}).Stop()
	s.Close()
	start(t, Config{Server: strings.Replace(s.URL, "//", "//secret@", 1), Logger: logger}).Stop()
	if got := log.String(); len(s.tries) != 2 || !strings.Contains(got, "400: not now") || !strings.Contains(got, "unsent") || strings.Contains(got, "secret") {
		t.Errorf("%d tries, and the log is:\n%s", len(s.tries), got)
	}
}

func TestStopGivesUpOnAServerThatHangs(t *testing.T) {
	hanging := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	defer hanging.Close()
	began := time.Now()
	a := start(t, Config{Server: hanging.URL, StopTimeout: 50 * time.Millisecond})
	a.Stop()
	<-a.done
	if time.Since(began) >= requestTimeout {
		t.Error("the agent waited for the request to time out")
	}
}

type panickingWriter struct{}

func (panickingWriter) Write([]byte) (int, error) { panic("no log") }

func TestAPanicStaysInTheAgent(t *testing.T) {
	s := newFakeServer(t, 0, time.Minute)
	s.ingestStatus.Store(http.StatusBadRequest)
	<-start(t, Config{Server: s.URL, Logger: slog.New(slog.NewTextHandler(panickingWriter{}, nil))}).done
	if tries := s.of(&s.tries, "goroutine"); len(tries) != 1 {
		t.Errorf("%d tries before the panic", len(tries))
	}
}

func TestTLSTrustsTheGivenAuthority(t *testing.T) {
	s := new(fakeServer)
	s.Server = httptest.NewTLSServer(s)
	defer s.Close()
	roots := x509.NewCertPool()
	roots.AddCert(s.Certificate())
	start(t, Config{Server: s.URL, TLS: &tls.Config{RootCAs: roots}}).Stop()
	if len(s.of(&s.taken, "heap")) != 1 {
		t.Error("nothing arrived")
	}
}

func TestTheOutboxDropsTheOldest(t *testing.T) {
	for size, kept := range map[int]int{1: maxWaitingUploads, maxWaitingBytes / 4: 4} {
		o, data := newOutbox(), make([]byte, size)
		for i := 0; i < 100; i++ {
			if keptAll := o.put(upload{params: moment("cpu", time.Unix(0, int64(i))), profile: data}); keptAll != (i < kept) {
				t.Fatalf("upload %d of %d bytes: kept all is %v", i, size, keptAll)
			}
		}
		if oldest, _ := o.take(); (request{Values: oldest.params}).number("from") != int64(100-kept) {
			t.Errorf("the oldest of %d bytes is %v", size, oldest.params)
		}
	}
}

func TestBackoffDoublesWithJitterUpToALimit(t *testing.T) {
	var b backoff
	seen := map[time.Duration]bool{}
	for i := 0; i < 20; i++ {
		delay, ceiling := b.next(), min(minBackoff<<i, maxBackoff)
		if delay < ceiling/2 || delay > ceiling || seen[delay] {
			t.Errorf("delay %d is %v", i, delay)
		}
		seen[delay] = true
	}
}

func TestABadConfigurationGivesAnAgentThatDoesNothing(t *testing.T) {
	for _, config := range []Config{{}, {Server: "localhost:4040"}, {Server: "http://u:secret@[x"}, {Server: "http://localhost:1/secret@localhost"}, {Server: "http://localhost", Token: "sec\nret"}} {
		a, err := Start(config)
		if err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: %v", config, err)
		}
		a.AddWork(1)
		a.Yield()()
		a.Middleware(http.NotFoundHandler()).ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil))
		a.Stop()
	}
}

func TestTheFirstOfSeveralTokensIsSent(t *testing.T) {
	t.Setenv("WHET_INGEST_TOKEN", "first\nsecond\n")
	if config, err := (Config{Server: "http://localhost"}).withDefaults(); err != nil || config.Token != "first" {
		t.Errorf("the token is %q, %v", config.Token, err)
	}
}

func TestATokenReachesOnlyItsServerAndNoLog(t *testing.T) {
	t.Setenv("WHET_INGEST_TOKEN", "secret-of-the-environment")
	elsewhere := newFakeServer(t, 0, time.Minute)
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, isBasic := r.BasicAuth()
		w.Header().Set("Location", elsewhere.URL+r.URL.Path)
		http.Error(w, fmt.Sprint("basic=", isBasic, " ", password, r.Header.Get("Authorization")), http.StatusTemporaryRedirect)
	}))
	defer gateway.Close()
	for server, want := range map[string]string{
		gateway.URL: "basic=false Bearer …",
		strings.Replace(gateway.URL, "//", "//u:secret-of-its-own@", 1): "basic=true …Basic …",
	} {
		var log bytes.Buffer
		start(t, Config{Server: server, Logger: slog.New(slog.NewTextHandler(&log, nil))}).Stop()
		if got := log.String(); !strings.Contains(got, want) || strings.Contains(got, "secret") {
			t.Errorf("want %q and no secret in:\n%s", want, got)
		}
	}
	if len(elsewhere.asks)+len(elsewhere.tries) > 0 {
		t.Error("a redirect was followed")
	}
}

func TestTheVersionComesFromTheBuild(t *testing.T) {
	commit := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef"}
	for want, info := range map[string]*debug.BuildInfo{
		"v1.2.0":             {Main: debug.Module{Version: "v1.2.0"}, Settings: []debug.BuildSetting{commit}},
		"0123456789ab":       {Main: debug.Module{Version: "(devel)"}, Settings: []debug.BuildSetting{commit}},
		"0123456789ab+dirty": {Settings: []debug.BuildSetting{commit, {Key: "vcs.modified", Value: "true"}}},
		"":                   nil,
	} {
		if got := buildVersion(info); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
