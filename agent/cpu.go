package agent

import (
	"bytes"
	"errors"
	"runtime/pprof"
	"sync"
	"sync/atomic"
)

// A cpuProfiler shares the runtime's one CPU profiler with the program.
type cpuProfiler struct {
	mu        sync.Mutex
	yields    int
	running   *cpuOutput // nil unless the agent has started the profiler
	endWindow func()
	profile   []byte // of the run that last ended well
}

// A cpuOutput notes when it is first written to, which is as profiling stops.
type cpuOutput struct {
	data    bytes.Buffer
	stopped atomic.Bool
}

func (o *cpuOutput) Write(p []byte) (int, error) {
	o.stopped.Store(true)
	return o.data.Write(p)
}

// start starts profiling if nobody else is. A yield will call endWindow.
func (c *cpuProfiler) start(endWindow func()) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.yields > 0 {
		return errors.New("the agent is yielding")
	}
	output := new(cpuOutput)
	if err := pprof.StartCPUProfile(output); err != nil {
		return err
	}
	c.running, c.endWindow = output, endWindow
	return nil
}

// finish stops profiling. It returns nil if there is no profile of the whole window.
func (c *cpuProfiler) finish() (profile []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.release()
	profile, c.profile = c.profile, nil
	return profile
}

// release stops the profiler only if it is still the agent's: the program may
// have stopped it, and started it again for itself.
func (c *cpuProfiler) release() {
	if c.running != nil && !c.running.stopped.Load() {
		c.endWindow()
		pprof.StopCPUProfile()
		c.profile = c.running.data.Bytes()
	}
	c.running = nil
}

func (c *cpuProfiler) yield() (resume func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.yields++
	c.release()
	return sync.OnceFunc(func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.yields--
	})
}
