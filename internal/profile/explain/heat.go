package explain

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

const (
	// With fewer CPU samples a share of time would be a guess.
	fewestForHeat = 2
	// A file that cannot be rewritten is worth a note from this share of time. A
	// test file always has some, for the benchmark's own loop.
	notedShare, notedTestShare = 0.1, 0.5
)

// Total returns the cost of an operation, or of the whole profile.
func (t *Tally) Total() Cost { return t.total }

// Heat returns the cost within some lines of a file, in what they call too, and
// the largest share that this is of the user's time, bytes or allocations.
func (t *Tally) Heat(file string, lines []int) (cost Cost, share float64) {
	return t.heat(file, lines, func(l *lineTally) (float64, Cost) { return l.within, l.memoryWithin })
}

// OwnHeat is like [Tally.Heat], but leaves out the user's functions that the lines call.
func (t *Tally) OwnHeat(file string, lines []int) (cost Cost, share float64) {
	return t.heat(file, lines, func(l *lineTally) (float64, Cost) { return l.samples, Cost{Bytes: l.cost.Bytes, Allocs: l.cost.Allocs} })
}

func (t *Tally) heat(file string, lines []int, read func(*lineTally) (samples float64, memory Cost)) (cost Cost, share float64) {
	samples := 0.0
	for _, line := range lines {
		if at := (position{file, line}); t.lines[at] != nil && t.isCurrent(at) {
			more, memory := read(t.lines[at])
			samples += more
			cost.Add(memory, 1)
		}
	}
	cost = cost.settled()
	if samples >= fewestForHeat {
		cost.Ns = t.total.Ns * samples / t.ownSamples()
	}
	return cost, min(cost.Share(t.total), 1)
}

// isCurrent is false for a line of a profile that was taken of other source.
func (t *Tally) isCurrent(at position) bool {
	return !t.profile || t.source.File(at.file).Matches(at.line, t.lines[at].function)
}

// Moved returns the tally as it would be of another tree, in which the same code
// runs on other lines. It shares its figures with t.
func (e *Explainer) Moved(t *Tally, tree *workspace.Tree, move func(file string, line int) int) *Tally {
	moved := *t
	moved.source, moved.lines = e.sourceOf(tree), map[position]*lineTally{}
	to := func(at position) position { return position{at.file, move(at.file, at.line)} }
	for at, line := range t.lines {
		line := *line
		line.byCaller = map[position]*Cost{}
		for caller, cost := range t.lines[at].byCaller {
			line.byCaller[to(caller)] = cost
		}
		moved.lines[to(at)] = &line
	}
	return &moved
}

const otherSource = "was taken of other source, so its lines that now lie in other functions are left out, " +
	"and the rest may have moved; check out the revision that was built"

// BeyondRules says where the tallies' costs lie that no rewrite can get at: in
// files that are never edited, or in source that has changed since.
func BeyondRules(tallies []*Tally) (notes []bench.Note) {
	noted := map[string]bool{}
	for _, t := range tallies {
		isStale := func(at position) bool { return !t.isCurrent(at) }
		if slices.ContainsFunc(slices.Collect(maps.Keys(t.lines)), isStale) {
			notes = append(notes, bench.Note{Benchmark: t.name, Message: otherSource})
		}
		for _, file := range t.fileTimes() {
			if kind := t.lockedKind(file); kind != "" && !noted[file.hottest.file] {
				noted[file.hottest.file] = true
				message := fmt.Sprintf("spends %s of its time in %s, most at line %d; that is %s, "+
					"which is never edited",
					unit.Percent(file.share), t.source.Tree.ShortPath(file.hottest.file), file.hottest.line, kind)
				notes = append(notes, bench.Note{Benchmark: t.name, Message: message})
			}
		}
	}
	return notes
}

// A fileTime is a file's share of the user's CPU samples.
type fileTime struct {
	hottest position
	share   float64
}

// fileTimes returns those of the user's files and of vendored ones, largest first.
func (t *Tally) fileTimes() []fileTime {
	samples, all := maps.Clone(t.vendored), max(t.ownSamples(), 1)
	for at, line := range t.lines {
		samples[at] = line.samples
	}
	files := map[string]fileTime{}
	for _, at := range slices.SortedFunc(maps.Keys(samples), comparePositions) {
		file := files[at.file]
		file.share += samples[at] / all
		if samples[at] >= samples[file.hottest] {
			file.hottest = at
		}
		files[at.file] = file
	}
	return slices.SortedFunc(maps.Values(files), func(a, b fileTime) int {
		return cmp.Or(cmp.Compare(b.share, a.share), comparePositions(a.hottest, b.hottest))
	})
}

// lockedKind says what keeps a file from being edited, if it is hot enough to mention.
func (t *Tally) lockedKind(time fileTime) string {
	file, tree := time.hottest.file, t.source.Tree
	pkg := t.source.PackageOf(file)
	switch isTest := strings.HasSuffix(file, "_test.go"); {
	case time.share < notedShare, isTest && time.share < notedTestShare:
		return ""
	case isTest:
		return "a test file"
	case tree.IsVendored(file):
		return "a vendored file"
	case slices.Contains(pkg.CgoFiles, filepath.Base(file)):
		return "a cgo file"
	case t.source.File(file).Generated:
		return "a generated file"
	case !tree.Owns(pkg) || !tree.Editable(file):
		return "a link, or a file outside " + tree.Workspace().PatchRoot()
	}
	return ""
}
