package load

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const emptyOK = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"

// serveRaw hands each connection to talk, and returns the address.
func serveRaw(t *testing.T, talk func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				talk(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

// serveRequests calls answer with the head of each request, until it returns false.
func serveRequests(t *testing.T, answer func(net.Conn, *http.Request) bool) string {
	return serveRaw(t, func(conn net.Conn) {
		for source := bufio.NewReader(conn); ; {
			if r, err := http.ReadRequest(source); err != nil || !answer(conn, r) {
				return
			}
		}
	})
}

func TestHTTP1WritesWhatWasTyped(t *testing.T) {
	wires := make(chan string, 6)
	address := serveRaw(t, func(conn net.Conn) {
		var wire bytes.Buffer
		if r, err := http.ReadRequest(bufio.NewReader(io.TeeReader(conn, &wire))); err == nil {
			_, _ = io.Copy(io.Discard, r.Body)
			wires <- strings.ReplaceAll(wire.String(), "\r\n", "|")
			fmt.Fprint(conn, "HTTP/1.0 200 OK\r\n\r\n")
		}
	})
	const defaults = "Host: ADDRESS|User-Agent: whet|"
	for _, c := range []struct {
		path, body string
		header     Header
		want       string
	}{
		{"", "", nil, "GET / HTTP/1.1|" + defaults + "|"},
		{"//a%2Fb/../{c}/é x?b=%2f&a=[1];#end", "", nil, "GET //a%2Fb/../{c}/%C3%A9%20x?b=%2f&a=[1]; HTTP/1.1|" + defaults + "|"},
		{
			"/?", "", Header{{"x-b", "1"}, {"SOAPAction", ""}, {"X_A", "2"}, {"x-b", "3"}, {"host", "h"}, {"user-agent", ""}, {"Trailer", "T"}},
			"GET /? HTTP/1.1|x-b: 1|SOAPAction: |X_A: 2|x-b: 3|host: h|user-agent: |Trailer: T||",
		},
		{"", "hello", Header{{"transfer-encoding", "chunked"}}, "POST / HTTP/1.1|Host: ADDRESS|transfer-encoding: chunked|User-Agent: whet||5|hello|0||"},
		{"", "{}", Header{{"content-length", "2"}, {"content-type", ""}}, "POST / HTTP/1.1|Host: ADDRESS|content-length: 2|content-type: |User-Agent: whet||{}"},
		{"", "\xff\xfe{\x00}\x00", nil, "POST / HTTP/1.1|" + defaults + "Content-Type: application/json|Content-Length: 2||{}"},
		{"", "\uFEFFa,b", nil, "POST / HTTP/1.1|" + defaults + "Content-Length: 6||\uFEFFa,b"},
		{"", "\uFEFF1", Header{{"Content-Type", "text/csv"}}, "POST / HTTP/1.1|Host: ADDRESS|Content-Type: text/csv|User-Agent: whet|Content-Length: 4||\uFEFF1"},
	} {
		req := request(t, address+c.path, strings.Fields(c.body)...)
		req.Header = c.header
		if r := sendSix(t, req); r.Failed > 0 {
			t.Fatalf("%s: %v", c.want, r.Errors)
		}
		for range 6 {
			if got := strings.Replace(<-wires, address, "ADDRESS", 1); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		}
	}
}

func TestAHeaderThatCannotBeSentIsRefused(t *testing.T) {
	address := serveRaw(t, func(net.Conn) {})
	for _, c := range []struct {
		http2  bool
		header Header
	}{
		{false, Header{{"Content-Length", "3"}}},
		{false, Header{{"Transfer-Encoding", "gzip"}}},
		{false, Header{{"Transfer-Encoding", "chunked"}, {"Content-Length", "5"}}},
		{true, Header{{"Transfer-Encoding", "chunked"}}},
		{true, Header{{"connection", "close"}}},
		{true, Header{{"Host", "a"}, {"Host", "b"}}},
	} {
		req := request(t, address, "hello")
		req.HTTP2, req.Header = c.http2, c.header
		if _, err := Run(t.Context(), req, Options{}); err == nil || !strings.Contains(err.Error(), "--header "+c.header[0].Name) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// openCaller returns a function that makes one call. Each is as if after an hour's pause.
func openCaller(t *testing.T, req Request) func() outcome {
	target, err := open(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	c := target.newCaller().(*connection)
	t.Cleanup(c.hangUp)
	deadline := time.Now()
	return func() outcome {
		c.lastUsed, deadline = c.lastUsed.Add(-time.Hour), deadline.Add(time.Hour)
		return c.call(t.Context(), 0, deadline)
	}
}

func TestADroppedRequestFailsAndIsNotRepeated(t *testing.T) {
	var seen atomic.Int64
	call := openCaller(t, request(t, serveRequests(t, func(conn net.Conn, _ *http.Request) bool {
		if seen.Add(1)%2 == 0 {
			return false
		}
		fmt.Fprint(conn, emptyOK)
		return true
	})))
	for i, want := range []string{"", connectionLost, "", connectionLost} {
		if o := call(); o.failure != want || seen.Load() != int64(i+1) {
			t.Errorf("request %d: %+v, and the server has seen %d", i+1, o, seen.Load())
		}
	}
}

func TestAnIdleConnectionThatTheServerClosedIsNoFailure(t *testing.T) {
	for _, start := range []func(http.Handler) *httptest.Server{httptest.NewServer, httptest.NewTLSServer} {
		server := start(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		defer server.Close()
		call := openCaller(t, request(t, server.URL))
		for i := range 3 {
			if o := call(); o.failure != "" {
				t.Errorf("request %d to %s: %+v", i, server.URL, o)
			}
			server.CloseClientConnections()
			time.Sleep(10 * time.Millisecond) // for the kernel to pass it on
		}
	}
}

func TestALargeUploadMeetsEachKindOfEarlyReply(t *testing.T) {
	const size = 16 << 20 // over what the sockets' buffers hold
	body := strings.Repeat("x", size)
	for _, c := range []struct {
		name, want string
		answer     func(net.Conn, *http.Request) bool
	}{
		{"an echo", "200 OK", func(conn net.Conn, r *http.Request) bool {
			fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n", size)
			_, err := io.Copy(conn, r.Body)
			return err == nil
		}},
		{"a refusal, and no more reading", "413 Request Entity Too Large", func(conn net.Conn, _ *http.Request) bool {
			fmt.Fprint(conn, "HTTP/1.1 413 No\r\nContent-Length: 0\r\n\r\n")
			<-t.Context().Done()
			return false
		}},
		{"a success, and then the reading", "200 OK", func(conn net.Conn, r *http.Request) bool {
			fmt.Fprint(conn, emptyOK)
			if n, err := io.Copy(io.Discard, r.Body); n != size {
				t.Errorf("the upload ended after %d bytes: %v", n, err)
			}
			return true
		}},
	} {
		call := openCaller(t, request(t, serveRequests(t, c.answer), body))
		for range 2 {
			if o := call(); o.status != c.want {
				t.Errorf("%s: %+v", c.name, o)
			}
		}
	}
}
