package collect

import (
	"bytes"
	"context"
	"net/http"
	"net/url"

	"github.com/whet/whet/internal/prof"
)

// A replyError is another server's answer, other than 200.
type replyError struct {
	error
	status int
}

// exchange sends a request, and has read take a reply of 200. It follows no
// redirect, so only the named host is reached. No error holds the URL.
func exchange(ctx context.Context, method string, address *url.URL, token string, body []byte, read func(*http.Response) error) error {
	req, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return prof.WithoutURL(err)
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return prof.WithoutURL(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		return read(resp)
	}
	return replyError{prof.StatusError(resp), resp.StatusCode}
}
