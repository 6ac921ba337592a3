package load

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"net/http"
)

const (
	readBufferSize = 16 << 10
	maxHeaderSize  = 1 << 20
)

// A reply is what matters of a response.
type reply struct {
	status int
	last   bool // on its connection
}

// A replyReader reads HTTP/1 responses, and discards their bodies.
type replyReader struct {
	*bufio.Reader
	source io.LimitedReader // limited while a header is read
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

// read takes one whole response to a request with req's method.
func (r *replyReader) read(req *http.Request) (reply, error) {
	if _, err := r.Peek(1); err != nil {
		return reply{}, err
	}
	next, err := r.readBuffered(req)
	if err == nil && r.Buffered() > 0 && next.status != http.StatusSwitchingProtocols {
		return reply{}, errors.New("more bytes follow the reply than its header allows for")
	}
	return next, err
}

func (r *replyReader) readBuffered(req *http.Request) (reply, error) {
	buffered, _ := r.Peek(r.Buffered())
	status, size, ok := plainReply(buffered)
	if !ok || req.Method == http.MethodHead {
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
		r.source.N = math.MaxInt64
		if err != nil {
			return reply{}, err
		}
		if _, err = io.Copy(io.Discard, resp.Body); err != nil {
			return reply{}, err
		}
		resp.Body.Close()
		upgraded := resp.StatusCode == http.StatusSwitchingProtocols
		if resp.StatusCode >= http.StatusOK || upgraded {
			return reply{resp.StatusCode, resp.Close || upgraded}, nil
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
	hasNoBody := status < http.StatusOK || status == http.StatusNoContent || status == http.StatusNotModified
	if !ok || len(code) != 3 || hasNoBody {
		return 0, 0, false
	}
	for length := -1; ; {
		line, rest, ok = cutLine(rest)
		if !ok || len(line) == 0 {
			return status, len(data) - len(rest) + length, ok && length >= 0
		}
		name, value, _ := bytes.Cut(line, []byte(":"))
		switch {
		case line[0] == ' ', line[0] == '\t', is(name, "transfer-encoding"),
			is(name, "connection") && !is(bytes.TrimSpace(value), "keep-alive"):
			return 0, 0, false
		case is(name, "content-length"):
			repeated := length >= 0
			length = decimal(bytes.TrimSpace(value))
			if repeated || length < 0 {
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

// decimal returns -1 for anything but one to nine digits, which fit an int of 32 bits.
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
