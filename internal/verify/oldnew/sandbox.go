package oldnew

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// Some of a package's test data serves as the contents of files. All of it goes with each request.
const maxSamples, maxSampleSize = 16, 4 << 10

// Code that looks for something once, and does without it, is refused once in each process. So it
// takes minRefusals to show that a site depends on what is refused.
const minRefusals = 16

// systemUse is what a sandboxed target's programs have tried outside their memory.
type systemUse struct {
	// files is nil until a program has used its folder. From then on programs are given files, and
	// what they write is compared.
	files     *probe.FileSupply
	missed    string // a file that was looked for in vain
	usedAFile bool   // whether any was read or written
	// withholdsFiles spares programs the cost of files, where only what makes their inputs uses any.
	withholdsFiles bool

	refusal    string // something that the sandbox refused, as in [gotest.Access.What]
	newRefusal string // a change that it refused on an input with which the old version tried none
	refusals   map[*input.Op]int
	// By side and site, these count the programs in which the target was refused something, and
	// mark those in which it used its folder and was refused nothing.
	refusedAt [2]map[int]int
	servedAt  [2]map[int]bool
}

// isSandboxed reports whether the kernel alone guards the target, so that it may reach anything.
func (t *fuzzTarget) isSandboxed() bool { return t.opts.guard == bySandbox && !t.isTrusted(t.decl) }

// refusalsIn returns those in a list of accesses.
func refusalsIn(list string) []gotest.Access {
	return slices.DeleteFunc(gotest.ParseAccesses(list), func(a gotest.Access) bool { return a.Result != gotest.Refused })
}

func isChange(a gotest.Access) bool { return a.Changes }

// refusals returns what the sandbox refused a run.
func (r run) refusals() (refused []gotest.Access) {
	for _, e := range r.Events {
		refused = append(refused, refusalsIn(e.Accesses)...)
	}
	return refused
}

// wasRefused reports whether the sandbox kept either version from doing what it would have done.
// Such runs show neither that the versions agree nor that they differ.
func wasRefused(runs [2]run) bool {
	return len(runs[oldSide].refusals())+len(runs[newSide].refusals()) > 0
}

// checkLoading returns an error if the sandbox refused initialisers something that the comparison
// depends on. They may be refused much that it does not, such as a look at the user's settings.
func (t *fuzzTarget) checkLoading(loaded [2]*probe.Loading) error {
	before, after := refusalsIn(loaded[oldSide].Accesses), refusalsIn(loaded[newSide].Accesses)
	usesSystem := (t.funcReach[oldSide].Traits|t.funcReach[newSide].Traits)&code.System != 0
	for _, a := range slices.Concat(after, before) {
		isInBoth := slices.Contains(before, a) && slices.Contains(after, a)
		if !isInBoth || a.Changes && usesSystem {
			t.needsUnsafe = true
			return &startError{"loading its package tries to " + a.What + ", which the sandbox refuses"}
		}
	}
	return nil
}

// noteAccesses takes in what the runs of one program tried. It reports whether they are the
// first to use the folder, and so were made without files.
func (t *fuzzTarget) noteAccesses(runs [2]run) (needsFiles bool) {
	for _, r := range runs {
		for _, e := range r.Events {
			for _, a := range gotest.ParseAccesses(e.Accesses) {
				switch {
				case a.Result == gotest.Refused:
					t.noteRefusal(t.catalog.Op(e.Op), a)
				case t.system.files == nil:
					return true
				case !t.isTarget(e):
				case a.Result == gotest.Missing:
					t.system.missed = cmp.Or(t.system.missed, a.What)
				default:
					t.system.usedAFile = true
				}
			}
		}
	}
	t.noteSites(runs)
	refused := runs[newSide].refusals()
	oldTriedNone := runs[oldSide].end == returned && !slices.ContainsFunc(runs[oldSide].refusals(), isChange)
	if i := slices.IndexFunc(refused, isChange); i >= 0 && oldTriedNone {
		t.system.newRefusal = cmp.Or(t.system.newRefusal, refused[i].What)
	}
	return false
}

// noteSites counts a program for or against the code that it ran.
func (t *fuzzTarget) noteSites(runs [2]run) {
	for side, r := range runs {
		var accesses string
		for _, e := range r.Events {
			if e.Accesses != "" && t.isTarget(e) {
				accesses += e.Accesses
			}
		}
		if accesses == "" {
			continue
		}
		if t.system.refusedAt[side] == nil {
			t.system.refusedAt[side], t.system.servedAt[side] = map[int]int{}, map[int]bool{}
		}
		isRefused := len(refusalsIn(accesses)) > 0
		for _, feature := range r.Features {
			if site := probe.SiteOf(feature); isRefused {
				t.system.refusedAt[side][site]++
			} else {
				t.system.servedAt[side][site] = true
			}
		}
	}
}

// isCutOff reports whether a site leads to something that the sandbox never allows. The inputs that
// pass it with no refusal then only fail sooner, as a name with a zero byte does.
func (s *systemUse) isCutOff(side, site int) bool {
	return s.refusedAt[side][site] >= minRefusals && !s.servedAt[side][site]
}

// noteRefusal bans an op that is refused again and again, as it spoils every program that it is in.
func (t *fuzzTarget) noteRefusal(op *input.Op, a gotest.Access) {
	if t.system.refusal == "" || op.Key == t.decl.Key && t.system.refusals[op] == 0 {
		t.system.refusal = a.What
	}
	if t.system.refusals == nil {
		t.system.refusals = map[*input.Op]int{}
	}
	if t.system.refusals[op]++; t.system.refusals[op] == batchSize {
		t.plan.Ban(op)
	}
}

// supplyFiles has later programs find files in their folder.
func (t *fuzzTarget) supplyFiles() {
	var samples []string
	testdata := filepath.Join(t.listings[oldSide].Dir, "testdata")
	_ = filepath.WalkDir(testdata, func(path string, entry fs.DirEntry, err error) error { // there may be none
		if err != nil || len(samples) == maxSamples {
			return fs.SkipAll
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Size() <= maxSampleSize {
			content, _ := os.ReadFile(path) // an empty sample does no harm
			samples = append(samples, string(content))
		}
		return nil
	})
	t.system.files = t.funcDict.Files(&t.packageDict, samples)
}

// whyNotServed says why the sandbox did not let the target show what it does, or is empty.
func (t *fuzzTarget) whyNotServed() string {
	switch s := t.system; {
	case s.newRefusal != "":
		return "only the new code tries to " + s.newRefusal + ", which the sandbox refuses"
	case s.refusal != "" && t.inputs == 0:
		return s.whatIsRefused()
	case s.missed != "" && !s.usedAFile:
		return "it found none of the files that it looked for, such as " + excerpt(oneLine(s.missed), 0, maxShown)
	}
	return ""
}

func (s *systemUse) whatIsRefused() string {
	return "it tries to " + excerpt(s.refusal, 0, maxShown) + ", which the sandbox refuses"
}

// usesSystem reports whether a test that made the target's calls might touch the user's files.
func (t *fuzzTarget) usesSystem() bool { return t.system.files != nil || t.system.refusal != "" }

// givenFiles returns words to follow a divergence's input, if its last call was given files.
func (d *divergence) givenFiles() string {
	if calls := d.calls(); len(calls) > 0 && len(calls[len(calls)-1].Given) > len("{}") {
		return ", with the files " + excerpt(calls[len(calls)-1].Given, 0, maxInput)
	}
	return ""
}
