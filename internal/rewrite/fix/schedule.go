package fix

import "time"

const (
	// With a deadline, the search pauses after this share of the time that is left. The
	// rest is for verifying, without which nothing that it found could be printed.
	searchShare = 1.0 / 3
	// With a deadline, one comparison gets at most this share of the time, which is a
	// fifth of the first stretch of searching. A close call would otherwise use it all.
	budgetShare = 1.0 / 15
)

// LimitBudget returns the budget of one comparison, given the time for the whole run.
// It is never zero.
func LimitBudget(budget, total time.Duration) time.Duration {
	return max(min(budget, time.Duration(budgetShare*float64(total))), 1)
}

// A schedule divides the time before a deadline between searching and verifying.
// With no deadline it never asks for a pause.
type schedule struct {
	now      func() time.Time
	deadline time.Time
	pause    time.Time // when to stop searching, and verify
}

func (s *schedule) hasDeadline() bool { return !s.deadline.IsZero() }

// resume begins a stretch of searching.
func (s *schedule) resume() {
	if s.hasDeadline() {
		now := s.now()
		s.pause = now.Add(time.Duration(searchShare * float64(s.deadline.Sub(now))))
	}
}

func (s *schedule) shouldPause() bool { return s.hasDeadline() && s.now().After(s.pause) }

// isHalfwayToPause reports whether work has used half of the time from its start to the pause.
func (s *schedule) isHalfwayToPause(start time.Time) bool {
	now := s.now()
	return s.hasDeadline() && now.Sub(start) > s.pause.Sub(now)
}

func (s *schedule) isPastDeadline() bool { return s.hasDeadline() && s.now().After(s.deadline) }
