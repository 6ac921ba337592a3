package load

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"
	"time"
)

// A target is a server that was reached.
type target interface {
	fmt.Stringer     // without credentials
	notes() noteList // on what was not sent quite as typed
	newCaller() caller
	close()
}

// A caller sends one request at a time, never twice, and reads the whole reply.
type caller interface {
	call(ctx context.Context, n int64, deadline time.Time) outcome
	hangUp()
}

// An outcome is what became of a request.
type outcome struct {
	status  string // "" if the server gave none
	failure string // the kind, of which there are few; "" for a success
	err     error  // may be nil
}

// Kinds of failure that the server has no word for.
const (
	timedOut       = "timeout"
	neverSent      = "timeout in the queue"
	unfinished     = "unfinished"
	noConnection   = "no connection"
	connectionLost = "connection lost"
	refused        = "stream refused"
	streamReset    = "stream reset"
)

func (o outcome) waited() bool {
	return o.failure == timedOut || o.failure == neverSent || o.failure == unfinished
}

// broken reports whether the connection failed.
func (o outcome) broken() bool { return o.status == "" && !o.waited() }

func failed(err error) outcome {
	netErr, isNet := errors.AsType[net.Error](err)
	opErr, isOp := errors.AsType[*net.OpError](err)
	kind := "bad reply"
	switch {
	case isNet && netErr.Timeout():
		return outcome{failure: timedOut, err: err}
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.EADDRNOTAVAIL):
		kind = "whet ran out of sockets"
	case isOp && opErr.Op == "dial":
		kind = noConnection
	case isOp, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		kind = connectionLost
	}
	return outcome{failure: kind, err: err}
}

// open finds out whether the server is there, and sends it no request to be measured.
func open(ctx context.Context, r Request) (target, error) {
	protocol := "http/1.1"
	if r.HTTP2 || r.IsGRPC() {
		protocol = "h2"
	}
	conn, err := r.dial(ctx, protocol, time.Now().Add(r.Timeout))
	if err != nil {
		return nil, fmt.Errorf("can't reach %s: %w; %s", r.address(), err, remedy(err))
	}
	conn.Close()
	secure, isTLS := conn.(*tls.Conn)
	if isTLS && protocol == "h2" && secure.ConnectionState().NegotiatedProtocol != protocol {
		return nil, fmt.Errorf("%s does not offer HTTP/2, which --http2 and gRPC need", r.address())
	}
	if r.IsGRPC() {
		return openGRPC(ctx, r)
	}
	return openHTTP(r)
}

func remedy(err error) string {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "give its authority with --cacert, or skip the check with --insecure"
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "for a server without TLS, use http:// or grpc://"
	}
	if strings.Contains(err.Error(), "no application protocol") {
		return "it wants another version of HTTP, which --http2 chooses"
	}
	return "check the address, and that the server is running"
}
