package probe

import (
	"encoding/gob"
	"hash/maphash"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"
)

// EnvRecord names the file to which a test binary writes the calls that its tests make, as a gob
// stream of [Sample]s.
const EnvRecord = "WHET_PROBE_RECORD"

const (
	// A recording ends when its processor time, and a part of its time by the wall clock, add up
	// to recordTime. So a busy machine records about as much, and tests that wait end too.
	recordTime = 1500 * time.Millisecond
	wallPart   = 10

	// A function's arguments are sampled while that has cost less than these, and one more for
	// each of its calls. So a hot function is sampled now and then, all through the tests.
	targetAllowance, otherAllowance = 200_000, 20_000
	// To hash a sample costs far less than to take it.
	hashingSpeedup = 16
	// Of a function's distinct calls the first alwaysKept are written, and then ever fewer.
	alwaysKept = 400
	// maxWritten bounds the size of what is written for one function.
	maxWritten = 100_000
	// maxHistory bounds the method calls that are kept for a value, as each is replayed.
	maxHistory = 32
)

// A Role says what the recorder needs to know of a function.
type Role int

// The roles. A function may have several.
const (
	Method Role = 1 << iota // its first argument is its receiver
	Query                   // it gives something other than its receiver
	Target                  // its calls are what is wanted; others only tell how values were made
)

// A Call is one that a test made, at any depth.
type Call struct {
	Func int // the number that was given to [Enter]
	Args []Sample
	size int
}

// An object is a value whose history is known: the call that made it or else the state in which it
// was first seen, and the methods that have been called on it since.
type object struct {
	Sample
	value     any // which keeps its address from being used again
	size      int
	busy      int  // how many of its methods are running
	hasTarget bool // whether a target is in its history
}

// An account holds what recording has spent on a function.
type account struct{ calls, spent, distinct, written int }

// recorder is global for the same reason as meter.
var recorder struct {
	sync.Mutex
	out      *gob.Encoder // nil unless the process records
	accounts map[int]*account
	objects  map[identity]*object
	seen     map[uint64]bool
	seed     maphash.Seed
	rand     *rand.Rand
}

func init() {
	path := os.Getenv(EnvRecord)
	if path == "" {
		return
	}
	_ = os.Unsetenv(EnvRecord) // a test may start its own binary
	file, err := os.Create(path)
	if err != nil {
		os.Exit(1)
	}
	recorder.out, recorder.seed, recorder.rand = gob.NewEncoder(file), maphash.MakeSeed(), rand.New(rand.NewPCG(0, 0))
	recorder.accounts, recorder.objects, recorder.seen = map[int]*account{}, map[identity]*object{}, map[uint64]bool{}
	endInTime(time.Now())
}

// endInTime keeps no goroutine, which a test might take for a leak.
func endInTime(start time.Time) {
	if processorTime()+time.Since(start)/wallPart > recordTime {
		os.Exit(ExitTime)
	}
	time.AfterFunc(50*time.Millisecond, func() { endInTime(start) })
}

// An Entered is a call that has not returned yet. It is nil for one that is of no more interest.
type Entered struct {
	call     Call
	receiver *object
	isTarget bool
}

// Enter is called by tapped code as a function starts, with a deferred call of [Entered.Leave].
func Enter(function int, role Role, args ...any) *Entered {
	if recorder.out == nil {
		return nil
	}
	recorder.Lock()
	defer recorder.Unlock()
	a := accountOf(function)
	a.calls++
	if !a.canAfford(role, args) {
		return nil
	}
	if role&Method != 0 {
		return a.enterMethod(function, role, args[0], args[1:])
	}
	e := &Entered{call: a.sampleCall(function, args), isTarget: role&Target != 0}
	if e.isTarget {
		a.write(Sample{Maker: &e.call}, e.call.size)
	}
	return e
}

func (a *account) canAfford(role Role, args []any) bool {
	switch over := a.spent - a.calls; {
	case over <= otherAllowance:
		return true
	case over > targetAllowance:
		return false
	}
	return role&Target != 0 || role&Query != 0 && followsTarget(args[0])
}

