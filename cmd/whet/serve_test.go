package main

import (
	"bufio"
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/whet/whet/internal/server/store"
	"github.com/whet/whet/internal/server/store/storetest"
)

// A server is a process of whet serve on loopback.
type server struct {
	*exec.Cmd
	url     string
	log     bytes.Buffer // to be read once it has ended
	client  *http.Client
	profile []byte
}

func launchServer(dir string, env, args []string) (*server, error) {
	s := &server{Cmd: exec.Command("whet", append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...), client: http.DefaultClient, profile: goroutineProfile()}
	s.Dir, s.Env, s.Stderr = dir, append([]string{"PATH=" + os.Getenv("PATH")}, env...), &s.log
	stdout, err := s.StdoutPipe()
	if err == nil {
		err = s.Start()
	}
	if err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		s.kill()
		return nil, fmt.Errorf("the server did not start: %s", &s.log)
	}
	s.url = strings.TrimSpace(line)
	return s, nil
}

func startServer(t *testing.T, env []string, args ...string) *server {
	t.Helper()
	s, err := launchServer(t.TempDir(), env, args)
	must(t, err)
	t.Cleanup(s.kill)
	return s
}

func (s *server) kill() {
	_ = s.Process.Kill()
	_ = s.Wait()
}

func goroutineProfile() []byte {
	var data bytes.Buffer
	_ = pprof.Lookup("goroutine").WriteTo(&data, 0)
	return data.Bytes()
}

// status returns 0 if there is no reply. It sets a header, or the Host, for each pair of texts.
func (s *server) status(method, path string, headers ...string) int {
	req, err := http.NewRequest(method, s.url+path, bytes.NewReader(s.profile))
	if err != nil {
		return 0
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := s.client.Do(req)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	_, _ = io.Copy(io.Discard, resp.Body)
	return resp.StatusCode
}

// upload sends the profile as taken in the nth second.
func (s *server) upload(n int64) int {
	return s.status(http.MethodPost, fmt.Sprint("/ingest?name=shop&from=", n))
}

func storedProfiles(t *testing.T, place string) int64 {
	t.Helper()
	profiles, err := store.Open(t.Context(), place)
	must(t, err)
	defer profiles.Close()
	_, coverage, err := profiles.Profile(t.Context(), store.Selection{Service: "shop"})
	must(t, err)
	return coverage.Profiles
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting")
		}
	}
}

func TestServeRemembersItsRetentionAndLogsWhatItDrops(t *testing.T) {
	t.Parallel()
	place := storetest.Place(t)
	s := startServer(t, nil, "--data", place, "--retention", "0")
	if status := s.upload(1); status != http.StatusOK {
		t.Fatalf("the upload got %d", status)
	}
	s.kill()
	s = startServer(t, nil, "--data", place)
	if s.kill(); !strings.Contains(s.log.String(), "Retention: for ever.") || storedProfiles(t, place) != 1 {
		t.Errorf("with no flag, the log is:\n%s", &s.log)
	}
	s = startServer(t, nil, "--data", place, "--retention", "1ms")
	eventually(t, func() bool { return s.status(http.MethodGet, "/api/v1/service?service=shop") == http.StatusNotFound })
	_ = s.Process.Signal(os.Interrupt) // Windows has none, and there the wait ends with the kill.
	defer time.AfterFunc(10*time.Second, func() { _ = s.Process.Kill() }).Stop()
	if _ = s.Wait(); !strings.Contains(s.log.String(), `msg="dropped profiles that passed the retention" profiles=1 retention=1ms`) {
		t.Errorf("after a drop, the log is:\n%s", &s.log)
	}
}

func TestServeKeepsWhatItAcknowledgedThroughAKillAndCountsRetriesOnce(t *testing.T) {
	place := storetest.Place(t)
	s := startServer(t, nil, "--data", place)
	var sent, acknowledged atomic.Int64
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			for s.upload(sent.Add(1)) == http.StatusOK {
				acknowledged.Add(1)
			}
		})
	}
	eventually(t, func() bool { return acknowledged.Load() >= 50 })
	s.kill()
	clients.Wait()

	again := startServer(t, nil, "--data", place)
	if stored := storedProfiles(t, place); stored < acknowledged.Load() {
		t.Errorf("%d profiles were acknowledged, and %d are stored", acknowledged.Load(), stored)
	}
	again.profile = s.profile
	for n := range sent.Load() {
		if status := again.upload(n + 1); status != http.StatusOK {
			t.Fatalf("a retry got %d", status)
		}
	}
	if stored := storedProfiles(t, place); stored != sent.Load() {
		t.Errorf("%d profiles were sent twice, and %d are stored", sent.Load(), stored)
	}
}

func TestServeWithNoTokenRefusesOtherSites(t *testing.T) {
	s := startServer(t, nil, "--data", t.TempDir())
	for _, route := range []string{"POST /ingest?name=shop", "POST /api/v1/turn?service=shop", "GET /metrics"} {
		method, path, _ := strings.Cut(route, " ")
		own, host, origin := s.status(method, path), s.status(method, path, "Host", "other.test"), s.status(method, path, "Origin", "http://other.test")
		if own != http.StatusOK || host != http.StatusForbidden || origin != http.StatusForbidden {
			t.Errorf("%s: %d, with another Host %d, and with another Origin %d", route, own, host, origin)
		}
	}
}

func TestServeWithTLSAndTokensTakesAnyHostAndLogsNoToken(t *testing.T) {
	lender := httptest.NewTLSServer(http.NotFoundHandler()) // of a certificate, and a client that trusts it
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, err)
	dir := t.TempDir()
	write := func(name string, data []byte) string {
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
		return filepath.Join(dir, name)
	}
	s := startServer(t, []string{"WHET_INGEST_TOKEN=secret-for-uploads"}, "--data", dir,
		"--read-token-file", write("token", []byte("\ufeffsecret-for-reading\r\n")),
		"--tls-cert", write("cert", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
		"--tls-key", write("key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	s.client = lender.Client()
	got := fmt.Sprint(
		s.status(http.MethodPost, "/ingest?name=shop", "Authorization", "Bearer secret-for-uploads", "Host", "whet.test"),
		s.status(http.MethodPost, "/ingest", "Authorization", "Bearer secret-for-uploads"),
		s.status(http.MethodPost, "/ingest?name=shop", "Authorization", "Bearer secret-for-reading"),
		s.status(http.MethodGet, "/metrics", "Authorization", "Bearer secret-for-reading"))
	if s.kill(); got != "200 400 401 200" || !strings.HasPrefix(s.url, "https://") || strings.Contains(s.log.String(), "secret") {
		t.Errorf("%s replied %s, and logged:\n%s", s.url, got, &s.log)
	}
}

// serve ARG... runs whet serve on a free port until the script ends, with the
// script's tokens, and sets $WHET_SERVER. It writes a profile to goroutine.pprof.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	var env []string
	for _, name := range []string{"WHET_INGEST_TOKEN", "WHET_READ_TOKEN"} {
		env = append(env, name+"="+ts.Getenv(name))
	}
	s, err := launchServer(ts.MkAbs("."), env, args)
	ts.Check(err)
	ts.Defer(s.kill)
	ts.Setenv("WHET_SERVER", s.url)
	ts.Check(os.WriteFile(ts.MkAbs("goroutine.pprof"), s.profile, 0o600))
}
