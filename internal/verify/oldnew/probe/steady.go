package probe

import (
	"io"
	oldrand "math/rand"
	"math/rand/v2"
	"os"
	"sync/atomic"
	"time"
)

// EnvSteady is set for a process in which instrumented code gets the same times and random numbers
// as in any other. They depend only on how many calls it has made, so the versions may read the
// clock more or less often within one.
const EnvSteady = "WHET_PROBE_STEADY"

// These are global for the same reason as meter, and are set before any initialiser of the user's.
var (
	isSteady    = os.Getenv(EnvSteady) != ""
	steadyCalls atomic.Int64
	randomness  = newSource()
	oldRandom   = oldrand.New(randomness)
)

// nextSteadyCall moves the clock on, and seeds the random numbers.
func nextSteadyCall() {
	if isSteady {
		randomness.Seed(steadyCalls.Add(1) << 32)
	}
}

// A SteadyClock has the functions of package time that read the clock.
type SteadyClock struct{}

// Clock lets time.Now be spelled Clock(time.Now).Now, which keeps the import in use.
func Clock(any) SteadyClock { return SteadyClock{} }

// Now goes on between calls by steps of every scale, so that whatever expires does so now and then.
func (SteadyClock) Now() time.Time {
	if !isSteady {
		return time.Now()
	}
	offsets := [...]time.Duration{0, 1234567, 1500 * time.Millisecond, 7 * time.Minute, 5 * time.Hour}
	const cycle, start = 37 * time.Hour, 1_800_000_000
	n, steps := steadyCalls.Load(), int64(len(offsets))
	return time.Unix(start, 0).Add(time.Duration(n/steps)*cycle + offsets[n%steps])
}

// Since is never quite zero, so that a measured time differs from none.
func (c SteadyClock) Since(t time.Time) time.Duration {
	if !isSteady {
		return time.Since(t)
	}
	return c.Now().Sub(t) + time.Microsecond
}

// Until is the opposite.
func (c SteadyClock) Until(t time.Time) time.Duration { return -c.Since(t) }

// Rand is like [Clock], for math/rand.
func Rand(any) *oldrand.Rand { return oldRandom }

// RandV2 is like [Clock], for math/rand/v2.
func RandV2(any) *rand.Rand { return rand.New(randomness) }

// A SteadyEntropy has the Read and Reader of crypto/rand.
type SteadyEntropy struct{ io.Reader }

// Entropy is like [Clock], for crypto/rand.
func Entropy(any) *SteadyEntropy { return &SteadyEntropy{randomness} }

// A source is SplitMix64, which needs no lock.
type source struct{ state atomic.Uint64 }

func newSource() *source {
	s := new(source)
	if !isSteady {
		s.Seed(rand.Int64())
	}
	return s
}

func (s *source) Seed(seed int64) { s.state.Store(uint64(seed)) }

func (s *source) Int63() int64 { return int64(s.Uint64() >> 1) }

func (s *source) Uint64() uint64 {
	z := s.state.Add(0x9e3779b97f4a7c15)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Read takes a number for each byte, so that it does not matter how reads are split.
func (s *source) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(s.Uint64())
	}
	return len(p), nil
}
