package main

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"
)

// startNeighbour keeps each CPU and the caches busy half of the time, in bursts
// of 50 ms on average, until the returned function is called.
func startNeighbour() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var wg sync.WaitGroup
	for range runtime.NumCPU() {
		wg.Go(func() {
			memory := make([]byte, 16<<20)
			spell := func() time.Duration { return time.Duration(rand.ExpFloat64() * float64(50*time.Millisecond)) }
			for ctx.Err() == nil {
				for end := time.Now().Add(spell()); time.Now().Before(end); {
					block := memory[rand.IntN(len(memory)-1<<16):][:1<<16]
					for i := 0; i < len(block); i += 64 {
						block[i]++
					}
				}
				time.Sleep(spell())
			}
		})
	}
	return func() {
		cancel()
		wg.Wait()
	}
}