// followsTarget reports whether a receiver has a target in its history, whose effect a query may show.
func followsTarget(receiver any) bool {
	id, _ := identityOf(reflect.ValueOf(receiver))
	o := recorder.objects[id]
	return o != nil && o.hasTarget
}

func accountOf(function int) *account {
	if recorder.accounts[function] == nil {
		recorder.accounts[function] = new(account)
	}
	return recorder.accounts[function]
}

func (a *account) sampleCall(function int, args []any) Call {
	const overhead = 8 // of a call, in the units of a sample's size
	call := Call{Func: function}
	for _, arg := range args {
		sample, size := sampleOf(arg)
		call.Args, call.size = append(call.Args, sample), call.size+size
	}
	a.spent += overhead + call.size
	return call
}

// enterMethod adds a call to its receiver's history, unless it is a step of another of its methods.
func (a *account) enterMethod(function int, role Role, receiver any, args []any) *Entered {
	o := a.objectOf(receiver)
	isStep, isTarget := o.busy > 0, role&Target != 0
	if isStep && !isTarget {
		return nil
	}
	call := a.sampleCall(function, args)
	after := o.with(call, role)
	if isTarget || o.hasTarget && role&Query != 0 {
		a.write(after.Sample, after.size)
	}
	if isStep { // no history leads to the state in the middle of a call
		state, size := stateOf(receiver)
		state.Then = []Call{call}
		a.spent += size
		a.write(state, size+call.size)
		return nil
	}
	if len(after.Then) <= maxHistory && after.size <= maxSample {
		*o = after
	}
	o.busy++
	return &Entered{receiver: o}
}

// with returns the object after a call. Only the latest call of each query stays in its history.
func (o *object) with(call Call, role Role) object {
	after := *o
	after.Then = slices.DeleteFunc(slices.Clone(o.Then), func(earlier Call) bool {
		isReplaced := role&Query != 0 && earlier.Func == call.Func
		if isReplaced {
			after.size -= earlier.size
		}
		return isReplaced
	})
	after.Then, after.size = append(after.Then, call), after.size+call.size
	after.hasTarget = o.hasTarget || role&Target != 0
	return after
}

// objectOf returns the object of a receiver, which starts from its present state if it is new.
func (a *account) objectOf(receiver any) *object {
	id, hasIdentity := identityOf(reflect.ValueOf(receiver))
	if o := recorder.objects[id]; o != nil {
		return o
	}
	o := &object{value: receiver}
	o.Sample, o.size = stateOf(receiver)
	a.spent += o.size
	if hasIdentity && id.typ.Kind() == reflect.Pointer { // a method cannot change any other
		recorder.objects[id] = o
	}
	return o
}

// Leave takes a pointer to the function's first result, or nil.
func (e *Entered) Leave(result any) {
	if e == nil {
		return
	}
	recorder.Lock()
	defer recorder.Unlock()
	if e.receiver != nil {
		e.receiver.busy--
		return
	}
	if result == nil {
		return
	}
	made := reflect.ValueOf(result).Elem().Interface()
	if id, ok := identityOf(reflect.ValueOf(made)); ok {
		recorder.objects[id] = &object{Sample: Sample{Maker: &e.call}, value: made, size: e.call.size, hasTarget: e.isTarget}
	}
}

// write adds a call, or a receiver with its calls, to the recording if it is new and there is room.
func (a *account) write(s Sample, size int) {
	if a.written > maxWritten {
		return
	}
	var h maphash.Hash
	h.SetSeed(recorder.seed)
	s.hash(&h)
	a.spent += size / hashingSpeedup
	if recorder.seen[h.Sum64()] {
		return
	}
	recorder.seen[h.Sum64()] = true
	a.distinct++
	if recorder.rand.IntN(a.distinct) < alwaysKept {
		a.written += size
		_ = recorder.out.Encode(s) // the reader takes what it gets
	}
}
