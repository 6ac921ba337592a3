package load

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/whet/whet/internal/base/interrupt"
	"github.com/whet/whet/internal/profile/prof"
)

const (
	// settling lets the CPU profiler make its buffers before memory is counted.
	settling = 40 * time.Millisecond
	// slack is kept free at a window's end, beyond what draining and reading are expected
	// to take, since a window that the load outlasts is lost. It is also the shortest load.
	slack = 60 * time.Millisecond
)

// A profiler measures what a server spends in windows. Each is one CPU profile,
// which must last whole seconds, and inside it:
//
//	read the counters twice, send load, wait for the last reply, read them again
//
// So every request is wholly inside, and what the profiler allocates as it
// starts and stops is not counted. The first two readings differ by the cost of
// one, which is taken off.
type profiler struct {
	endpoint
	// reading and draining are how long those steps last took.
	reading, draining time.Duration

	total, idle spending
	profiles    []*prof.Profile
	// Windows that lack a CPU profile, and that a reply came too late for.
	unprofiled, overrun int
	cpuErr, lostErr     error
}

// spending is what a server spent in some windows.
type spending struct {
	cpu, samples float64
	cpuRequests  float64
	cpuTime      time.Duration

	allocated
	memoryRequests float64
	memoryTime     time.Duration
}

func (s *spending) add(more spending) {
	s.cpu, s.samples = s.cpu+more.cpu, s.samples+more.samples
	s.cpuRequests, s.cpuTime = s.cpuRequests+more.cpuRequests, s.cpuTime+more.cpuTime
	s.bytes, s.objects = s.bytes+more.bytes, s.objects+more.objects
	s.memoryRequests, s.memoryTime = s.memoryRequests+more.memoryRequests, s.memoryTime+more.memoryTime
}

func (s spending) perRequest() (p PerRequest) {
	if s.cpuRequests > 0 && s.samples > 0 {
		p.CPU = new(s.cpu / s.cpuRequests)
	}
	if s.memoryRequests > 0 {
		p.Bytes, p.Allocs = new(s.bytes/s.memoryRequests), new(s.objects/s.memoryRequests)
	}
	return p
}

func openProfiler(ctx context.Context, address string, req Request) (*profiler, error) {
	e, err := newEndpoint(address, req)
	if err != nil {
		return nil, fmt.Errorf("--pprof: %w", err)
	}
	p := &profiler{endpoint: e}
	if _, err := p.read(ctx); err != nil {
		return nil, e.wrap(err)
	}
	return p, nil
}

func (p *profiler) read(ctx context.Context) (allocated, error) {
	start := time.Now()
	defer func() { p.reading = time.Since(start) }()
	return p.memStats(ctx)
}

// tail is the time that a window keeps free at its end.
func (p *profiler) tail() time.Duration { return slack + 2*p.draining + 2*p.reading }

// seconds returns a window's length: the nearest to what is wanted that leaves half for load.
func (p *profiler) seconds(wanted time.Duration) int {
	least := 2 * (settling + 2*p.reading + p.tail())
	return int(max(math.Round(wanted.Seconds()), math.Ceil(least.Seconds())))
}

// A loader sends load for at most so long, waits for it, and counts the successes.
type loader func(time.Duration) (succeeded int64, err error)

// window returns nothing for one that the load outlasted.
func (p *profiler) window(ctx context.Context, wanted time.Duration, load loader) (spending, *prof.Profile, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	seconds := p.seconds(wanted)
	end := time.Now().Add(time.Duration(seconds) * time.Second)
	var cpu *prof.Profile
	recorded := make(chan error, 1)
	go func() {
		var err error
		cpu, err = p.profile(ctx, "profile", seconds)
		recorded <- err
	}()
	interrupt.Sleep(ctx, settling)
	spent, err := p.count(ctx, end, load)
	if err != nil {
		return spending{}, nil, err
	}
	overrun := time.Now().After(end)
	switch err := <-recorded; {
	case ctx.Err() != nil:
		return spending{}, nil, ctx.Err()
	case err != nil:
		p.unprofiled, p.cpuErr = p.unprofiled+1, err
		return spent, nil, nil
	case overrun:
		p.overrun++
		return spending{}, nil, nil
	}
	spent.cpu, spent.samples = sum(cpu, "cpu"), sum(cpu, "samples")
	spent.cpuRequests, spent.cpuTime = spent.memoryRequests, time.Duration(seconds)*time.Second
	return spent, cpu, nil
}

// count runs load between readings of the counters, aiming to finish by end.
func (p *profiler) count(ctx context.Context, end time.Time, load loader) (spending, error) {
	first, err := p.read(ctx)
	if err != nil {
		return spending{}, err
	}
	start := time.Now()
	before, err := p.read(ctx)
	if err != nil {
		return spending{}, err
	}
	length := max(time.Until(end)-p.tail(), slack)
	stop := time.Now().Add(length)
	succeeded, err := load(length)
	if err != nil {
		return spending{}, err
	}
	p.draining = max(time.Since(stop), p.draining/2)
	elapsed := time.Since(start)
	after, err := p.read(ctx)
	if err != nil {
		return spending{}, err
	}
	if after.bytes < before.bytes {
		return spending{}, errors.New("its counters fell, so it restarted or several processes answer there")
	}
	spent := after.minus(before).minus(before.minus(first))
	return spending{
		allocated:      allocated{max(spent.bytes, 0), max(spent.objects, 0)},
		memoryRequests: float64(succeeded),
		memoryTime:     elapsed,
	}, nil
}

func sum(p *prof.Profile, sampleType string) (total float64) {
	if i, ok := p.TypeIndex(sampleType); ok {
		for s := range p.Samples() {
			total += float64(s.Values[i])
		}
	}
	return total
}
