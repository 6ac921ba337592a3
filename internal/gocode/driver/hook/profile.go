//go:build ignore

// This file joins exit.go in a binary that is only for profiles.

package whet

import (
	"0whet/early"
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"time"
)

const snapshotInterval = 2 * time.Millisecond

func init() {
	name := os.Getenv(envProfileFile)
	if name == "" {
		return
	}
	for _, variable := range []string{envProfileFile, envProfileKind, envProfileRate} {
		os.Unsetenv(variable)
	}
	file, err := os.Create(name)
	must(err)
	switch early.Kind {
	case "cpu":
		must(pprof.StartCPUProfile(file))
		finishProfile = pprof.StopCPUProfile
	case "goroutine", "heap":
		var writing sync.Mutex
		go takeSnapshots(file, &writing)
		finishProfile = writing.Lock // so that none is cut short
	default:
		finishProfile = func() {
			runtime.GC() // publishes the counts of allocations
			must(pprof.Lookup(early.Kind).WriteTo(file, 0))
		}
	}
}

// takeSnapshots leaves the program at least as much time as a snapshot takes.
func takeSnapshots(file *os.File, writing *sync.Mutex) {
	for took := time.Duration(0); ; {
		time.Sleep(took + snapshotInterval/2 + rand.N(snapshotInterval)) // out of step with the program
		writing.Lock()
		start := time.Now()
		if early.Kind == "heap" {
			runtime.GC()
		}
		var snapshot bytes.Buffer
		must(pprof.Lookup(early.Kind).WriteTo(&snapshot, 0))
		must(json.NewEncoder(file).Encode(snapshot.Bytes()))
		took = time.Since(start)
		writing.Unlock()
	}
}

func must(err error) {
	if err != nil {
		panic("whet: write a profile: " + err.Error())
	}
}
