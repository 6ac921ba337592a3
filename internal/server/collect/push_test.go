package collect

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"runtime"
	runtimepprof "runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/whet/whet/internal/server/store"
	"github.com/whet/whet/internal/server/store/storetest"
)

func (s *server) pushAs(service string) Push {
	return Push{Origin: Origin{Service: service}, Server: s.url}
}

func (s *server) samplesOf(service string) (names []string) {
	s.t.Helper()
	described, err := s.store.Service(s.t.Context(), service)
	must(s.t, err)
	for _, sample := range described.Samples {
		names = append(names, sample.Name)
	}
	return slices.Sorted(slices.Values(names))
}

func TestAPushedDifferenceOfHeapsGivesNoLevels(t *testing.T) {
	t.Parallel()
	s := serve(t, storetest.Place(t), Options{})
	process := httptest.NewServer(http.HandlerFunc(pprof.Index))
	defer process.Close()
	began := time.Now()
	receipt, err := s.pushAs("delta").Send(t.Context(), process.URL+"/debug/pprof/allocs?seconds=1", nil)
	must(t, err)
	if got := s.samplesOf("delta"); !slices.Equal(got, []string{"alloc_objects", "alloc_space"}) || len(receipt.LeftOut) != 2 {
		t.Errorf("stored %v, and left out %v", got, receipt.LeftOut)
	}
	// net/http/pprof dates a difference by its end.
	if _, coverage := s.costs(store.Selection{Service: "delta", From: began.Add(-time.Second), To: time.Now().Add(-time.Second / 2)}); coverage.Profiles != 1 {
		t.Errorf("the coverage is %+v", coverage)
	}

	if _, err := s.pushAs("goroutines").Send(t.Context(), process.URL+"/debug/pprof/goroutine?seconds=1", nil); err == nil || !strings.Contains(err.Error(), "how levels changed") {
		t.Errorf("a difference of goroutines: %v", err)
	}

	var snapshot bytes.Buffer
	runtime.GC()
	must(t, runtimepprof.Lookup("allocs").WriteTo(&snapshot, 0))
	timed := s.pushAs("snapshot")
	timed.Start, timed.Duration = began, time.Second
	_, err = timed.Send(t.Context(), "-", &snapshot)
	if must(t, err); len(s.samplesOf("snapshot")) != 4 {
		t.Errorf("a snapshot has only %v", s.samplesOf("snapshot"))
	}
}

func TestTheReplyNamesTheLabelsThatWereFolded(t *testing.T) {
	const spans = 5000
	s := serve(t, storetest.Place(t), Options{})
	data := gzipped(cpuTypes, values{"f": {0}}, func(p *profile.Profile) {
		for span := range spans {
			labels := map[string][]string{"span_id": {fmt.Sprint(span)}, "route": {"/"}}
			p.Sample = append(p.Sample, &profile.Sample{Location: p.Location, Value: []int64{1}, Label: labels})
		}
	})
	if reply := s.upload("service=posted", data); !strings.Contains(reply, `"folded":["span_id"]`) {
		t.Errorf("the reply is %s", reply)
	}
	if receipt, err := s.pushAs("pushed").Send(t.Context(), "-", bytes.NewReader(data)); err != nil || !slices.Equal(receipt.Folded, []string{"span_id"}) {
		t.Errorf("got %+v, %v", receipt, err)
	}
	s.expect(store.Selection{Service: "pushed"}, map[string]float64{"f": spans})
}

func TestAProfileCountsOnceWhetherItIsPushedOrPosted(t *testing.T) {
	s := serve(t, storetest.Place(t), Options{})
	s.upload("service=shop", cpuProfile())
	if receipt, err := s.pushAs("shop").Send(t.Context(), "-", bytes.NewReader(cpuProfile())); err != nil || !receipt.Duplicate {
		t.Errorf("got %+v, %v", receipt, err)
	}
}

// newGateway sends every request on to a place that must not be reached, and quotes it.
func newGateway(t *testing.T) string {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	t.Cleanup(elsewhere.Close)
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", elsewhere.URL+r.RequestURI)
		http.Error(w, fmt.Sprintf("not here: %s with [%s]", r.RequestURI, r.Header.Get("Authorization")), http.StatusTemporaryRedirect)
	}))
	t.Cleanup(gateway.Close)
	return gateway.URL
}

func TestPushSendsItsTokenOnlyToItsServerAndQuotesNoSecret(t *testing.T) {
	gateway := newGateway(t)
	for server, want := range map[string]string{
		gateway: "with [Bearer …]",
		strings.Replace(gateway, "//", "//u:secret-of-its-own@", 1): "with [Basic …]",
	} {
		push := Push{Origin: Origin{Service: "shop"}, Server: server, Token: "secret-for-uploads"}
		if _, err := push.Send(t.Context(), "-", bytes.NewReader(cpuProfile())); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("want %q and no secret in: %v", want, err)
		}
	}

	source := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprintf("expired: %s with [%s]", r.RequestURI, r.Header.Get("Authorization")), http.StatusForbidden)
	}))
	defer source.Close()
	push := Push{Origin: Origin{Service: "shop"}, Server: gateway, Token: "secret-for-uploads"}
	if _, err := push.Send(t.Context(), source.URL+"/cpu.pprof?sig=secret-signature", nil); err == nil || !strings.Contains(err.Error(), "with []") || strings.Contains(err.Error(), "secret") {
		t.Errorf("a source must get no token, and its signature must not be shown: %v", err)
	}
}
