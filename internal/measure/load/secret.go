package load

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

const (
	hidden = "xxxxx"
	// shortestSecret keeps scrub from hiding every "1" or "gzip".
	shortestSecret = 6
)

// credentialName matches the name of a header or a parameter whose value may be
// a credential, or a part of a signature that changes with each signing.
var credentialName = lazy.Regexp(`(?i)auth|cookie|credential|expires|jwt|key|nonce|pass|pwd|secret|session|sig|token` +
	`|^x-(amz|goog)-`)

// display leaves out the parts of a URL that may be credentials.
func display(u *url.URL) string {
	text := u.Scheme + "://" + u.Host + u.EscapedPath()
	if u.RawQuery != "" {
		text += "?…"
	}
	return text
}

// variant tells apart the requests that display shows alike. It leaves out what is
// named like a credential, and keeps 16 bits, which are too few to recover the rest from.
func (r Request) variant() string {
	parameters := slices.DeleteFunc(r.parameters(), func(f Field) bool { return credentialName().MatchString(f.Name) })
	sum := crc32.NewIEEE()
	fmt.Fprintf(sum, "%q %q %t %t", parameters, r.Header.get("Host"), r.HTTP2, r.NoKeepAlive)
	for _, body := range r.Bodies {
		fmt.Fprintf(sum, " %d %s", len(body), body)
	}
	return fmt.Sprintf("%04x", uint16(sum.Sum32()))
}

// parameters returns those of the query, still encoded.
func (r Request) parameters() (fields []Field) {
	for parameter := range strings.SplitSeq(r.URL.RawQuery, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		fields = append(fields, Field{name, value})
	}
	return fields
}

// secrets returns the parts of a request that may be credentials, in each form in
// which a server may echo them, and the longest first.
func (r Request) secrets() []string {
	var secrets []string
	add := func(isCredential bool, texts ...string) {
		for _, text := range texts {
			isShortCredential := isCredential && text != ""
			if len(text) >= shortestSecret || isShortCredential {
				decoded, _ := url.QueryUnescape(text)
				quoted := strconv.Quote(text)
				secrets = append(secrets, text, cmp.Or(decoded, text), url.QueryEscape(text), quoted[1:len(quoted)-1])
			}
		}
	}
	if user := r.URL.User; user != nil {
		password, _ := user.Password()
		add(true, user.Username(), password, basicToken(user))
	}
	add(false, r.URL.RawQuery)
	for _, f := range slices.Concat(r.parameters(), r.Header) {
		if f.is("Host") {
			continue
		}
		// A value may be a list, as of cookies, or follow a scheme such as Bearer.
		words := strings.FieldsFunc(f.Value, func(r rune) bool { return strings.ContainsRune(" \t,;=\"", r) })
		add(false, words...)
		if len(words) == 1 || len(words) == 2 {
			add(credentialName().MatchString(f.Name), words[len(words)-1])
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(secrets)
}

// scrub hides what a server may have echoed of the request's credentials. A short
// one is hidden only where it is a whole word.
func (r Request) scrub(text string) string {
	for _, secret := range r.secrets() {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, hidden)
			continue
		}
		if word, err := regexp.Compile(`(^|[^\pL\d.])` + regexp.QuoteMeta(secret) + `($|[^\pL\d])`); err == nil {
			text = word.ReplaceAllString(text, "${1}"+hidden+"${2}")
		}
	}
	return text
}

// scrubbed keeps only the text of an error, as a wrapped one would still hold the secret.
func (r Request) scrubbed(err error) error { return errors.New(r.scrub(err.Error())) }
