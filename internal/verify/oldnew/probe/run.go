package probe

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// These many arguments and results are looked at again after a call. The first ones include
// the receiver, and the writer that its constructor was given.
const firstHeld, latestHeld = 4, 12

// A buffer that is reused shows within these many calls of a callback.
const maxCallbackCalls = 8

// A run is one program being carried out. Each value at the top of the program is a root.
type run struct {
	table  *Table
	req    *Request
	output *os.File
	events []Event
	// The op of the call that took longest, with the time to observe what it left.
	slowest int
	longest time.Duration
	// The watched package variables, and the arguments and results so far, are observed again
	// after each call.
	globals, held []*variable
	// While it is quiet, calls make no events.
	quiet bool
	turn  int // of the repetition under way
	// While a soak is holding, the results of calls are kept alive.
	holding     bool
	heldResults []reflect.Value
	undo        []func() // each restores a package variable

	mu      sync.Mutex // fakes may be called from any goroutine
	logs    bool       // whether any fake has FakeLogs
	calls   []string   // the arguments of each call of those
	printed string
	// callbackArgs holds the arguments of the first calls of those fakes, during one call of the user's.
	callbackArgs [][]reflect.Value
	labels       map[int]variable
	phase        int // how many calls had Value.Later
}

type variable struct {
	name  string
	value reflect.Value
	text  string // when last seen
	size  int    // the limits.size with which it is described
}

// abandon is the panic that gives up one root of a program.
type abandon struct{}

func newRun(table *Table, req *Request, output *os.File) *run {
	r := &run{table: table, req: req, output: output, labels: map[int]variable{}}
	for _, name := range req.Vars {
		r.globals = append(r.globals, &variable{name: name, value: reflect.ValueOf(table.Vars[name]).Elem()})
	}
	r.takeOutput()
	return r
}

// root makes one value. A call that fails, or a maker that rejects its arguments, ends that.
func (r *run) root(v Value) {
	defer func() { _ = recover() }()
	r.build(v, nil)
}

// call carries out an op, and returns its first result, if any.
func (r *run) call(v Value, receiver variable) reflect.Value {
	if v.Times > 0 {
		r.callOften(v, receiver)
		return reflect.Value{}
	}
	watched, args := r.table.Ops[v.Op-1].Watched, r.arguments(v, receiver.value)
	r.precede(v)
	call := func() []reflect.Value { return results(r.function(v), args) }
	var out []reflect.Value
	if watched && !r.quiet {
		given := args[len(args)-len(v.Items):]
		for i, item := range v.Items {
			r.hold(ArgName(item.ID), given[i])
		}
		out = r.watch(v, call, r.watchShares(v, receiver, given))
	} else {
		out = call()
		if watched {
			r.holdResults(out)
		}
	}
	if watched && !receiver.value.IsValid() && failed(out) {
		panic(abandon{})
	}
	return first(out)
}

// callOften makes one event of all the turns of a call.
func (r *run) callOften(v Value, receiver variable) {
	loop := func() []reflect.Value {
		r.inTurns(func() bool {
			r.function(v).Call(r.arguments(v, receiver.value))
			return r.turn+1 < v.Times
		})
		return nil
	}
	if r.quiet {
		loop()
	} else {
		r.watch(v, loop, func([]reflect.Value) []Share { return nil })
	}
}

// inTurns repeats a step, unwatched, while it asks for more.
func (r *run) inTurns(step func() (more bool)) {
	defer func(quiet bool) { r.quiet, r.turn = quiet, 0 }(r.quiet)
	r.quiet, r.turn = true, 0
	for step() {
		r.turn++
	}
}

func (r *run) function(call Value) reflect.Value { return reflect.ValueOf(r.table.Ops[call.Op-1].Call) }

// arguments builds those of a call, after its receiver if it has one.
func (r *run) arguments(call Value, receiver reflect.Value) (args []reflect.Value) {
	signature := r.function(call).Type()
	if receiver.IsValid() {
		if !receiver.Type().AssignableTo(signature.In(0)) {
			receiver = receiver.Addr()
		}
		args = append(args, receiver)
	}
	for _, item := range call.Items {
		args = append(args, r.build(item, signature.In(len(args))))
	}
	return args
}

func results(fn reflect.Value, args []reflect.Value) (out []reflect.Value) {
	for _, pointer := range fn.Call(args)[0].Interface().([]any) {
		out = append(out, reflect.ValueOf(pointer).Elem())
	}
	return out
}

func first(values []reflect.Value) reflect.Value {
	if len(values) == 0 {
		return reflect.Value{}
	}
	return values[0]
}

