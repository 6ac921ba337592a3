package inspect

import (
	"errors"
	"fmt"
	"strings"

	"github.com/whet/whet/internal/profile/prof"
)

// A checkedView is kept so that a command does not sum its profile twice.
type checkedView struct {
	query prof.Query
	view  *prof.View
}

// Check fails if the query does not fit the profiles, or if its filters or a
// server's leave nothing of the head or of the base, which would read as a cost of
// zero. Of several benchmarks, one with a match is enough. It must come before any
// concurrent use of the subjects.
func (s *Set) Check(q prof.Query) error {
	var head, base outcome
	for _, subject := range s.Subjects {
		view, err := subject.View(q)
		if err != nil {
			return err
		}
		subject.checked = &checkedView{q, view}
		summary := view.Summary()
		head.add(subject, summary.Extent)
		if summary.Base != nil {
			base.add(subject, summary.Base.Extent)
		}
	}
	const advice = "so there is nothing to compare; loosen them, or leave out --base"
	switch {
	case head.isEmpty() && !base.matches:
		return head.excluded.NoSample(head.excluded.checked.view, q)
	case head.isEmpty():
		return fmt.Errorf("the filters match samples of the base and none of %s, %s", head.excluded.Name, advice)
	case base.isEmpty() && !head.matches:
		return base.excluded.NoSample(base.excluded.checked.view, q)
	case base.isEmpty():
		return fmt.Errorf("the filters match no sample of the base %s, %s", base.excluded.BaseName, advice)
	}
	return nil
}

// An outcome is what the filters did to one side of all the subjects.
type outcome struct {
	matches  bool
	excluded *Subject // the first that has samples, and none that passes
}

func (o *outcome) add(s *Subject, e prof.Extent) {
	if e.Total != 0 && !e.Excluded {
		o.matches = true
	}
	if e.Excluded && o.excluded == nil {
		o.excluded = s
	}
}

func (o *outcome) isEmpty() bool { return o.excluded != nil && !o.matches }

// NoSample is the error for filters that leave nothing of the view that q gave, with the likely cause.
func (s *Subject) NoSample(view *prof.View, q prof.Query) error {
	reasons := append([]string{"no sample of " + s.Name + " passes the filters."}, s.filterNotes(view.Summary(), q)...)
	if len(q.Labels)+len(q.IgnoreLabels) > 0 {
		reasons = append(reasons, s.labelHint(q.Sample))
	}
	if len(s.filters) > 0 {
		reasons = append(reasons, "Check "+strings.Join(s.filters, " and ")+" in the URL.")
	}
	return errors.New(strings.Join(reasons, "\n"))
}
