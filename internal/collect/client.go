package collect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// A replyError is another server's answer, other than 200.
type replyError struct {
	status int
	reason string
}

func (e replyError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the server replied %d %s: %s", e.status, http.StatusText(e.status), e.reason), ": ")
}

// exchange sends a request, and has read take a reply of 200. It follows no
// redirect, so only the named host is reached. No error holds the URL.
func exchange(ctx context.Context, method string, address *url.URL, token string, body []byte, read func(*http.Response) error) error {
	req, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return withoutURL(err)
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return withoutURL(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		return read(resp)
	}
	var reason string
	if !strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") {
		text, _ := io.ReadAll(io.LimitReader(resp.Body, 512)) // The status alone will do.
		reason, _, _ = strings.Cut(string(text), "\n")
	}
	return replyError{resp.StatusCode, reason}
}

func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}
