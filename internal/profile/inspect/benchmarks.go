package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/prof"
)

// defaultBenchmarkLength is go test's own.
const defaultBenchmarkLength = time.Second

// profileBenchmarks makes a subject of each benchmark.
func (s *Set) profileBenchmarks(ctx context.Context, r Request, patterns []string) (err error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	if r, err = r.forBenchmarks(); err != nil {
		return err
	}
	r.Bench.Status("copying the module")
	ws, err := s.study.workspace(ctx)
	if err != nil {
		return err
	}
	base, baseName, err := openBase(ctx, r, ws, patterns)
	if err != nil {
		return err
	}
	head, err := openVersion(ctx, r, ws.Head, patterns)
	if err != nil {
		return err
	}
	s.study.explainer = head.explainer
	for i, b := range head.Benchmarks {
		r.Bench.Status("profiling %s (%d of %d)", b, i+1, len(head.Benchmarks))
		subject := &Subject{Name: b.String(), Package: b.Package}
		if subject.Head, subject.head, err = head.profile(ctx, b, subject); err != nil {
			return err
		}
		if base != nil && slices.Contains(base.Benchmarks, b) {
			subject.BaseName = baseName
			if subject.Base, subject.base, err = base.profile(ctx, b, subject); err != nil {
				return fmt.Errorf("on %s: %w", baseName, err)
			}
		} else if base != nil {
			subject.note("There is no such benchmark on " + baseName + ", so nothing is compared.")
		}
		s.add(r, subject)
	}
	return nil
}

// forBenchmarks checks the request, and fills in its defaults.
func (r Request) forBenchmarks() (_ Request, err error) {
	if r.Kind, err = r.kindToTake(); err != nil {
		return r, err
	}
	switch types := r.Kind.sampleTypes(); {
	case r.Sample != "" && r.Sample != string(r.Kind) && !slices.Contains(types, r.Sample):
		return r, fmt.Errorf("with --type %s, --sample takes %s; leave one of the two out",
			r.Kind, strings.Join(types, " or "))
	case len(r.Base) > 1, slices.ContainsFunc(r.Base, isSavedProfile):
		return r, errors.New("with packages, --base takes one git revision; to compare with a saved profile, " +
			"give one on both sides")
	}
	r.Length = cmp.Or(r.Length, defaultBenchmarkLength)
	r.Bench.Timeout += 2 * r.Length
	if r.Kind == Heap {
		// A concurrent collection counts all that is allocated meanwhile as in use.
		r.Bench.Env = []string{"GODEBUG=" + os.Getenv("GODEBUG") + ",gcstoptheworld=1"}
	}
	return r, nil
}

// isSavedProfile tells one from a git revision.
func isSavedProfile(base string) bool {
	isFile := hasProfileName(base) && exists(base)
	return isFile || prof.IsURL(base)
}

// openBase returns nil if the request has none.
func openBase(ctx context.Context, r Request, ws *workspace.Workspace, patterns []string) (*version, string, error) {
	if len(r.Base) == 0 {
		return nil, "", nil
	}
	r.Bench.Status("checking out %s", r.Base[0])
	tree, rev, err := ws.Checkout(ctx, r.Base[0])
	if err != nil {
		return nil, "", err
	}
	name := rev.Name
	if rev.MergeBase {
		name = fmt.Sprintf("%.7s, the merge base with %s", rev.Commit, rev.Name)
	}
	base, err := openVersion(ctx, r, tree, patterns)
	if err != nil {
		return nil, "", fmt.Errorf("on %s: %w", name, err)
	}
	return base, name, nil
}
