package collect

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"log/slog"
	"maps"
	"mime/multipart"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
)

// A server is a collector that listens on loopback.
type server struct {
	*Collector
	t       testing.TB
	url     string
	logText *syncBuffer
	stop    func()
}

type syncBuffer struct {
	sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.Lock()
	defer b.Unlock()
	return b.text.String()
}

func serve(t testing.TB, place string, opts Options) *server {
	t.Helper()
	profiles, err := store.Open(t.Context(), place)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s := &server{t: t, url: "http://" + listener.Addr().String(), logText: new(syncBuffer)}
	opts.Period, opts.Duration = cmp.Or(opts.Period, time.Minute), cmp.Or(opts.Duration, 10*time.Second)
	opts.Log = slog.New(slog.NewTextHandler(s.logText, nil))
	s.Collector = New(profiles, opts)

	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- s.Serve(ctx, listener, s.Handler(http.NotFoundHandler())) }()
	s.stop = sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		must(t, <-done)
	})
	t.Cleanup(func() {
		s.stop()
		must(t, profiles.Close())
	})
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// request takes headers as pairs of name and value. A failure to send has the status 0.
func (s *server) request(method, path string, body []byte, headers ...string) (status int, reply string) {
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, err.Error()
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(text)
}

// upload requires success.
func (s *server) upload(query string, body []byte, headers ...string) (reply string) {
	s.t.Helper()
	status, reply := s.request(http.MethodPost, "/ingest?"+query, body, headers...)
	if status != http.StatusOK {
		s.t.Errorf("%s: %d %s", query, status, reply)
	}
	return reply
}

func (s *server) uploadForm(query string, parts ...string) (reply string) {
	s.t.Helper()
	body, contentType := form(parts...)
	return s.upload(query, body, "Content-Type", contentType)
}

// form takes pairs of name and content, and has a new boundary each time.
func form(parts ...string) (body []byte, contentType string) {
	var data bytes.Buffer
	w := multipart.NewWriter(&data)
	for i := 0; i < len(parts); i += 2 {
		part, _ := w.CreateFormFile(parts[i], parts[i])
		_, _ = io.WriteString(part, parts[i+1])
	}
	_ = w.Close()
	return data.Bytes(), w.FormDataContentType()
}

// costs returns what each function costs itself.
func (s *server) costs(sel store.Selection) (map[string]float64, store.Coverage) {
	s.t.Helper()
	p, coverage, err := s.store.Profile(s.t.Context(), sel)
	must(s.t, err)
	view, err := prof.NewView(p, nil, prof.Query{})
	must(s.t, err)
	costs := map[string]float64{}
	for _, row := range view.Top().Functions {
		costs[row.Name] = row.Self
	}
	return costs, coverage
}

// Sample types, as pairs of name and unit.
const (
	cpuTypes  = "cpu nanoseconds"
	heapTypes = "alloc_space bytes inuse_space bytes"
	waitTypes = "delay nanoseconds"
)

type values map[string][]int64

// gzipped returns a profile with a stack of one frame for each function.
func gzipped(types string, functions values, edits ...func(*profile.Profile)) []byte {
	p := &profile.Profile{}
	for words := strings.Fields(types); len(words) > 0; words = words[2:] {
		p.SampleType = append(p.SampleType, &profile.ValueType{Type: words[0], Unit: words[1]})
	}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		id := uint64(len(p.Function) + 1)
		function := &profile.Function{ID: id, Name: name}
		location := &profile.Location{ID: id, Line: []profile.Line{{Function: function}}}
		p.Function, p.Location = append(p.Function, function), append(p.Location, location)
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{location}, Value: functions[name]})
	}
	for _, edit := range edits {
		edit(p)
	}
	var data bytes.Buffer
	_ = p.Write(&data)
	return data.Bytes()
}

// taken is an edit that gives a profile a time of its own.
func taken(start time.Time, duration time.Duration) func(*profile.Profile) {
	return func(p *profile.Profile) { p.TimeNanos, p.DurationNanos = start.UnixNano(), int64(duration) }
}

func cpuProfile() []byte { return gzipped(cpuTypes, values{"f": {7}}) }

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting")
		}
	}
}
