package collect

import (
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/whet/whet/internal/server/store"
	"github.com/whet/whet/internal/server/store/storetest"
)

// A fakeProcess allocates 100 bytes during each CPU profile, and its profiler 900.
type fakeProcess struct {
	address string
	turns   atomic.Int64
}

func newFakeProcess(t *testing.T) *fakeProcess {
	p := new(fakeProcess)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var data []byte
		switch endpoint := path.Base(r.URL.Path); {
		case endpoint == "profile" && r.URL.RawQuery == "seconds=1":
			p.turns.Add(1)
			data = cpuProfile()
		case endpoint == "heap":
			data = gzipped(heapTypes, values{"f": {5000 + 100*p.turns.Load(), 40}, "net/http/pprof.Profile": {900 * p.turns.Load(), 0}})
		case endpoint == "goroutine":
			data = gzipped("goroutine count", values{"f": {3}})
		case endpoint == "mutex":
			data = gzipped(waitTypes, nil)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(data)
	}))
	t.Cleanup(server.Close)
	p.address = server.URL
	return p
}

func targets(t *testing.T, addresses ...string) (all []Target) {
	for _, address := range addresses {
		target, err := ParseTarget("shop{version=4}=" + address)
		must(t, err)
		all = append(all, target)
	}
	return all
}

func TestTwoServersScrapeOneInstanceAPeriodBetweenThem(t *testing.T) {
	t.Parallel()
	a, b, place := newFakeProcess(t), newFakeProcess(t), storetest.Place(t)
	opts := Options{Period: time.Second, Duration: time.Second / 2, Targets: targets(t, a.address, b.address)}
	began := time.Now()
	one, other := serve(t, place, opts), serve(t, place, opts)
	eventually(t, func() bool {
		return a.turns.Load() > 0 && b.turns.Load() > 0 && one.metrics.scrapes.Load()+other.metrics.scrapes.Load() >= 2
	})
	one.stop()
	other.stop()
	if turns, elapsed := a.turns.Load()+b.turns.Load(), time.Since(began); turns > int64(elapsed/opts.Period)+2 {
		t.Errorf("%d turns in %v", turns, elapsed)
	}
	for sample, want := range map[string]float64{"cpu": 7, "alloc_space": 100, "inuse_space": 40, "goroutine": 3} {
		one.expect(store.Selection{Service: "shop", Labels: labels{"version": "4"}, Sample: sample, Mode: store.Mean}, map[string]float64{"f": want})
	}
	if service, err := one.store.Service(t.Context(), "shop"); err != nil || len(service.Samples) != 4 {
		t.Errorf("want no mutex or block profile, got %+v, %v", service.Samples, err)
	}
}

func TestATargetThatFailsIsLoggedAndPassedOver(t *testing.T) {
	t.Parallel()
	live := newFakeProcess(t)
	redirecting := httptest.NewServer(http.RedirectHandler(live.address+"/debug/pprof/heap", http.StatusFound))
	defer redirecting.Close()
	s := serve(t, storetest.Place(t), Options{})
	all := targets(t, strings.Replace(redirecting.URL, "//", "//user:secret@", 1), live.address)
	s.scrapeOneOf(t.Context(), all, 0, store.TurnRequest{Duration: time.Second})
	if log := s.logText.String(); live.turns.Load() != 1 || !strings.Contains(log, "302") || strings.Contains(log, "secret") {
		t.Errorf("the other had %d turns, and the log is %q", live.turns.Load(), log)
	}
}

func TestATargetsSecretsAreSentAsTypedAndKeptNowhere(t *testing.T) {
	const query = "sig=secret%2fsignature&at=1"
	s := serve(t, storetest.Place(t), Options{})
	target, err := ParseTarget(strings.Replace(newGateway(t), "//", "//u:secret-password@", 1) + "/debug/pprof/heap?debug=1&" + query)
	must(t, err)
	if got := target.address("profile", time.Second).RawQuery; got != query+"&seconds=1" {
		t.Errorf("the query is %s", got)
	}
	s.scrapeOneOf(t.Context(), []Target{target}, 0, store.TurnRequest{Duration: time.Second})
	_, metrics := s.request(http.MethodGet, "/metrics", nil)
	if kept := s.logText.String() + target.params().Encode() + metrics; !strings.Contains(kept, "with [Basic …]") || strings.Contains(kept, "secret") {
		t.Errorf("the log, the labels and the metrics are:\n%s", kept)
	}
}
