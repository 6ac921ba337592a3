package replay

import (
	"reflect"
	"slices"
	"strings"
	"time"
)

const (
	maxCopy  = 16 << 20 // bytes of one argument
	maxSpare = 64 << 10 // elements of a slice's spare capacity that a copy keeps
)

// isOpaque reports whether a type's values are passed on as they are. They stand for something
// outside themselves, are known by their address, or hold no input.
func isOpaque(t reflect.Type) bool {
	switch path := t.PkgPath(); path {
	case "context", "database/sql", "html/template", "internal/abi", "internal/poll", "log", "log/slog", "net", "os",
		"reflect", "regexp", "runtime", "sync", "sync/atomic", "syscall", "testing", "text/template", "time", "unicode", "unique":
		return t.Kind() == reflect.Struct
	}
	return false
}

// isStream reports whether a type is a buffer or a reader, whose content is its caller's although it is in private fields.
func isStream(t reflect.Type) bool {
	return slices.Contains([]string{"bytes", "strings", "bufio"}, t.PkgPath())
}

// A copier makes a deep copy of one value, and may vary its data on the way.
type copier struct {
	variation   *Variation // nil for a plain copy
	copies      map[reference]reflect.Value
	occurrences map[uint64]uint64 // of each word so far

	bytes         int
	census        Arg
	sawCode       bool
	variedPrivate bool
	leaves        int // the texts and numbers of the value, as counted beforehand
}

type reference struct {
	address uintptr
	typ     reflect.Type
	round   int
}

// A place says where in a value the copier is.
type place struct {
	private  bool // under an unexported field
	field    bool // directly in one, where a number is more likely to be a length or a state than data
	inside   bool // in a slice, array or map
	key      bool // in a map's key
	index    int  // in the nearest slice or array
	round    int  // of the elements of a collection that is made longer; 0 for its own
	elements int  // how many that has of its own
}

func newCopier(v *Variation) *copier {
	return &copier{variation: v, copies: map[reference]reflect.Value{}, occurrences: map[uint64]uint64{}}
}

// copyOf returns an addressable copy, or an invalid value if it would be too large.
func (k *copier) copyOf(v reflect.Value) reflect.Value {
	if k.variation != nil {
		counter := newCopier(nil)
		counter.copyOf(v)
		k.leaves = counter.leaves
	}
	made := k.detached(v, place{})
	if k.bytes > maxCopy {
		return reflect.Value{}
	}
	return made
}

func (k *copier) detached(v reflect.Value, at place) reflect.Value {
	made := addressable(v)
	k.bytes += int(v.Type().Size())
	k.detach(made, at)
	return made
}

func addressable(v reflect.Value) reflect.Value {
	made := reflect.New(v.Type()).Elem()
	made.Set(v)
	return made
}

// fieldOf returns a field of an addressable struct, which can be set even if it is unexported.
func fieldOf(v reflect.Value, i int) reflect.Value {
	return reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
}

// detach turns a shallow copy into a deep one, in place.
func (k *copier) detach(v reflect.Value, at place) {
	if k.bytes > maxCopy {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(k.text(v.String(), at))
	case reflect.Pointer:
		k.pointer(v, at)
	case reflect.Interface:
		k.boxed(v, at)
	case reflect.Struct:
		k.fields(v, at)
	case reflect.Slice:
		k.slice(v, at)
	case reflect.Array:
		k.elements(v, v.Len(), at)
	case reflect.Map:
		k.entries(v, at)
	case reflect.Func, reflect.Chan:
		k.sawCode = k.sawCode || !v.IsNil()
	default:
		k.number(v, at)
	}
}

func (k *copier) pointer(v reflect.Value, at place) {
	if v.IsNil() {
		return
	}
	target := v.Type().Elem()
	if isOpaque(target) {
		k.sawCode = k.sawCode || !slices.Contains([]string{"regexp", "time", "unicode"}, target.PkgPath())
		return
	}
	ref := reference{v.Pointer(), target, at.round}
	if !k.copies[ref].IsValid() {
		made := addressable(v.Elem())
		k.bytes += int(target.Size())
		k.copies[ref] = made.Addr()
		k.detach(made, at)
	}
	v.Set(k.copies[ref])
}

