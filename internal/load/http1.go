package load

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"math"
	"net"
	"net/http"
	"runtime"
	"time"
)

const (
	readBufferSize = 16 << 10
	maxHeaderSize  = 1 << 20
	// staleAfter is the least idle time after which a server may have hung up for that reason.
	staleAfter = 250 * time.Millisecond
)

// An http1 writes requests that net/http encoded once. Its Transport would spend
// several times as much on each, in goroutines and allocations.
type http1 struct {
	*httpTarget
	encoded [][]byte
}

func newHTTP1(t *httpTarget) (*http1, error) {
	h := &http1{httpTarget: t}
	for _, req := range t.requests {
		var wire bytes.Buffer
		if err := req.Write(&wire); err != nil {
			return nil, err
		}
		h.encoded = append(h.encoded, wire.Bytes())
	}
	return h, nil
}

func (t *http1) newCaller() caller { return &connection{http1: t} }
func (t *http1) close()            {}

// A connection dials when it is first needed, and again after a failure.
type connection struct {
	*http1
	conn     net.Conn // nil if there is none
	replies  *replyReader
	unwatch  func() bool
	deadline time.Time // of the last request
}

func (c *connection) call(ctx context.Context, n int64, deadline time.Time) outcome {
	stale := c.conn != nil && deadline.Sub(c.deadline) > staleAfter
	c.deadline = deadline
	err := c.send(ctx, inTurn(c.encoded, n))
	if err != nil && stale && failed(err).broken() {
		c.hangUp()
		err = c.send(ctx, inTurn(c.encoded, n))
	}
	var r reply
	if err == nil {
		r, err = c.replies.read(c.requests[0])
	}
	if err != nil || r.last || c.NoKeepAlive {
		c.hangUp()
	}
	if err != nil {
		return failed(err)
	}
	return c.outcomes[r.status]
}

// send returns when the reply starts.
func (c *connection) send(ctx context.Context, request []byte) error {
	if c.conn == nil {
		conn, err := c.dial(ctx, "http/1.1", c.deadline)
		if err != nil {
			return err
		}
		c.conn, c.unwatch = conn, context.AfterFunc(ctx, func() { conn.Close() })
		c.replies = c.replies.reset(conn)
	}
	if err := c.conn.SetDeadline(c.deadline); err != nil {
		return err
	}
	_, writeErr := c.conn.Write(request)
	// While others send, the reply may come, which saves a read that finds nothing.
	runtime.Gosched()
	// A server may refuse a body, and say so, before it has all been written.
	if _, err := c.replies.Peek(1); err != nil {
		return cmp.Or(writeErr, err)
	}
	c.replies.cutShort = writeErr != nil
	return nil
}

func (c *connection) hangUp() {
	if c.conn != nil {
		c.unwatch()
		c.conn.Close()
		c.conn = nil
	}
}

// A reply is what matters of a response.
type reply struct {
	status int
	last   bool // on its connection
}

// A replyReader reads responses, and discards their bodies.
type replyReader struct {
	*bufio.Reader
	source   io.LimitedReader // limited while a header is read
	cutShort bool             // the request was
}

// reset reuses r's buffer, unless r is nil.
func (r *replyReader) reset(source io.Reader) *replyReader {
	if r == nil {
		r = &replyReader{Reader: bufio.NewReaderSize(nil, readBufferSize)}
	}
	r.source = io.LimitedReader{R: source, N: math.MaxInt64}
	r.Reset(&r.source)
	return r
}

func (r *replyReader) read(req *http.Request) (reply, error) {
	buffered, _ := r.Peek(r.Buffered())
	status, size, ok := plainReply(buffered)
	if !ok || req.Method == http.MethodHead || r.cutShort {
		return r.readAny(req)
	}
	_, err := r.Discard(size)
	return reply{status: status}, err
}

// readAny passes over interim responses.
func (r *replyReader) readAny(req *http.Request) (reply, error) {
	for {
		r.source.N = maxHeaderSize
		resp, err := http.ReadResponse(r.Reader, req)
		if r.source.N = math.MaxInt64; err != nil {
			return reply{}, err
		}
		if _, err = io.Copy(io.Discard, resp.Body); err != nil {
			return reply{}, err
		}
		resp.Body.Close()
		upgraded := resp.StatusCode == http.StatusSwitchingProtocols
		if resp.StatusCode >= http.StatusOK || upgraded {
			return reply{resp.StatusCode, resp.Close || upgraded || r.cutShort}, nil
		}
	}
}

// plainReply returns the status and whole size of the commonest kind of response:
// one whose header is all in data, gives a length, and keeps the connection.
// Any other is left to net/http.
func plainReply(data []byte) (status, size int, ok bool) {
	line, rest, _ := cutLine(data)
	line, ok = bytes.CutPrefix(line, []byte("HTTP/1.1 "))
	code, _, _ := bytes.Cut(line, []byte(" "))
	status = decimal(code)
	if !ok || len(code) != 3 || status < http.StatusOK || status == http.StatusNoContent || status == http.StatusNotModified {
		return 0, 0, false
	}
	for length := -1; ; {
		if line, rest, ok = cutLine(rest); !ok || len(line) == 0 {
			return status, len(data) - len(rest) + length, ok && length >= 0
		}
		name, value, _ := bytes.Cut(line, []byte(":"))
		switch {
		case line[0] == ' ', line[0] == '\t', is(name, "transfer-encoding"),
			is(name, "connection") && !is(bytes.TrimSpace(value), "keep-alive"):
			return 0, 0, false
		case is(name, "content-length"):
			repeated := length >= 0
			if length = decimal(bytes.TrimSpace(value)); repeated || length < 0 {
				return 0, 0, false
			}
		}
	}
}

func cutLine(data []byte) (line, rest []byte, ok bool) {
	end := bytes.IndexByte(data, '\n')
	if end < 1 || data[end-1] != '\r' {
		return nil, nil, false
	}
	return data[:end-1], data[end+1:], true
}

func is(text []byte, word string) bool {
	return len(text) == len(word) && bytes.EqualFold(text, []byte(word))
}

// decimal returns -1 for anything but one to nine digits.
func decimal(digits []byte) (n int) {
	if len(digits) == 0 || len(digits) > 9 {
		return -1
	}
	for _, d := range digits {
		if d < '0' || d > '9' {
			return -1
		}
		n = n*10 + int(d-'0')
	}
	return n
}
