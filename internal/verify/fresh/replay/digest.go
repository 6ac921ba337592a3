package replay

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"
)

// A digester sums up a value's content, whatever its addresses and the order of its maps.
type digester struct {
	// public leaves out what callers cannot see, and so what two versions need not agree on.
	public bool
	seen   map[reference]uint64
	onText func(string) // if not nil, gets each text
}

func digestOf(values ...reflect.Value) uint64 { return (&digester{}).all(values) }

func publicDigestOf(values ...reflect.Value) uint64 { return (&digester{public: true}).all(values) }

func (d *digester) all(values []reflect.Value) (sum uint64) {
	for _, v := range values {
		sum = mix(sum, d.of(v))
	}
	return sum
}

func (d *digester) of(v reflect.Value) (sum uint64) {
	switch v.Kind() {
	case reflect.Bool:
		return bit(v.Bool())
	case reflect.String:
		return d.text(v.String())
	case reflect.Interface:
		if v.Type() == reflect.TypeFor[error]() {
			return bit(v.IsNil())
		}
		return d.of(v.Elem())
	case reflect.Pointer, reflect.Map:
		return d.referent(v)
	case reflect.Struct:
		return d.fields(v)
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 {
			return d.text(unsafe.String(unsafe.SliceData(v.Bytes()), v.Len()))
		}
		for i := range v.Len() {
			sum = mix(sum, d.of(v.Index(i)))
		}
	}
	switch {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint() && v.Kind() != reflect.Uintptr:
		return v.Uint()
	case v.CanFloat() && v.Float() != 0 && !math.IsNaN(v.Float()):
		return math.Float64bits(v.Float())
	}
	return sum
}

func (d *digester) text(s string) uint64 {
	if d.onText != nil {
		d.onText(s)
	}
	return hashOf(s)
}

// find returns those of some strings that occur in the texts of some values, and those that are all of one.
func find(wanted []string, values []reflect.Value) (found, whole []string) {
	d := digester{onText: func(text string) {
		for _, s := range wanted {
			if strings.Contains(text, s) && !slices.Contains(found, s) {
				found = append(found, s)
			}
			if text == s && !slices.Contains(whole, s) {
				whole = append(whole, s)
			}
		}
	}}
	d.all(values)
	return found, whole
}

// referent follows a pointer or a map. One that is being followed already counts as 0.
func (d *digester) referent(v reflect.Value) (sum uint64) {
	if v.IsNil() {
		return 0
	}
	ref := reference{address: v.Pointer(), typ: v.Type()}
	if known, ok := d.seen[ref]; ok {
		return known
	}
	if d.seen == nil {
		d.seen = map[reference]uint64{}
	}
	d.seen[ref] = 0
	if v.Kind() == reflect.Pointer {
		sum = mix(1, d.of(v.Elem()))
	} else {
		for entry := v.MapRange(); entry.Next(); {
			sum += mix(d.of(entry.Key()), d.of(entry.Value()))
		}
	}
	d.seen[ref] = sum
	return sum
}

func (d *digester) fields(v reflect.Value) (sum uint64) {
	t := v.Type()
	if t == reflect.TypeFor[time.Time]() {
		return mix(d.of(v.Field(0)), d.of(v.Field(1))) // all but its location
	}
	if isOpaque(t) {
		return 0
	}
	for i := range v.NumField() {
		if f := t.Field(i); !d.public || f.IsExported() {
			sum += mix(hashOf(f.Name), d.of(v.Field(i)))
		}
	}
	return sum
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// shapeOf sums up which results are true, nil or empty, which tells a hit from a miss.
func shapeOf(results []reflect.Value) (sum uint64) {
	for _, v := range results {
		switch v.Kind() {
		case reflect.String, reflect.Slice, reflect.Map:
			sum = mix(sum, bit(v.Len() == 0))
		case reflect.Bool, reflect.Pointer, reflect.Interface, reflect.Func:
			sum = mix(sum, bit(v.IsZero()))
		default:
			sum = mix(sum, bit(v.CanInt() && v.Int() == -1))
		}
	}
	return sum
}

const (
	shownBytes    = 60 // of a text
	shownElements = 4
	shownDepth    = 2
)

func describeAll(values []reflect.Value) (texts []string) {
	for _, v := range values {
		texts = append(texts, describe(v, 0))
	}
	return texts
}

// describe spells the start of a value, and calls none of its methods.
func describe(v reflect.Value, depth int) string {
	var parts []string
	switch v.Kind() {
	case reflect.Invalid:
		return "nil"
	case reflect.String:
		return quote(v.String())
	case reflect.Interface, reflect.Pointer:
		return describe(v.Elem(), depth)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return v.Kind().String()
	case reflect.Map:
		return fmt.Sprintf("%s{%d entries}", v.Type(), v.Len())
	case reflect.Struct:
		for i := 0; i < v.NumField() && len(parts) < shownElements && depth < shownDepth; i++ {
			if !v.Field(i).IsZero() {
				parts = append(parts, v.Type().Field(i).Name+": "+describe(v.Field(i), depth+1))
			}
		}
		return v.Type().Name() + "{" + strings.Join(append(parts, "…"), ", ") + "}"
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 {
			return quote(string(v.Bytes()))
		}
		for i := 0; i < min(v.Len(), shownElements) && depth < shownDepth; i++ {
			parts = append(parts, describe(v.Index(i), depth+1))
		}
		if len(parts) < v.Len() {
			parts = append(parts, fmt.Sprintf("… %d in all", v.Len()))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case reflect.Bool:
		return fmt.Sprint(v.Bool())
	}
	switch {
	case v.CanInt():
		return fmt.Sprint(v.Int())
	case v.CanUint():
		return fmt.Sprint(v.Uint())
	case v.CanFloat():
		return fmt.Sprint(v.Float())
	}
	return fmt.Sprint(v.Complex())
}

func quote(text string) string {
	if len(text) <= shownBytes {
		return fmt.Sprintf("%q", text)
	}
	end := shownBytes
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return fmt.Sprintf("%q… (%d bytes)", text[:end], len(text))
}
