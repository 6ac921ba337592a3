package replay

import (
	"flag"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
)

const (
	sampleSize = 64 // of a function's calls; enough to stand for a table of inputs
	earlyCalls = 8  // are kept besides
	// Once a function's copies have taken copyBudget bytes, its sample stays as it is. Past maxCount its calls are not even counted.
	copyBudget, maxCount = 16 << 20, 1 << 22
)

var level = Level(os.Getenv(EnvLevel))

// On is true until the workload has ended. Tapped code tests it first, so that a tap costs a
// replay next to nothing.
var On = level != ""

// captured is global because tapped code has no other way to reach it.
var captured = struct {
	sync.Mutex
	taps   map[int]*tap
	inTest map[uintptr]bool // by the address of a call
}{taps: map[int]*tap{}, inTest: map[uintptr]bool{}}

// A tap keeps a reservoir sample of a function's calls. Its generator has a fixed seed, so
// both versions keep the same ones.
type tap struct {
	count     int
	copied    int
	random    *rand.Rand
	sample    []int
	calls     map[int]*call
	receivers map[uintptr]reflect.Value // that replays share, by the address of the workload's
}

// A Binder takes pointers to a function's arguments. It returns the call, and pointers to its results.
type Binder func(args []any) (run func(), results []any)

// A call's values are all addressable.
type call struct {
	bind      Binder
	originals []reflect.Value
	snapshots []reflect.Value // as the call began; an invalid one was too large
	args      []Arg
	holdsCode bool
	live      []reflect.Value // those that replays share
}

// Ticket counts a call of the tapped function that calls it. It returns the call's number if it
// is to be recorded, and otherwise -1.
//
//go:noinline
func Ticket(id int) int {
	if !flag.Parsed() { // the tests have not begun
		return -1
	}
	captured.Lock()
	defer captured.Unlock()
	t := captured.taps[id]
	if t != nil && t.count == maxCount || level == Entries && !isCalledByTest() {
		return -1
	}
	if t == nil {
		t = &tap{random: rand.New(rand.NewPCG(1, 1)), calls: map[int]*call{}, receivers: map[uintptr]reflect.Value{}}
		captured.taps[id] = t
	}
	return t.admit()
}

func isCalledByTest() bool {
	const above = 4 // runtime.Callers, this function, Ticket and the tapped one
	var pcs [1]uintptr
	runtime.Callers(above, pcs[:])
	inTest, known := captured.inTest[pcs[0]]
	if !known {
		frame, _ := runtime.CallersFrames([]uintptr{pcs[0]}).Next()
		inTest = strings.HasSuffix(frame.File, "_test.go")
		captured.inTest[pcs[0]] = inTest
	}
	return inTest
}

func (t *tap) admit() int {
	number := t.count
	t.count++
	if t.copied > copyBudget {
		return -1
	}
	if number < sampleSize {
		t.sample = append(t.sample, number)
		return number
	}
	slot := t.random.IntN(t.count)
	if slot >= sampleSize {
		return -1
	}
	if t.sample[slot] >= earlyCalls {
		delete(t.calls, t.sample[slot])
	}
	t.sample[slot] = number
	return number
}

// Record keeps a call that got a ticket. It takes pointers to the arguments.
func Record(id, number int, args []any, bind Binder) {
	captured.Lock()
	defer captured.Unlock()
	c := &call{bind: bind, args: make([]Arg, len(args)), live: make([]reflect.Value, len(args))}
	for i, pointer := range args {
		original := reflect.ValueOf(pointer).Elem()
		k := newCopier(nil)
		snapshot := k.copyOf(original)
		c.args[i] = k.census
		c.args[i].Pointer, c.args[i].TooLarge = addressOf(original) != 0, !snapshot.IsValid()
		c.holdsCode = c.holdsCode || k.sawCode || !snapshot.IsValid()
		captured.taps[id].copied += min(k.bytes, copyBudget/earlyCalls) // a few calls are wanted however large
		c.originals, c.snapshots = append(c.originals, original), append(c.snapshots, snapshot)
	}
	captured.taps[id].calls[number] = c
}

// addressOf returns what a pointer holds, in an interface or not, and 0 for anything else.
func addressOf(v reflect.Value) uintptr {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.Kind() != reflect.Pointer {
		return 0
	}
	return v.Pointer()
}

func listTaps() (taps []Tap) {
	for id, t := range captured.taps {
		listed := Tap{ID: id, Count: t.count}
		for number, c := range t.calls {
			for i := range c.args {
				c.args[i].Reused = t.isReused(c, i)
			}
			listed.Calls = append(listed.Calls, Call{
				Number: number, Sampled: slices.Contains(t.sample, number), Digest: digestOf(c.snapshots...),
				Args: c.args, HoldsCode: c.holdsCode,
			})
		}
		slices.SortFunc(listed.Calls, func(a, b Call) int { return a.Number - b.Number })
		taps = append(taps, listed)
	}
	slices.SortFunc(taps, func(a, b Tap) int { return a.ID - b.ID })
	return taps
}

func (t *tap) isReused(c *call, arg int) bool {
	for _, other := range t.calls {
		if other != c && c.args[arg].Pointer && addressOf(other.originals[arg]) == addressOf(c.originals[arg]) {
			return true
		}
	}
	return false
}

// shared returns the value of an argument that replays have in common. That is the workload's
// own if nothing has changed it since, as code may know it by its address.
func (c *call) shared(arg int) reflect.Value {
	if !c.live[arg].IsValid() {
		c.live[arg] = c.originals[arg]
		if c.snapshots[arg].IsValid() && digestOf(c.snapshots[arg]) != digestOf(c.originals[arg]) {
			c.live[arg], _ = c.copyOf(arg, Variation{})
		}
	}
	return c.live[arg]
}

func (t *tap) receiverOf(c *call) reflect.Value {
	address := addressOf(c.originals[0])
	if !t.receivers[address].IsValid() {
		t.receivers[address] = c.shared(0)
	}
	return t.receivers[address]
}

// copyOf returns a new copy or variant of an argument, and whether private data was varied.
func (c *call) copyOf(arg int, v Variation) (_ reflect.Value, private bool) {
	if !c.snapshots[arg].IsValid() {
		return c.originals[arg], false
	}
	k := newCopier(nil)
	if v.Args.Has(arg) {
		k = newCopier(&v)
	}
	if made := k.copyOf(c.snapshots[arg]); made.IsValid() {
		return made, k.variedPrivate
	}
	return c.copyOf(arg, Variation{}) // the variant grew too large
}
