package inspect

import (
	"net"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

// isAddress knows a URL without its scheme: "localhost:6060", ":6060" or "shop/debug/pprof/heap".
func isAddress(arg string) bool {
	arg, _, _ = strings.Cut(arg, "?")
	host, rest, _ := strings.Cut(arg, "/")
	_, port, _ := net.SplitHostPort(host[strings.LastIndexByte(host, '@')+1:])
	_, err := strconv.ParseUint(port, 10, 16)
	hasPort := err == nil
	hasIndexPath := strings.Trim(host, ".") != "" && strings.HasPrefix("/"+rest, prof.IndexPath)
	return hasPort || hasIndexPath
}

// An endpoint is a URL, completed for a request.
type endpoint struct {
	url  string
	kind Kind          // "" where the URL does not say
	wait time.Duration // that the program records for
	// params are those of a query of whet serve, and nil for any other URL.
	params url.Values
	// fetch, if set, is url with what changes no figure, and so is not shown.
	fetch string
}

// endpoint adds what a URL lacks: the host, the path of the kind of profile, and
// the seconds. With those, net/http/pprof gives the change over that time of any
// profile, and without them all since the program started, or the state now.
func (r Request) endpoint(src string) (endpoint, error) {
	u, err := url.Parse(src)
	if err != nil {
		return endpoint{url: src}, nil //nolint:nilerr // opening it says so, and hides any password
	}
	if u.Hostname() == "" && u.Port() != "" {
		u.Host = "localhost" + u.Host
	}
	if prof.IsQuery(u) {
		return r.storedEndpoint(u)
	}
	u.Path = strings.TrimSuffix(u.Path, "/")
	if u.Path == "" || strings.HasSuffix(u.Path, prof.IndexPath) {
		kind, err := r.kindToTake()
		if err != nil {
			return endpoint{}, err
		}
		u.Path = path.Join(strings.TrimSuffix(u.Path, prof.IndexPath), prof.IndexPath, kind.endpointName())
	} else if !strings.HasSuffix(path.Dir(u.Path), "/pprof") && r.Length == 0 {
		return endpoint{url: src}, nil // such as a signed link to a file, which must stay as it is
	}
	query := u.Query()
	query.Del("debug") // the index page links to text, which has no lines
	if r.Length > 0 {
		query.Set("seconds", strconv.Itoa(int((r.Length+time.Second-1)/time.Second)))
	}
	u.RawQuery = query.Encode()
	e := endpoint{url: u.String()}
	for _, kind := range Kinds() {
		if path.Base(u.Path) == kind.endpointName() {
			e.kind = kind
		}
	}
	seconds, _ := strconv.ParseUint(query.Get("seconds"), 10, 32)
	e.wait = time.Duration(seconds) * time.Second
	if e.wait == 0 && e.kind == CPU {
		e.wait = prof.DefaultRecording
	}
	return e, nil
}

func (k Kind) endpointName() string {
	if k == CPU {
		return "profile"
	}
	return string(k)
}
