package saved

import (
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/measure/bench"
)

// targetLine matches what whet load writes after "target:": a method if the
// protocol is HTTP, a server, and a path.
var targetLine = lazy.Regexp(`^(\S+ )?((?:http|grpc)s?://[^/?]+)([^?]*)`)

// partLoads keeps apart the reports of whet load that one file has under one name.
// Unlike other sections they are known to be different measurements, so they are
// never pooled. A name gets only as much of the target as tells it from the others,
// and the server last, since the two files are often of two servers.
func partLoads(files [2]*File, ids [2][]bench.Benchmark) {
	targetOf := func(side, i int) config { return loadTarget(files[side].results[i]) }
	parting := map[bench.Benchmark][]string{}
	for b, s := range gatherSections(ids, targetOf) {
		for _, key := range []string{"endpoint", "variant", "server"} {
			if more := append(slices.Clip(parting[b]), key); s.parts(more...) > s.parts(parting[b]...) {
				parting[b] = more
			}
		}
	}
	for side := range ids {
		for i, b := range ids[side] {
			ids[side][i].Name += targetOf(side, i).suffix(parting[withoutProcs(b)])
		}
	}
}

// loadTarget returns nil for a result that is not whet load's.
func loadTarget(r result) config {
	if !strings.HasPrefix(r.printed, "BenchmarkLoad/") {
		return nil
	}
	m := targetLine().FindStringSubmatch(r.config["target"])
	if m == nil {
		return nil
	}
	method, server, path := m[1], m[2], "/"+strings.TrimPrefix(m[3], "/")
	return config{"endpoint": method + path, "variant": r.config["variant"], "server": server}
}

// isLoadNote reports whether a key starts a note in a further report of whet load,
// which only looks like configuration.
func isLoadNote(c config, key string) bool {
	return key == "note" && targetLine().MatchString(c["target"])
}
