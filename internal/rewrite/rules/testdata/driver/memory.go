package main

import (
	"fmt"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
)

const (
	// large is a length at which a byte for each element is well over keptSlack,
	// and a word for each well over allocatedSlack.
	large = 6_000
	// Growing a large slice by a quarter at a time allocates five times its size in
	// all, and a result may then be copied.
	allocatedRatio, allocatedSlack = 7, 48 << 10
	keptRatio, keptSlack           = 4, 2 << 10
)

// A shape gives the number that element i of an input is made from. Zero makes an
// empty or blank element, at which the fixtures filter, stop, fail or panic.
type shape struct {
	name   string
	length int
	at     func(i int) int
}

func when(cond bool, n int) int {
	if cond {
		return n
	}
	return 0
}

var shapes = []shape{
	{"large", large, func(i int) int { return i + 1 }},
	{"sparse", large, func(i int) int { return when(i%(large/2) == 1, 101) }},
	{"repetitive", large, func(int) int { return 101 }},
	{"cut short", large, func(i int) int { return when(i != 2, i+101) }},
	{"one long element", 1, func(int) int { return 101 }},
}

// A weight is the bytes that a call allocates, which bound its peak, and those
// that its results keep alive beyond its arguments.
type weight struct{ allocated, kept int }

// weightsOf returns, for each shape, a function that weighs fn when it is first asked to.
func weightsOf(fn any) (weights []func() weight) {
	for _, s := range shapes {
		weights = append(weights, sync.OnceValue(func() weight { return s.weigh(fn) }))
	}
	return weights
}

// weigh says on which shape the new version takes too much memory, or returns "".
// The old version, which may be quadratic, runs only if that is in doubt.
func weigh(old []func() weight, newVersion any) string {
	for i, s := range shapes {
		after := s.weigh(newVersion)
		if after.allocated <= allocatedSlack && after.kept <= keptSlack {
			continue
		}
		before := old[i]()
		isHeavy := func() bool {
			return after.allocated > allocatedRatio*before.allocated+allocatedSlack ||
				after.kept > keptRatio*max(before.kept, 0)+keptSlack
		}
		// The runtime now and then keeps something of its own, such as a new thread.
		for again := 0; again < 4 && isHeavy(); again++ {
			after = s.weigh(newVersion)
		}
		if isHeavy() {
			return fmt.Sprintf("input that is %s: %+v became %+v", s.name, before, after)
		}
	}
	return ""
}

func (s shape) weigh(fn any) weight {
	f := reflect.ValueOf(fn)
	var args []reflect.Value
	for i := range f.Type().NumIn() {
		args = append(args, reflect.New(f.Type().In(i)).Elem())
		// Only one argument is large, or some fixtures would be quadratic.
		s.fill(args[i], !hasLength(f.Type(), i))
	}
	start := liveHeap()
	results := recovered(f, args)
	runtime.GC() // a sync.Pool lasts through one collection
	end := liveHeap()
	runtime.KeepAlive(args)
	runtime.KeepAlive(results)
	return weight{int(end.TotalAlloc - start.TotalAlloc), int(end.HeapAlloc) - int(start.HeapAlloc)}
}

// hasLength reports whether any of a function's first n parameters may be large.
func hasLength(f reflect.Type, n int) bool {
	for i := range n {
		if kind := f.In(i).Kind(); kind == reflect.String || kind >= reflect.Array {
			return true
		}
	}
	return false
}

func recovered(f reflect.Value, args []reflect.Value) []reflect.Value {
	defer func() { _ = recover() }()
	return f.Call(args)
}

func liveHeap() (stats runtime.MemStats) {
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats
}

// fill gives v the shape if isLarge, and otherwise a small value.
func (s shape) fill(v reflect.Value, isLarge bool) {
	switch {
	case !isLarge:
		fillFrom(v, 3, 1)
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		s.fill(v.Elem(), true)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			s.fill(v.Field(i), true)
		}
	case v.Kind() == reflect.String:
		v.SetString(s.text())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), s.length, s.length))
		for i := range s.length {
			fillFrom(v.Index(i), s.at(i), large/s.length)
		}
	default:
		fillFrom(v, 3, 1)
	}
}

// text has a letter for each element, or one of the fixtures' separators for a zero.
func (s shape) text() string {
	text := make([]byte, large)
	for i := range text {
		if text[i] = 'a' + byte(s.at(i)%26); s.at(i) == 0 {
			text[i] = "/ "[when(s.name != "sparse", 1)]
		}
	}
	return string(text)
}

// fillFrom makes v from n. A string has the digits of n, repeated.
func fillFrom(v reflect.Value, n, repeats int) {
	switch {
	case n == 0:
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(n))
	case v.CanUint():
		v.SetUint(uint64(n))
	case v.CanFloat():
		v.SetFloat(float64(n))
	case v.Kind() == reflect.String:
		v.SetString(strings.Repeat(strconv.Itoa(n), repeats))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fillFrom(v.Field(i), n, repeats)
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillFrom(v.Elem(), n, repeats)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fillFrom(v.Index(0), n, repeats)
	}
}
