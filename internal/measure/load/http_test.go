package load

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

func request(t testing.TB, address string, bodies ...string) Request {
	u, err := ParseTarget(address)
	if err != nil {
		t.Fatal(err)
	}
	req := Request{URL: u, Timeout: time.Minute, TLS: &tls.Config{InsecureSkipVerify: true}}
	for _, body := range bodies {
		req.Bodies = append(req.Bodies, []byte(body))
	}
	return req
}

func sendSix(t *testing.T, req Request) *Result {
	t.Helper()
	r, err := Run(t.Context(), req, Options{Concurrency: 1, Requests: 6, Rounds: 1})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEachProtocolSendsWhatWasAsked(t *testing.T) {
	for _, c := range []struct {
		secure, http2, noKeepAlive bool
		major, connections         int
	}{{false, false, false, 1, 1}, {false, false, true, 1, 6}, {true, false, false, 1, 1}, {false, true, false, 2, 1}, {true, true, false, 2, 1}} {
		var mu sync.Mutex
		seen, peers := map[string]int{}, map[string]bool{}
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			body, _ := io.ReadAll(r.Body)
			_, password, _ := r.BasicAuth()
			seen[fmt.Sprintf("%d %s %s %s %s %s", r.ProtoMajor, r.Method, r.Host, r.RequestURI, password, body)]++
			peers[r.RemoteAddr] = true
		}))
		if server.EnableHTTP2 = c.http2; c.secure {
			server.StartTLS()
		} else {
			server.Config.Protocols = new(http.Protocols)
			server.Config.Protocols.SetHTTP1(true)
			server.Config.Protocols.SetUnencryptedHTTP2(true)
			server.Start()
		}
		req := request(t, strings.Replace(server.URL, "//", "//me:sesame@", 1)+"/p?key=sesame", "a", "b")
		req.Header, req.HTTP2, req.NoKeepAlive = Header{{"Host", "shop.test"}}, c.http2, c.noKeepAlive
		r := sendSix(t, req)
		server.Close()
		start := fmt.Sprint(c.major, " POST shop.test /p?key=sesame sesame ")
		if !maps.Equal(seen, map[string]int{start + "a": 3, start + "b": 3}) || len(peers) != c.connections || r.Failed > 0 || strings.Contains(r.Target, "sesame") {
			t.Errorf("%+v: saw %v on %d connections; %s had %v", c, seen, len(peers), r.Target, r.Errors)
		}
	}
}

func TestEachKindOfReplyIsReadToItsEnd(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\n"
	for _, c := range []struct{ method, reply, want string }{
		{"GET", ok + "Content-Length: 100000\r\n\r\n" + strings.Repeat("x", 100000), "200 OK"},
		{"GET", ok + "Transfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\nTrailer: t\r\n\r\n", "200 OK"},
		{"HEAD", ok + "Content-Length: 5\r\n\r\n", "200 OK"},
		{"GET", "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n", "204 No Content"},
		{"GET", "HTTP/1.1 302 Found\r\nLocation: /\r\nContent-Length: 0\r\n\r\n", "302 Found"},
		{"GET", "HTTP/1.0 200 OK\r\n\r\nand close", "200 OK"},
		{"GET", "HTTP/1.1 503 No\r\nContent-Length: 0\r\n\r\n", "failed: 503 Service Unavailable"},
		{"GET", ok + "Content-Length: 50\r\n\r\nand close", "failed: connection lost"},
		{"GET", ok + "Content-Length: 0\r\n\r\n" + ok + "Content-Length: 0\r\n\r\nand close", "failed: bad reply"},
		{"GET", "SSH-2.0\r\nand close", "failed: bad reply"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			conn, buffered, err := http.NewResponseController(w).Hijack()
			for ; err == nil; _, err = http.ReadRequest(buffered.Reader) {
				if fmt.Fprint(conn, c.reply); strings.HasSuffix(c.reply, "and close") {
					break
				}
			}
			conn.Close()
		}))
		req := request(t, server.URL)
		req.Method = c.method
		r := sendSix(t, req)
		server.Close()
		for _, f := range r.Errors {
			r.Statuses["failed: "+f.Kind] = f.Count
		}
		if r.Statuses[c.want] != 6 {
			t.Errorf("%.50q: got %v, want %s", c.reply, r.Statuses, c.want)
		}
	}
}

func FuzzPlainReplyAgreesWithNetHTTP(f *testing.F) {
	for _, header := range []string{"", "Connection: close\r\n", "connection: Keep-Alive\r\n", "Content-Length: 3\r\n", " 1\r\n", "Transfer-Encoding: chunked\r\n", "A: b\n\n"} {
		f.Add([]byte("HTTP/1.1 200 OK\r\ncontent-length: 2\r\n" + header + "\r\nhi, and more"))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		status, size, ok := plainReply(data)
		source := bytes.NewReader(data)
		buffered := bufio.NewReader(source)
		resp, err := http.ReadResponse(buffered, nil)
		if !ok || err != nil {
			return // net/http is stricter about headers that don't delimit a reply
		}
		defer resp.Body.Close()
		if want := len(data) - source.Len() - buffered.Buffered() + int(resp.ContentLength); status != resp.StatusCode || size != want || resp.Close {
			t.Errorf("got status %d and size %d, want %d and %d; close is %v", status, size, resp.StatusCode, want, resp.Close)
		}
	})
}

func BenchmarkHTTP1(b *testing.B) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "hello") }))
	defer server.Close()
	if _, err := Run(b.Context(), request(b, server.URL), Options{Concurrency: 32, Requests: int64(b.N), Rounds: 1}); err != nil {
		b.Fatal(err)
	}
}
