package agent

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A fakeServer gives every asker the same turn, and keeps what it is sent.
type fakeServer struct {
	*httptest.Server
	turn         turn
	ingestStatus atomic.Int64 // 0 to accept

	mu                 sync.Mutex
	asks, tries, taken []request
}

type request struct {
	url.Values
	authorization string
	profile, prev []byte
}

func (r request) number(name string) int64 {
	n, _ := strconv.ParseInt(r.Get(name), 10, 64)
	return n
}

func newFakeServer(t testing.TB, length, wait time.Duration) *fakeServer {
	s := &fakeServer{turn: turn{length.Milliseconds(), wait.Milliseconds()}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *fakeServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	got := request{r.URL.Query(), r.Header.Get("Authorization"), formFile(r, "profile"), formFile(r, "prev_profile")}
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.URL.Path == "/api/v1/turn" {
		s.asks = append(s.asks, got)
		_ = json.NewEncoder(w).Encode(s.turn)
		return
	}
	s.tries = append(s.tries, got)
	if status := s.ingestStatus.Load(); status != 0 {
		http.Error(w, "not now", int(status))
		return
	}
	s.taken = append(s.taken, got)
}

func formFile(r *http.Request, name string) []byte {
	file, _, err := r.FormFile(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(file)
	return data
}

// of returns the requests in a list that are of one kind, or with "" the asks.
func (s *fakeServer) of(list *[]request, kind string) (all []request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range *list {
		if r.Get("kind") == kind {
			all = append(all, r)
		}
	}
	return all
}

func (s *fakeServer) await(t *testing.T, list *[]request, kind string, count int) []request {
	t.Helper()
	eventually(t, func() bool { return len(s.of(list, kind)) >= count })
	return s.of(list, kind)
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting")
		}
	}
}

func start(t testing.TB, config Config) *Agent {
	t.Helper()
	a, err := Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Stop)
	return a
}

// awaitTurn returns once the agent holds the CPU profiler, and has taken its first reading.
func awaitTurn(t *testing.T, a *Agent) {
	t.Helper()
	eventually(t, func() bool {
		a.cpu.mu.Lock()
		defer a.cpu.mu.Unlock()
		return a.cpu.running != nil
	})
	time.Sleep(100 * time.Millisecond)
}

// mentions reports whether a gzipped profile has the name among its strings.
func mentions(t *testing.T, profile []byte, name string) bool {
	t.Helper()
	r, err := gzip.NewReader(bytes.NewReader(profile))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Contains(data, []byte(name))
}

var spun uint64

//go:noinline
func spin() {
	x := spun
	for i := uint64(0); i < 150e6; i++ {
		x = x*x + i
	}
	spun = x
}
