package web

import (
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/whet/whet/internal/profile/prof"
)

// asProfileIfAsked makes the URL of any page or query a source for whet's
// commands, which then give the same figures as the API. It leaves out a base,
// which they take as --base.
func asProfileIfAsked(source Source, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Vary", "Accept")
		if r.Method != http.MethodGet || !wantsProfile(r) {
			next.ServeHTTP(w, r)
			return
		}
		s, err := selectionOf(withoutBase(r), source)
		if err != nil {
			respond(w, r, prof.MediaType, nil, err)
			return
		}
		setHeaders(w, prof.MediaType)
		w.Header().Set(prof.TermsHeader, s.view.Terms())
		stream(w, r, false, s.view.WriteSums)
	})
}

func wantsProfile(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), prof.MediaType)
}

// withoutBase leaves a malformed query as it is, to be refused.
func withoutBase(r *http.Request) *http.Request {
	params, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return r
	}
	maps.DeleteFunc(params, func(name string, _ []string) bool { return strings.HasPrefix(name, basePrefix) })
	r = r.Clone(r.Context())
	r.URL.RawQuery = params.Encode()
	return r
}
