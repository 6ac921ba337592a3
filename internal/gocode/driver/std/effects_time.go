//go:build ignore

// This file joins package time, in a binary that is built to watch tests. A timer's function
// may have its effects only after whet has ended the process in which it looked for them.

package time

import (
	"internal/stringslite"
	"runtime"
	"sync"
)

var whetTimers struct {
	sync.Mutex
	started []*Timer // nil until WhetTimers is first called
}

func AfterFunc(d Duration, f func()) *Timer {
	timer := whet_AfterFunc(d, f)
	whetTimers.Lock()
	defer whetTimers.Unlock()
	if whetTimers.started != nil && !runtimeIsBubbled() && !whetIsDeadline() {
		whetTimers.started = append(whetTimers.started, timer)
	}
	return timer
}

// whetIsDeadline reports whether AfterFunc's caller is a standard package whose timers only
// cancel or close things.
func whetIsDeadline() bool {
	var callers [1]uintptr
	frame, _ := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])]).Next()
	for _, prefix := range []string{"context.", "net.", "net/", "testing.", "internal/"} {
		if stringslite.HasPrefix(frame.Function, prefix) {
			return true
		}
	}
	return false
}

// WhetTimers returns those that AfterFunc has started since the last call.
func WhetTimers() []*Timer {
	whetTimers.Lock()
	defer whetTimers.Unlock()
	started := whetTimers.started
	whetTimers.started = []*Timer{}
	return started
}
