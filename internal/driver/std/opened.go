//go:build ignore

// This file joins package testing. It notes the files that benchmarks open, as
// go test does for its cache.

package testing

import (
	oslog "internal/testlog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
)

type whetFiles struct {
	mu     sync.Mutex
	paths  map[string]bool
	closed atomic.Bool
}

var whetOpened = &whetFiles{paths: map[string]bool{}}

// Noting starts here, and not with the rest of the driver, to come before the
// initialisation of tests.
func init() {
	if os.Getenv("WHET_DRIVER") != "" {
		oslog.SetLogger(whetOpened)
	}
}

func (f *whetFiles) Getenv(string) {}
func (f *whetFiles) Chdir(string)  {}
func (f *whetFiles) Stat(string)   {}

func (f *whetFiles) Open(name string) {
	if f.closed.Load() {
		return
	}
	if dir, err := syscall.Getwd(); err == nil && !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.paths[filepath.Clean(name)] = true
}

// WhetOpened returns the files opened so far, and stops noting them, since that
// would slow what is timed.
func WhetOpened() (paths []string) {
	whetOpened.closed.Store(true)
	whetOpened.mu.Lock()
	defer whetOpened.mu.Unlock()
	for path := range whetOpened.paths {
		paths = append(paths, path)
	}
	return paths
}
