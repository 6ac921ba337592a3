package probe

import (
	"bytes"
	"hash/maphash"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"
	"unsafe"
)

const (
	// The size of a sample counts its values, and one for every bytesPerValue of its texts.
	bytesPerValue = 128
	// What lies past these limits is lost, but for the end of a text or list, which is cut off.
	maxSample      = 4000
	maxSampleDepth = 24
	maxSampleText  = 256 << 10
	maxSampleItems = 300
)

// A Sample is a copy of a value that a test passed.
type Sample struct {
	Type  *Type  // if the value is an argument, or was in an interface
	Field string // if it is a field of a struct
	Lost  bool   // whether nothing is known of it, as of a function

	// These are as in a [Value]. A struct has its fields for items.
	Nil   bool
	Bits  uint64
	Text  string
	Items []Sample
	// Recipe says that it is a value of the standard library, such as a reader. Its items are then
	// what another like it can be made from.
	Recipe bool

	Maker *Call  // if not nil, the call that gave the value, in place of its parts
	Then  []Call // the calls of its methods since then
}

func (s Sample) hash(h *maphash.Hash) {
	maphash.WriteComparable(h, [...]uint64{s.Bits, uint64(len(s.Text)), uint64(len(s.Items))})
	maphash.WriteComparable(h, s.Type)
	maphash.WriteComparable(h, s.Nil)
	h.WriteString(s.Text)
	for _, item := range s.Items {
		item.hash(h)
	}
	if s.Maker != nil {
		s.Maker.hash(h)
	}
	for _, call := range s.Then {
		call.hash(h)
	}
}

func (c Call) hash(h *maphash.Hash) {
	maphash.WriteComparable(h, c.Func)
	for _, arg := range c.Args {
		arg.hash(h)
	}
}

// An identity tells a pointer, a closure or a small struct from all others, by its memory.
type identity struct {
	typ    reflect.Type
	memory string
}

func identityOf(v reflect.Value) (_ identity, ok bool) {
	const largest = 256 // bytes
	if !slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Func, reflect.Struct}, v.Kind()) {
		return identity{}, false
	}
	if v.Type().Size() > largest || v.IsZero() {
		return identity{}, false
	}
	memory := unsafe.Slice((*byte)(addressable(v).Addr().UnsafePointer()), v.Type().Size())
	return identity{v.Type(), string(memory)}, true
}

// A sampler copies one value. It calls none of the user's code, and changes nothing.
type sampler struct {
	size int
	open []unsafe.Pointer // the pointers being followed
}

// sampleOf gives a value's history where that is known, and otherwise its state.
func sampleOf(value any) (_ Sample, size int) {
	var s sampler
	sample := s.value(reflect.ValueOf(&value).Elem(), 0)
	return sample, s.size
}

func stateOf(value any) (_ Sample, size int) {
	var s sampler
	sample := s.state(addressable(reflect.ValueOf(value)), 0)
	return sample, s.size
}

// value takes an addressable one.
func (s *sampler) value(v reflect.Value, depth int) Sample {
	s.size++
	if s.size > maxSample || depth > maxSampleDepth {
		return Sample{Lost: true}
	}
	if id, ok := identityOf(v); ok {
		if o := recorder.objects[id]; o != nil && s.size+o.size <= maxSample {
			s.size += o.size
			return o.Sample
		}
	}
	if parts := s.recipe(v); parts != nil {
		return Sample{Recipe: true, Items: parts}
	}
	return s.state(v, depth)
}

func (s *sampler) state(v reflect.Value, depth int) Sample {
	switch kind := v.Kind(); {
	case kind == reflect.Bool && v.Bool():
		return Sample{Bits: 1}
	case v.CanInt():
		return Sample{Bits: uint64(v.Int())}
	case v.CanUint():
		return Sample{Bits: v.Uint()}
	case v.CanFloat():
		return Sample{Bits: math.Float64bits(v.Float())}
	case kind == reflect.String:
		return s.text(v.String())
	case v.IsZero():
		return Sample{Nil: !isScalar(kind)}
	case kind == reflect.Slice && v.Type().Elem() == byteType:
		return s.text(unsafe.String(unsafe.SliceData(v.Bytes()), v.Len()))
	case kind == reflect.Slice, kind == reflect.Array:
		return s.list(v, depth)
	case kind == reflect.Map:
		return s.entries(v, depth)
	case kind == reflect.Struct:
		return s.fields(v, depth)
	case kind == reflect.Interface:
		inner := s.value(addressable(v.Elem()), depth+1)
		inner.Type = typeOf(v.Elem().Type())
		return inner
	case kind == reflect.Pointer && !slices.Contains(s.open, v.UnsafePointer()):
		s.open = append(s.open, v.UnsafePointer())
		defer func() { s.open = s.open[:len(s.open)-1] }()
		return Sample{Items: []Sample{s.value(v.Elem(), depth+1)}}
	}
	return Sample{Lost: true}
}

