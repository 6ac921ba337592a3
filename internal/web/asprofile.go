package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/whet/whet/internal/prof"
)

// asProfileIfAsked makes the URL of any page or query a source for whet's
// commands. It leaves out a base, which they take as --base.
func asProfileIfAsked(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if params, err := url.ParseQuery(r.URL.RawQuery); err == nil && strings.Contains(r.Header.Get("Accept"), prof.MediaType) {
			for name := range params {
				if strings.HasPrefix(name, basePrefix) {
					params.Del(name)
				}
			}
			r = r.Clone(r.Context())
			r.URL.Path, r.URL.RawPath, r.URL.RawQuery = "/api/v1/pprof", "", params.Encode()
		}
		next.ServeHTTP(w, r)
	})
}
