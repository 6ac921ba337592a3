package probe

import (
	"reflect"
	"sync"
)

// runPair makes two calls at once. The detector goes by what orders two accesses, and not by
// when they happen, so the calls need not overlap. But nothing here may synchronise them.
func (r *run) runPair(pair Pair) {
	r.quiet = true
	defer func() { _ = recover() }() // a maker rejected its arguments
	_, args := r.prepare(pair)
	var group sync.WaitGroup
	order := []int{0, 1}
	if pair.Reversed {
		order = []int{1, 0}
	}
	for _, i := range order {
		group.Go(func() {
			defer func() { _ = recover() }() // panics are compared elsewhere
			r.function(pair.Calls[i]).Call(args[i])
		})
	}
	group.Wait()
}

// prepare runs a pair's setup, and builds the receiver and the arguments of each call.
func (r *run) prepare(pair Pair) (receivers [2]reflect.Value, args [2][]reflect.Value) {
	for _, root := range pair.Setup {
		r.root(root)
	}
	for i, call := range pair.Calls {
		switch {
		case i < len(pair.Receivers):
			receivers[i] = r.build(pair.Receivers[i], nil)
		case i > 0:
			receivers[i] = receivers[0]
		}
		if i > 0 && pair.Common == CommonArguments {
			args[i] = args[0]
		} else {
			args[i] = r.arguments(call, receivers[i])
		}
	}
	return receivers, args
}

// nothing is a variable so that the compiler keeps a write of it.
var nothing byte

// Appended shows the detector that a slice's last byte has just been written.
func Appended(b []byte) []byte {
	if len(b) > 0 {
		b[len(b)-1] |= nothing
	}
	return b
}