// failed reports whether a call's first result is not meant to be used.
func failed(out []reflect.Value) bool {
	if len(out) == 0 {
		return false
	}
	if len(out) > 1 {
		last := out[len(out)-1]
		isError := last.Type() == errorType && !last.IsNil()
		isNotOK := last.Kind() == reflect.Bool && !last.Bool()
		if isError || isNotOK {
			return true
		}
	}
	switch out[0].Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Func:
		return out[0].IsNil()
	}
	return false
}

// hold keeps an eye on an argument that a call could write through.
func (r *run) hold(name string, value reflect.Value) {
	if !isScalar(value.Kind()) && value.Kind() != reflect.Func {
		r.held = append(r.held, &variable{name: name, value: value})
	}
}

// watch makes a call of the user's code into an event.
func (r *run) watch(v Value, call func() []reflect.Value, shares func(out []reflect.Value) []Share) []reflect.Value {
	event := Event{ID: v.ID, Op: v.Op}
	meter.op.Store(int64(v.Op))
	defer func(start time.Time) {
		if took := time.Since(start); took > r.longest {
			r.slowest, r.longest = v.Op, took
		}
	}(time.Now())
	if len(r.held) > firstHeld+latestHeld {
		r.held = slices.Delete(r.held, firstHeld, len(r.held)-latestHeld)
	}
	r.observe(&event, true)
	out := r.guard(&event, r.inSurroundings(&event, call))
	event.Shares = shares(out)
	for i, value := range out {
		r.held = append(r.held, &variable{name: ResultName(v.ID, i), value: value})
	}
	if event.Panic == NoPanic {
		r.observe(&event, false)
		r.observeEffects(&event)
		home.observe(&event)
	}
	r.events = append(r.events, event)
	if event.Panic != NoPanic {
		r.held, r.calls = nil, nil
		r.takeOutput()
		panic(abandon{})
	}
	return out
}

func (r *run) guard(event *Event, call func() []reflect.Value) []reflect.Value {
	defer func() {
		if p := recover(); p != nil {
			event.Panic, event.Text = r.classify(p), fmt.Sprint(p)
		}
	}()
	return call()
}

// classify says what kind a panic is. It is the package's own if the frame below the runtime's is
// one of its functions, so it must be called while the panicking frames are on the stack.
func (r *run) classify(p any) Panic {
	if err, ok := p.(runtime.Error); ok {
		if strings.Contains(err.Error(), "nil pointer") || strings.Contains(err.Error(), "nil map") {
			return NilPanic
		}
		return OtherPanic
	}
	callers := make([]uintptr, 8)
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function == "runtime.gopanic" {
			raiser, _ := frames.Next()
			// Symbols escape the dots in a path's last element.
			if strings.HasPrefix(strings.ReplaceAll(raiser.Function, "%2e", "."), r.table.Path+".") {
				return OwnPanic
			}
			break
		}
	}
	return OtherPanic
}

// observe adds the variables not seen before to an event, and after the call also those that changed.
func (r *run) observe(event *Event, before bool) {
	for _, v := range slices.Concat(r.held, r.globals) {
		if isNew := v.text == ""; isNew {
			v.size = r.req.Size
		} else if before || describe(r.table, "", v.value, limits{size: v.size}).Text == v.text {
			continue
		}
		observed := describe(r.table, v.name, v.value, limits{r.req.Detail, v.size})
		// What grows large only later, as a receiver does, is too costly to see whole after each call.
		if isSmall := len(observed.Text) < maxParts; isSmall && strings.HasPrefix(v.name, resultPrefix) {
			v.size = 0
		}
		v.text, observed.Before = observed.Text, before
		event.Observed = append(event.Observed, observed)
	}
}

// observeEffects adds the calls of fakes so far, and what has been printed, to an event.
func (r *run) observeEffects(event *Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.printed += r.takeOutput()
	if r.logs {
		facts := []Fact{{Expr: Calls, Value: fmt.Sprint(r.calls)}}
		event.Observed = append(event.Observed, Observation{Name: Calls, Text: fmt.Sprintf("%q", r.calls), Facts: facts})
	}
	if r.req.Output {
		facts := []Fact{{Expr: Output, Value: r.printed}}
		event.Observed = append(event.Observed, Observation{Name: Output, Text: fmt.Sprintf("%q", r.printed), Facts: facts})
	}
}

// takeOutput returns what was printed since it was last called.
func (r *run) takeOutput() string {
	if !r.req.Output {
		return ""
	}
	size, err := r.output.Seek(0, io.SeekCurrent)
	if err != nil || size == 0 {
		return ""
	}
	text := make([]byte, min(size, maxText))
	n, _ := r.output.ReadAt(text, 0)
	_ = r.output.Truncate(0) // at worst it is written over
	_, _ = r.output.Seek(0, io.SeekStart)
	return string(text[:n])
}
