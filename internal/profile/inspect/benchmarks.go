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
	"github.com/whet/whet/internal/measure/bench"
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
	var subjects []*Subject
	all := head.Benchmarks
	for i, b := range all {
		r.Bench.Status("profiling %s (%d of %d)", b, i+1, len(all))
		subject := &Subject{Name: b.String(), Package: b.Package}
		subject.Head, subject.head, err = head.profile(ctx, b, subject)
		if head.LeavesOut(b, err) {
			continue
		}
		if err != nil {
			return err
		}
		if err := addBase(ctx, subject, b, base, baseName); err != nil {
			return fmt.Errorf("on %s: %w", baseName, err)
		}
		subjects = append(subjects, subject)
	}
	if err := head.WhyEmpty(patterns); err != nil {
		return err
	}
	for _, note := range head.LeftOutNotes() {
		subjects[0].note(note.WithFix() + ".") // a set has no notes of its own
	}
	for _, subject := range subjects {
		s.add(r, subject)
	}
	return nil
}

// addBase profiles a workload on the base, which is nil if there is none.
func addBase(ctx context.Context, subject *Subject, b bench.Benchmark, base *version, name string) error {
	if base == nil {
		return nil
	}
	has, err := base.Has(ctx, b)
	if !has {
		subject.note(fmt.Sprintf("There is no such %s on %s, so nothing is compared.", b.Kind(), name))
		return err
	}
	subject.BaseName = name
	subject.Base, subject.base, err = base.profile(ctx, b, subject)
	return err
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
