package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/verify/oldnew"
)

// evidenceLines says what checked the patch, and what did not.
func evidenceLines(result *fix.Result) []doc.Phrase {
	return slices.Concat(testWorkloadLines(result.Kept), outputLines(result.Output),
		testLines(result.Tests), behaviourLines(result.Behaviour), uncomparedLines(result.Uncompared))
}

func uncomparedLines(functions int) []doc.Phrase {
	if functions == 0 {
		return nil
	}
	return []doc.Phrase{caveat("Not compared", unit.Plural(functions, "more function")+" that the patch reaches but does not edit.")}
}

func outputLines(output fix.Output) []doc.Phrase {
	switch output {
	case fix.SameOutput:
		return []doc.Phrase{doc.Plain.Of("Output: the command printed and wrote the same as the original, with the same exit status.")}
	case fix.PartlyComparedOutput:
		return []doc.Phrase{caveat("Output", "compared with the original's only in part, as that differs from run to run; see the note.")}
	}
	return nil
}

func testLines(tests fix.Tests) []doc.Phrase {
	passed := doc.Plain.Sprintf("Tests: %d passed in %s, and none that passed now fails.",
		tests.Passed, unit.Plural(tests.Packages, "package"))
	if tests.Passed == 0 {
		passed = caveat("Tests", "no passing test can see the edits.")
	}
	return slices.Concat(
		[]doc.Phrase{passed},
		caveatAbout("Tested without the flags after --, which they do not define", tests.WithoutFlags),
		caveatAbout("Failing in the scratch copy without the patch too", tests.Failing),
		caveatAbout("Flaky, as they both passed and failed on the same code", tests.Flaky),
		raceLines(tests.Race),
	)
}

func raceLines(race *fix.Race) []doc.Phrase {
	const label = "Race detector"
	var summary doc.Phrase
	switch {
	case race == nil:
		return nil
	case race.Skipped != "":
		summary = caveat(label, "not run, though the patch makes calls share a variable: "+race.Skipped)
	case race.Passed == 0:
		summary = caveat(label, "no test passes under it, so it checked nothing.")
	default:
		summary = doc.Plain.Sprintf("%s: %d passed in %s.", label, race.Passed, unit.Plural(race.Packages, "package"))
	}
	failing := caveatAbout("Failing under the detector without the patch too", race.Failing)
	return append([]doc.Phrase{summary}, failing...)
}

func behaviourLines(functions []oldnew.Function) []doc.Phrase {
	const label = "Old against new"
	if len(functions) == 0 {
		return nil
	}
	var same, inputs int
	var unreached []string
	var notCompared []doc.Phrase
	for _, f := range functions {
		if f.Outcome != oldnew.Same {
			line := doc.Doubt.Of("Not compared:").And(doc.Code, f.Name).And(doc.Plain, "("+f.Reason+")")
			notCompared = append(notCompared, line)
			continue
		}
		same++
		inputs += f.Inputs
		if len(f.Unreached) > 0 {
			unreached = append(unreached, unit.Plural(len(f.Unreached), "line")+" in "+f.Name)
		}
	}
	summary := doc.Plain.Sprintf("%s: %d of %s compared, with no difference on %s.",
		label, same, unit.Plural(len(functions), "changed function"), unit.Plural(inputs, "input"))
	if same == 0 {
		summary = caveat(label, "no changed function could be compared.")
	}
	return slices.Concat([]doc.Phrase{summary}, caveatAbout("Changed, but reached by no input", unreached), notCompared)
}

func caveat(label, text string) doc.Phrase { return doc.Doubt.Of(label+":").And(doc.Plain, text) }

// caveatAbout returns one line, or none if there are no names.
func caveatAbout(label string, names []string) []doc.Phrase {
	const most = 5 // about a line, and --json has them all
	if len(names) == 0 {
		return nil
	}
	shown, rest := limited(names, most)
	text := strings.Join(shown, ", ")
	if len(rest) > 0 {
		text += fmt.Sprintf(", and %d more", len(rest))
	}
	return []doc.Phrase{caveat(label, text)}
}
