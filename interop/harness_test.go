package interop

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/collect"
	"github.com/whet/whet/internal/server/store"
)

const token = "secret-for-uploads"

// A server fails the test if it logs anything.
type server struct {
	*store.Store
	t   *testing.T
	url string
}

func serve(t *testing.T, opts collect.Options) *server {
	t.Helper()
	profiles, err := store.Open(t.Context(), t.TempDir())
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s := &server{profiles, t, "http://" + listener.Addr().String()}
	opts.Tokens, opts.Log = collect.Tokens{Ingest: []string{token}, Read: []string{"secret-for-reading"}}, s.logger()
	collector := collect.New(profiles, opts)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- collector.Serve(ctx, listener, collector.Handler(http.NotFoundHandler())) }()
	t.Cleanup(func() {
		cancel()
		must(t, <-done)
		must(t, profiles.Close())
	})
	return s
}

func (s *server) logger() *slog.Logger { return slog.New(slog.NewTextHandler(s, nil)) }

func (s *server) Write(line []byte) (int, error) {
	s.t.Errorf("logged: %s", line)
	return len(line), nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cost returns the total of one of this package's functions, and that of all.
func (s *server) cost(sel store.Selection, function string) (own, all float64) {
	sel.Service = "shop"
	p, _, err := s.Profile(s.t.Context(), sel)
	if err != nil {
		return 0, 0 // Nothing has arrived yet.
	}
	view, err := prof.NewView(p, nil, prof.Query{})
	must(s.t, err)
	top := view.Top()
	for _, row := range top.Functions {
		if strings.HasSuffix(row.Name, "/interop."+function) {
			own = row.Total
		}
	}
	return own, top.Total
}

// workUntilSeen works until each of the sample types shows the function that causes it.
func (s *server) workUntilSeen(labels map[string]string, samples ...string) {
	s.t.Helper()
	causes := map[string]string{"cpu": "spin", "goroutine": "(*server).workUntilSeen", "alloc": "allocate", "inuse": "allocate", "mutex": "contend", "block": "contend"}
	deadline := time.Now().Add(time.Minute)
	for _, sample := range samples {
		prefix, _, _ := strings.Cut(sample, "_")
		for {
			if own, _ := s.cost(store.Selection{Sample: sample, Labels: labels}, causes[prefix]); own > 0 {
				break
			}
			if time.Now().After(deadline) {
				service, err := s.Service(s.t.Context(), "shop")
				s.t.Fatalf("%s does not show %s; there is %+v, %v", sample, causes[prefix], service, err)
			}
			spin()
			allocate(4 << 20)
			contend()
		}
	}
}

var spun uint64

//go:noinline
func spin() {
	x := spun
	for i := range uint64(20e6) {
		x = x*x + i
	}
	spun = x
}

var sink []byte

//go:noinline
func allocate(size int) { sink = make([]byte, size) }

// contend makes another goroutine wait for a lock, and waits for that one.
func contend() {
	var lock sync.Mutex
	for range 10 {
		var waiter sync.WaitGroup
		lock.Lock()
		waiter.Go(func() {
			lock.Lock()
			defer lock.Unlock()
		})
		time.Sleep(time.Millisecond)
		lock.Unlock()
		waiter.Wait()
	}
}
