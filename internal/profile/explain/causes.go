package explain

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/compiler"
	"github.com/whet/whet/internal/profile/advice"
)

const (
	// An activity is named as a cause if it has this share of its line's weight.
	causeShare = 0.15
	// More causes than this would not read as one sentence.
	mostCauses = 3
)

// whenWaiting rewords what block and mutex profiles show, which have no frame
// beneath the call that waited or was waited for.
func whenWaiting(act activity, cost Cost) activity {
	switch {
	case cost.Wait == 0:
	case act.cause == releasing.cause:
		act.cause = "releases a lock that others waited for, here or by a defer"
	case act.callee == "Lock", act.callee == "RLock":
		return contending
	case act.work == advice.Signalling:
		return waitingOnChannel
	}
	return act
}

// mainActivities returns the one to three that explain most of a line's cost.
// Each is weighed by its share of the whole, so that a stray CPU sample cannot
// outrank a line's allocations.
func mainActivities(tally *lineTally, whole Cost) []activity {
	whole.Wait = max(whole.Wait, tally.cost.Wait)
	weight := func(act activity) float64 {
		cost := tally.byActivity[act].settled()
		return cost.Share(whole) + Cost{Ns: cost.Ns}.Share(whole)/100 // time breaks ties
	}
	all := slices.SortedFunc(maps.Keys(tally.byActivity), func(a, b activity) int {
		return cmp.Or(cmp.Compare(weight(b), weight(a)), strings.Compare(a.cause, b.cause),
			strings.Compare(a.callee, b.callee))
	})
	main := all[:1:1]
	for _, act := range all[1:min(len(all), mostCauses)] {
		// Every line runs its own instructions, so that is news only when it leads.
		isNews := act.work != advice.Computing || tally.byActivity[act].Allocs > 0
		if isNews && weight(act) >= causeShare*tally.cost.Share(whole) {
			main = append(main, act)
		}
	}
	return main
}

const (
	onceAnOp = "once an op"
	// What grows less often than this an op lasts across ops, so its count says nothing.
	rarely = 0.1
)

func howOften(allocs float64, wholeProfile bool) string {
	switch {
	case allocs < rarely || wholeProfile:
		return "as it fills"
	case allocs == 1:
		return onceAnOp
	}
	return unit.Count(allocs) + " times an op"
}

// refine adds what the compiler and the source say to what the profile does.
func (d describer) refine(act activity, at position, cost Cost) activity {
	file := d.compilerName(at.file)
	notes := d.notes.At(file, at.line)
	// A heap profile from elsewhere shows no frame of the runtime.
	hidden := act.work == advice.Computing && cost.Bytes > 0
	text := d.source.File(at.file).Text(at.line)
	copied := d.copies[at.asLine()]
	mayCopy := act.work == advice.Computing || act.work == advice.Copying
	mayGrow := act.work == advice.Growing || hidden
	switch {
	case copied.IsLarge() && mayCopy && !hidden:
		act.cause, act.remedy = copied.Cause, copied.Remedy
	case mayGrow && strings.Contains(text, "append([]"):
		return working(advice.Growing, "copies into a new slice")
	case act.work == advice.Allocating && strings.HasPrefix(text, "go "):
		return starting
	case act.work == advice.Allocating, act.work == advice.Boxing, hidden:
		if refined, ok := escapes(notes, act.work); ok {
			return refined
		}
		if hidden && strings.Contains(text, "append(") {
			return classifyCall("runtime.growslice")
		}
		if hidden {
			return classifyCall("runtime.newobject")
		}
	case act.work == advice.Computing:
		isOther := func(n compiler.Note) bool { return n.Kind != compiler.BoundsCheck }
		checks := len(slices.DeleteFunc(slices.Clone(notes), isOther))
		if checks > 0 {
			act.cause += ", with " + unit.Plural(checks, "bounds check")
		}
		// The line of a declaration is charged for entering the function.
		if reason, ok := d.notes.NotInlined(file, at.line); ok {
			act.cause = "pays for a call that is not inlined: " + reason
		}
	}
	return act
}

// escapes words the compiler's reasons for a line's allocations.
func escapes(notes []compiler.Note, seen advice.Work) (activity, bool) {
	found := classifyCall("runtime.newobject")
	var causes []string
	for _, note := range notes {
		cause := note.Subject + " escapes to the heap"
		switch {
		case note.Kind == compiler.BoundsCheck, seen == advice.Boxing && !note.Boxed:
			continue
		case seen == advice.Allocating && note.Boxed && slices.ContainsFunc(notes, isPlainEscape):
			continue // boxing has frames of its own
		case seen == advice.Allocating && strings.HasPrefix(note.Subject, "append("):
			continue // and so has growing
		case note.Boxed:
			cause, found = note.Subject+" is boxed into an interface", classifyCall("runtime.convT")
		case note.Reason != "":
			cause = note.Subject + " escapes because " + note.Reason
		}
		if len(causes) < mostCauses && !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	found.cause = strings.Join(causes, "; ")
	return found, len(causes) > 0
}

func isPlainEscape(n compiler.Note) bool { return n.Kind != compiler.BoundsCheck && !n.Boxed }

func (d describer) compilerName(file string) string {
	if d.source.Tree.Workspace().TrimsPaths() {
		return path.Join(d.source.PackageOf(file).ImportPath, filepath.Base(file))
	}
	return filepath.ToSlash(file)
}
