package probe

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A span is the memory that a slice, map or pointer refers to.
type span struct {
	start, used, end uintptr // from used on it is spare capacity
	expr             string
	pattern          string // expr without its indices, and the same in every call
}

func (a span) overlaps(b span) bool { return a.start < b.end && b.start < a.end }

// A spanWalker lists the spans of values.
type spanWalker struct {
	table *Table
	// callerView keeps to what a caller can write to, and spells each span's expression.
	callerView       bool
	spans            []span
	entered          map[entry]bool
	parts, partLimit int
}

// An entry is a reference whose target has been surveyed.
type entry struct {
	start uintptr
	typ   reflect.Type
}

// A shareList holds the first share of each shape.
type shareList []Share

func (l *shareList) note(with Sharer, a, b span) {
	known := slices.ContainsFunc(*l, func(s Share) bool { return s.Pattern == a.pattern && (s.With == WithResult) == (with == WithResult) })
	if !known {
		*l = append(*l, Share{With: with, Expr: a.expr, Other: b.expr, Pattern: a.pattern, Spare: a.used <= b.start || b.used <= a.start})
	}
}

// noteAmong notes the spans that overlap one another.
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

func without(spans, others []span) []span {
	index := indexOf(others)
	return slices.DeleteFunc(spans, func(s span) bool { return s.overlaps(index.nearest(s)) })
}

// A spanIndex holds spans whose starts and ends both ascend. Those within another are left out.
type spanIndex []span

func indexOf(spans []span) (index spanIndex) {
	for _, s := range sorted(slices.Clone(spans)) {
		if len(index) == 0 || s.end > index[len(index)-1].end {
			index = append(index, s)
		}
	}
	return index
}

// nearest returns one that overlaps a span, if any does.
func (index spanIndex) nearest(s span) span {
	i, _ := slices.BinarySearchFunc(index, s.start+1, func(other span, end uintptr) int { return cmp.Compare(other.end, end) })
	if i == len(index) {
		return span{}
	}
	return index[i]
}

func (r *run) newSpanWalker(outside bool) *spanWalker {
	return &spanWalker{table: r.table, callerView: outside, partLimit: limits{size: r.req.Size}.partLimit()}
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
// argument is the caller's own affair.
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
		if stored.spans = without(stored.spans, had); len(results.spans)+len(stored.spans) == 0 {
			return shares
		}
		shares.noteAmong(results.spans)
		shares.noteAmong(stored.spans)
		own := without(results.spans, r.memoryOf(args))
		r.eachSharer(receiver, func(with Sharer, v variable) {
			other := r.newSpanWalker(with == WithEarlier)
			other.walk(v.value, span{expr: v.name})
			// The argument itself may be an earlier result.
			if shares.noteBetween(with, own, other.spans); with != WithEarlier {
				shares.noteBetween(with, stored.spans, other.spans)
			}
		})
		return shares
	}
}

// isDestination reports whether an argument is one that a call may store results in.
func (r *run) isDestination(arg reflect.Value) bool {
	if r.req.Background || arg.Kind() != reflect.Pointer && arg.Kind() != reflect.Map {
		return false
	}
	target := arg.Type().Elem()
	return !isScalar(target.Kind()) && (target.PkgPath() == "" || target.PkgPath() == r.table.Path)
}

// noteReuse notes memory that callbacks were given more than once, so that they cannot keep it.
func (r *run) noteReuse(shares *shareList) {
	var earlier []span
	for _, args := range r.takeCallbackArgs() {
		handed := r.newSpanWalker(true)
		for i, arg := range args {
			handed.walk(arg, span{pattern: "callback " + strconv.Itoa(i)})
		}
		shares.noteBetween(WithCallback, handed.spans, earlier)
		earlier = append(earlier, handed.spans...)
	}
}

