package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// ListenLocal listens on a loopback address, given as host:port, :port or port.
func ListenLocal(ctx context.Context, address string) (net.Listener, error) {
	if _, err := strconv.Atoi(address); err == nil {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address such as localhost:8080", address)
	}
	host = cmp.Or(host, "localhost")
	if !isLoopback(host) {
		return nil, fmt.Errorf("%s is not loopback, and anyone who reached it could read your source; "+
			"forward a port with ssh -L, or share an --html file", host)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port, or 0 for any", err)
	}
	return listener, nil
}

func isLoopback(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback()
}

// LocalOnly refuses what another site could make a browser send: a request for a
// name that it points at this machine, or one from its own pages. Any port
// passes, so that a tunnel works.
func LocalOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
		followsLink := r.Header.Get("Sec-Fetch-Dest") == "document" && r.Method == http.MethodGet
		fromOtherOrigin := origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host
		fromOtherSite := site == "cross-site" || site == "same-site"
		switch {
		case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "this server answers only to localhost", http.StatusForbidden)
		case fromOtherOrigin, fromOtherSite && !followsLink:
			http.Error(w, "this server answers only to its own pages", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// Serve answers requests until ctx ends, which is no error.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
