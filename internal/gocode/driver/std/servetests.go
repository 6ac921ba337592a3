//go:build ignore

// This file joins package testing/internal/testdeps. It is what the server needs more
// for tests than for benchmarks.

package testdeps

import (
	"slices"
	"testing"
	"time"
)

// observe returns what the process has done since the last call. It is nil except in a
// binary that was built to watch tests.
var observe func(endsSample bool) *Observation

// coverageBlocks is set along with observe.
var coverageBlocks func() []Block

// A testServer is a server of tests.
type testServer struct {
	*server
	hasSentBlocks bool
	stepped       time.Time // when the last step had been sent
}

var _ testing.WhetTestDriver = (*testServer)(nil)

func (s *testServer) Enter(name string) bool {
	isDone := s.pending != nil && slices.Contains(s.pending.Done, name)
	return !isDone && s.server.Enter(name)
}

func (s *testServer) Seeks(name string) bool {
	isSought := s.pending.Seek == s.id(name)
	if isSought && observe != nil {
		observe(false) // the way here is no part of the test
	}
	return isSought
}

func (s *testServer) TestBegins(name string, isWhole bool) string {
	id := s.id(name)
	s.step(Step{Test: id, Begins: true, IsPartial: !isWhole})
	return id
}

func (s *testServer) TestEnds(id string, failed, skipped bool) {
	s.step(Step{Test: id, Failed: failed, Skipped: skipped})
}

func (s *testServer) step(step Step) {
	if s.pending == nil || !s.pending.List || observe == nil {
		return
	}
	if !s.stepped.IsZero() {
		step.Time = time.Since(s.stepped)
	}
	step.Observation = *observe(false)
	if !s.hasSentBlocks {
		step.Blocks, s.hasSentBlocks = coverageBlocks(), true
	}
	s.send(reply{Step: &step})
	s.stepped = time.Now()
}
