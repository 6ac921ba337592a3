package bench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/measure/repeat"
)

// A LeftOut is a test that is no workload.
type LeftOut struct {
	Package string `json:"package"`
	Name    string `json:"name"`
	Reason  string `json:"reason"` // reads on from the name
}

// namedInNote is how many tests a note names. Its LeftOut has them all.
const namedInNote = 4

// LeftOutNotes gives a note for each reason that keeps tests from being workloads.
func (s *Suite) LeftOutNotes() (notes []Note) {
	var reasons []repeat.Reason
	byReason := map[repeat.Reason][]*repeat.Test{}
	for _, test := range s.tests.all {
		if test.Refusal == nil {
			continue
		}
		reason := test.Refusal.Reason
		if byReason[reason] == nil {
			reasons = append(reasons, reason)
		}
		byReason[reason] = append(byReason[reason], test)
	}
	for _, reason := range reasons {
		notes = append(notes, s.leftOutNote(reason, byReason[reason]))
	}
	if spare := s.SpareTests(); len(spare) > 0 {
		notes = append(notes, unchosenNote(spare))
	}
	return notes
}

func (s *Suite) leftOutNote(reason repeat.Reason, tests []*repeat.Test) (note Note) {
	var names []string
	var above *repeat.Test // the latest to be named, which speaks for its subtests
	for _, test := range tests {
		note.LeftOut = append(note.LeftOut, LeftOut{test.Package, test.Name, s.Tree.UserText(test.Refusal.String())})
		if above != nil && above.Package == test.Package && strings.HasPrefix(test.Name, above.Name+"/") {
			continue
		}
		above = test
		names = append(names, strings.TrimSuffix(test.Name+" ("+s.Tree.UserText(test.Refusal.Detail)+")", " ()"))
	}
	counted, which := unit.Plural(len(names), "test"), "which"
	if subtests := len(tests) - len(names); subtests > 0 {
		counted += " and " + unit.Plural(subtests, "subtest")
	}
	if len(tests) > 1 {
		which = "each of which"
	}
	note.Message = fmt.Sprintf("Left out %s, %s %s: %s", counted, which, reason, firstFew(names))
	if reason.YieldsToName() {
		note.Fix = "to repeat one all the same, name it: --tests " + driver.Function(tests[0].Name)
	}
	return note
}

func unchosenNote(spare []*repeat.Test) (note Note) {
	for _, test := range spare {
		note.LeftOut = append(note.LeftOut, LeftOut{test.Package, test.Name, "adds little to those that were chosen"})
	}
	note.Message = fmt.Sprintf("Left out %s that would add little to those chosen; --tests selects others", unit.Plural(len(spare), "test"))
	return note
}

func firstFew(names []string) string {
	if len(names) > namedInNote {
		names = append(slices.Clip(names[:namedInNote]), fmt.Sprintf("and %d more, which --json lists", len(names)-namedInNote))
	}
	return strings.Join(names, ", ")
}