// text copies even a string, which may lie over bytes that will change.
func (s *sampler) text(text string) Sample {
	text = text[:min(len(text), maxSampleText)]
	s.size += len(text) / bytesPerValue
	return Sample{Text: strings.Clone(text)}
}

func (s *sampler) list(v reflect.Value, depth int) (list Sample) {
	for i := 0; i < min(v.Len(), maxSampleItems) && s.size < maxSample; i++ {
		list.Items = append(list.Items, s.value(v.Index(i), depth+1))
	}
	return list
}

// entries sorts them where the keys are scalars, so that equal maps give equal samples.
func (s *sampler) entries(v reflect.Value, depth int) Sample {
	var entries [][]Sample
	for key, value := range v.Seq2() {
		if len(entries) == maxSampleItems || s.size > maxSample {
			break
		}
		entries = append(entries, []Sample{s.value(addressable(key), depth+1), s.value(addressable(value), depth+1)})
	}
	slices.SortFunc(entries, func(a, b []Sample) int {
		if a[0].Text != b[0].Text {
			return strings.Compare(a[0].Text, b[0].Text)
		}
		return int(a[0].Bits - b[0].Bits)
	})
	return Sample{Items: slices.Concat(entries...)}
}

// fields leaves out the private ones of the standard library, which no literal can set.
func (s *sampler) fields(v reflect.Value, depth int) (structure Sample) {
	for i := range v.NumField() {
		if field := v.Type().Field(i); field.IsExported() || !mayBeStandard(field.PkgPath) {
			item := s.value(open(v.Field(i)), depth+1)
			item.Field = field.Name
			structure.Items = append(structure.Items, item)
		}
	}
	return structure
}

// mayBeStandard knows the packages whose private state is large, or is changed by other goroutines.
func mayBeStandard(path string) bool {
	root, _, _ := strings.Cut(path, "/")
	return slices.Contains(strings.Fields("context internal log net os reflect regexp sync testing time"), root)
}

// recipe returns the parts of some common values of the standard library, or nil.
func (s *sampler) recipe(v reflect.Value) []Sample {
	if v.Type() == timeType {
		return []Sample{{Bits: uint64(v.Interface().(time.Time).Unix())}}
	}
	if v.Kind() != reflect.Pointer && v.Kind() != reflect.Struct || v.IsZero() {
		return nil
	}
	if text, ok := unread(v, 0); ok {
		return []Sample{s.text(text)}
	}
	switch v.Type().String() { // by name, so that the probe need not import their packages
	case "*regexp.Regexp", "*url.URL":
		return []Sample{s.text(callString(v, "String"))}
	case "*errors.errorString":
		return []Sample{s.text(callString(v, "Error"))}
	case "*http.Request":
		if url := v.Elem().FieldByName("URL"); v.Type().Elem().PkgPath() == "net/http" && !url.IsNil() {
			return []Sample{s.text(v.Elem().FieldByName("Method").String()), s.text(callString(url, "RequestURI"))}
		}
	}
	return nil
}

func callString(v reflect.Value, method string) string {
	if m := v.MethodByName(method); m.IsValid() && m.Type() == reflect.TypeFor[func() string]() {
		return m.Call(nil)[0].String()
	}
	return ""
}

// unread returns what is left in a reader of the standard library, without reading it.
func unread(v reflect.Value, depth int) (text string, ok bool) {
	const deepest = 4 // wrappers around a reader
	if !v.IsValid() || v.IsZero() || depth > deepest {
		return "", false
	}
	var rest io.Reader
	switch v.Type() {
	case reflect.TypeFor[*strings.Reader]():
		copied := *v.Interface().(*strings.Reader)
		rest = &copied
	case reflect.TypeFor[*bytes.Reader]():
		copied := *v.Interface().(*bytes.Reader)
		rest = &copied
	case reflect.TypeFor[*bytes.Buffer]():
		rest = bytes.NewReader(v.Interface().(*bytes.Buffer).Bytes())
	case reflect.TypeFor[*os.File]():
		file := v.Interface().(*os.File)
		offset, err := file.Seek(0, io.SeekCurrent)
		if err != nil {
			return "", false
		}
		rest = io.NewSectionReader(file, offset, maxSampleText)
	default:
		return unreadOfWrapper(reflect.Indirect(v), depth)
	}
	data, _ := io.ReadAll(io.LimitReader(rest, maxSampleText)) // a part will do
	return string(data), true
}

// unreadOfWrapper looks into the reader that a bufio.Reader, an io.NopCloser or the like reads from.
func unreadOfWrapper(v reflect.Value, depth int) (text string, ok bool) {
	wrappers := []string{"bufio", "io", "testing/iotest", "encoding/json"}
	if v.Kind() != reflect.Struct || !slices.Contains(wrappers, v.Type().PkgPath()) {
		return "", false
	}
	v = addressable(v)
	for i := range v.NumField() {
		if v.Field(i).Type() == reflect.TypeFor[io.Reader]() {
			return unread(open(v.Field(i)).Elem(), depth+1)
		}
	}
	return "", false
}