func (k *copier) boxed(v reflect.Value, at place) {
	if v.IsNil() {
		return
	}
	t := v.Elem().Type()
	hasMethods := t.NumMethod() > 0 || v.NumMethod() > 0
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	k.sawCode = k.sawCode || hasMethods && !isStream(t)
	if v.Type() != reflect.TypeFor[error]() { // a sentinel is known by its address
		v.Set(k.detached(v.Elem(), at))
	}
}

func (k *copier) fields(v reflect.Value, at place) {
	switch value := v.Addr().Interface().(type) {
	case *time.Time:
		if !value.IsZero() && k.takes(at, uint64(value.UnixNano())) {
			*value = value.Add(time.Duration(mix(k.variation.Seed, uint64(value.Unix()))%1e7) * time.Second)
		}
		k.census.Numbers++
		return
	case *strings.Builder: // it points to itself
		text := value.String()
		value.Reset()
		if text != "" {
			value.WriteString(text)
		}
		return
	}
	t := v.Type()
	if isOpaque(t) {
		return
	}
	for i := range v.NumField() {
		f, inner := t.Field(i), at
		inner.field = !f.IsExported()
		inner.private = at.private || inner.field && !f.Anonymous && !isStream(t)
		k.detach(fieldOf(v, i), inner)
	}
}

func (k *copier) slice(v reflect.Value, at place) {
	if v.IsNil() {
		return
	}
	own, spare := v.Len(), min(v.Cap()-v.Len(), maxSpare)
	if v.Type().Elem().Kind() == reflect.Uint8 {
		text := k.text(string(v.Bytes()), at)
		k.bytes += len(text) + spare
		v.SetBytes(append(make([]byte, 0, len(text)+spare), text...))
		return
	}
	n := k.lengthOf(v, at)
	if k.bytes += (n + spare) * int(v.Type().Elem().Size()); k.bytes > maxCopy {
		return
	}
	made := reflect.MakeSlice(v.Type(), n, n+spare)
	for i := 0; i < n; i += own {
		reflect.Copy(made.Slice(i, n), v)
	}
	k.elements(made, own, at)
	v.Set(made)
}

// lengthOf returns the length for the copy of a slice or a map. Only the outermost are resized,
// and no private one of plain numbers, which may be a table of a fixed size.
func (k *copier) lengthOf(v reflect.Value, at place) int {
	isPlain := v.Kind() == reflect.Slice && v.Type().Elem().Kind() <= reflect.Complex128
	if !k.resizes(at) || v.Len() == 0 || at.private && isPlain {
		return v.Len()
	}
	k.variedPrivate = k.variedPrivate || at.private
	return scaled(v.Len(), k.variation.Factor)
}

func (k *copier) resizes(at place) bool {
	return k.variation != nil && k.variation.Way == Resized && !at.inside
}

// elements takes a slice or an array, whose first elements are its own and the rest repeats of them.
func (k *copier) elements(v reflect.Value, own int, at place) {
	if v.Type().Elem().Kind() == reflect.Uint8 {
		at.inside = true
		copy(v.Bytes(), k.text(string(v.Bytes()), at))
		return
	}
	k.census.Size += own
	for i := range v.Len() {
		inner := at.within(i/own, own)
		inner.index = i % own
		k.detach(v.Index(i), inner)
	}
}

func (at place) within(round, elements int) place {
	at.inside, at.field = true, false
	if round > 0 {
		at.round, at.elements = round, elements
	}
	return at
}

func (k *copier) entries(v reflect.Value, at place) {
	if v.IsNil() {
		return
	}
	ref := reference{v.Pointer(), v.Type(), at.round}
	if k.copies[ref].IsValid() {
		v.Set(k.copies[ref])
		return
	}
	own, n := v.Len(), k.lengthOf(v, at)
	made := reflect.MakeMapWithSize(v.Type(), min(n, own))
	k.copies[ref] = made
	k.census.Size += own
	for round := 0; round*own < n && k.bytes <= maxCopy; round++ {
		value := at.within(round, own)
		key := value
		key.key = true
		wanted := min(n-round*own, own)
		for entry := v.MapRange(); entry.Next(); {
			// The order is random, so a part is chosen by its keys.
			if wanted == own || digestOf(entry.Key())%uint64(own) < uint64(wanted) {
				made.SetMapIndex(k.detached(entry.Key(), key), k.detached(entry.Value(), value))
			}
		}
	}
	v.Set(made)
}
