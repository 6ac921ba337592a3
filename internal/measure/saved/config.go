package saved

import (
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/measure/bench"
)

// In the Go benchmark format, a line such as "backend: disk" describes the results
// that follow it, and results under different values are different measurements.
// But a test may print "seed: 100" too, and runs that were appended to one file may
// each start with "date: …". So a key parts a benchmark's results only where they
// look like sections: the other file has one of the same values, and each value
// has enough samples for a verdict in some unit. Any other pooling gets a note.

var configLine = lazy.Regexp(`^(\p{Ll}[^\s\p{Lu}:]*):(?:[ \t]+(.*))?$`)

// maxConfigKeys bounds the cost of a log whose lines look like configuration.
const maxConfigKeys = 100

// A config is the values in force. It is never changed once a result holds it.
type config map[string]string

func (c config) with(key, value string) config {
	_, known := c[key]
	hasNoRoom := !known && len(c) == maxConfigKeys
	if c[key] == value || hasNoRoom {
		return c
	}
	next := config{}
	maps.Copy(next, c)
	next[key] = value
	return next
}

// suffix returns the keys' values as parts of a benchmark's name.
func (c config) suffix(keys []string) (suffix string) {
	for _, key := range keys {
		suffix += "/" + key + "=" + strings.Join(strings.Fields(c[key]), "_")
	}
	return suffix
}

// sections holds a benchmark's configurations, one for each result on each side.
type sections [2][]config

func gatherSections(ids [2][]bench.Benchmark, configOf func(side, i int) config) map[bench.Benchmark]sections {
	all := map[bench.Benchmark]sections{}
	for side := range ids {
		for i, b := range ids[side] {
			s := all[withoutProcs(b)]
			s[side] = append(s[side], configOf(side, i))
			all[withoutProcs(b)] = s
		}
	}
	return all
}

// partSections adds to the name of each result, as in "BenchmarkGet/backend=disk", the
// keys that part it from its namesakes. It returns the keys whose values it pooled.
func partSections(files [2]*File, ids [2][]bench.Benchmark) (pooled []string) {
	all := gatherSections(ids, func(side, i int) config { return files[side].results[i].config })
	parting := map[bench.Benchmark][]string{}
	for b, s := range all {
		var mixed []string
		parting[b], mixed = s.keys()
		pooled = append(pooled, mixed...)
	}
	for side, f := range files {
		for i, b := range ids[side] {
			ids[side][i].Name += f.results[i].config.suffix(parting[withoutProcs(b)])
		}
	}
	slices.Sort(pooled)
	return slices.Compact(pooled)
}

// keys returns those that have several values in a file: the ones that part the
// results, and the ones that still vary within a part.
func (s sections) keys() (parting, pooled []string) {
	keys := map[string]bool{}
	for _, c := range slices.Concat(s[base], s[head]) {
		for key := range c {
			keys[key] = true
		}
	}
	var varying []string
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if s.parts(key) <= s.parts() {
			continue
		}
		varying = append(varying, key)
		if s.canPart(append(slices.Clip(parting), key)) {
			parting = append(parting, key)
		}
	}
	return parting, slices.DeleteFunc(varying, func(key string) bool {
		return s.parts(append(slices.Clip(parting), key)...) == s.parts(parting...)
	})
}

// count returns how many results each side has for each combination of the keys' values.
func (s sections) count(keys []string) (counts [2]map[string]int) {
	for side, configs := range s {
		counts[side] = map[string]int{}
		for _, c := range configs {
			var values strings.Builder
			for _, key := range keys {
				values.WriteString(c[key] + "\n")
			}
			counts[side][values.String()]++
		}
	}
	return counts
}

func (s sections) parts(keys ...string) int {
	counts := s.count(keys)
	return len(counts[base]) + len(counts[head])
}

func (s sections) canPart(keys []string) bool {
	counts, shared := s.count(keys), 0
	for values, n := range counts[base] {
		m := counts[head][values]
		if m == 0 {
			continue
		}
		if min(n, m) < steadySamples {
			return false
		}
		shared++
	}
	return shared > 0
}
