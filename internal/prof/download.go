package prof

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

// MediaType is what a download asks for, so that whet's server can answer the
// URL of any page or query with its profile.
const MediaType = "application/x-pprof"

const (
	// IndexPath is where net/http/pprof serves.
	IndexPath = "/debug/pprof"

	// DefaultRecording is how long net/http/pprof records CPU unless told.
	DefaultRecording = 30 * time.Second
	// downloadGrace is how much longer than the recording a download may take.
	downloadGrace = time.Minute
)

func download(ctx context.Context, data *bytes.Buffer, src string) error {
	u, err := profileURL(src)
	if err != nil {
		return err
	}
	limit := profileTime(u) + downloadGrace
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no complete reply in %v: %w", limit, context.DeadlineExceeded))
	defer cancel()

	return WithoutURL(get(ctx, data, u)) // Open names it.
}

// WithoutURL drops the URL from a request's error, as it may hold a password.
func WithoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}

func get(ctx context.Context, data *bytes.Buffer, u *url.URL) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return err
	}
	req.Header.Set("Accept", MediaType+", */*")
	// Only a query of whet serve gets the token, and no program that is being profiled.
	if tokens := strings.Fields(os.Getenv("WHET_READ_TOKEN")); len(tokens) > 0 && IsQuery(u) && u.User == nil {
		req.Header.Set("Authorization", "Bearer "+tokens[0])
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return StatusError(resp)
	}
	return readLimited(data, resp.Body, 0, maxSize)
}

// IsQuery reports whether u is a page or a query of whet serve.
func IsQuery(u *url.URL) bool {
	return u.Query().Has("service") && !strings.Contains(u.Path, IndexPath)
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

// StatusError quotes a plain reply, since net/http/pprof gives its reason there.
func StatusError(resp *http.Response) error {
	message := fmt.Sprintf("the server replied %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 512)) // The status alone will do.
	if reason := firstLine(body); reason != "" && isText(body) && !isHTML(body) {
		message += fmt.Sprintf(": %q", reason)
	}
	if resp.StatusCode == http.StatusNotFound && (resp.Request == nil || !IsQuery(resp.Request.URL)) {
		message += "; check the path, and that the program serves net/http/pprof"
	}
	return errors.New(message)
}

// redact hides the password in a URL, even in one that does not parse.
func redact(src string) string {
	if u, err := url.Parse(src); err == nil {
		return u.Redacted()
	}
	scheme, rest, _ := strings.Cut(src, "://")
	colon, at := strings.Index(rest, ":"), strings.LastIndex(rest, "@")
	if colon < 0 || at < colon {
		return src
	}
	return scheme + "://" + rest[:colon] + ":xxxxx" + rest[at:]
}
