//go:build ignore

// This file notes the files that a process looks at, as go test does for its
// cache. It joins internal/platform, which needs less than os does and sorts
// before it, and so is initialised before any code that can open a file. Go 1.25
// finds no standard package that only an overlay has.

package platform

import (
	"internal/testlog"
	"sync"
	"sync/atomic"
	"syscall"
)

type log struct {
	mu     sync.Mutex
	opened map[[2]string]bool // by working directory and name
	ended  atomic.Bool
}

var files = &log{opened: map[[2]string]bool{}}

func init() {
	if active, _ := syscall.Getenv("WHET_DRIVER"); active != "" {
		testlog.SetLogger(files)
	}
}

func (l *log) Getenv(string)    {}
func (l *log) Chdir(string)     {}
func (l *log) Stat(name string) { l.add(name, false) }
func (l *log) Open(name string) { l.add(name, true) }

func (l *log) add(name string, opened bool) {
	if l.ended.Load() {
		return
	}
	dir, _ := syscall.Getwd()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.opened[[2]string{dir, name}] = opened || l.opened[[2]string{dir, name}]
}

// WhetFiles stops the noting, which would slow what is timed, and visits the files.
func WhetFiles(visit func(dir, name string, opened bool)) {
	if files.ended.Swap(true) {
		return
	}
	files.mu.Lock()
	defer files.mu.Unlock()
	for file, opened := range files.opened {
		visit(file[0], file[1], opened)
	}
}
