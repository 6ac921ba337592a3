package prof

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"
)

// MediaType is what a download asks for, so that whet's server can answer the
// URL of any page or query with its profile; see [View.WriteSums].
const MediaType = "application/vnd.whet.sums"

const (
	// IndexPath is where net/http/pprof serves.
	IndexPath = "/debug/pprof"

	// DefaultRecording is how long net/http/pprof records CPU unless told.
	DefaultRecording = 30 * time.Second
	// downloadGrace is how much longer than the recording a download may take.
	downloadGrace = time.Minute
)

// download returns the reply's header.
func download(ctx context.Context, data *bytes.Buffer, src string) (http.Header, error) {
	u, err := profileURL(src)
	if err != nil {
		return nil, err
	}
	limit := profileTime(u) + downloadGrace
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no complete reply in %v: %w", limit, context.DeadlineExceeded))
	defer cancel()

	header, err := get(ctx, data, u)
	return header, WithoutURL(err) // Open names it.
}

// WithoutURL drops the URL from a request's error, as it may hold a password.
func WithoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}

func get(ctx context.Context, data *bytes.Buffer, u *url.URL) (http.Header, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", MediaType+", */*")
	authorize(req)
	resp, err := (&http.Client{CheckRedirect: keepSecrets}).Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
		return resp.Header, readLimited(data, resp.Body, 0, maxSize)
	case http.StatusUnauthorized:
		return nil, explainWithheld(StatusError(resp), u)
	}
	return nil, StatusError(resp)
}

// IsQuery reports whether u looks like a page or a query of whet serve, and not
// like a running program or a link to a file.
func IsQuery(u *url.URL) bool {
	return u.Query().Has("service") && !strings.Contains(u.Path, IndexPath) && path.Ext(u.Path) == ""
}

func profileURL(src string) (*url.URL, error) {
	u, err := url.Parse(src)
	if err != nil {
		// Its message can quote a password.
		return nil, errors.New("not a valid URL; percent-encode any special characters")
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("a URL must start with http:// or https://")
	}
	if strings.HasSuffix(strings.TrimSuffix(u.Path, "/"), IndexPath) {
		return u.JoinPath("profile"), nil
	}
	return u, nil
}

func profileTime(u *url.URL) time.Duration {
	seconds, err := strconv.ParseUint(u.Query().Get("seconds"), 10, 32)
	if err != nil {
		return DefaultRecording
	}
	return time.Duration(seconds) * time.Second
}

// maxReason bounds what is shown of a reply. whet serve's reasons list what there
// is to choose from, and fit.
const maxReason = 1000

// StatusError gives the first line of a plain reply, since net/http/pprof and whet
// serve give their reasons there. It holds no secret of the request's URL.
func StatusError(resp *http.Response) error {
	message := fmt.Sprintf("the server replied %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 8*maxReason)) // The status alone will do.
	reason, _, _ := strings.Cut(strings.TrimSpace(string(body)), "\n")
	for req := resp.Request; req != nil; req = redirected(req) {
		reason = Scrub(reason, req.URL.String())
	}
	if reason != "" && isText(body) && !isHTML(body) {
		message += fmt.Sprintf(": %.*s", maxReason, printable(strings.TrimSpace(reason)))
	}
	if resp.StatusCode == http.StatusNotFound && (resp.Request == nil || !IsQuery(resp.Request.URL)) {
		message += "; check the path, and that the program serves net/http/pprof"
	}
	return errors.New(message)
}

// redirected returns the request that was sent on to req, or nil.
func redirected(req *http.Request) *http.Request {
	if req.Response == nil {
		return nil
	}
	return req.Response.Request
}
