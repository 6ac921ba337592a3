package load

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

const (
	// pprofGrace is how long net/http/pprof may take, beyond any recording.
	pprofGrace = 30 * time.Second
	// maxProfileSize is over prof.Parse's limit, which then gives the error.
	maxProfileSize = 257 << 20
	maxRedirects   = 10 // as in net/http
)

// An endpoint is a server's net/http/pprof.
type endpoint struct {
	index  *url.URL
	client *http.Client
}

// newEndpoint takes the address of the server, of its pprof index, or of any page of that.
func newEndpoint(address string, req Request) (endpoint, error) {
	u, err := ParseTarget(address)
	if err != nil {
		return endpoint{}, err
	}
	if before, _, found := strings.Cut(u.Path, prof.IndexPath); found || strings.Trim(u.Path, "/") == "" {
		u.Path, u.RawPath = strings.TrimSuffix(before, "/")+prof.IndexPath, ""
	}
	transport := &http.Transport{TLSClientConfig: req.TLS.Clone(), DisableCompression: true}
	return endpoint{u, &http.Client{Transport: transport, CheckRedirect: stayOnServer}}, nil
}

// stayOnServer refuses a redirect that would take the URL's query, as the Referer,
// or its password to another server.
func stayOnServer(next *http.Request, via []*http.Request) error {
	switch first := via[0].URL; {
	case next.URL.Scheme != first.Scheme || next.URL.Host != first.Host:
		return fmt.Errorf("it redirects to another server, %s://%s; if that is the one, give its address",
			next.URL.Scheme, next.URL.Host)
	case len(via) == maxRedirects:
		return errors.New("it redirects without end")
	}
	return nil
}

// get passes a page to read. The page may record for some seconds first.
func (e endpoint) get(
	ctx context.Context, page string, params url.Values, seconds int, read func(io.Reader) error,
) error {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(seconds)*time.Second+pprofGrace)
	defer cancel()
	u, query := e.index.JoinPath(page), e.index.Query()
	for _, name := range []string{"seconds", "debug", "gc"} { // which choose what a page holds
		query.Del(name)
	}
	maps.Copy(query, params)
	u.RawQuery = query.Encode()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return e.scrubbed(err)
	}
	resp, err := e.client.Do(req)
	if err != nil {
		return e.scrubbed(errors.Unwrap(err)) // the wrapper quotes the URL
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return e.scrubbed(prof.StatusError(resp))
	}
	return read(io.LimitReader(resp.Body, maxProfileSize))
}

// profile returns a profile without the profiler's own work.
func (e endpoint) profile(ctx context.Context, page string, seconds int) (p *prof.Profile, err error) {
	params := url.Values{}
	if seconds > 0 {
		params.Set("seconds", strconv.Itoa(seconds))
	}
	err = e.get(ctx, page, params, seconds, func(body io.Reader) error {
		data, err := io.ReadAll(body)
		if err == nil {
			p, err = prof.Parse(data)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return p.WithoutProfiler(), nil
}

// allocations returns the profile of all allocations so far. That lags by a
// collection, so it asks for one first.
func (e endpoint) allocations(ctx context.Context) (*prof.Profile, error) {
	err := e.get(ctx, "heap", url.Values{"gc": {"1"}}, 0, func(body io.Reader) error {
		_, err := io.Copy(io.Discard, body)
		return err
	})
	if err != nil {
		return nil, err
	}
	return e.profile(ctx, "allocs", 0)
}

// allocated is an amount of allocation.
type allocated struct{ bytes, objects float64 }

func (a allocated) minus(b allocated) allocated {
	return allocated{a.bytes - b.bytes, a.objects - b.objects}
}

// memStats returns the runtime's exact counters, which end the heap profile's text
// form. The server reads them before it writes that.
func (e endpoint) memStats(ctx context.Context) (a allocated, err error) {
	err = e.get(ctx, "heap", url.Values{"debug": {"1"}}, 0, func(body io.Reader) error {
		wanted := map[string]*float64{"# TotalAlloc": &a.bytes, "# Mallocs": &a.objects}
		lines := bufio.NewScanner(body)
		lines.Buffer(nil, maxHeaderSize)
		for lines.Scan() {
			name, text, _ := strings.Cut(lines.Text(), " = ")
			if n, err := strconv.ParseUint(text, 10, 64); err == nil && wanted[name] != nil {
				*wanted[name] = float64(n)
				delete(wanted, name)
			}
		}
		if lines.Err() == nil && len(wanted) > 0 {
			return errors.New("its heap page has no runtime.MemStats; check that it is net/http/pprof")
		}
		return lines.Err()
	})
	return a, err
}

func (e endpoint) scrubbed(err error) error { return Request{URL: e.index}.scrubbed(err) }

func (e endpoint) wrap(err error) error { return fmt.Errorf("--pprof %s: %w", display(e.index), err) }
