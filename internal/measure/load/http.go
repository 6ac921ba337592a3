package load

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// statusCodes is one more than the highest that three digits can write.
const statusCodes = 1000

// An httpTarget holds what both versions of HTTP need.
type httpTarget struct {
	Request
	host     string    // for the Host header, unless the user gives one
	messages []message // one a body
	outcomes [statusCodes]outcome
	remarks  noteList
}

// A message is the user's header with what whet adds to it, and a body.
type message struct {
	header Header
	body   []byte
}

func openHTTP(r Request) (target, error) {
	t := &httpTarget{Request: r}
	if len(t.Bodies) == 0 {
		t.Bodies, t.Method = [][]byte{nil}, cmp.Or(t.Method, http.MethodGet)
	}
	t.Method = cmp.Or(t.Method, http.MethodPost)
	if !httpguts.ValidHeaderFieldName(t.Method) {
		return nil, errors.New("--method must be one word, such as PUT")
	}
	upper := strings.ToUpper(t.Method)
	t.remarks.add(t.Method != upper, "the method was sent as %s, which to a server is not %s", t.Method, upper)
	var err error
	if t.host, err = httpguts.PunycodeHostPort(withoutZone(t.URL.Host)); err != nil {
		return nil, fmt.Errorf("the URL's host: %w", err)
	}
	if err := t.composeMessages(); err != nil {
		return nil, err
	}
	for code := range t.outcomes {
		o := &t.outcomes[code]
		o.status = strings.TrimSpace(fmt.Sprint(code, " ", http.StatusText(code)))
		if !t.isSuccess(code) {
			o.failure = o.status
		}
	}
	if t.HTTP2 {
		return newHTTP2(t)
	}
	return newHTTP1(t)
}

// withoutZone takes the %eth0 from an IPv6 address, as it means nothing to the server.
func withoutZone(host string) string {
	address, zone, _ := strings.Cut(host, "%")
	if _, port, found := strings.Cut(zone, "]"); found {
		return address + "]" + port
	}
	return host
}

func (t *httpTarget) isSuccess(code int) bool {
	if len(t.Statuses) > 0 {
		return slices.Contains(t.Statuses, code)
	}
	return code >= http.StatusContinue && code < http.StatusBadRequest
}

func (t *httpTarget) composeMessages() error {
	anyDecoded := false
	for i, typed := range t.Bodies {
		m := message{t.header().withDefault("User-Agent", "whet"), typed}
		if text := AsUTF8(typed); json.Valid(text) && allowsUTF8JSON(m.header) {
			m = message{m.header.withDefault("Content-Type", "application/json"), text}
			anyDecoded = anyDecoded || !bytes.Equal(text, typed)
		}
		for _, length := range m.header.values("Content-Length") {
			if n, err := strconv.Atoi(length); err != nil || n != len(m.body) {
				return fmt.Errorf("--header Content-Length is not the length of body %d, which is %d; leave it out",
					i+1, len(m.body))
			}
		}
		t.messages = append(t.messages, m)
	}
	t.remarks.add(anyDecoded, "JSON with a byte order mark was sent as UTF-8 without one, as JSON must be")
	return nil
}

// allowsUTF8JSON reports whether a header leaves it open that its body is JSON in
// the one encoding that RFC 8259 allows.
func allowsUTF8JSON(h Header) bool {
	kind := strings.ToLower(h.get("Content-Type"))
	namesUTF8JSON := strings.Contains(kind, "json") && !strings.Contains(kind, "utf-16")
	return kind == "" || namesUTF8JSON
}

// requestTarget returns what follows the method in a request.
func (t *httpTarget) requestTarget() string {
	switch {
	case t.Method == http.MethodConnect && t.URL.Path == "":
		return cmp.Or(t.Header.get("Host"), t.host)
	case t.URL.RawQuery != "" || t.URL.ForceQuery:
		return t.path() + "?" + t.URL.RawQuery
	}
	return t.path()
}

func (t *httpTarget) String() string  { return t.Method + " " + display(t.URL) }
func (t *httpTarget) notes() noteList { return t.remarks }

func inTurn[T any](list []T, n int64) T { return list[n%int64(len(list))] }
