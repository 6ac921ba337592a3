// Package probe is compiled into the user's tests, where it finds the variables that a loop
// changes. So its names are unlikely ones, and it keeps to the language of Go 1.16.
package probe

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"
)

// whetRounds is enough for the second to meet what the first left, and the third what grows.
const whetRounds = 3

// A whetLoopWatch is the head of one loop.
type whetLoopWatch struct {
	t      testing.TB
	vars   map[string]interface{}
	sums   map[string]uint64
	round  int
	stdout *os.File // the real one
	caught *os.File
}

// WhetWatch returns the condition of a loop. It takes pointers to variables, by the names to
// report them under, and whether to report printing too.
func WhetWatch(t testing.TB, reportsPrinting bool, vars map[string]interface{}) func() bool {
	caught, err := os.CreateTemp(t.TempDir(), "stdout")
	if err != nil {
		t.Fatal(err)
	}
	w := &whetLoopWatch{t: t, vars: vars, sums: map[string]uint64{}, stdout: os.Stdout, caught: caught}
	os.Stdout = caught
	t.Cleanup(func() { w.end(reportsPrinting) })
	return w.next
}

// next reports whether to run another iteration. It fails the test with a line for each
// variable that the last one changed.
func (w *whetLoopWatch) next() bool {
	for name, pointer := range w.vars {
		walk := whetWalk{seen: map[whetVisit]bool{}, round: uint64(w.round)}
		sum := walk.sum(reflect.ValueOf(pointer))
		if walk.hasDeadline {
			w.t.Errorf("whet: changed %s by time", name)
		} else if w.round > 0 && sum != w.sums[name] {
			w.t.Errorf("whet: changed %s", name)
		}
		w.sums[name] = sum
	}
	w.round++
	return w.round <= whetRounds && !w.t.Failed()
}

func (w *whetLoopWatch) end(reportsPrinting bool) {
	os.Stdout = w.stdout
	if info, err := w.caught.Stat(); err == nil && info.Size() > 0 && reportsPrinting {
		w.t.Error("whet: printed")
	}
	_, _ = w.caught.Close(), os.Remove(w.caught.Name())
}

type whetVisit struct {
	address uintptr
	length  int
	of      reflect.Type
}

// A whetWalk sums all that can be reached from a value, private fields included.
type whetWalk struct {
	seen  map[whetVisit]bool // on the way to the current value
	round uint64
	steps int
	// hasDeadline says that it met one, which a loop may outlast though a rehearsal does not.
	hasDeadline bool
}

// whetMostSteps bounds a walk of a graph with many paths. What is larger counts as changed.
const whetMostSteps = 20000000

// whetIsService reports whether a type is meant to be used again and again, though its inside changes.
func whetIsService(t reflect.Type) bool {
	switch t.PkgPath() {
	case "testing", "reflect", "internal/abi", "regexp", "log", "log/slog":
		return true
	}
	switch t.String() {
	case "httptest.Server", "http.Server", "http.Client", "http.Transport", "sync.Pool", "time.Location", "strings.Replacer":
		return true
	}
	return false
}

func whetMix(sum, more uint64) uint64 {
	const prime = 1099511628211 // of the FNV hash
	sum = (sum ^ more) * prime
	return sum ^ sum>>29 + 1
}

func whetSumText(text string) (sum uint64) {
	for i := 0; i < len(text); i++ {
		sum = whetMix(sum, uint64(text[i]))
	}
	return sum
}

// whetSumFiles sums what is at a path among the temporary files.
func whetSumFiles(path string) (sum uint64) {
	if strings.HasPrefix(path, os.TempDir()+string(filepath.Separator)) {
		_ = filepath.Walk(path, func(name string, info os.FileInfo, _ error) error {
			if info != nil {
				sum = whetMix(sum, whetSumText(fmt.Sprint(name, info.Size(), info.ModTime())))
			}
			return nil
		})
	}
	return sum
}

