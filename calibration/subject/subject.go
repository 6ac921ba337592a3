// Package subject is code whose cost can be raised by a known amount. Each
// operation repeats one step as often as a knob says.
package subject

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

//go:noinline
func mix(x uint64, rounds int) uint64 {
	for range rounds {
		x = x*6364136223846793005 ^ x>>29
	}
	return x
}

func burn(rounds int) { runtime.KeepAlive(mix(1, rounds)) }

// Hash takes nanoseconds, too few to scale, so it does a whole extra step now and then.
func Hash(x uint64, debt *int) uint64 {
	for *debt += computing; *debt >= 100; *debt -= 100 {
		x = mix(x, 40)
	}
	return x
}

// Scan counts the spaces in 20 bytes of text a step.
func Scan(text []byte) (spaces int) {
	for _, c := range text[:20*computing] {
		if c == ' ' {
			spaces++
		}
	}
	return spaces
}

// Sort sorts a copy of 16 numbers a step.
func Sort(numbers []int) (sum int) {
	var scratch [16]int
	for range computing {
		copy(scratch[:], numbers)
		slices.Sort(scratch[:])
		sum += scratch[0]
	}
	return sum
}

// Multiply applies a matrix to a vector a step.
func Multiply(matrix [][]float64, vector []float64) (sum float64) {
	for range computing {
		for _, row := range matrix {
			for i, v := range row {
				sum += v * vector[i]
			}
		}
	}
	return sum
}

// A Node is part of a list.
type Node struct {
	next  *Node
	label string
}

// List allocates a node and a string a step.
func List() (head *Node) {
	for i := range others {
		head = &Node{head, strconv.Itoa(1000 + i)}
	}
	return head
}

// Parse splits a record and fills a map a step.
func Parse(record string) (last map[string]int) {
	for range others {
		last = map[string]int{}
		for i, field := range strings.Split(record, ",") {
			last[strings.ToUpper(field)] = i
		}
	}
	return last
}

// Batch takes milliseconds, and so spans collections.
func Batch() (head *Node) {
	for range 500 {
		head = List()
	}
	return head
}

// A Counter is shared by goroutines.
type Counter struct {
	mu    sync.Mutex
	total uint64
}

// Add computes a step at a time, and then takes the lock.
func (c *Counter) Add(x uint64) {
	x = mix(x, 10*others)
	c.mu.Lock()
	c.total += x
	c.mu.Unlock()
}

// Spread shares steps among the CPUs.
func Spread() { spread(runtime.GOMAXPROCS(0), 4000*others) }

func spread(workers, rounds int) {
	var wg sync.WaitGroup
	for range workers {
		wg.Go(func() { burn(rounds / workers) })
	}
	wg.Wait()
}

// Sleep takes about 3 ms, and with hidden set sleeps for 1 ms more.
func Sleep() {
	if burn(1_600_000); hidden {
		time.Sleep(time.Millisecond)
	}
}

// Locked does its work under the lock with hidden set.
func (c *Counter) Locked() {
	if hidden {
		c.mu.Lock()
		defer c.mu.Unlock()
	}
	burn(10_000)
}

// Serial loses its parallel speed-up with hidden set.
func Serial() {
	workers := runtime.GOMAXPROCS(0)
	if hidden {
		workers = 1
	}
	spread(workers, 400_000)
}
