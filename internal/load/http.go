package load

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

// statusCodes is one more than the highest that three digits can write.
const statusCodes = 1000

// An httpTarget holds what both versions of HTTP need.
type httpTarget struct {
	Request
	requests []*http.Request // one a body
	outcomes [statusCodes]outcome
}

func openHTTP(r Request) (target, error) {
	t := &httpTarget{Request: r}
	if len(t.Bodies) == 0 {
		t.Bodies, t.Method = [][]byte{nil}, cmp.Or(t.Method, http.MethodGet)
	}
	t.Method = cmp.Or(t.Method, http.MethodPost)
	for _, body := range t.Bodies {
		req, err := t.newRequest(body)
		if err != nil {
			return nil, err
		}
		t.requests = append(t.requests, req)
	}
	for code := range t.outcomes {
		o := &t.outcomes[code]
		o.status = strings.TrimSpace(fmt.Sprint(code, " ", http.StatusText(code)))
		if !slices.Contains(t.Statuses, code) && (len(t.Statuses) > 0 || code >= http.StatusBadRequest) {
			o.failure = o.status
		}
	}
	if t.HTTP2 {
		return newHTTP2(t), nil
	}
	return newHTTP1(t)
}

func (t *httpTarget) newRequest(body []byte) (*http.Request, error) {
	u := *t.URL
	u.User = nil
	req, err := http.NewRequest(t.Method, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("--method: %w", err)
	}
	req.Header, req.Close = t.header(), t.NoKeepAlive
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	req.Header.Set("User-Agent", cmp.Or(req.Header.Get("User-Agent"), "whet"))
	if req.Header.Get("Content-Type") == "" && json.Valid(body) {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, nil
}

func (t *httpTarget) String() string { return t.Method + " " + display(t.URL) }

func inTurn[T any](list []T, n int64) T { return list[n%int64(len(list))] }

// An http2 is its own caller, as all requests share its connections.
type http2 struct {
	*httpTarget
	transport *http.Transport
}

func newHTTP2(t *httpTarget) *http2 {
	var protocols http.Protocols
	protocols.SetHTTP2(true)
	protocols.SetUnencryptedHTTP2(true)
	return &http2{t, &http.Transport{Protocols: &protocols, TLSClientConfig: t.tlsConfig("h2"), DisableCompression: true}}
}

func (t *http2) newCaller() caller { return t }
func (t *http2) hangUp()           {}
func (t *http2) close()            { t.transport.CloseIdleConnections() }

func (t *http2) call(ctx context.Context, n int64, deadline time.Time) outcome {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	req := inTurn(t.requests, n).WithContext(ctx)
	req.Body, _ = req.GetBody() // of bytes, so it can't fail
	resp, err := t.transport.RoundTrip(req)
	if err != nil {
		return failed(err)
	}
	defer resp.Body.Close()
	if _, err := io.Copy(io.Discard, resp.Body); err != nil {
		return failed(err)
	}
	if resp.StatusCode < 0 || resp.StatusCode >= statusCodes {
		return failed(fmt.Errorf("status %d", resp.StatusCode))
	}
	return t.outcomes[resp.StatusCode]
}
