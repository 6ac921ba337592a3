package load

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	frames "golang.org/x/net/http2"
)

// A frameAnswer answers the headers that open a stream.
type frameAnswer func(f *frames.Framer, stream uint32) error

// refusals are the answers after which net/http and gRPC would try again.
var refusals = map[string]frameAnswer{
	"refused":    func(f *frames.Framer, id uint32) error { return f.WriteRSTStream(id, frames.ErrCodeRefusedStream) },
	"malformed":  func(f *frames.Framer, id uint32) error { return f.WriteRSTStream(id, frames.ErrCodeProtocol) },
	"going away": func(f *frames.Framer, _ uint32) error { return f.WriteGoAway(0, frames.ErrCodeNo, nil) },
}

// serveFrames speaks HTTP/2 without TLS, and counts the streams.
func serveFrames(t *testing.T, answer frameAnswer) (address string, streams *atomic.Int64) {
	streams = new(atomic.Int64)
	return serveRaw(t, func(conn net.Conn) {
		f := frames.NewFramer(conn, conn)
		_, err := io.ReadFull(conn, make([]byte, len(frames.ClientPreface)))
		if err == nil {
			err = f.WriteSettings()
		}
		for err == nil {
			var frame frames.Frame
			frame, err = f.ReadFrame()
			if headers, ok := frame.(*frames.HeadersFrame); ok {
				streams.Add(1)
				err = answer(f, headers.StreamID)
			}
		}
	}), streams
}

func serveHTTP2(t *testing.T, maxStreams int, handler http.HandlerFunc) string {
	server := httptest.NewUnstartedServer(handler)
	server.Config.Protocols, server.Config.HTTP2 = new(http.Protocols), &http.HTTP2Config{MaxConcurrentStreams: maxStreams}
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	t.Cleanup(server.Close)
	return server.URL
}

func requestHTTP2(t *testing.T, address string, bodies ...string) Request {
	req := request(t, address, bodies...)
	req.HTTP2 = true
	return req
}

func TestARefusedStreamFailsAndIsNotRepeated(t *testing.T) {
	for name, refuse := range refusals {
		for _, bodies := range [][]string{nil, {"pay"}} {
			address, streams := serveFrames(t, refuse)
			r := sendSix(t, requestHTTP2(t, address, bodies...))
			if streams.Load() != 6 || r.Failed != 6 || !strings.HasPrefix(r.Errors[0].Kind, "stream ") {
				t.Errorf("%s, with %q: %d streams, and %v", name, bodies, streams.Load(), r.Errors)
			}
		}
	}
}

func TestHTTP2KeepsToTheServersLimitOnStreams(t *testing.T) {
	const inFlight = 20
	var arrived atomic.Int64
	all := make(chan struct{})
	address := serveHTTP2(t, 3, func(_ http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == inFlight {
			close(all)
		}
		select {
		case <-all:
		case <-r.Context().Done():
		}
	})
	r, err := Run(t.Context(), requestHTTP2(t, address), Options{Concurrency: inFlight, Requests: inFlight, Rounds: 1})
	if err != nil || r.Failed > 0 || arrived.Load() != inFlight {
		t.Errorf("%d arrived: %+v, %v", arrived.Load(), r, err)
	}
}

func TestHTTP2SendsThePathAsTypedAndReadsWhileItWrites(t *testing.T) {
	const path, size = "//a%2Fb/{c}?d=[1]", 8 << 20
	address := serveHTTP2(t, 0, func(w http.ResponseWriter, r *http.Request) {
		if n, _ := io.Copy(w, r.Body); n != size || r.RequestURI != path {
			t.Errorf("%d bytes came for %s", n, r.RequestURI)
		}
	})
	r, err := Run(t.Context(), requestHTTP2(t, address+path, strings.Repeat("x", size)), Options{Concurrency: 2, Requests: 2, Rounds: 1})
	if err != nil || r.Failed > 0 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestHTTP2SaysThatAServerDoesNotSpeakIt(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	_, err := Run(t.Context(), requestHTTP2(t, server.URL), Options{Concurrency: 1, Duration: time.Minute, Rounds: 1})
	if err == nil || !strings.Contains(err.Error(), "did not answer in HTTP/2") {
		t.Errorf("got %v", err)
	}
}