func (r *run) takeCallbackArgs() (handed [][]reflect.Value) {
	r.mu.Lock()
	defer r.mu.Unlock()
	handed, r.callbackArgs = r.callbackArgs, nil
	return handed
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

func sorted(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return spans
}

// then returns the place of a part. Inside, every part goes by the name of the whole.
func (s *spanWalker) then(at span, expr, shape string) span {
	if s.callerView {
		at.expr, at.pattern = at.expr+expr, at.pattern+shape
	}
	return at
}

func (s *spanWalker) add(at span, start, used, size uintptr) {
	if at.start, at.used, at.end = start, start+used, start+size; size > 0 {
		s.spans = append(s.spans, at)
	}
}

// enters reports whether a reference's target is yet to be surveyed.
func (s *spanWalker) enters(v reflect.Value) bool {
	key := entry{v.Pointer(), v.Type()}
	if v.IsNil() || isScalar(v.Type().Elem().Kind()) || s.entered[key] {
		return false
	}
	if s.entered == nil {
		s.entered = map[entry]bool{}
	}
	s.entered[key] = true
	return true
}

func (s *spanWalker) walk(v reflect.Value, at span) {
	if s.parts++; s.parts > s.partLimit {
		return
	}
	switch t := v.Type(); v.Kind() {
	case reflect.Slice:
		if s.add(at, v.Pointer(), uintptr(v.Len())*t.Elem().Size(), uintptr(v.Cap())*t.Elem().Size()); s.enters(v) {
			s.elements(v, at)
		}
	case reflect.Array:
		if !isScalar(t.Elem().Kind()) {
			s.elements(v, at)
		}
	case reflect.Map:
		if !v.IsNil() {
			s.add(at, v.Pointer(), 1, 1)
			s.entries(v, at)
		}
	case reflect.Pointer:
		if !v.IsNil() {
			s.target(v, at)
		}
	case reflect.Struct:
		for i := range t.NumField() {
			if field := t.Field(i); !isScalar(field.Type.Kind()) && (field.IsExported() || !s.callerView) {
				s.walk(v.Field(i), s.then(at, "."+field.Name, "."+field.Name))
			}
		}
	case reflect.Interface:
		// Errors are made once and shared by custom.
		if !v.IsNil() && (!s.callerView || !v.Elem().Type().Implements(errorType)) {
			if name := s.table.name(v.Elem().Type()); !s.callerView || !strings.Contains(name, ".") {
				s.walk(v.Elem(), s.then(at, ".("+name+")", ""))
			}
		}
	}
}

func (s *spanWalker) elements(v reflect.Value, at span) {
	for i := 0; i < v.Len() && s.parts <= s.partLimit; i++ {
		s.walk(v.Index(i), s.then(at, "["+strconv.Itoa(i)+"]", "[]"))
	}
}

func (s *spanWalker) entries(v reflect.Value, at span) {
	if !s.enters(v) || v.Len() > s.partLimit || s.callerView && !isScalar(v.Type().Key().Kind()) {
		return
	}
	values := map[string]reflect.Value{}
	for key, value := range v.Seq2() {
		if s.callerView {
			values[describe(s.table, "", key, limits{}).Text] = value
		} else {
			s.walk(value, at)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		s.walk(values[key], s.then(at, "["+key+"]", "[]"))
	}
}

func (s *spanWalker) target(v reflect.Value, at span) {
	t := v.Type().Elem()
	offset, size := uintptr(0), t.Size()
	if s.callerView && t.Kind() == reflect.Struct {
		offset, size = writablePart(t)
	}
	if s.add(at, v.Pointer()+offset, size, size); s.enters(v) {
		if s.callerView && t.Kind() != reflect.Struct {
			at.expr = "(*" + at.expr + ")"
		}
		s.walk(v.Elem(), at)
	}
}

// writablePart returns some bytes of a struct that a caller can change. The whole would take
// in a private buffer that a field is cut from. One with only methods, such as a regular
// expression, may be safe to share, and shows in later calls if it is not.
func writablePart(t reflect.Type) (offset, size uintptr) {
	if t.PkgPath() == "math/big" || slices.Contains([]string{"bytes.Buffer", "strings.Builder"}, qualified(t)) {
		return 0, t.Size()
	}
	for i := range t.NumField() {
		if field := t.Field(i); field.IsExported() {
			return field.Offset, field.Type.Size()
		}
	}
	return 0, 0
}
