package probe

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// noteBorrowed notes the slices and maps among a call's arguments that something refers to after it,
// so that a caller who goes on to change them changes that too.
//
// A receiver counts after a call that only sets it up, since any other may have left a harmless
// reference behind. But a string must never change, so one that lies over the bytes of an argument
// counts wherever it is. So does a slice over the bytes of a string.
func (r *run) noteBorrowed(shares *shareList, call Value, receiver variable, args, out []reflect.Value) {
	if r.req.Background {
		return // private state cannot be read while goroutines may be writing it
	}
	var results []variable
	for i, value := range out {
		results = append(results, variable{name: ResultName(call.ID, i), value: value})
	}
	holders := results
	if givesOnlyErrors := !slices.ContainsFunc(out, isNoError); givesOnlyErrors && receiver.value.IsValid() && !fillsAny(args) {
		holders = append(slices.Clip(results), receiver)
	}
	for i, arg := range args {
		lent := spanOfArgument(arg)
		if lent.start == lent.end {
			continue
		}
		lent.expr, lent.pattern = ArgName(call.Items[i].ID), "lent "+strconv.Itoa(i)
		if arg.Kind() == reflect.String {
			shares.noteBetween(WithArgument, []span{lent}, r.spansOf(results, true, false))
			continue
		}
		shares.noteBetween(WithArgument, []span{lent}, r.spansOf(holders, false, false))
		if arg.Type().Elem() == byteType {
			lent.pattern += " to a string"
			keepers := slices.Concat(results, r.keepers(call, receiver, args))
			shares.noteBetween(WithArgument, []span{lent}, r.spansOf(keepers, false, true))
		}
	}
}

func isNoError(v reflect.Value) bool { return v.Type() != errorType }

// fillsAny reports whether a call may give its answer through an argument, and so is no setter.
func fillsAny(args []reflect.Value) bool {
	return slices.ContainsFunc(args, func(arg reflect.Value) bool {
		return arg.Kind() == reflect.Interface || arg.Kind() == reflect.Pointer
	})
}

// spanOfArgument is empty for anything but a slice, a map or a string.
func spanOfArgument(arg reflect.Value) span {
	var size uintptr
	switch {
	case arg.Kind() == reflect.Slice:
		size = uintptr(arg.Len()) * arg.Type().Elem().Size()
	case arg.Kind() == reflect.Map && !arg.IsNil():
		size = 1
	case arg.Kind() == reflect.String:
		size = uintptr(arg.Len())
	default:
		return span{}
	}
	return span{start: arg.Pointer(), used: arg.Pointer() + size, end: arg.Pointer() + size}
}

// keepers returns all else in which a call may have left a string.
func (r *run) keepers(call Value, receiver variable, args []reflect.Value) (all []variable) {
	if receiver.value.IsValid() {
		all = append(all, receiver)
	}
	for i, arg := range args {
		if arg.Kind() != reflect.Slice {
			all = append(all, variable{name: ArgName(call.Items[i].ID), value: arg})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.table.State)) {
		all = append(all, variable{name: name, value: reflect.ValueOf(r.table.State[name])})
	}
	return all
}

// spansOf lists the memory of some variables, each span by its variable's name.
func (r *run) spansOf(variables []variable, callerView, onlyStrings bool) (spans []span) {
	for _, v := range variables {
		walker := r.newSpanWalker(callerView)
		walker.onlyStrings = onlyStrings
		walker.walk(v.value, span{expr: v.name})
		for _, s := range walker.spans {
			s.expr = v.name
			spans = append(spans, s)
		}
	}
	return spans
}
