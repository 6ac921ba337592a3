package collect

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/whet/whet/internal/profile/prof"
)

// A replyError is another server's answer, other than 200.
type replyError struct {
	error
	status int
}

// exchange sends a request, and has read take a reply of 200. It follows no
// redirect, so only the named host is reached. A password in the address comes
// before the token, which may be another server's. No error holds either, or the URL.
func exchange(
	ctx context.Context, method string, address *url.URL, token string, body []byte, read func(*http.Response) error,
) error {
	req, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return prof.WithoutURL(err)
	}
	if _, hasPassword := address.User.Password(); token != "" && !hasPassword {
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
	reason := prof.StatusError(resp).Error()
	if _, credentials, ok := strings.Cut(resp.Request.Header.Get("Authorization"), " "); ok {
		reason = strings.ReplaceAll(reason, credentials, "…") // Some gateways quote what they refuse.
	}
	return replyError{errors.New(reason), resp.StatusCode}
}
