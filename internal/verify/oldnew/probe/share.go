package probe

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A shareList holds the first share of each pattern.
type shareList []Share

func (l *shareList) note(with Sharer, a, b span) {
	known := slices.ContainsFunc(*l, func(s Share) bool {
		return s.Pattern == a.pattern && (s.With == WithResult) == (with == WithResult)
	})
	if !known {
		onlySpare := a.used <= b.start || b.used <= a.start
		*l = append(*l, Share{With: with, Expr: a.expr, Other: b.expr, Pattern: a.pattern, Spare: onlySpare})
	}
}

// noteAmong notes the spans that overlap one another. In the order of their starts, a span
// overlaps an earlier one only if it overlaps the one that reaches farthest.
func (l *shareList) noteAmong(spans []span) {
	var farthest span
	for _, s := range sorted(spans) {
		if s.overlaps(farthest) {
			l.note(WithResult, s, farthest)
			l.note(WithResult, farthest, s)
		}
		if s.end > farthest.end {
			farthest = s
		}
	}
}

func (l *shareList) noteBetween(with Sharer, spans, others []span) {
	index := indexOf(others)
	for _, s := range spans {
		if other := index.nearest(s); s.overlaps(other) {
			l.note(with, s, other)
		}
	}
}

// memoryOf lists all that some values refer to.
func (r *run) memoryOf(values []reflect.Value) []span {
	all := r.newSpanWalker(false)
	for _, v := range values {
		all.walk(v, span{})
	}
	return all.spans
}

// watchShares must be called just before a call. What it returns lists the memory that the
// call's results have in common with each other, or with whatever outlives the call. What it
// stores through a pointer, or hands to a callback, is a result too. Memory that came in an
// argument is left to noteBorrowed.
func (r *run) watchShares(call Value, receiver variable, args []reflect.Value) func(out []reflect.Value) []Share {
	r.takeCallbackArgs()
	var had []span
	if slices.ContainsFunc(args, r.isDestination) {
		had = r.memoryOf(args)
	}
	return func(out []reflect.Value) []Share {
		results, stored := r.newSpanWalker(true), r.newSpanWalker(true)
		for i, value := range out {
			results.walk(value, span{expr: ResultName(call.ID, i), pattern: strconv.Itoa(i)})
		}
		for i, arg := range args {
			if r.isDestination(arg) {
				stored.walk(arg, span{expr: ArgName(call.Items[i].ID), pattern: "argument " + strconv.Itoa(i)})
			}
		}
		var shares shareList
		r.noteReuse(&shares)
		r.noteBorrowed(&shares, call, receiver, args, out)
		stored.spans = without(stored.spans, had)
		if len(results.spans)+len(stored.spans) == 0 {
			return shares
		}
		shares.noteAmong(results.spans)
		shares.noteAmong(stored.spans)
		own := without(results.spans, r.memoryOf(args))
		r.eachSharer(receiver, func(with Sharer, v variable) {
			other := r.newSpanWalker(with == WithEarlier)
			other.walk(v.value, span{expr: v.name})
			shares.noteBetween(with, own, other.spans)
			// The argument itself may be an earlier result.
			if with != WithEarlier {
				shares.noteBetween(with, stored.spans, other.spans)
			}
		})
		return shares
	}
}

// isDestination reports whether an argument is one that a call may store results in.
func (r *run) isDestination(arg reflect.Value) bool {
	isReference := arg.Kind() == reflect.Pointer || arg.Kind() == reflect.Map
	if r.req.Background || !isReference {
		return false
	}
	target := arg.Type().Elem()
	isLocal := target.PkgPath() == "" || target.PkgPath() == r.table.Path
	return isLocal && !isScalar(target.Kind())
}

// noteReuse notes memory that callbacks were given more than once, so that they cannot keep it.
func (r *run) noteReuse(shares *shareList) {
	var earlier []span
	for _, args := range r.takeCallbackArgs() {
		given := r.newSpanWalker(true)
		for i, arg := range args {
			given.walk(arg, span{pattern: "callback " + strconv.Itoa(i)})
		}
		shares.noteBetween(WithCallback, given.spans, earlier)
		earlier = append(earlier, given.spans...)
	}
}

func (r *run) takeCallbackArgs() (given [][]reflect.Value) {
	r.mu.Lock()
	defer r.mu.Unlock()
	given, r.callbackArgs = r.callbackArgs, nil
	return given
}

// eachSharer visits what a result may share memory with, the easiest to show in a test first.
func (r *run) eachSharer(receiver variable, visit func(Sharer, variable)) {
	// Private state cannot be read while goroutines may be writing it.
	private := !r.req.Background
	if private && receiver.value.IsValid() {
		visit(WithReceiver, variable{name: receiver.name, value: pointerTo(receiver.value)})
	}
	for _, v := range r.held {
		if strings.HasPrefix(v.name, resultPrefix) {
			visit(WithEarlier, *v)
		}
	}
	if private {
		for _, name := range slices.Sorted(maps.Keys(r.table.State)) {
			visit(WithState, variable{name: name, value: reflect.ValueOf(r.table.State[name])})
		}
	}
}

func pointerTo(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v.Addr()
	}
	return v
}
