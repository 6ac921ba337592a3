package inspect

import (
	"context"
	"errors"
	"sync"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/explain"
)

// A study is the scratch copy that a set's subjects share, made on first use.
type study struct {
	build workspace.BuildFlags

	mu        sync.Mutex // held while causes are sought
	ws        *workspace.Workspace
	explainer *explain.Explainer
	closed    bool
}

func (s *study) workspace(ctx context.Context) (_ *workspace.Workspace, err error) {
	if s.closed {
		return nil, errors.New("the scratch copy is gone")
	}
	if s.ws == nil {
		s.ws, err = workspace.Open(ctx, ".", s.build)
	}
	return s.ws, err
}

func (s *study) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.ws == nil {
		return nil
	}
	return s.ws.Close()
}

func (s *study) explain(ctx context.Context, p explain.Profile) (*explain.Benchmark, error) {
	ws, err := s.workspace(ctx)
	if err == nil && s.explainer == nil {
		s.explainer, err = explain.New(ctx, ws.Head, nil)
	}
	if err != nil {
		return nil, err
	}
	tallies, err := s.explainer.TallyProfiles(ws.Head, []explain.Profile{p})
	if err != nil {
		return nil, err
	}
	described, err := s.explainer.Describe(ctx, tallies)
	if err != nil {
		return nil, err
	}
	return &described[0], nil
}

// A Cause is what explain says of one of the user's lines.
type Cause struct {
	Cause  string `json:"cause"`
	Advice string `json:"advice"`
	Rule   string `json:"rule,omitempty"` // one that fix can try here
}

// Causes holds those of a subject's hot lines. It never changes.
type Causes struct{ byLine map[causeKey]*Cause }

type causeKey struct {
	function string // without its package's folders or type arguments
	line     int
}

// Causes explains the lines that have a hundredth of the head or more, whatever the
// filters. The first call copies and compiles the module, which takes seconds.
func (s *Subject) Causes(ctx context.Context) (*Causes, error) {
	const hotShare = 0.01 // advice on a cheaper line would only be clutter
	if s.study == nil {
		return nil, errors.New("causes need the module that was profiled")
	}
	s.study.mu.Lock()
	defer s.study.mu.Unlock()
	if s.causes != nil {
		return s.causes, nil
	}
	explained, err := s.study.explain(ctx, explain.Profile{Name: s.Name, Profile: s.head.evidence})
	if err != nil {
		return nil, err
	}
	s.causes = &Causes{map[causeKey]*Cause{}}
	for _, line := range explained.Lines {
		// A line has no source where that has changed since the profile.
		if line.Share(explained.Cost) >= hotShare && line.Source != "" {
			s.causes.byLine[causeKey{line.Function, line.Line}] = &Cause{line.Cause, line.Advice, line.Rule}
		}
	}
	return s.causes, nil
}

// Annotate sets the Why of the lines that have a cause.
func (c *Causes) Annotate(listings []Listing) {
	for _, listing := range listings {
		for i, line := range listing.Lines {
			if listing.Note == "" && line.Total != 0 {
				listing.Lines[i].Why = c.byLine[causeKey{symbol.AsCalled(listing.Name), line.Number}]
			}
		}
	}
}
