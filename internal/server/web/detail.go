package web

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/whet/whet/internal/profile/prof"
)

// detailParam says whether a source may leave out lines and addresses, which
// makes it far cheaper to join several versions.
const detailParam = "detail"

// chooseDetail gives each reply the least detail that it needs. Only with a
// whole profile does the client choose.
func chooseDetail(r *http.Request, params url.Values) {
	reply := path.Base(r.URL.Path)
	isByLine := strings.HasPrefix(params.Get("by"), prof.ByLine)
	switch {
	case isByLine || slices.Contains([]string{"source", "disasm", "causes"}, reply):
		params.Set(detailParam, prof.ByLine)
	case params.Get(detailParam) != "" || wantsProfile(r):
	case slices.Contains([]string{"summary", "tree", "top", "graph", "callers", "dot", "svg", "folded"}, reply):
		params.Set(detailParam, prof.ByFunction)
	}
}

func isByFunction(params url.Values) (bool, error) {
	detail := params.Get(detailParam)
	if !slices.Contains([]string{"", prof.ByLine, prof.ByFunction}, detail) {
		return false, badRequest("%s=%.40q is neither line nor function", detailParam, detail)
	}
	return detail == prof.ByFunction, nil
}
