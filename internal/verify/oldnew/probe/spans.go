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

func sorted(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return spans
}

// without drops the spans that overlap any of some others.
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

// A spanWalker lists the spans of values.
type spanWalker struct {
	table *Table
	// callerView keeps to what a caller can write to, and spells each span's expression.
	callerView bool
	// onlyStrings lists the bytes of strings, in place of all other memory.
	onlyStrings      bool
	spans            []span
	entered          map[entry]bool
	parts, partLimit int
}

// An entry is a reference whose target has been walked.
type entry struct {
	start uintptr
	typ   reflect.Type
}

func (r *run) newSpanWalker(callerView bool) *spanWalker {
	return &spanWalker{table: r.table, callerView: callerView, partLimit: limits{size: r.req.Size}.partLimit()}
}

// then returns the place of a part. Without callerView, every part goes by the name of the whole.
func (s *spanWalker) then(at span, expr, pattern string) span {
	if s.callerView {
		at.expr, at.pattern = at.expr+expr, at.pattern+pattern
	}
	return at
}

func (s *spanWalker) add(at span, start, used, size uintptr) {
	if size > 0 && !s.onlyStrings {
		at.start, at.used, at.end = start, start+used, start+size
		s.spans = append(s.spans, at)
	}
}

// isLeaf reports whether values of a type refer to no memory that is listed.
func (s *spanWalker) isLeaf(t reflect.Type) bool {
	isListedString := s.onlyStrings && t.Kind() == reflect.String
	return isScalar(t.Kind()) && !isListedString
}

// enters reports whether a reference's target is yet to be walked.
func (s *spanWalker) enters(v reflect.Value) bool {
	key := entry{v.Pointer(), v.Type()}
	hasStringKeys := v.Kind() == reflect.Map && s.onlyStrings
	if v.IsNil() || s.isLeaf(v.Type().Elem()) && !hasStringKeys || s.entered[key] {
		return false
	}
	if s.entered == nil {
		s.entered = map[entry]bool{}
	}
	s.entered[key] = true
	return true
}

func (s *spanWalker) walk(v reflect.Value, at span) {
	s.parts++
	if s.parts > s.partLimit {
		return
	}
	switch t := v.Type(); v.Kind() {
	case reflect.String:
		if s.onlyStrings && v.Len() > 0 {
			at.start, at.used, at.end = v.Pointer(), v.Pointer()+uintptr(v.Len()), v.Pointer()+uintptr(v.Len())
			s.spans = append(s.spans, at)
		}
	case reflect.Slice:
		s.add(at, v.Pointer(), uintptr(v.Len())*t.Elem().Size(), uintptr(v.Cap())*t.Elem().Size())
		if s.enters(v) {
			s.elements(v, at)
		}
	case reflect.Array:
		if !s.isLeaf(t.Elem()) {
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
			field := t.Field(i)
			isInView := field.IsExported() || !s.callerView
			if isInView && !s.isLeaf(field.Type) {
				s.walk(v.Field(i), s.then(at, "."+field.Name, "."+field.Name))
			}
		}
	case reflect.Interface:
		if !v.IsNil() {
			s.dynamic(v.Elem(), at)
		}
	}
}

// dynamic walks what an interface holds.
func (s *spanWalker) dynamic(v reflect.Value, at span) {
	if s.callerView && v.Type().Implements(errorType) {
		return // errors are made once and shared by custom
	}
	name := s.table.name(v.Type())
	if s.callerView && strings.Contains(name, ".") {
		return // a test may not be able to name another package's type
	}
	s.walk(v, s.then(at, ".("+name+")", ""))
}

func (s *spanWalker) elements(v reflect.Value, at span) {
	for i := 0; i < v.Len() && s.parts <= s.partLimit; i++ {
		s.walk(v.Index(i), s.then(at, "["+strconv.Itoa(i)+"]", "[]"))
	}
}

func (s *spanWalker) entries(v reflect.Value, at span) {
	cannotSpellKeys := s.callerView && !isScalar(v.Type().Key().Kind())
	if !s.enters(v) || v.Len() > s.partLimit || cannotSpellKeys {
		return
	}
	values := map[string]reflect.Value{}
	for key, value := range v.Seq2() {
		if s.callerView {
			values[describe(s.table, "", key, limits{}).Text] = value
		} else {
			s.walk(value, at)
		}
		if s.onlyStrings {
			s.walk(key, at)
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
	s.add(at, v.Pointer()+offset, size, size)
	if s.enters(v) {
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
