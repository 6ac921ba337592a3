package saved

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whet/whet/internal/measure/bench"
)

// The sides of a comparison.
const (
	base = iota
	head
)

// A pair holds a benchmark's samples on each side. One side may have none.
type pair struct {
	bench.Benchmark
	units   []string // in the order first seen
	samples [2]map[string][]float64
	procs   [2]int // 0 on a side that lacks the benchmark
}

func (p *pair) complete() bool { return p.procs[base] > 0 && p.procs[head] > 0 }

func (p *pair) add(side, procs int, values []value) {
	p.procs[side] = procs
	for _, v := range values {
		if p.samples[base][v.unit] == nil && p.samples[head][v.unit] == nil {
			p.units = append(p.units, v.unit)
		}
		p.samples[side][v.unit] = append(p.samples[side][v.unit], v.amount)
	}
}

// A matching is one way to pair the results of two files.
type matching struct {
	pairs   []*pair
	pooled  []string          // configuration keys whose values share a pair
	renamed map[string]string // the base's import path, by the head's
}

// match pairs the benchmarks of two files, a package's together. Where names can
// be read in several ways, it takes the way in which the files agree most.
func match(files [2]*File) matching {
	var best matching
	most := -1
	for _, baseReading := range readings(files[base].results) {
		for _, headReading := range readings(files[head].results) {
			m := pairUp(files, [2]reading{baseReading, headReading})
			if n := countComplete(m.pairs); n > most {
				best, most = m, n
			}
		}
	}
	order := map[string]int{}
	for i, p := range slices.Backward(best.pairs) {
		order[p.Package] = i
	}
	slices.SortStableFunc(best.pairs, func(a, b *pair) int { return order[a.Package] - order[b.Package] })
	return best
}

func countComplete(pairs []*pair) (n int) {
	for _, p := range pairs {
		if p.complete() {
			n++
		}
	}
	return n
}

func pairUp(files [2]*File, ways [2]reading) matching {
	var ids [2][]bench.Benchmark // one for each result, with Procs always set
	for side, f := range files {
		for _, r := range f.results {
			name, procs := ways[side].split(r)
			ids[side] = append(ids[side], bench.Benchmark{Package: r.pkg, Name: name, Procs: procs})
		}
	}
	adoptPackages(ids[base], ids[head])
	adoptPackages(ids[head], ids[base])
	m := matching{renamed: followRenames(ids)}
	partLoads(files, ids)
	m.pooled = partSections(files, ids)
	several := withSeveralProcs(ids)

	index := map[bench.Benchmark]*pair{}
	for side, f := range files {
		for i, b := range ids[side] {
			if !several[withoutProcs(b)] {
				b = withoutProcs(b)
			}
			if index[b] == nil {
				index[b] = &pair{Benchmark: b, samples: [2]map[string][]float64{{}, {}}}
				m.pairs = append(m.pairs, index[b])
			}
			index[b].add(side, ids[side][i].Procs, f.results[i].values)
		}
	}
	return m
}

// adoptPackages gives a benchmark with no package that of its namesake in the
// other file, if there is just one.
func adoptPackages(ids, others []bench.Benchmark) {
	packages := map[string]string{} // "" if there are several
	for _, b := range others {
		if pkg, seen := packages[b.Name]; seen && pkg != b.Package {
			b.Package = ""
		}
		packages[b.Name] = b.Package
	}
	for i, b := range ids {
		if b.Package == "" {
			ids[i].Package = packages[b.Name]
		}
	}
}

// followRenames gives a package that only the base has the import path of one that
// only the head has, where the two run the same benchmarks and no third does.
func followRenames(ids [2][]bench.Benchmark) (renamed map[string]string) {
	var names [2]map[string][]string // by package
	for side := range ids {
		names[side] = map[string][]string{}
		for _, b := range ids[side] {
			names[side][b.Package] = append(names[side][b.Package], b.Name)
		}
	}
	var lone [2]map[string][]string // by the names that they run
	for side := range ids {
		lone[side] = map[string][]string{}
		for pkg, list := range names[side] {
			if pkg != "" && names[1-side][pkg] == nil {
				key := strings.Join(slices.Compact(slices.Sorted(slices.Values(list))), " ")
				lone[side][key] = append(lone[side][key], pkg)
			}
		}
	}
	renamed, next := map[string]string{}, map[string]string{}
	for key, olds := range lone[base] {
		if news := lone[head][key]; len(olds) == 1 && len(news) == 1 {
			renamed[news[0]], next[olds[0]] = olds[0], news[0]
		}
	}
	for i, b := range ids[base] {
		ids[base][i].Package = cmp.Or(next[b.Package], b.Package)
	}
	return renamed
}

// withSeveralProcs returns the benchmarks that either file ran at more than one GOMAXPROCS.
func withSeveralProcs(ids [2][]bench.Benchmark) map[bench.Benchmark]bool {
	several := map[bench.Benchmark]bool{}
	for _, side := range ids {
		last := map[bench.Benchmark]int{}
		for _, b := range side {
			key := withoutProcs(b)
			if last[key] != 0 && last[key] != b.Procs {
				several[key] = true
			}
			last[key] = b.Procs
		}
	}
	return several
}

func withoutProcs(b bench.Benchmark) bench.Benchmark {
	b.Procs = 0
	return b
}
