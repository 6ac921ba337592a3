package prof

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
)

// DefaultServer is where whet serve listens, and is looked for, unless told.
const DefaultServer = "localhost:4040"

// maxRedirects is net/http's own limit, which a CheckRedirect replaces.
const maxRedirects = 10

// readToken returns the first in $WHET_READ_TOKEN, or "".
func readToken() string { return cmp.Or(strings.Fields(os.Getenv("WHET_READ_TOKEN"))...) }

// ownServer returns the address of the server that the read token is for.
func ownServer() string {
	address := cmp.Or(os.Getenv("WHET_SERVER"), DefaultServer)
	if IsURL(address) {
		return address
	}
	return "http://" + address
}

// isOnOwnServer reports whether u has that server's origin, and is below its path.
func isOnOwnServer(u *url.URL) bool {
	server, err := url.Parse(ownServer())
	if err != nil || originOf(server) != originOf(u) {
		return false
	}
	folder := func(u *url.URL) string { return strings.TrimSuffix(path.Clean("/"+u.Path), "/") + "/" }
	return strings.HasPrefix(folder(u), folder(server))
}

type origin struct{ scheme, host, port string }

func originOf(u *url.URL) origin {
	o := origin{u.Scheme, strings.ToLower(u.Hostname()), u.Port()}
	if slices.Contains([]string{"", "127.0.0.1", "::1"}, o.host) {
		o.host = "localhost"
	}
	if o.port == "" {
		o.port = map[string]string{"http": "80", "https": "443"}[o.scheme]
	}
	return o
}

// authorize gives the read token to a query of its own server, and so to no
// program that is being profiled. A URL's own password comes first.
func authorize(req *http.Request) {
	if token := readToken(); token != "" && IsQuery(req.URL) && isOnOwnServer(req.URL) && req.URL.User == nil {
		req.Header.Set("Authorization", "Bearer "+token)
	}
}

// keepSecrets is a CheckRedirect. Left to itself, net/http passes the token on to
// other ports and subdomains, and a signed URL to any host as the Referer.
func keepSecrets(req *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return fmt.Errorf("stopped after %d redirects", maxRedirects)
	}
	req.Header.Del("Referer")
	if !isOnOwnServer(req.URL) || slices.ContainsFunc(via, func(r *http.Request) bool { return !isOnOwnServer(r.URL) }) {
		req.Header.Del("Authorization")
	}
	return nil
}

// explainWithheld adds to a refusal why the token was not sent, if that is so.
func explainWithheld(refusal error, u *url.URL) error {
	if readToken() == "" || !IsQuery(u) || isOnOwnServer(u) || u.User != nil {
		return refusal
	}
	return errors.Join(refusal, fmt.Errorf("WHET_READ_TOKEN was not sent, as it is for %s; if it is for this server, set WHET_SERVER=%s://%s", Name(ownServer()), u.Scheme, u.Host))
}