func (w *whetWalk) sum(v reflect.Value) (sum uint64) {
	if v.IsValid() && v.Type() == reflect.TypeOf(v) {
		return w.sum(whetHeldValue(v))
	}
	if !v.IsValid() || whetIsService(v.Type()) {
		return 0
	}
	// The state of a file or a connection is the kernel's, and can't be seen.
	if w.steps++; w.steps > whetMostSteps || v.Type().String() == "poll.FD" {
		return w.round
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice:
		return w.sumReferent(v)
	case reflect.Interface:
		return w.sum(v.Elem())
	case reflect.Struct:
		return w.sumStruct(v)
	case reflect.Array:
		return w.sumElements(v)
	case reflect.String:
		return whetMix(whetSumText(v.String()), whetSumFiles(v.String()))
	case reflect.Chan: // nor can it be seen whether this was closed
		if v.IsNil() {
			return 0
		}
		return w.round
	case reflect.Func, reflect.UnsafePointer:
		return uint64(v.Pointer())
	case reflect.Uint8:
		return v.Uint()
	}
	return whetSumText(whetNumber(v))
}

func (w *whetWalk) sumStruct(v reflect.Value) (sum uint64) {
	if v.Type().String() == "context.timerCtx" || whetIsTimeToCome(v) {
		w.hasDeadline = true
	}
	// A context is made to be used again, until it or a parent is cancelled.
	if v.Type().PkgPath() == "context" {
		return whetMix(w.sum(v.FieldByName("Context")), w.sum(v.FieldByName("cause")))
	}
	for i := 0; i < v.NumField(); i++ {
		sum = whetMix(sum, w.sum(v.Field(i)))
	}
	return sum
}

// whetIsTimeToCome reports whether a value is a time.Time that was reckoned from the clock,
// and so has a monotonic reading, and is still ahead.
func whetIsTimeToCome(v reflect.Value) bool {
	if v.Type() != reflect.TypeOf(time.Time{}) {
		return false
	}
	const hasMonotonic = 1 << 63 // as in package time, where ext then holds the reading
	now := reflect.ValueOf(time.Now())
	return v.FieldByName("wall").Uint()&hasMonotonic != 0 && v.FieldByName("ext").Int() > now.FieldByName("ext").Int()
}

// whetHeldValue returns the reflect.Value that v stands for, which Interface refuses to give
// if it is in a private field.
func whetHeldValue(v reflect.Value) reflect.Value {
	held := struct {
		typ, ptr unsafe.Pointer
		flag     uintptr
	}{unsafe.Pointer(v.Field(0).Pointer()), unsafe.Pointer(v.Field(1).Pointer()), uintptr(v.Field(2).Uint())}
	return *(*reflect.Value)(unsafe.Pointer(&held))
}

// whetNumber spells a number or a truth value without calling its methods.
func whetNumber(v reflect.Value) string {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return fmt.Sprint(v.Bool())
	case kind <= reflect.Int64:
		return fmt.Sprint(v.Int())
	case kind <= reflect.Uintptr:
		return fmt.Sprint(v.Uint())
	case kind <= reflect.Float64:
		return fmt.Sprint(v.Float())
	}
	return fmt.Sprint(v.Complex())
}

func (w *whetWalk) sumReferent(v reflect.Value) (sum uint64) {
	visit := whetVisit{address: v.Pointer(), of: v.Type()}
	if v.Kind() == reflect.Slice {
		visit.length = v.Len()
	}
	if v.IsNil() || w.seen[visit] {
		return 0
	}
	w.seen[visit] = true
	defer delete(w.seen, visit) // or the sum would depend on the order of a map
	switch v.Kind() {
	case reflect.Pointer:
		return whetMix(1, w.sum(v.Elem()))
	case reflect.Slice:
		return w.sumElements(v)
	}
	for entries := v.MapRange(); entries.Next(); {
		sum += whetMix(whetMix(1, w.sum(entries.Key())), w.sum(entries.Value()))
	}
	return sum
}

func (w *whetWalk) sumElements(v reflect.Value) (sum uint64) {
	for i := 0; i < v.Len(); i++ {
		sum = whetMix(sum, w.sum(v.Index(i)))
	}
	return sum
}
