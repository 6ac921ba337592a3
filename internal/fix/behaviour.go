package fix

import (
	"context"
	"time"

	"github.com/whet/whet/internal/oldnew"
	"github.com/whet/whet/internal/workspace"
)

// behaviourBudget is short, as each rule has a precondition and this is a third line of defence.
const behaviourBudget = time.Second

// verifyBehaviour runs the patched functions against the originals. If one differs, it
// drops the edit to blame.
func (s *search) verifyBehaviour(ctx context.Context) (oldnew.Report, error) {
	if len(s.current.edits) == 0 {
		return oldnew.Report{}, nil
	}
	s.opts.Status("running old against new")
	report, fault, err := s.compareBehaviour(ctx, s.current)
	if err != nil || fault == "" {
		return report, err
	}
	s.opts.Status("finding the rewrite that changes behaviour")
	return report, s.blame(ctx, s.current.edits, fault, func(v *version) (string, error) {
		_, fault, err := s.compareBehaviour(ctx, v)
		return fault, err
	})
}

func (s *search) compareBehaviour(ctx context.Context, v *version) (_ oldnew.Report, fault string, _ error) {
	var edited []*workspace.Package
	for _, e := range v.edits {
		edited = append(edited, s.explainer.PackageOf(e.site.file))
	}
	report, err := oldnew.Compare(ctx, s.original.tree, v.tree, edited, oldnew.Options{Budget: behaviourBudget})
	if err != nil {
		return oldnew.Report{}, "", err
	}
	for _, f := range report.Functions {
		if f.Difference != nil {
			return *report, "changes behaviour: " + f.Difference.String(), nil
		}
	}
	return *report, "", nil
}
