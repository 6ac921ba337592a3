package load

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// A Request says what to send, and where.
type Request struct {
	URL     *url.URL // from ParseTarget
	Header  Header   // or gRPC metadata
	Bodies  [][]byte // sent in turn; JSON for gRPC
	TLS     *tls.Config
	Timeout time.Duration

	// For HTTP only.
	Method      string // "" for GET, or POST with a body
	HTTP2       bool
	NoKeepAlive bool
	Statuses    []int // that count as success; if none, all below 400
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

// path returns the URL's path as it was typed, but for the bytes that a request
// line can't hold. EscapedPath would encode the whole anew for one brace, and so
// turn a %2F into a slash.
func (r Request) path() string {
	var path strings.Builder
	for _, b := range []byte(cmp.Or(r.URL.RawPath, r.URL.EscapedPath(), "/")) {
		if b == ' ' || b >= utf8.RuneSelf {
			fmt.Fprintf(&path, "%%%02X", b)
		} else {
			path.WriteByte(b)
		}
	}
	return path.String()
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

// header adds the URL's credentials to the user's header.
func (r Request) header() Header {
	if r.URL.User == nil {
		return r.Header
	}
	return r.Header.withDefault("Authorization", "Basic "+basicToken(r.URL.User))
}

func basicToken(user *url.Userinfo) string {
	password, _ := user.Password()
	return base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
}

// tlsConfig offers one protocol, and verifies the name in a Host header if there is one.
func (r Request) tlsConfig(protocol string) *tls.Config {
	config := cmp.Or(r.TLS, &tls.Config{}).Clone()
	config.NextProtos = []string{protocol}
	config.ServerName = (&url.URL{Host: cmp.Or(r.Header.get("Host"), r.URL.Host)}).Hostname()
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
