// The driver calls the old and the new version of each function with the same
// seeded inputs, and compares results, panics, the arguments afterwards, and the
// memory that the results share. It weighs those of a rule that allocates.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

const seeds = 400

// A subject is an exported function of a fixture. The test writes the list of them.
type subject struct {
	name     string
	old      any
	rewrites []rewrite
}

// A rewrite is what one strategy made of a subject.
type rewrite struct {
	strategy string
	weighed  bool
	new      any
}

func main() {
	// Much of the work is collecting a small heap, which costs least on one thread and seldom.
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(400)
	status := 0
	for _, s := range subjects {
		// Some fixtures count their callers, so every version is called from here.
		old, oldWeights := outcomes(s.old), weightsOf(s.old)
		for _, r := range s.rewrites {
			problem := compare(old, outcomes(r.new))
			if problem == "" && r.weighed {
				problem = weigh(oldWeights, r.new)
			}
			if problem != "" {
				fmt.Printf("%s %s: %s\n", s.name, r.strategy, problem)
				status = 1
			}
		}
	}
	os.Exit(status)
}

// outcomes returns what fn does for each seed.
func outcomes(fn any) (all []outcome) {
	for seed := range uint64(seeds) {
		all = append(all, call(fn, seed))
	}
	return all
}

// compare says how the outcomes of two versions differ, or returns "".
func compare(old, rewritten []outcome) string {
	returned := false
	for seed, before := range old {
		after := rewritten[seed]
		if after.text != before.text {
			return fmt.Sprintf("seed %d\n  old: %s\n  new: %s", seed, before.text, after.text)
		}
		if problem := newSharing(before, after); problem != "" {
			return fmt.Sprintf("seed %d: %s: %s", seed, problem, before.text)
		}
		returned = returned || !before.panicked
	}
	if !returned {
		return "panics on every input"
	}
	return ""
}

// An outcome is what one call did.
type outcome struct {
	text          string
	panicked      bool
	args, results []reflect.Value
}

func call(fn any, seed uint64) (o outcome) {
	f, random := reflect.ValueOf(fn), rand.New(rand.NewPCG(seed, 0))
	for i := range f.Type().NumIn() {
		o.args = append(o.args, reflect.New(f.Type().In(i)).Elem())
		fill(o.args[i], random)
	}
	defer func() {
		if cause := recover(); cause != nil {
			o.text, o.panicked = fmt.Sprint("panic: ", cause), true
		}
		o.text += ", leaving " + dumpAll(o.args)
	}()
	o.results = f.Call(o.args)
	o.text = dumpAll(o.results)
	return o
}

var (
	fragments = []string{
		"a", "a", "b", "A", "abc", "abc", "/", "/", "//", "\n", "\n", " ", ",", "-", "--", "42",
		"^", "$", ".", "(", "+", `\`, "%", "é", "İ", "ſ", "\ufffd", "\xff", "\xc3", "\x00",
	}
	integers = []int64{0, 0, 1, 2, 3, 5, -1, -255, 255, 100}
	extremes = []int64{math.MinInt64, math.MaxInt64, math.MinInt32, 0, -1, 255}
	floats   = []float64{
		0, math.Copysign(0, -1), 1, -0.5, 0.005, math.Pi, 1e21, 1e-7, math.Inf(1), math.Inf(-1), math.NaN(),
	}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// fill keeps an int small, since fixtures loop up to it.
func fill(v reflect.Value, random *rand.Rand) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case kind == reflect.Int:
		v.SetInt(pick(random, integers))
	case v.CanInt():
		v.SetInt(pick(random, extremes))
	case v.CanUint():
		v.SetUint(uint64(pick(random, extremes)))
	case v.CanFloat():
		v.SetFloat(pick(random, []float64{pick(random, floats), random.NormFloat64()}))
	case kind == reflect.String:
		v.SetString(text(random))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), random)
		}
	case random.IntN(8) == 0: // leave it nil
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		v.SetBytes(slices.Clip(data(random)))
	case kind == reflect.Slice:
		n := random.IntN(6)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			fill(v.Index(i), random)
		}
	}
}

func text(random *rand.Rand) (s string) {
	for range pick(random, []int{0, 1, 1, 1, 2, 3, 6, 12}) {
		s += pick(random, fragments)
	}
	return s
}

func data(random *rand.Rand) []byte {
	if random.IntN(2) == 0 {
		return []byte(text(random))
	}
	b := make([]byte, random.IntN(48))
	for i := range b {
		b[i] = pick(random, []byte{0, 1, 0x7f, 0x80, 0xff, byte(random.Uint32())})
	}
	return b
}

func dumpAll(values []reflect.Value) string {
	var parts []string
	for _, v := range values {
		parts = append(parts, dump(v))
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// dump tells nil from empty and shows the bits of floats, but not which package a type is from.
func dump(v reflect.Value) string {
	var parts []reflect.Value
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		if math.IsNaN(v.Float()) {
			return "NaN" // Go doesn't say which NaN an operation gives
		}
		return fmt.Sprintf("%x", v.Float())
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return "nil"
		}
		return "&" + dump(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, v.Field(i))
		}
	case reflect.Slice:
		if v.IsNil() {
			return "nil"
		}
		for i := range v.Len() {
			parts = append(parts, v.Index(i))
		}
	case reflect.Map:
		return fmt.Sprint(v.IsNil(), v)
	default:
		return fmt.Sprintf("%q", fmt.Sprint(v))
	}
	return dumpAll(parts)
}
