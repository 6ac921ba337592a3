// Package inspect turns the arguments of top, list, disasm and view into profiles,
// and sets their costs beside source and machine code.
//
// [Open] returns a [Set] of subjects. A subject's figures come from [Subject.View];
// its source, binary and causes are read only when they are asked for.
package inspect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/prof"
)

// A Request names what to inspect.
type Request struct {
	// Sources are profiles, which are added up: files, folders, patterns, URLs and
	// "-". Or they are packages, "." if there is none. Executables among them join Binaries.
	Sources []string
	// Base is profiles too, or for packages one git revision.
	Base []string

	// Kind is what to ask of a benchmark or a bare address. If it is "", Sample
	// decides, which is a sample type or a kind.
	Kind   Kind
	Sample string
	// NoLines lets a server leave out lines and addresses, which makes it far
	// cheaper to join several versions.
	NoLines bool
	// Length is how long a URL or a benchmark is profiled for; 0 for the default.
	Length time.Duration

	SourceDirs []string // beside the module, GOROOT and the module cache
	Binaries   []string

	Bench bench.Options // its Status is used for files too
	Build workspace.BuildFlags
	Stdin io.Reader
	// Recording is told when a live program starts to record, and for how long. It must not be nil.
	Recording func(name string, length time.Duration)
}

// A Set is what a request names.
type Set struct {
	// Subjects has one for each benchmark, or one for all the profiles.
	Subjects []*Subject
	// Inputs are the files and URLs that were read.
	Inputs []string

	study *study
}

// Open reads or takes the profiles. The caller must close the set.
func Open(ctx context.Context, r Request) (*Set, error) {
	if r.Kind != "" && !slices.Contains(Kinds(), r.Kind) {
		return nil, fmt.Errorf("--type %q is none of %v", r.Kind, Kinds())
	}
	args, err := sortArguments(ctx, r.Sources)
	if err != nil {
		return nil, err
	}
	r.Binaries = slices.Concat(r.Binaries, args.binaries)
	if len(args.profiles) == 0 && len(r.Binaries) > 0 {
		return nil, fmt.Errorf("%s is a program; give a profile of it as well", r.Binaries[0])
	}
	if r.SourceDirs, err = absoluteFolders(r.SourceDirs); err != nil {
		return nil, fmt.Errorf("--source: %w", err)
	}
	set := &Set{study: &study{build: r.Build}}
	if len(args.profiles) > 0 {
		err = set.read(ctx, r, args.profiles)
	} else {
		err = set.profileBenchmarks(ctx, r, args.packages)
	}
	if err != nil {
		return nil, errors.Join(err, set.Close())
	}
	return set, nil
}

// Close removes any scratch copy. Views stay valid, but source and binaries do not.
func (s *Set) Close() error { return s.study.close() }

// Whole returns one subject for the set. For benchmarks it holds the sums of their
// runs, with each base scaled to as many operations, and it has no source.
func (s *Set) Whole() (*Subject, error) {
	if s.Subjects[0].Package == "" {
		return s.Subjects[0], nil
	}
	var heads, bases []*prof.Profile
	compared := slices.IndexFunc(s.Subjects, func(s *Subject) bool { return s.Base != nil })
	for _, subject := range s.Subjects {
		if subject.Base != nil {
			bases = append(bases, subject.Base.Scaled(subject.head.ops/subject.base.ops))
		}
		if subject.Base != nil || compared < 0 {
			heads = append(heads, subject.Head)
		}
	}
	head, err := sumOfRuns(heads)
	if err != nil {
		return nil, err
	}
	base, err := sumOfRuns(bases)
	if err != nil {
		return nil, err
	}
	first := s.Subjects[max(compared, 0)]
	whole := NewSubject(first.Name, head, base, nil)
	whole.BaseName, whole.sample = first.BaseName, first.sample
	if len(heads) > 1 {
		whole.Name = unit.Plural(len(heads), "benchmark")
	}
	return whole, nil
}

func sumOfRuns(runs []*prof.Profile) (*prof.Profile, error) {
	if len(runs) == 0 {
		return nil, nil
	}
	sum, err := prof.Merge(runs...)
	if err != nil {
		return nil, err
	}
	return sum.Per("run", 1), nil
}

// read makes one subject of files and URLs.
func (s *Set) read(ctx context.Context, r Request, sources []string) error {
	baseArgs, err := sortArguments(ctx, r.Base)
	switch {
	case errors.Is(err, errMissing) && len(r.Base) == 1, err == nil && len(r.Base) > 0 && len(baseArgs.profiles) == 0:
		return fmt.Errorf("--base: there is no profile at %s; a profile compares only with another, "+
			"and a git revision only with packages", prof.Name(r.Base[0]))
	case err != nil:
		return fmt.Errorf("--base: %w", err)
	}
	s.Inputs = slices.Concat(sources, baseArgs.profiles)
	if err := r.checkInputs(s.Inputs); err != nil {
		return err
	}
	var head, base reading
	group, groupCtx := errgroup.WithContext(ctx)
	isSharedURL := func(src string) bool { return prof.IsURL(src) && slices.Contains(sources, src) }
	if slices.ContainsFunc(baseArgs.profiles, isSharedURL) {
		group.SetLimit(1) // a program records one CPU profile at a time
	}
	if len(r.Base) > 0 {
		group.Go(func() error { return base.open(groupCtx, r, baseArgs.profiles) })
	}
	group.Go(func() error { return head.open(groupCtx, r, sources) })
	if err := group.Wait(); err != nil {
		return err
	}
	subject := &Subject{Name: head.name, BaseName: base.name, Head: head.profile, Base: base.profile, Notes: head.notes}
	subject.filters = slices.Concat(head.filters, base.filters)
	subject.equip(r.localCode(ctx, slices.Concat(r.Binaries, baseArgs.binaries), sources[0]))
	s.add(r, subject)
	return nil
}

func (s *Set) add(r Request, subject *Subject) {
	subject.sample, subject.study = r.Sample, s.study
	if r.Sample == "" {
		subject.sample = string(r.Kind)
	}
	s.Subjects = append(s.Subjects, subject)
}
