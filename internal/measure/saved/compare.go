package saved

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

// A comparer builds the report on two files.
type comparer struct {
	files  [2]*File
	rule   rule
	report *bench.Report
	noted  map[noteKey]bool
	// lacking holds the benchmarks that have too few samples in some unit.
	lacking map[bench.Benchmark]bool
}

type noteKey struct {
	bench.Benchmark
	message string
}

// Compare judges each benchmark that both files have, in each unit that both
// have. It is an error if there is none. What a fault, or a doubt about its pairing, kept
// from a verdict is in [bench.Report.Uncompared].
func Compare(older, newer *File, gate bench.Gate) (*bench.Report, error) {
	c := comparer{
		files:  [2]*File{older, newer},
		report: &bench.Report{Base: older.Name, Head: newer.Name, Unpaired: true},
		noted:  map[noteKey]bool{}, lacking: map[bench.Benchmark]bool{},
	}
	for _, note := range slices.Concat(older.allNotes(), newer.allNotes()) {
		c.note(note.Benchmark, "%s", note.Message)
	}
	matched := match(c.files)
	pairs := matched.pairs
	c.report.Gate = c.withDirections(gate)
	c.rule = newRule(c.report.Gate, c.exactUnits(), pairs)
	for _, p := range pairs {
		c.compare(p)
	}
	if len(c.report.Comparisons) == 0 {
		message := fmt.Sprintf("%s and %s have no results in common; "+
			"run the same benchmarks, in the same package, for both\n%s\n%s",
			older.Name, newer.Name, older.example(), newer.example())
		return nil, withNotes(message, c.report.Notes)
	}
	c.account(matched)
	c.noteMachines()
	c.noteSamples()
	return c.report, nil
}

func (c *comparer) compare(p *pair) {
	switch {
	case p.procs[head] == 0:
		c.note(p.Benchmark, "is gone: only %s has it", c.report.Base)
		return
	case p.procs[base] == 0:
		c.note(p.Benchmark, "is new: only %s has it", c.report.Head)
		return
	case p.procs[base] != p.procs[head]:
		c.note(bench.Benchmark{}, "GOMAXPROCS is %d in %s and %d in %s, which alone can change times",
			p.procs[base], c.report.Base, p.procs[head], c.report.Head)
	}
	place := map[string]int{unit.Time: -3, unit.Bytes: -2, unit.Allocs: -1}
	slices.SortStableFunc(p.units, func(a, b string) int { return place[a] - place[b] })
	for _, name := range p.units {
		switch olds, news := p.samples[base][name], p.samples[head][name]; {
		case olds == nil:
			c.noteLoneUnit(p, name, c.report.Head)
		case news == nil:
			c.noteLoneUnit(p, name, c.report.Base)
		default:
			c.compareUnit(p.Benchmark, name, olds, news)
		}
	}
}

func (c *comparer) compareUnit(b bench.Benchmark, name string, olds, news []float64) {
	comparison, tooFew := c.rule.compare(b, name, olds, news)
	if tooFew {
		c.lacking[b] = true
	}
	oriented := c.rule.Orient(name, comparison.Verdict)
	if oriented == bench.Unsure && comparison.Verdict != bench.Unsure {
		c.note(bench.Benchmark{}, "%[1]s changed, but which way is better is unknown; "+
			"give --better %[1]s=higher or --better %[1]s=lower", name)
	}
	comparison.Verdict = oriented
	c.report.Comparisons = append(c.report.Comparisons, comparison)
}

// withDirections adds what the files' Unit lines say, where the user hasn't spoken.
func (c *comparer) withDirections(gate bench.Gate) bench.Gate {
	older, newer := c.files[base].better, c.files[head].better
	directions := maps.Clone(older)
	for _, name := range slices.Sorted(maps.Keys(newer)) {
		directions[name] = newer[name]
		filesDisagree := older[name] != bench.UnknownDirection && older[name] != newer[name]
		if filesDisagree && gate.Directions[name] == bench.UnknownDirection {
			c.note(bench.Benchmark{}, "%s is better %s in %s and %s in %s, which is followed; "+
				"give --better to choose",
				name, older[name], c.report.Base, newer[name], c.report.Head)
		}
	}
	maps.Copy(directions, gate.Directions)
	gate.Directions = directions
	return gate
}

func (c *comparer) exactUnits() map[string]bool {
	exact := maps.Clone(c.files[base].exact)
	maps.Copy(exact, c.files[head].exact)
	return exact
}

func (c *comparer) noteLoneUnit(p *pair, name, file string) {
	if isCounted(name) { // a flag left out, which would repeat for every benchmark
		c.note(bench.Benchmark{}, "some benchmarks have B/op and allocs/op only in %s; "+
			"give go test -benchmem for both files", file)
		return
	}
	c.note(p.Benchmark, "has %s only in %s", name, file)
}

func (c *comparer) noteMachines() {
	for _, key := range []string{"goos", "goarch", "cpu"} {
		olds, news := c.files[base].machine[key], c.files[head].machine[key]
		variesInFile := len(olds) > 1 || len(news) > 1
		differs := len(olds) == 1 && len(news) == 1 && olds[0] != news[0]
		if variesInFile || differs {
			list := func(values []string) string { return cmp.Or(strings.Join(values, " and "), "not given") }
			c.note(bench.Benchmark{}, "%s is %s in %s, but %s in %s: a change may be the machine's",
				key, list(olds), c.report.Base, list(news), c.report.Head)
		}
	}
}

func (c *comparer) noteSamples() {
	if needed := c.rule.samplesNeeded(); len(c.lacking) > 0 {
		c.note(bench.Benchmark{}, "too few samples for a verdict on %s: each file needs at least %d; "+
			"run go test with -count=%d",
			unit.Plural(len(c.lacking), "benchmark"), needed, max(needed, 10))
	}
	c.note(bench.Benchmark{}, "unpaired runs are weaker evidence, since the machine may drift between them; "+
		"whet bench --base samples both sides in turn")
}

// note adds a note, unless the report already has it.
func (c *comparer) note(b bench.Benchmark, format string, args ...any) {
	key := noteKey{b, fmt.Sprintf(format, args...)}
	if !c.noted[key] {
		c.noted[key] = true
		c.report.Notes = append(c.report.Notes, bench.Note{Benchmark: b, Message: key.message})
	}
}

func (f *File) example() string {
	first := f.results[0]
	return fmt.Sprintf("%s starts with %s in %s", f.Name, first.printed, cmp.Or(first.pkg, "no named package"))
}
