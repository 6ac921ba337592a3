package collect

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

var errBadAddress = errors.New("the address must be HOST:PORT, " +
	"or an http or https URL with any special characters percent-encoded")

// A Target is a process that serves net/http/pprof.
type Target struct {
	Origin
	index *url.URL
}

// ParseTarget reads [SERVICE[{KEY=VALUE,...}]=]ADDRESS. The service is the
// address unless it is named. No error holds a password.
func ParseTarget(text string) (t Target, err error) {
	name, address := cutTargetName(strings.TrimSpace(text))
	if strings.HasPrefix(strings.TrimLeft(address, "=:"), "@") {
		return t, errBadAddress // What looks like a name is a token that ends in base64's padding.
	}
	if t.index, err = parseAddress(address); err != nil {
		return t, err
	}
	prefix, _, _ := strings.Cut(strings.TrimSuffix(t.index.Path, "/"), prof.IndexPath)
	t.index.Path, t.index.RawPath = prefix+prof.IndexPath, ""
	if t.Origin, err = parseName(name); err != nil {
		return t, err
	}
	t.Instance = t.index.Host + prefix
	t.Service = cmp.Or(t.Service, t.Instance)
	return t, t.check()
}

// address is that of one profile, recorded for a length of time unless that is 0.
// The rest of the query stays as it was typed, since it may be signed.
func (t Target) address(endpoint string, length time.Duration) *url.URL {
	params := slices.DeleteFunc(strings.Split(t.index.RawQuery, "&"), func(param string) bool {
		key, _, _ := strings.Cut(param, "=")
		return param == "" || key == "seconds" || key == "debug"
	})
	if length > 0 {
		params = append(params, "seconds="+strconv.Itoa(int(length.Seconds())))
	}
	address := t.index.JoinPath(endpoint)
	address.RawQuery = strings.Join(params, "&")
	return address
}

// cutTargetName is not misled by an = in the address's password or query.
func cutTargetName(text string) (name, address string) {
	switch i := strings.IndexAny(text, "{=:/"); {
	case i >= 0 && text[i] == '=':
		return text[:i], text[i+1:]
	case i >= 0 && text[i] == '{':
		if name, address, ok := strings.Cut(text, "}="); ok {
			return name + "}", address
		}
	}
	return "", text
}

// parseAddress takes a URL, or HOST:PORT, or :PORT for this machine.
func parseAddress(address string) (*url.URL, error) {
	if strings.HasPrefix(address, ":") && !strings.Contains(address, "@") {
		address = "localhost" + address
	}
	hasScheme := strings.Contains(address, "://")
	if !hasScheme {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return nil, errBadAddress
	}
	isHTTP := u.Scheme == "http" || u.Scheme == "https"
	lacksPort := !hasScheme && u.Port() == ""
	// An @ further on is that of a password with a bare / or ?, which would be shown as the host.
	hasBarePassword := strings.Contains(u.Path+u.RawQuery+u.Fragment, "@")
	if !isHTTP || u.Hostname() == "" || lacksPort || hasBarePassword {
		return nil, errBadAddress
	}
	return u, nil
}

// byDeployment groups the targets that share turns, each once.
func byDeployment(targets []Target) map[string][]Target {
	groups, seen := map[string][]Target{}, map[string]bool{}
	for _, t := range targets {
		// Behind a proxy, two processes may differ only in the query.
		if identity := t.params().Encode() + " " + t.index.RawQuery; !seen[identity] {
			seen[identity] = true
			groups[t.deployment()] = append(groups[t.deployment()], t)
		}
	}
	return groups
}
