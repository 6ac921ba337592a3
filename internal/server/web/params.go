package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/prof"
)

// knownParams returns every parameter of the server's API, and whether it may be repeated.
func knownParams() map[string]bool {
	known := map[string]bool{}
	for _, name := range []string{
		"service", "mode", "function", "step", "key", "order", "limit", "snapshot", detailParam,
	} {
		known[name] = false
	}
	for _, name := range []string{"version", "with", "instance", "from", "to", "heaviest", "profile"} {
		known[name], known[basePrefix+name] = name == "with", name == "with"
	}
	for _, param := range new(prof.Query).Params() {
		known[param.Name] = param.Values != nil
	}
	for _, name := range pageParams() {
		known[name] = true
	}
	return known
}

// pageParams are the page's own state, as ui/src/model/state.ts lists it. The API
// passes over them, so that the query of a page's URL is one of the API.
func pageParams() []string {
	return []string{"view", "q", "fn", "zoom", "invert", "callers", "callees", "sort", "live", "wide_from", "wide_to"}
}

// checkParams refuses what would otherwise be ignored, and so answer another
// question than was asked.
func checkParams(params url.Values) error {
	known := knownParams()
	for _, name := range slices.Sorted(maps.Keys(params)) {
		switch mayRepeat, isKnown := known[name]; {
		case !isKnown:
			return badRequest("there is no parameter %.40q; the nearest is %q", name, nearestParam(name))
		case !mayRepeat && len(params[name]) > 1:
			return badRequest("%s is given %d times, but takes one value", name, len(params[name]))
		}
	}
	return nil
}

func nearestParam(name string) string {
	const longest = 40 // bytes: more than any known name, and a bound on the work
	name = strings.ToLower(name[:min(len(name), longest)])
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(knownParams())), func(known string) bool {
		return slices.Contains(pageParams(), known)
	})
	return slices.MinFunc(names, func(a, b string) int {
		return cmp.Compare(unit.EditDistance(name, a), unit.EditDistance(name, b))
	})
}
