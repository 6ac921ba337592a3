package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	requestTimeout = 30 * time.Second
	maxReply       = 4 << 10

	// Bounds on what a server may ask for, in milliseconds.
	maxTurn = 10 * 60 * 1000
	minWait = 50
	maxWait = 60 * 60 * 1000
)

// A client speaks the server's protocol.
type client struct {
	http     *http.Client
	server   *url.URL
	token    string
	identity url.Values
}

func newClient(config Config) *client {
	server, _ := url.Parse(config.Server) // withDefaults has checked it.
	identity := url.Values{"service": {config.Service}, "instance": {config.Instance}}
	for key, value := range config.Labels {
		if value != "" {
			identity.Set("label."+key, value)
		}
	}
	return &client{server: server, token: config.Token, identity: identity, http: &http.Client{
		// The default transport is the program's, which may have changed it.
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config.TLS.Clone(), IdleConnTimeout: 90 * time.Second},
		Timeout:   requestTimeout,
		// A login page at the end of a redirect would pass for success.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// A standing is what the server needs to share turns fairly, and does not keep itself.
type standing struct {
	isNew    bool // has had no turn
	refusals int  // since the last turn
}

// A turn is the server's answer. Both times count from its arrival.
type turn struct {
	ProfileMillis int64 `json:"profile_ms"`
	WaitMillis    int64 `json:"wait_ms"`
}

func (t turn) length() time.Duration {
	return time.Duration(min(max(t.ProfileMillis, 0), maxTurn)) * time.Millisecond
}

func (t turn) wait() time.Duration {
	return time.Duration(min(max(t.WaitMillis, minWait), maxWait)) * time.Millisecond
}

func (c *client) ask(ctx context.Context, s standing) (t turn, err error) {
	params := url.Values{"new": {strconv.FormatBool(s.isNew)}, "refusals": {strconv.Itoa(s.refusals)}}
	reply, err := c.post(ctx, "api/v1/turn", params, "", nil)
	if err != nil {
		return t, err
	}
	if json.Unmarshal(reply, &t) != nil || t == (turn{}) {
		return turn{}, errors.New("the reply is not that of whet serve; check Config.Server")
	}
	return t, nil
}

// An upload is a profile on its way. With prev, the server takes the difference.
type upload struct {
	params        url.Values
	profile, prev []byte
}

func (u upload) size() int { return len(u.profile) + len(u.prev) }

func (c *client) send(ctx context.Context, u upload) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, data := range map[string][]byte{"profile": u.profile, "prev_profile": u.prev} {
		if data != nil { // Writes to a buffer don't fail.
			part, _ := form.CreateFormFile(name, name+".pprof")
			_, _ = part.Write(data)
		}
	}
	_ = form.Close()
	_, err := c.post(ctx, "ingest", u.params, form.FormDataContentType(), body.Bytes())
	return err
}

func (c *client) post(ctx context.Context, path string, params url.Values, contentType string, body []byte) ([]byte, error) {
	target := c.server.JoinPath(path)
	target.RawQuery = c.identity.Encode() + "&" + params.Encode()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, withoutURL(err)
	}
	if contentType != "" {
		req.Header.Set("Content-Type", contentType)
	}
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	if resp.StatusCode != http.StatusOK {
		reason, _, _ := bytes.Cut(reply, []byte("\n"))
		return nil, &statusError{resp.StatusCode, withoutCredentials(string(reason), resp.Request)}
	}
	return reply, err
}

// withoutURL drops the URL from err, as it may hold a token.
func withoutURL(err error) error {
	var urlErr *url.Error
	if errors.As(err, &urlErr) {
		return urlErr.Err
	}
	return err
}

// withoutCredentials is for a reply's text, since some gateways quote what they refuse.
func withoutCredentials(text string, req *http.Request) string {
	_, credentials, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	_, password, _ := req.BasicAuth()
	for _, secret := range []string{credentials, password} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "…")
		}
	}
	return text
}

type statusError struct {
	status int
	reason string
}

func (e *statusError) Error() string {
	return fmt.Sprintf("the server replied %d: %.300s", e.status, e.reason)
}

// isFinal reports whether the server would refuse the same request again.
func isFinal(err error) bool {
	var e *statusError
	return errors.As(err, &e) && e.status < 500 && e.status != http.StatusRequestTimeout && e.status != http.StatusTooManyRequests
}
