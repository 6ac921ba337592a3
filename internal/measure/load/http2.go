package load

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"
)

// connectionsToTry bounds the search for a connection that stays open until the
// request is written. A second is rarely needed.
const connectionsToTry = 3

// An http2 is its own caller, as all requests share its connections. It keeps them
// itself, because a Transport sends a request again when the server refuses it.
type http2 struct {
	*httpTarget
	requests []*http.Request // one a message
	conns    atomic.Pointer[[]*http.ClientConn]
	dialling chan struct{} // full while one request dials, and changes conns
}

func newHTTP2(t *httpTarget) (*http2, error) {
	if err := t.Header.checkForHTTP2(); err != nil {
		return nil, err
	}
	host, err := httpguts.PunycodeHostPort(cmp.Or(t.Header.get("Host"), t.host))
	if err != nil || !httpguts.ValidHostHeader(host) {
		return nil, errors.New("--header Host must be a name or an address, with or without a port")
	}
	h := &http2{httpTarget: t, dialling: make(chan struct{}, 1)}
	h.conns.Store(new([]*http.ClientConn))
	// An opaque URL is sent as it is, less its scheme and host.
	address := &url.URL{Scheme: t.URL.Scheme, Host: host, Opaque: "//" + host + t.requestTarget()}
	for _, m := range t.messages {
		req := &http.Request{Method: t.Method, URL: address, Header: http.Header{}, ContentLength: int64(len(m.body))}
		for _, f := range m.header {
			req.Header.Add(f.Name, f.Value)
		}
		h.requests = append(h.requests, req)
	}
	return h, nil
}

func (t *http2) newCaller() caller { return t }
func (t *http2) hangUp()           {}

func (t *http2) close() {
	for _, conn := range *t.conns.Load() {
		conn.Close()
	}
}

func (t *http2) call(ctx context.Context, n int64, deadline time.Time) (o outcome) {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for range connectionsToTry {
		conn, err := t.reserve(ctx, deadline)
		if err != nil {
			return failed(err)
		}
		var written bool
		o, written = t.exchange(ctx, conn, n)
		if written || ctx.Err() != nil {
			break
		}
	}
	return o
}

// exchange reports too whether any of the request may have been written.
func (t *http2) exchange(ctx context.Context, conn *http.ClientConn, n int64) (o outcome, written bool) {
	var started atomic.Bool
	var uploaded chan struct{} // nil if there is no body
	trace := &httptrace.ClientTrace{WroteHeaders: func() { started.Store(true) }}
	req := inTurn(t.requests, n).WithContext(httptrace.WithClientTrace(ctx, trace))
	if body := inTurn(t.messages, n).body; len(body) > 0 {
		req.Body, uploaded = io.NopCloser(bytes.NewReader(body)), make(chan struct{})
		trace.WroteRequest = func(httptrace.WroteRequestInfo) { close(uploaded) }
	}
	resp, err := conn.RoundTrip(req)
	if err != nil {
		return streamFailed(err), started.Load()
	}
	defer resp.Body.Close()
	if _, err := io.Copy(io.Discard, resp.Body); err != nil {
		return streamFailed(err), true
	}
	if uploaded != nil { // an early reply does not end the upload, but closing its body would
		select {
		case <-uploaded:
		case <-ctx.Done():
			return failed(ctx.Err()), true
		}
	}
	if resp.StatusCode < 0 || resp.StatusCode >= statusCodes {
		return failed(fmt.Errorf("status %d", resp.StatusCode)), true
	}
	return t.outcomes[resp.StatusCode], true
}

// streamFailed goes by an error's text, as net/http exports none of these.
func streamFailed(err error) outcome {
	switch text := err.Error(); {
	case strings.Contains(text, "REFUSED_STREAM"), strings.Contains(text, "graceful shutdown GOAWAY"):
		return outcome{refused, refused, err}
	case strings.Contains(text, "received from peer"):
		return outcome{streamReset, streamReset, err}
	case strings.Contains(text, "GOAWAY"):
		return outcome{failure: connectionLost, err: err}
	}
	return failed(err)
}

// reserve returns a connection that has kept a place for one request.
func (t *http2) reserve(ctx context.Context, deadline time.Time) (*http.ClientConn, error) {
	if conn := t.reserveOpen(); conn != nil {
		return conn, nil
	}
	select {
	case t.dialling <- struct{}{}:
		defer func() { <-t.dialling }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if conn := t.reserveOpen(); conn != nil {
		return conn, nil
	}
	conn, err := t.connect(ctx, deadline)
	if err != nil {
		return nil, err
	}
	if err := conn.Reserve(); err != nil {
		conn.Close()
		return nil, fmt.Errorf("the server takes no request on a new connection: %w", err)
	}
	open := slices.DeleteFunc(slices.Clone(*t.conns.Load()), func(c *http.ClientConn) bool { return c.Err() != nil })
	t.conns.Store(new(append(open, conn)))
	return conn, nil
}

func (t *http2) reserveOpen() *http.ClientConn {
	for _, conn := range *t.conns.Load() {
		if conn.Reserve() == nil {
			return conn
		}
	}
	return nil
}

// connect waits for the server's settings. Until they come net/http would open 100
// streams, and a server that allows fewer would refuse the rest.
func (t *http2) connect(ctx context.Context, deadline time.Time) (*http.ClientConn, error) {
	socket, err := t.dial(ctx, "h2", deadline)
	if err != nil {
		return nil, err
	}
	g := &greeting{Conn: socket, over: make(chan struct{})}
	transport := &http.Transport{
		Protocols: new(http.Protocols), DisableCompression: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return g, nil },
	}
	transport.Protocols.SetUnencryptedHTTP2(true) // any TLS is beneath it
	conn, err := transport.NewClientConn(ctx, "http", t.address())
	if err == nil {
		select {
		case <-g.over:
			err = g.err
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err != nil {
		socket.Close()
		return nil, err
	}
	return conn, nil
}

// settingsAck is the frame that a client writes once it has applied the server's settings.
const settingsAck = "\x00\x00\x00\x04\x01\x00\x00\x00\x00"

// A greeting watches the start of an HTTP/2 connection.
type greeting struct {
	net.Conn
	once sync.Once
	over chan struct{}
	err  error // set before over is closed
}

func (g *greeting) Write(data []byte) (int, error) {
	if bytes.HasSuffix(data, []byte(settingsAck)) {
		g.end(nil)
	}
	return g.Conn.Write(data)
}

func (g *greeting) Close() error {
	g.end(errors.New("the server did not answer in HTTP/2"))
	return g.Conn.Close()
}

func (g *greeting) end(err error) {
	g.once.Do(func() {
		g.err = err
		close(g.over)
	})
}
