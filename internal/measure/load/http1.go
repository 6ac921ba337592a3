package load

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

const (
	// smallRequest fits an empty send buffer on every system, so writing it can't block.
	smallRequest = 8 << 10
	// idleAfter is the pause from which a connection is checked before use. The check is
	// a system call, which requests that follow each other at once are spared.
	idleAfter = 200 * time.Microsecond
)

// An http1 writes requests that it encoded once. net/http would respell and reorder
// their headers, send some twice, and spend several times as much on each.
type http1 struct {
	*httpTarget
	encoded [][]byte
	asked   *http.Request // tells net/http the method that a reply is to
	closes  bool          // each request asks to close its connection
}

func newHTTP1(t *httpTarget) (*http1, error) {
	codings := t.Header.values("Transfer-Encoding")
	chunked := codings != nil
	switch {
	case chunked && !strings.HasSuffix(strings.ToLower(codings[len(codings)-1]), "chunked"):
		return nil, errors.New("--header Transfer-Encoding must end in chunked, " +
			"or the server can't find the body's end")
	case chunked && t.Header.values("Content-Length") != nil:
		return nil, errors.New("--header Transfer-Encoding and Content-Length both say where the body ends; give one")
	}
	h := &http1{httpTarget: t, asked: &http.Request{Method: t.Method}}
	h.closes = t.NoKeepAlive || httpguts.HeaderValuesContainsToken(t.Header.values("Connection"), "close")
	for _, m := range t.messages {
		h.encoded = append(h.encoded, h.encode(m, chunked))
	}
	return h, nil
}

func (t *http1) encode(m message, chunked bool) []byte {
	header := m.header
	if header.values("Host") == nil {
		header = slices.Concat(Header{{"Host", t.host}}, header)
	}
	expectsBody := slices.Contains([]string{http.MethodPost, http.MethodPut, http.MethodPatch}, t.Method)
	hasBody := expectsBody || len(m.body) > 0
	if hasBody && !chunked {
		header = header.withDefault("Content-Length", strconv.Itoa(len(m.body)))
	}
	if t.NoKeepAlive {
		header = header.withDefault("Connection", "close")
	}
	var wire bytes.Buffer
	fmt.Fprintf(&wire, "%s %s HTTP/1.1\r\n", t.Method, t.requestTarget())
	for _, f := range header {
		fmt.Fprintf(&wire, "%s: %s\r\n", f.Name, f.Value)
	}
	wire.WriteString("\r\n")
	switch {
	case !chunked:
		wire.Write(m.body)
	case len(m.body) > 0:
		fmt.Fprintf(&wire, "%x\r\n%s\r\n0\r\n\r\n", len(m.body), m.body)
	default:
		wire.WriteString("0\r\n\r\n")
	}
	return wire.Bytes()
}

func (t *http1) newCaller() caller { return &connection{http1: t} }
func (t *http1) close()            {}

// A connection dials when it is first needed, and again after a failure.
type connection struct {
	*http1
	conn     net.Conn // nil if there is none
	socket   net.Conn // conn, or what is beneath its TLS
	replies  *replyReader
	unwatch  func() bool
	lastUsed time.Time
}

func (c *connection) call(ctx context.Context, n int64, deadline time.Time) outcome {
	if err := c.prepare(ctx, deadline); err != nil {
		c.hangUp()
		return failed(err)
	}
	var r reply
	var err error
	if request := inTurn(c.encoded, n); len(request) <= smallRequest {
		r, err = c.writeThenRead(request)
	} else {
		r, err = c.readWhileWriting(request)
	}
	c.lastUsed = time.Now()
	if err != nil || r.last || c.closes {
		c.hangUp()
	}
	if err != nil {
		return failed(err)
	}
	return c.outcomes[r.status]
}

// prepare replaces a connection that the server gave up while it was idle. Once a
// request is written it is too late, since the server may have acted on it.
func (c *connection) prepare(ctx context.Context, deadline time.Time) error {
	if c.conn != nil {
		if idle := time.Since(c.lastUsed); idle > idleAfter && isStale(c.socket, idle) {
			c.hangUp()
		}
	}
	if c.conn == nil {
		conn, err := c.dial(ctx, "http/1.1", deadline)
		if err != nil {
			return err
		}
		socket := conn
		if secure, ok := conn.(*tls.Conn); ok {
			socket = secure.NetConn()
		}
		c.conn, c.socket, c.unwatch = conn, socket, context.AfterFunc(ctx, func() { socket.Close() })
		c.replies = c.replies.reset(conn)
	}
	return c.conn.SetDeadline(deadline)
}

func (c *connection) writeThenRead(request []byte) (reply, error) {
	if _, err := c.conn.Write(request); err != nil {
		return reply{}, err
	}
	// While others send, the reply may come, which saves a read that finds nothing.
	runtime.Gosched()
	return c.replies.read(c.asked)
}

// readWhileWriting serves a server that answers before it has read all: one that
// streams its reply, and reads on only as that is taken, or one that refuses the body.
func (c *connection) readWhileWriting(request []byte) (reply, error) {
	written := make(chan error, 1)
	go func() {
		_, err := c.conn.Write(request)
		written <- err
	}()
	r, err := c.replies.read(c.asked)
	wantsRest := err == nil && r.status < http.StatusMultipleChoices
	if !wantsRest {
		_ = c.conn.SetWriteDeadline(time.Now()) // fails only if closed, which ends the write too
	}
	writeErr := <-written
	if writeErr == nil {
		return r, err
	}
	c.socket.Close() // or TLS would wait to write its goodbye
	if wantsRest && errors.Is(writeErr, os.ErrDeadlineExceeded) {
		return reply{}, writeErr
	}
	return reply{status: r.status, last: true}, err
}

func (c *connection) hangUp() {
	if c.conn != nil {
		c.unwatch()
		c.conn.Close()
		c.conn = nil
	}
}
