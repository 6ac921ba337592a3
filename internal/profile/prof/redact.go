package prof

import (
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

// Name returns what to call a source in anything that is printed or saved. Of a
// URL, even one that does not parse or lacks its scheme, it leaves out the user,
// the password, the fragment, and all of the query but the parameters that say
// which profile is meant. Any other may be a signature or a token.
func Name(src string) string {
	switch {
	case src == "-":
		return "standard input"
	case IsURL(src):
		return redact(src)
	case credentials().MatchString(src) && !exists(src):
		return strings.TrimPrefix(redact("http://"+src), "http://")
	}
	return src
}

// credentials matches user:password@ or a query in what has no scheme.
var credentials = lazy.Regexp(`^[^/]+:.*@|@.*/debug/pprof|\?.*=`)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func redact(src string) string {
	u, err := url.Parse(src)
	if err != nil || u.Host == "" {
		return redactMalformed(src)
	}
	shown := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(param string) bool { return !isPublic(u, param) })
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath, RawQuery: strings.Join(shown, "&")}).String()
}

// redactMalformed keeps only what is neither before an @ nor after a ? or #.
func redactMalformed(src string) string {
	scheme, rest, _ := strings.Cut(src, "://")
	start, end := strings.LastIndexByte(rest, '@')+1, strings.IndexAny(rest+"?", "?#")
	return scheme + "://" + rest[min(start, end):end]
}

// isPublic reports whether one key=value of u's query chooses a profile.
func isPublic(u *url.URL, param string) bool {
	key, value, _ := strings.Cut(param, "=")
	if strings.Contains(value, ";") { // which some servers take for &
		return false
	}
	if !IsQuery(u) {
		return key == "seconds"
	}
	selectors := []string{"service", "version", "instance", "with", "from", "to", "heaviest", "profile", "mode", "detail"}
	return slices.Contains(selectors, key) || slices.ContainsFunc(new(Query).Params(), func(p Param) bool { return p.Name == key })
}

// shortestSecret keeps values such as "1" and "host" from being struck out of prose.
const shortestSecret = 8

// Scrub takes what [Name] leaves out of a URL out of a text that may quote it,
// whole or in parts, such as a server's reply or another program's error.
func Scrub(text, address string) string {
	text = strings.ReplaceAll(text, address, Name(address))
	u, err := url.Parse(address)
	if err != nil {
		return text
	}
	password, _ := u.User.Password()
	secrets := []string{u.User.String(), password}
	for param := range strings.SplitSeq(u.RawQuery, "&") {
		if !isPublic(u, param) {
			value := param[strings.IndexByte(param, '=')+1:]
			decoded, _ := url.QueryUnescape(value) // "" if it is malformed
			secrets = append(secrets, value, decoded)
		}
	}
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "…")
		}
	}
	return text
}
