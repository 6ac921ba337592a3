package grid

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/measure/bench"
)

// Keys that are not written in a name.
const (
	functionKey = "benchmark" // the benchmark function
	procsKey    = "procs"     // GOMAXPROCS, where the user chose it
)

// A key is one part of the names of a family.
type key struct {
	name     string   // as written before "=", or else the position
	position int      // from 1; 0 for a key that is not written
	named    bool     // written as name=value
	values   []string // without repeats; numbers in rising order, words as they come
}

func (k key) is(name string) bool {
	isPosition := k.position > 0 && name == strconv.Itoa(k.position)
	return name == k.name || isPosition
}

// label writes a value as it stands in a name.
func (k key) label(value string) string {
	if k.named || k.name == procsKey {
		return k.name + "=" + value
	}
	return value
}

// numeric reports whether every value is a number.
func (k key) numeric() bool {
	return !slices.ContainsFunc(k.values, func(v string) bool { _, ok := parseSize(v); return !ok })
}

// wordy reports whether the key looks like a choice of things, not of amounts.
func (k key) wordy() bool {
	return slices.ContainsFunc(k.values, func(v string) bool {
		v, _, _ = strings.Cut(v, "#") // go test numbers a repeated name
		_, ok := parseSize(v)
		return !ok
	})
}

// A member is a benchmark with a value for each of its family's keys.
type member struct {
	bench.Benchmark
	values []string
}

// parseName returns keys that have no values yet. The first is the function.
func parseName(b bench.Benchmark) ([]key, member) {
	parts := strings.Split(b.Name, "/")
	if b.Kind() != bench.BenchmarkKind {
		parts = []string{b.Name} // a test's cases are no rivals, and a command's slashes are those of paths
	}
	keys, m := []key{{name: functionKey}}, member{b, parts[:1:1]}
	for i, part := range parts[1:] {
		name, value, named := strings.Cut(part, "=")
		if !named || name == "" || slices.ContainsFunc(keys, func(k key) bool { return k.name == name }) {
			name, value, named = strconv.Itoa(i+1), part, false
		}
		keys, m.values = append(keys, key{name: name, position: i + 1, named: named}), append(m.values, value)
	}
	if b.Procs > 0 {
		keys, m.values = append(keys, key{name: procsKey}), append(m.values, strconv.Itoa(b.Procs))
	}
	return keys, m
}

// parseSize reads a number with an optional multiple: 10, 1e3, 1K, 4KiB, 64B.
func parseSize(text string) (float64, bool) {
	text, step := strings.TrimSuffix(strings.ToUpper(text), "B"), 1000.0
	if rest, binary := strings.CutSuffix(text, "I"); binary {
		text, step = rest, 1024
	}
	if text == "" {
		return 0, false
	}
	power := strings.IndexByte("KMGT", text[len(text)-1]) + 1
	if power > 0 {
		text = strings.TrimSuffix(text[:len(text)-1], "_") // go test writes a space so
	}
	n, err := strconv.ParseFloat(text, 64)
	n *= math.Pow(step, float64(power))
	hasLoneI := step == 1024 && power == 0 // as in "4iB"
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) && !hasLoneI
}
