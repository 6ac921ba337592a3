package load

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A Request says what to send, and where.
type Request struct {
	URL     *url.URL    // from ParseTarget
	Header  http.Header // or gRPC metadata
	Bodies  [][]byte    // sent in turn; JSON for gRPC
	TLS     *tls.Config
	Timeout time.Duration

	// For HTTP only.
	Method      string // "" for GET, or POST with a body
	HTTP2       bool
	NoKeepAlive bool
	Statuses    []int // that count as success; if none, all below 400
}

// A target is a server that was reached.
type target interface {
	fmt.Stringer // without credentials
	newCaller() caller
	close()
}

// A caller sends one request at a time, and reads the whole reply.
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
	timedOut     = "timeout"
	neverSent    = "timeout in the queue"
	unfinished   = "unfinished"
	noConnection = "no connection"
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
		kind = "connection lost"
	}
	return outcome{failure: kind, err: err}
}

// ParseTarget reads a URL whose scheme is http, https, grpc or grpcs. Without
// one it is http.
func ParseTarget(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if scheme, _, found := strings.Cut(text, "://"); !found || strings.ContainsAny(scheme, "/?") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	switch {
	case err != nil: // its message can quote a password
		return nil, errors.New("not a valid URL; percent-encode any special characters")
	case !slices.Contains([]string{"http", "https", "grpc", "grpcs"}, u.Scheme):
		return nil, errors.New("the URL must start with http://, https://, grpc:// or grpcs://")
	case u.Host == "":
		return nil, errors.New("the URL has no host; give one such as http://localhost:8080/")
	case u.Hostname() == "":
		u.Host = "localhost" + u.Host
	}
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	return u, nil
}

// IsGRPC reports whether the URL names a gRPC server.
func (r Request) IsGRPC() bool { return strings.HasPrefix(r.URL.Scheme, "grpc") }

func (r Request) secure() bool { return strings.HasSuffix(r.URL.Scheme, "s") }

func (r Request) address() string {
	port := "80"
	if r.secure() {
		port = "443"
	}
	return net.JoinHostPort(r.URL.Hostname(), cmp.Or(r.URL.Port(), port))
}

// header adds the URL's credentials to a copy of the user's header.
func (r Request) header() http.Header {
	h := http.Header{}
	if user := r.URL.User; user != nil {
		password, _ := user.Password()
		h.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	for name, values := range r.Header {
		h[name] = values
	}
	return h
}

// tlsConfig offers one protocol, and verifies the name in a Host header if there is one.
func (r Request) tlsConfig(protocol string) *tls.Config {
	config := cmp.Or(r.TLS, &tls.Config{}).Clone()
	config.NextProtos = []string{protocol}
	config.ServerName = (&url.URL{Host: cmp.Or(r.Header.Get("Host"), r.URL.Host)}).Hostname()
	return config
}

// dial connects, with TLS if the scheme has it.
func (r Request) dial(ctx context.Context, protocol string, deadline time.Time) (net.Conn, error) {
	dialer := &net.Dialer{Deadline: deadline}
	if !r.secure() {
		return dialer.DialContext(ctx, "tcp", r.address())
	}
	return (&tls.Dialer{NetDialer: dialer, Config: r.tlsConfig(protocol)}).DialContext(ctx, "tcp", r.address())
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
	if secure, ok := conn.(*tls.Conn); ok && protocol == "h2" && secure.ConnectionState().NegotiatedProtocol != protocol {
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

// display leaves out the parts of a URL that may be credentials.
func display(u *url.URL) string {
	text := (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
	if u.RawQuery != "" {
		text += "?…"
	}
	return text
}

// shortestSecret keeps scrub from hiding every "1" or "gzip".
const shortestSecret = 6

// scrub hides what a server may have echoed of the request's credentials.
func (r Request) scrub(text string) string {
	password, _ := r.URL.User.Password()
	secrets := []string{password, r.URL.RawQuery}
	for _, values := range r.URL.Query() {
		secrets = append(secrets, values...)
	}
	header := r.header()
	header.Del("Host")
	for _, values := range header {
		secrets = append(secrets, strings.Fields(strings.Join(values, " "))...)
	}
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "xxxxx")
		}
	}
	return text
}
